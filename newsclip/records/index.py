"""Choose among the records of many files, in memory that does not grow with them."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, starmap
from typing import Any, NamedTuple

from newsclip.records.reader import Record, recency, story_key, wholeness

Position = tuple[int, int]  # the number of the file, and of the line in it

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE records (
    story, source, hash, labelled, wholeness, time, revision, file, line, length,
    is_whole, reason
);
CREATE TABLE notes (record INTEGER PRIMARY KEY, sort_key, note);
CREATE TABLE histories (story, is_chosen, line);
"""
# The latest of the fullest gives the text. Of the records with that text, a harvest's
# is preferred to an archive's, since it has the labels. Most stories have one record,
# and ranking those too would take a tenth of a search's time.
_CHOOSE = """
CREATE TABLE {table} AS WITH repeated AS (
    SELECT story FROM records GROUP BY story HAVING count(*) > 1
), texts AS (
    SELECT rowid AS record, *, hash IS first_value(hash) OVER (
        PARTITION BY {key} ORDER BY wholeness DESC, time DESC, revision DESC, hash
    ) AS is_latest FROM records WHERE story IN repeated
), ranked AS (
    SELECT record, row_number() OVER (
        PARTITION BY {key}
        ORDER BY revision > 1 DESC, labelled DESC, wholeness DESC, time DESC,
            revision DESC, record DESC
    ) AS place FROM texts WHERE is_latest
)
SELECT rowid AS record, story, source, file, line, length, is_whole, reason,
    revision > 1 OR story IN repeated AS is_revised
FROM records
WHERE story NOT IN repeated OR rowid IN (SELECT record FROM ranked WHERE place = 1);
"""
_TAKE_BACK = """
UPDATE chosen SET reason = 'not_a_story'
WHERE story IN (SELECT story FROM latest WHERE reason = 'not_a_story');
"""
# A group is named after the source to which its `reprint_of` lead, which may be in
# none of the files. Two files may each call the other's story the source, and then the
# least id in that circle names the group.
_LEAVE_OUT_REPRINTS = """
CREATE TABLE sources (story PRIMARY KEY, source);
INSERT INTO sources SELECT story, max(source) FROM chosen
    WHERE source IS NOT NULL GROUP BY story;
CREATE TABLE groups (story PRIMARY KEY, name);
WITH RECURSIVE reaches(story, source) AS (
    SELECT * FROM sources
    UNION SELECT reaches.story, sources.source
        FROM reaches JOIN sources ON sources.story = reaches.source
)
INSERT INTO groups SELECT story, min(source) FROM reaches
    WHERE source NOT IN (SELECT story FROM sources)
        OR source IN (SELECT story FROM reaches WHERE story = source)
    GROUP BY story;
UPDATE chosen SET reason = 'reprint' WHERE reason IS NULL AND story NOT IN (
    SELECT first_value(story) OVER (
        PARTITION BY coalesce(name, story)
        ORDER BY length DESC, is_whole DESC, source IS NULL DESC, story
    ) FROM chosen LEFT JOIN groups USING (story) WHERE reason IS NULL
);
"""


class Entry(NamedTuple):
    position: Position
    record: Record
    reason: str | None  # to leave it out
    note: tuple[Any, bytes] | None  # a key to sort by, and what to give back


class Index:
    """A temporary SQLite file with a row for each record."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)

    def close(self) -> None:
        self._database.close()

    def add(self, entries: Iterable[Entry]) -> None:
        insert = f"INSERT INTO records VALUES ({', '.join('?' * 12)})"
        self._database.executemany(insert, starmap(self._row, enumerate(entries, 1)))

    def _row(self, rowid: int, entry: Entry) -> tuple[object, ...]:
        record = entry.record
        if entry.note:
            insert = "INSERT INTO notes VALUES (?, ?, ?)"
            self._database.execute(insert, (rowid, *entry.note))
        return (
            story_key(record),
            record["reprint_of"],
            record["content_hash"],
            bool(record["labels"]) + bool(record["outlet"]),
            wholeness(record),
            *recency(record),
            *entry.position,
            len(record["text"]),
            int(not record["paywalled"] and record["complete"] is not False),
            entry.reason,
        )

    def choose(self, *, all_revisions: bool, unique: bool) -> None:
        """Choose each story's latest revision, or else one copy of each revision."""
        if all_revisions:
            script = _CHOOSE.format(table="latest", key="story")
            script += _CHOOSE.format(table="chosen", key="story, revision, hash")
            script += _TAKE_BACK
        else:
            script = _CHOOSE.format(table="chosen", key="story")
        self._database.executescript(script + _LEAVE_OUT_REPRINTS * unique)

    def left_out(self) -> Counter[str]:
        query = """
            SELECT reason, count(*) FROM chosen WHERE reason NOT NULL GROUP BY reason
            UNION ALL SELECT 'superseded',
                (SELECT count(*) FROM records) - (SELECT count(*) FROM chosen)
        """
        return +Counter(dict(self._database.execute(query)))

    def size(self) -> tuple[int, int]:
        """Return the number of the records that are kept, and of their characters."""
        query = "SELECT count(*), total(length) FROM chosen WHERE reason IS NULL"
        count, length = self._database.execute(query).fetchone()
        return count, int(length)

    def positions(self) -> Iterator[tuple[int, int]]:
        """Yield where the kept records are, in order."""
        query = "SELECT file, line FROM chosen WHERE reason IS NULL ORDER BY record"
        return self._database.execute(query)

    def notes(self, *, reverse: bool) -> Iterator[tuple[Any, bytes]]:
        """Yield the sort keys and notes of the kept records, with null keys last."""
        return self._database.execute(f"""
            SELECT sort_key, note FROM chosen JOIN notes USING (record)
            WHERE reason IS NULL
            ORDER BY sort_key IS NULL, sort_key {"DESC" * reverse}, story
        """)

    def history_positions(self, revised_only: bool) -> Iterator[Any]:
        """Yield the file and line of every record of the kept stories, in order.

        With each come whether it is the chosen one, and whether the story is revised.
        """
        query = """
            SELECT records.file, records.line, records.rowid = record, is_revised
            FROM records JOIN chosen USING (story)
            WHERE chosen.reason IS NULL AND is_revised >= ? ORDER BY records.rowid
        """
        self._database.execute("DELETE FROM histories")
        return self._database.execute(query, [revised_only])

    def hold(self, story: str, is_chosen: bool, line: bytes) -> None:
        """Keep a revision on disk until the story's others have been read."""
        insert = "INSERT INTO histories VALUES (?, ?, ?)"
        self._database.execute(insert, (story, is_chosen, line))

    def held(self) -> Iterator[list[tuple[bool, bytes]]]:
        """Yield what `hold` was given, story by story."""
        rows = self._database.execute("SELECT * FROM histories ORDER BY story, rowid")
        for _, revisions in groupby(rows, key=lambda row: row[0]):
            yield [row[1:] for row in revisions]
