"""Choose the lines to export, in memory that does not grow with their number."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import starmap

from newsclip.records.reader import Record, recency, story_key, wholeness

Position = tuple[int, int]  # the number of the file, and of the record in it

_TABLE = """
PRAGMA journal_mode = OFF;
CREATE TABLE records (
    key, hash, labelled, wholeness, time, revision, file, number, id, source
);
"""
# The latest of the fullest gives the text. Of the records with that text, a harvest's
# is preferred to an archive's, since it has the labels.
_CHOOSE = """
CREATE TABLE chosen AS WITH texts AS (
    SELECT *, hash IS first_value(hash) OVER (
        PARTITION BY key ORDER BY wholeness DESC, time DESC, revision DESC, hash
    ) AS is_latest FROM records
), ranked AS (
    SELECT file, number, id, source, row_number() OVER (
        PARTITION BY key
        ORDER BY revision > 1 DESC, labelled DESC, wholeness DESC, time DESC,
            revision DESC, file DESC, number DESC
    ) AS place FROM texts WHERE is_latest
)
SELECT file, number, id, source FROM ranked WHERE place = 1;
CREATE INDEX reprints ON chosen (id) WHERE source IS NOT NULL;
"""
# Two files may each call the other story of a pair the reprint. One must remain.
_IN_ORDER = """
SELECT file, number, source IS NOT NULL AND NOT (id < source AND EXISTS (
    SELECT 1 FROM chosen other WHERE other.id = one.source AND other.source = one.id
)) FROM chosen one ORDER BY 1, 2
"""


def latest_positions(
    records: Iterable[tuple[Position, Record]], all_revisions: bool
) -> Iterator[tuple[Position, bool]]:
    """Yield, in order, where each story's latest revision is, and if it is a reprint.

    With `all_revisions`, only a second copy of the very same revision is left out.
    """

    def row_of(position: Position, record: Record) -> tuple[object, ...]:
        key, content = story_key(record), record["content_hash"]
        key += f" {record['revision']} {content}" if all_revisions else ""
        labelled = bool(record["labels"]) + bool(record["outlet"])
        rank = labelled, wholeness(record), *recency(record)
        return key, content, *rank, *position, story_key(record), record["reprint_of"]

    with closing(sqlite3.connect("")) as database:  # a temporary file
        database.executescript(_TABLE)
        insert = "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        database.executemany(insert, starmap(row_of, records))
        database.executescript(_CHOOSE)
        for file, number, is_reprint in database.execute(_IN_ORDER):
            yield (file, number), bool(is_reprint)
