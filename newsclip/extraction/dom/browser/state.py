"""Finding a story in the data that a page carries for its scripts.

Next.js, Nuxt, Arc and others each have their own shape for this state, so none is
assumed. A body is the page's own if it stands beside the page's title or address.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape
from typing import Any

from newsclip.extraction.dom.browser.richtext import to_html
from newsclip.extraction.dom.text import clean_text

MIN_TITLE, MAX_TITLE = 12, 200  # characters
MAX_FAILURES = 50  # places in a script that only look like JSON

_JSON_START = re.compile(r'\{\s*"|(?<=[:=(,\[])\s*"')
_ROW_PREFIX = re.compile(r"^\w+:T\w+,")  # of text in React's server payload
_TITLE_KEYS = ("headline", "headlines", "title", "name", "hed", "Title", "Headline")
_ADDRESS_KEYS = ("slug", "url", "path", "uri", "canonical_url")
_BODY_KEY = re.compile(r"body|content|text|html|blocks|paragraphs|story|elements")
_NO_BODY_KEY = re.compile(r"related|recommend|comment|teaser|promo|next|prev|author")

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    html: str
    is_certain: bool  # one object holds both


def find_story(
    scripts: Sequence[str], titles: Sequence[str], slug: str
) -> Story | None:
    """Return the story with one of these titles, or with this end of an address."""
    slug = slug if len(slug) >= MIN_TITLE else ""
    words = {max(re.split(r"\W", title), key=len) for title in titles}
    signs = {slug, *words, *(json.dumps(word)[1:-1] for word in words)} - {""}
    likely = (one for one in scripts if any(sign in one for sign in signs))
    values = [value for script in likely for value in _json_values(script)]
    records = list(_records(values))

    stories = [
        Story(title, to_html(body), is_certain=True)
        for record in records
        if (title := _title_of(record))
        and (_is_among(title, titles) or _has_address(record, slug))
        for body in _bodies_of(record)
    ]
    longest = max(stories, key=lambda story: len(story.html), default=None)
    if longest and len(longest.html) > MAX_TITLE:
        return longest
    return _lone_story([one for one in values if isinstance(one, str)], records, titles)


def _json_values(script: str) -> Iterator[Any]:
    """Yield the JSON objects in a script, the strings beside them, and their JSON."""
    decoder, at, failures = json.JSONDecoder(strict=False), 0, 0
    while failures < MAX_FAILURES and (found := _JSON_START.search(script, at)):
        start = found.start() if found[0][0] == "{" else found.end() - 1
        try:
            value, at = decoder.raw_decode(script, start)
        except (ValueError, RecursionError):
            at, failures = found.end(), failures + 1
            continue
        if isinstance(value, str) and '{"' in value:
            yield from _json_values(value)
        else:
            yield value


def _records(values: list[Any]) -> Iterator[Record]:
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            yield value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def _title_of(record: Record) -> str | None:
    for key in _TITLE_KEYS:
        if key in record:
            value = record[key]
            # WordPress has {"rendered": …}, and Arc {"basic": …}.
            for text in value.values() if isinstance(value, dict) else [value]:
                if isinstance(text, str) and MIN_TITLE <= len(text) <= MAX_TITLE:
                    return clean_text(unescape(text))
    return None


def _is_among(text: str, titles: Sequence[str]) -> bool:
    """Return whether a text is most of a title, which may name the site too."""
    return any(text in title and 2 * len(text) >= len(title) for title in titles)


def _has_address(record: Record, slug: str) -> bool:
    addresses = (record.get(key) for key in _ADDRESS_KEYS) if slug else ()
    return any(
        isinstance(one, str) and one.rstrip("/").endswith(slug) for one in addresses
    )


def _bodies_of(record: Record) -> Iterator[Any]:
    for key, value in record.items():
        if _BODY_KEY.search(key.lower()) and not _NO_BODY_KEY.search(key.lower()):
            yield value


def _lone_story(
    strings: list[str], records: list[Record], titles: Sequence[str]
) -> Story | None:
    """Return the only string of paragraphs, in state that has the title elsewhere."""
    names = [*filter(None, map(_title_of, records)), *strings]
    title = next((one for one in names if _is_among(one, titles)), None)
    if title is None:
        return None
    untitled = (record for record in records if not _title_of(record))
    texts = [*strings, *(one for record in untitled for one in record.values())]
    bodies = {one for one in texts if isinstance(one, str) and one.count("</p>") > 1}
    if len(bodies) != 1:
        return None
    return Story(title, _ROW_PREFIX.sub("", bodies.pop()), is_certain=False)
