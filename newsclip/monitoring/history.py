"""The corrections and withdrawals that a harvest's JSONL files hold."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from newsclip.monitoring.changes import Event, Span, event_of, passages, word_diff
from newsclip.records.filters import Filters
from newsclip.records.queries import story_text
from newsclip.records.reader import Record, recency, wholeness


class Change(NamedTuple):
    event: Event
    before: Record | None  # None if the files lack the revision before
    after: Record

    @property
    def at(self) -> str | None:
        at = self.after["withdrawn_at" if self.event == "withdrawn" else "fetched_at"]
        return str(at) if at else None

    def passes(self, filters: Filters) -> bool:
        """Either revision will do, since a correction may be what removed a name."""
        seen = {"fetched_at": self.after["fetched_at"]}
        revisions = filter(None, (self.after, self.before))
        return any(not filters.check(one | seen) for one in revisions)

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


def changes_of(revisions: Iterable[Record]) -> Iterator[Change]:
    """Yield the changes of one story, whose records may come in any order."""
    revisions = [one | {"html": None, "markdown": None} for one in revisions]
    revisions.sort(key=recency)
    # An archive may hold a wall, a stub or a part after the whole story.
    best = accumulate(map(wholeness, revisions), max)
    pairs = zip(revisions, best, strict=True)
    revisions = [one for one, so_far in pairs if wholeness(one) == so_far]
    first = revisions[0]
    if first["withdrawn_at"]:
        yield Change("withdrawn", None, first)
    elif first.get("revision_reason") in ("corrected", "minor"):
        yield Change(first["revision_reason"], None, first)
    for before, after in pairwise(revisions):
        if event := event_of(before, after):
            yield Change(event, before, after)
