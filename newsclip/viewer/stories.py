"""A harvest's records as stories to show, trusting none of their fields."""

import re
from collections import defaultdict
from collections.abc import Iterable
from html import escape
from urllib.parse import urlsplit

from newsclip.extraction.render.clipping import direction_of
from newsclip.monitoring.history import Change, changes_of
from newsclip.records.output import printable
from newsclip.records.reader import Record, recency, story_key, wholeness
from newsclip.urls import absolute_url, host_of

LOW_CONFIDENCE = 0.7  # chosen by eye: where a story starts to be worth a look


class Story:
    """A record whose every field has the right type, whatever the file held."""

    def __init__(self, record: Record, changes: Iterable[Change] = ()) -> None:
        def field(name: str) -> str:
            return _text(record.get(name))

        self.id = _text(story_key(record))
        self.url = absolute_url(field("url") or field("canonical_url"), None)
        self.site = (field("site") or host_of(self.url)) + _port(self.url)
        self.outlet = field("outlet")
        self.title = field("title")
        self.summary = field("summary")
        self.text = field("text")
        self.html = field("html") or _paragraphs(self.text)  # not yet sanitised
        self.authors = _texts(record.get("authors"))
        self.tags = _texts(record.get("tags"))
        self.section = field("section")
        self.language = field("language")
        self.direction = direction_of(self.text or self.title)
        self.published = field("published")
        self.modified = field("modified")
        self.fetched_at = field("fetched_at")

        self.pages = _texts(record.get("pages"))
        self.complete = record.get("complete") is not False
        self.stop_reason = field("stop_reason") or "unknown"
        self.is_article = record.get("is_article") is not False
        self.page_kind = field("page_kind") or "unknown"
        self.paywalled = record.get("paywalled") is True
        confidence = record.get("confidence")
        is_rated = isinstance(confidence, int | float) and 0 <= confidence <= 1
        self.confidence = float(record["confidence"]) if is_rated else None
        self.is_doubtful = is_rated and record["confidence"] < LOW_CONFIDENCE
        self.method = field("method")

        self.revision: int = record["revision"]
        self.withdrawn_at = field("withdrawn_at")
        self.written = max(self.fetched_at, self.withdrawn_at)
        self.reprint_of = field("reprint_of")
        self.matches = {
            _text(match.get("name")): _text(match.get("snippet"))
            for match in _list(record.get("matches"))
            if isinstance(match, dict)
        }
        self.corrections = [one for one in changes if one.event == "corrected"]

    @property
    def time(self) -> str:
        """When it was published, or else fetched."""
        return self.published or self.fetched_at


def latest_stories(records: Iterable[Record]) -> list[Story]:
    """Return the latest revision of each story, with the corrections that led to it."""
    histories: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        histories[story_key(record)].append(record)
    return [
        Story(max(reversed(one), key=_rank), changes_of(one))
        for one in histories.values()
    ]


def _rank(record: Record) -> tuple[int, str, int]:
    return wholeness(record), *recency(record)


def _port(url: str | None) -> str:
    """To a harvest, two ports of one host are two outlets."""
    found = re.search(r":\d+$", urlsplit(url or "").netloc)
    return found[0] if found else ""


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(one)}</p>" for one in text.split("\n\n") if one)


def _text(value: object) -> str:
    return printable(value.replace("\r", "")) if isinstance(value, str) else ""


def _texts(values: object) -> list[str]:
    return list(filter(None, map(_text, _list(values))))


def _list(values: object) -> list[object]:
    return values if isinstance(values, list) else [values]
