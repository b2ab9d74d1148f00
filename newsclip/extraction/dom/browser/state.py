"""Finding a story in the data that a page carries for its scripts.

Next.js, Nuxt, Arc and others each have their own shape for this state, so none is
assumed. A body is the page's own if it stands beside the page's title or address.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import unescape

from newsclip.extraction.dom.browser.richtext import to_html
from newsclip.extraction.dom.browser.scripts import (
    Record,
    json_values,
    records_in,
    with_whole_payload,
)
from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.dom.text import clean_text, latin_length

MIN_TITLE, MAX_TITLE = 12, 200  # letters
MIN_PARAGRAPH = 60  # letters
MIN_PARAGRAPHS = 3  # of a body that is not named as one, or that has no title
MIN_SHARED_WORDS = 2  # between a headline and a body, in state that has no title

_SENTENCE_ENDS = (*STOPS, *'"”»」')
_LONG_WORD = re.compile(r"\w{5,}")
_TITLE_KEY = re.compile(r"headline|tit(?:le|el|re|ul|ol)|^(?:name|hed|header|seo)$")
_ADDRESS_KEYS = ("slug", "url", "path", "uri", "canonical_url")
_BODY_KEY = re.compile(
    r"body|content|text|html|blocks|paragraphs|story|elements|^children$"
)
_NO_BODY_KEY = re.compile(r"related|recommend|comment|teaser|promo|next|prev|author")


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    html: str
    is_certain: bool  # one object holds both


def find_story(
    scripts: Sequence[str], titles: Sequence[str], slug: str, is_bare: bool
) -> Story | None:
    """Return the story with one of these titles, or with this end of an address.

    The state of a page that `is_bare` of prose need not have either.
    """
    slug = slug if len(slug) >= MIN_TITLE else ""
    words = {max(re.split(r"[\W_]", title), key=len) for title in titles}
    signs = {slug, *words, *(json.dumps(word)[1:-1] for word in words)} - {""}
    likely = (
        one
        for one in with_whole_payload(scripts)
        if (is_bare and one.startswith("{")) or any(sign in one for sign in signs)
    )
    values = [value for script in likely for value in json_values(script)]
    found = list(records_in(values))
    keys = set(filter(_is_title_key, set().union(*found)))
    records = [
        (one, None if keys.isdisjoint(one) else _title_of(one, titles)) for one in found
    ]

    stories = [
        story
        for record, title in records
        if title and (_is_among(title, titles) or _has_address(record, slug))
        for story in _stories_in(record, title)
    ]
    if stories:
        return max(stories, key=lambda story: (story.is_certain, len(story.html)))
    strings = [one for one in values if isinstance(one, str)]
    return _lone_story(strings, records, titles, is_bare)


def _texts_named_title(record: Record) -> Iterator[str]:
    for key in filter(_is_title_key, record):
        value = record[key]
        # WordPress has {"rendered": …}, and Arc {"basic": …}.
        for text in value.values() if isinstance(value, dict) else [value]:
            if (
                isinstance(text, str)
                and len(text) <= MAX_TITLE
                and latin_length(text) >= MIN_TITLE
            ):
                yield text


def _title_of(record: Record, titles: Sequence[str]) -> str | None:
    """Return a record's title: of several, the one that the page has."""
    texts = [clean_text(unescape(text)) for text in _texts_named_title(record)]
    return max(texts, key=lambda text: _is_among(text, titles)) if texts else None


@lru_cache(maxsize=4096)
def _is_title_key(key: str) -> bool:
    return bool(_TITLE_KEY.search(key.lower()))


def _is_among(text: str, titles: Sequence[str]) -> bool:
    """Return whether a text is most of a title, or all but its section and site."""
    return any(
        text in title and (2 * len(text) >= len(title) or title.startswith(f"{text}_"))
        for title in titles
    )


def _has_address(record: Record, slug: str) -> bool:
    addresses = (record.get(key) for key in _ADDRESS_KEYS) if slug else ()
    return any(
        isinstance(one, str) and one.rstrip("/").endswith(slug) for one in addresses
    )


def _stories_in(record: Record, title: str) -> Iterator[Story]:
    for key, value in record.items():
        if _NO_BODY_KEY.search(key.lower()):
            continue
        html, is_named = to_html(value), bool(_BODY_KEY.search(key.lower()))
        if latin_length(html) > MAX_TITLE and (is_named or _is_prose(html)):
            yield Story(title, html, is_certain=is_named)


def _is_prose(html: str) -> bool:
    sentences = (one for one in html.split("</p>") if latin_length(one) > MIN_PARAGRAPH)
    return sum(one.endswith(_SENTENCE_ENDS) for one in sentences) >= MIN_PARAGRAPHS


def _lone_story(
    strings: list[str],
    records: list[tuple[Record, str | None]],
    titles: Sequence[str],
    is_bare: bool,
) -> Story | None:
    """Return the only body that has no title beside it."""
    names = [*(title for _, title in records if title), *strings]
    title = next((one for one in names if _is_among(one, titles)), None)
    if not (title or (is_bare and titles)):
        return None
    untitled = [record for record, own in records if not own]
    texts = [*strings, *(one for record in untitled for one in record.values())]
    bodies = {one for one in texts if isinstance(one, str) and one.count("</p>") > 1}
    if is_bare and not bodies:
        lists = (
            value
            for record in untitled
            for key, value in record.items()
            if isinstance(value, list) and _BODY_KEY.search(key.lower())
        )
        bodies = set(filter(_is_prose, map(to_html, lists)))
    if len(bodies) != 1:
        return None
    html = bodies.pop()
    if not title:
        title = min(titles, key=len)
        if sum(word in html for word in _LONG_WORD.findall(title)) < MIN_SHARED_WORDS:
            return None
    return Story(title, html, is_certain=False)
