"""The corrections and withdrawals that a harvest's JSONL files hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from newsclip.monitoring.changes import Event, Span, event_of, passages, word_diff
from newsclip.records.queries import story_text
from newsclip.records.reader import Record, recency, story_key, wholeness


class Change(NamedTuple):
    event: Event
    before: Record | None  # None if the files lack the revision before
    after: Record

    @property
    def at(self) -> str | None:
        at = self.after["withdrawn_at" if self.event == "withdrawn" else "fetched_at"]
        return str(at) if at else None

    def spans(self) -> list[Span]:
        if self.event == "withdrawn" or not self.before:
            return []
        return word_diff(story_text(self.before), story_text(self.after))

    def to_dict(self) -> dict[str, Any]:
        spans = self.spans()
        return {
            "event": self.event,
            **{name: self.after[name] for name in ("id", "url", "title")},
            "at": self.at,
            "removed": passages(spans, "removed"),
            "added": passages(spans, "added"),
        }


def revised_stories(records: Iterable[Record]) -> set[str]:
    """Return the keys of the stories that may have changed."""
    seen, revised = set(), set()
    for record in records:
        key = story_key(record)
        if key in seen or record["revision"] > 1 or record["withdrawn_at"]:
            revised.add(key)
        seen.add(key)
    return revised


def changes_in(records: Iterable[Record]) -> list[Change]:
    """Return the changes, the earliest first. The records may come in any order."""
    stories = defaultdict(list)
    for record in records:
        stories[story_key(record)].append(record | {"html": None, "markdown": None})
    changes = (change for one in stories.values() for change in _changes_of(one))
    return sorted(changes, key=lambda change: change.at or "")


def _changes_of(revisions: list[Record]) -> Iterator[Change]:
    revisions.sort(key=recency)
    # An archive may hold a wall, a stub or a part after the whole story.
    best = accumulate(map(wholeness, revisions), max)
    pairs = zip(revisions, best, strict=True)
    revisions = [one for one, so_far in pairs if wholeness(one) == so_far]
    first = revisions[0]
    if first["withdrawn_at"]:
        yield Change("withdrawn", None, first)
    elif first.get("revision_reason") == "corrected":
        yield Change("corrected", None, first)
    for before, after in pairwise(revisions):
        if event := event_of(before, after):
            yield Change(event, before, after)
