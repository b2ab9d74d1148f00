"""Choose the lines to export, in memory that does not grow with their number."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from newsclip.records import Record, story_key

Position = tuple[int, int]  # the number of the file, and of the record in it

_KEEP_LATEST = """
INSERT INTO latest VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (key)
DO UPDATE SET revision = ?2, fetched_at = ?3, file = ?4, number = ?5
WHERE (?2, ?3) >= (revision, fetched_at)
"""


def latest_positions(
    records: Iterable[tuple[Position, Record]], all_revisions: bool
) -> Iterator[Position]:
    """Yield, in order, where the latest revision of each story is.

    With `all_revisions`, only a second copy of the very same revision is left out.
    """

    def key_of(record: Record) -> str:
        revision = f" {record['revision']} {record['content_hash']}"
        return story_key(record) + (revision if all_revisions else "")

    rows = (
        (key_of(record), record["revision"], record["fetched_at"] or "", *position)
        for position, record in records
    )
    with closing(sqlite3.connect("")) as database:  # a temporary file
        database.execute("PRAGMA journal_mode = OFF")
        database.execute(
            """CREATE TABLE latest (key PRIMARY KEY, revision, fetched_at, file, number)
            WITHOUT ROWID"""
        )
        database.executemany(_KEEP_LATEST, rows)
        yield from database.execute("SELECT file, number FROM latest ORDER BY 1, 2")
