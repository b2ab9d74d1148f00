"""What `newsclip search` notes of each story: its hit, or its row in a count."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import groupby
from typing import Any

import msgspec

from newsclip.records.queries import Query, SearchText
from newsclip.records.reader import Record, outlet_of
from newsclip.records.selection import Annotate, Selection
from newsclip.text.dates import timestamp


def _day(record: Record) -> str | None:
    with suppress(ValueError):
        return date.fromisoformat((record["published"] or "")[:10]).isoformat()
    return None


def _week(record: Record) -> str | None:
    day = _day(record)
    return day and "{:04}-W{:02}".format(*date.fromisoformat(day).isocalendar())


def _month(record: Record) -> str | None:
    month = re.match(r"\d{4}-\d\d", record["published"] or "")
    return month[0] if month else None


def _language(record: Record) -> str | None:
    return (record["language"] or "").partition("-")[0].lower() or None


GROUPINGS: dict[str, Callable[[Record], str | None]] = {
    "day": _day,
    "week": _week,
    "month": _month,
    "outlet": outlet_of,
    "language": _language,
}


def note_hit(query: Query) -> Annotate:
    def annotate(record: Record) -> tuple[float | None, bytes] | None:
        if not (snippet := query.snippet(SearchText(record))):
            return None
        hit = {
            "id": record["id"],
            "url": record["url"] or record["canonical_url"],
            "outlet": outlet_of(record),
            "published": record["published"],
            "title": record["title"],
            "snippet": snippet[0],
            "marks": snippet[1],
            "withdrawn_at": record["withdrawn_at"],
        }
        return timestamp(record["published"]), msgspec.json.encode(hit)

    return annotate


def hits(selection: Selection) -> Iterator[dict[str, Any]]:
    """Yield what `note_hit` noted, the newest story first."""
    return (msgspec.json.decode(note) for _, note in selection.notes(reverse=True))


def note_group(query: Query, grouping: str) -> Annotate:
    group_of = GROUPINGS[grouping]
    return lambda record: (group_of(record), b"1" * query.matches(record))


def counts(selection: Selection, grouping: str) -> Iterable[dict[str, Any]]:
    """Yield a row for each group that `note_group` noted, in order."""
    for group, notes in groupby(selection.notes(), key=lambda pair: pair[0]):
        matches = total = 0
        for _, is_match in notes:
            matches, total = matches + bool(is_match), total + 1
        share = round(matches / total, 4)
        yield {grouping: group, "matches": matches, "total": total, "share": share}
