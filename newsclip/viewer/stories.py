"""A harvest's records as stories to show, trusting none of their fields."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from urllib.parse import urlsplit

from newsclip.extraction.render.clipping import direction_of
from newsclip.monitoring.history import changes_of
from newsclip.records.output import printable
from newsclip.records.reader import Record, story_key
from newsclip.storage.values import DAY
from newsclip.text.dates import timestamp
from newsclip.urls import absolute_url, host_of

LOW_CONFIDENCE = 0.7  # chosen by eye: where a story starts to be worth a look


class Story:
    """A record whose every field has the right type, whatever the file held."""

    def __init__(self, record: Record, revisions: Sequence[Record] = ()) -> None:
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
        changes = list(changes_of(revisions)) if revisions else []
        self.corrections = [one for one in changes if one.event == "corrected"]
        # A name that a correction took out is news to whoever watches it.
        self.matches: dict[str, str] = {}
        for one in (*filter(None, (change.before for change in changes)), record):
            self.matches |= _matches(one)
        self.lost_matches = sorted(self.matches.keys() - _matches(record))


@dataclass(frozen=True, slots=True)
class Entry:
    """What the report's list shows of a story, and sorts and filters it by."""

    id: str
    source: str  # the id of the story that it reprints, or its own
    title: str
    direction: str
    outlet: str
    published: str
    time: str  # when it was published, or else fetched
    written: str
    age: int  # days since it was written, rounded up
    confidence: float | None
    length: int
    language: str
    kinds: list[str]
    matches: dict[str, str]
    lost_matches: list[str]
    about: str

    @classmethod
    def of(cls, story: Story, now: float) -> "Entry":
        kinds = {
            "watchlist match": story.matches,
            "corrected": story.corrections,
            "withdrawn": story.withdrawn_at,
            "reprint": story.reprint_of,
            "low confidence": story.is_doubtful,
            "incomplete": not story.complete,
            "no date": not story.published,
            "paywalled": story.paywalled,
            "not an article": not story.is_article,
        }
        about = [story.url or "", story.section, *story.authors, *story.tags]
        return cls(
            id=story.id,
            source=story.reprint_of or story.id,
            title=story.title or story.url or "No headline",
            direction=story.direction,
            outlet=story.outlet,
            published=story.published,
            time=story.published or story.fetched_at,
            written=story.written,
            age=math.ceil((now - (timestamp(story.written) or 0)) / DAY),
            confidence=story.confidence,
            length=len(story.text),
            language=story.language.partition("-")[0].lower() or "unknown",
            kinds=[kind for kind, applies in kinds.items() if applies],
            matches=story.matches,
            lost_matches=story.lost_matches,
            about="\n".join(about),
        )


def _matches(record: Record) -> dict[str, str]:
    """Return the snippet for each watchlist query that a record matches."""
    return {
        _text(match.get("name")): _text(match.get("snippet"))
        for match in _list(record.get("matches"))
        if isinstance(match, dict)
    }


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
