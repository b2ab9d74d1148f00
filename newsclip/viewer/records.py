"""Read a harvest's records for display, trusting none of its lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import urlsplit

from newsclip.article import SCHEMA
from newsclip.extraction.render.clipping import direction_of
from newsclip.output import printable
from newsclip.urls import absolute_url, host_of

LOW_CONFIDENCE = 0.7  # chosen by eye: where a story starts to be worth a look.


class Story:
    """A record whose every field has the right type, whatever the file held."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        def field(name: str) -> str:
            return _text(record.get(name))

        text, confidence = field("text"), record.get("confidence")
        self.url = absolute_url(field("url") or field("canonical_url"), None)
        self.site = (field("site") or host_of(self.url)) + _port(self.url)
        self.title = field("title")
        self.summary = field("summary")
        self.authors = _texts(record.get("authors"))
        self.tags = _texts(record.get("tags"))
        self.published = field("published")
        self.modified = field("modified")
        self.fetched_at = field("fetched_at")
        self.language = field("language")
        self.direction = direction_of(text or self.title)
        self.section = field("section")
        paragraphs = (f"<p>{escape(one)}</p>" for one in text.split("\n\n") if one)
        self.html = field("html") or "".join(paragraphs)  # not yet sanitised
        self.length = len(text)
        self.pages = len(_texts(record.get("pages")))
        is_rated = isinstance(confidence, int | float) and 0 <= confidence <= 1
        self.confidence = float(record["confidence"]) if is_rated else None
        self.is_doubtful = is_rated and record["confidence"] < LOW_CONFIDENCE
        self.method = field("method")
        revision = record.get("revision")
        self.revision = revision if isinstance(revision, int) else 1
        is_incomplete = record.get("complete") is False
        self.stop_reason = (field("stop_reason") or "unknown") * is_incomplete
        is_other = record.get("is_article") is False
        self.other_kind = (field("page_kind") or "unknown") * is_other
        self.paywalled = record.get("paywalled") is True


@dataclass(frozen=True, slots=True)
class Harvest:
    stories: list[Story]  # the latest revision of each
    superseded: int
    skipped: Counter[str]  # lines, by reason
    first_skipped: int | None  # a line number


def read_harvest(lines: Iterable[str], item_field: str) -> Harvest:
    """`item_field` is where the add-on puts a record in someone else's item."""
    latest: dict[str, Story] = {}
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
        key, story = str(record.get("id") or record["url"]), Story(record)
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
