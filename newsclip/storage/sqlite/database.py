"""An SQLite connection whose errors say which file they are about."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from newsclip.storage.errors import Damaged, StorageError


class Database:
    """With no path, it lies in a temporary file."""

    def __init__(self, path: Path | None, label: str) -> None:
        self._label = f"{label} in {path or 'a temporary file'}"
        self.is_damaged = False
        with self.explained():
            self.connection = sqlite3.connect(path or "", isolation_level=None)

    def run(self, statement: str, *parameters: object) -> list[Any]:
        with self.explained():
            return self.connection.execute(statement, parameters).fetchall()

    def run_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> int:
        """Return how many rows were changed."""
        with self.transaction():
            return max(self.connection.executemany(statement, rows).rowcount, 0)

    def damaged(self, cause: object) -> Damaged:
        self.is_damaged = True
        return Damaged(f"{self._label} is damaged ({str(cause)[:80]})")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.explained():
            if self.connection.in_transaction:
                yield
                return
            self.connection.execute("BEGIN")
            with self.connection:
                yield

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            # Python has no subclass for a malformed file, nor for text that is none.
            if type(error) is sqlite3.DatabaseError or "decode" in str(error):
                raise self.damaged(error) from error
            raise StorageError(f"{self._label}: {error}") from error
