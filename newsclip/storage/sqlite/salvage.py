"""Saves from a damaged state what the output cannot give back."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from newsclip.storage.state import URLS, State
from newsclip.storage.values import UrlState

# What has been learned of walls, idle parameters and text that changes by itself.
_LESSONS = ("texts", "parameters", "volatile")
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
        for name, value, _ in _waiting_rows(database, URLS):
            with suppress(*_UNREADABLE):
                if (url := UrlState.decode(value)).key == name and not url.story:
                    state.save_urls([url])
        for section in _LESSONS:
            for name, value, expires in _waiting_rows(database, section):
                with suppress(*_UNREADABLE):
                    state.save_notes(section, {name: {**json.loads(value)}}, expires)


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
