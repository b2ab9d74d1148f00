"""Records as they are shown, and a harvest's file read with no trust in its lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any
from unicodedata import bidirectional
from urllib.parse import urlsplit

from newsclip.article import SCHEMA
from newsclip.output import printable
from newsclip.urls import absolute_url, host_of

LOW_CONFIDENCE = 0.7  # Ours: where a story starts to be worth a look.
_DIRECTION_SAMPLE = 300  # characters


@dataclass(frozen=True, slots=True)
class Shown:
    """A record whose every field has the right type, whatever the file held."""

    url: str | None
    site: str
    title: str
    summary: str
    authors: list[str]
    tags: list[str]
    published: str
    modified: str
    fetched_at: str
    language: str
    direction: str
    section: str
    html: str  # not yet sanitised
    length: int
    pages: int
    confidence: float | None
    method: str
    revision: int
    stop_reason: str  # empty for a complete story
    other_kind: str  # empty for an article
    paywalled: bool

    @property
    def is_doubtful(self) -> bool:
        return self.confidence is not None and self.confidence < LOW_CONFIDENCE


@dataclass(frozen=True, slots=True)
class Harvest:
    stories: list[Shown]  # the latest revision of each
    superseded: int
    skipped: Counter[str]  # lines, by reason
    first_skipped: int | None  # a line number


def read_harvest(lines: Iterable[str], item_field: str) -> Harvest:
    """`item_field` is where the add-on puts a record in someone else's item."""
    latest: dict[str, Shown] = {}
    skipped: Counter[str] = Counter()
    records, first_skipped = 0, None
    for number, line in enumerate(lines, 1):
        # Scrapy's `.json` feeds are the same lines, with commas and between brackets.
        if (line := line.strip().lstrip("\ufeff").removesuffix(",")) in ("", "[", "]"):
            continue
        record = _record_in(line, item_field)
        if isinstance(record, str):
            skipped[record] += 1
            first_skipped = first_skipped or number
            continue
        records += 1
        key, story = str(record.get("id") or record["url"]), as_shown(record)
        if key not in latest or story.revision >= latest[key].revision:
            latest[key] = story
    return Harvest(list(latest.values()), records - len(latest), skipped, first_skipped)


def _record_in(line: str, item_field: str) -> dict[str, Any] | str:
    """The record, or why there is none."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return "torn or not JSON"
    if isinstance(value, dict) and isinstance(value.get(item_field), dict):
        value = value[item_field]
    if not isinstance(value, dict):
        return "not a record"
    if isinstance(schema := value.get("schema"), int) and schema > SCHEMA:
        return "of a newer schema"
    is_record = isinstance(value.get("text"), str) and (
        value.get("id") or value.get("url")
    )
    return value if is_record else "not a record"


def as_shown(record: Mapping[str, Any]) -> Shown:
    def field(name: str) -> str:
        return _text(record.get(name))

    url = absolute_url(field("url"), None) or absolute_url(field("canonical_url"), None)
    text, confidence, revision = (
        field("text"),
        record.get("confidence"),
        record.get("revision"),
    )
    return Shown(
        url=url,
        site=(field("site") or host_of(url)) + _port(url),
        title=field("title"),
        summary=field("summary"),
        authors=_texts(record.get("authors")),
        tags=_texts(record.get("tags")),
        published=field("published"),
        modified=field("modified"),
        fetched_at=field("fetched_at"),
        language=field("language"),
        direction=_direction(field("title") + text[:_DIRECTION_SAMPLE]),
        section=field("section"),
        html=field("html")
        or "".join(f"<p>{escape(one)}</p>" for one in text.split("\n\n") if one),
        length=len(text),
        pages=len(_texts(record.get("pages"))),
        confidence=float(confidence)
        if isinstance(confidence, int | float) and 0 <= confidence <= 1
        else None,
        method=field("method"),
        revision=revision if isinstance(revision, int) else 1,
        stop_reason=(field("stop_reason") or "unknown")
        if record.get("complete") is False
        else "",
        other_kind=(field("page_kind") or "unknown")
        if record.get("is_article") is False
        else "",
        paywalled=record.get("paywalled") is True,
    )


def _port(url: str | None) -> str:
    """To a harvest, two ports of one host are two outlets."""
    found = re.search(r":\d+$", urlsplit(url or "").netloc)
    return found[0] if found else ""


def _text(value: object) -> str:
    return printable(value.replace("\r", "")) if isinstance(value, str) else ""


def _texts(values: object) -> list[str]:
    return list(
        filter(None, map(_text, values if isinstance(values, list) else [values]))
    )


def _direction(sample: str) -> str:
    """By most of the letters, since a headline may open with a foreign name."""
    classes = Counter(map(bidirectional, sample))
    return "rtl" if classes["R"] + classes["AL"] > classes["L"] else "ltr"
