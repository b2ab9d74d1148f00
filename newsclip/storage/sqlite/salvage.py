"""Saves from a damaged state what the output cannot give back."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from newsclip.storage.state import State
from newsclip.storage.tables import REPEATS, URLS, VOLATILE, Table

_UNREADABLE = (sqlite3.Error, ValueError, TypeError, LookupError, AttributeError)
# A scan ends at the first bad page, so the names are sought in three ways.
_NAMES = (
    "SELECT name FROM notes INDEXED BY notes_due WHERE section = ? AND due IS NOT NULL",
    "SELECT name FROM notes WHERE section = ? ORDER BY name",
    "SELECT name FROM notes WHERE section = ? ORDER BY name DESC",
)


def salvage(damaged: Path, state: State) -> None:
    """A story that still waits may have left its feed, and nothing else names it."""
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(damaged)) as database,
        state.exclusively("recovery"),
    ):
        for name, value, _ in _waiting_rows(database, URLS.name):
            with suppress(*_UNREADABLE):
                if (url := URLS.decode(value)).key == name and not url.story:
                    state.save_urls([url])
        tables: tuple[Table[Any], ...] = REPEATS, VOLATILE
        for table in tables:
            for name, value, expires in _waiting_rows(database, table.name):
                with suppress(*_UNREADABLE):
                    state.put(table, {name: {**table.decode(value)}}, expires)


def _waiting_rows(database: sqlite3.Connection, section: str) -> Iterator[Any]:
    names = set()
    for query in _NAMES:
        with suppress(sqlite3.Error):
            for (name,) in database.execute(query, [section]):
                names.add(name)
    query = "SELECT name, value, due FROM notes WHERE section = ? AND name = ?"
    for name in names:
        with suppress(sqlite3.Error):
            yield from database.execute(f"{query} AND due IS NOT NULL", [section, name])
