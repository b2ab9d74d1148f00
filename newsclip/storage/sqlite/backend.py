"""The state's file: its lock, its schema and its rows."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from newsclip.storage.errors import Busy, StorageError
from newsclip.storage.locks import try_lock
from newsclip.storage.sqlite.database import Database
from newsclip.storage.state import Row
from newsclip.storage.values import VERSION

logger = logging.getLogger(__name__)

STATE_SUFFIX = ".state.sqlite"

_APPLICATION_ID = int.from_bytes(b"nclp", "big")
_MAX_PARAMETERS = 900  # old SQLite releases allow 999
_SCHEMA = f"""
CREATE TABLE notes (
  section TEXT, name TEXT, value TEXT NOT NULL, queue TEXT, due REAL,
  PRIMARY KEY (section, name)
) WITHOUT ROWID;
CREATE INDEX notes_due ON notes (section, queue, due) WHERE due IS NOT NULL;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
"""
_FROM_VERSION_1 = f"""
ALTER TABLE notes RENAME TO old_notes;
{_SCHEMA}
INSERT INTO notes SELECT 'addresses', key, value, outlet, due FROM addresses ORDER BY 2;
INSERT INTO notes SELECT 'stories', id, value, '', NULL FROM stories ORDER BY 2;
INSERT INTO notes SELECT section, name, value, '', NULL FROM old_notes ORDER BY 1, 2;
DROP TABLE addresses;
DROP TABLE stories;
DROP TABLE old_notes;
"""


class SqliteBackend:
    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        with ExitStack() as self._resources:
            if path and not read_only:
                self._lock(path)
            self._open(path, read_only)
            self._resources = self._resources.pop_all()

    def get(self, section: str, names: Sequence[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        query = "SELECT name, value FROM notes WHERE section = ? AND name IN ({})"
        for start in range(0, len(names), _MAX_PARAMETERS):
            some = names[start : start + _MAX_PARAMETERS]
            marks = ",".join("?" * len(some))
            found.update(self._database.run(query.format(marks), section, *some))
        return found

    def put(self, section: str, rows: Iterable[Row]) -> None:
        with self._database.transaction():
            run = self._database.connection.execute
            for row in rows:
                if row.value is None:
                    key = section, row.name
                    run("DELETE FROM notes WHERE section = ? AND name = ?", key)
                else:
                    run("REPLACE INTO notes VALUES (?, ?, ?, ?, ?)", (section, *row))

    def scan(self, section: str) -> Iterator[tuple[str, str]]:
        query = "SELECT name, value FROM notes WHERE section = ?"
        with self._database.explained():
            yield from self._database.connection.execute(query, (section,))

    def due(self, section: str, queue: str, now: float, limit: int) -> list[str]:
        query = (
            "SELECT name FROM notes INDEXED BY notes_due "
            "WHERE section = ? AND queue = ? AND due <= ? ORDER BY due LIMIT ?"
        )
        return [row[0] for row in self._database.run(query, section, queue, now, limit)]

    def confirm_intact(self) -> None:
        """An open database forgets nothing."""

    @contextmanager
    def exclusively(self, name: str) -> Iterator[bool]:
        with self._database.transaction():
            yield False

    def close(self) -> None:
        self._resources.close()

    def _lock(self, path: Path) -> None:
        lock_path = Path(f"{path}.lock")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = self._resources.enter_context(lock_path.open("ab"))
            is_ours = try_lock(lock.fileno())
        except OSError as error:
            raise StorageError(
                f"cannot keep state in {path}: {error.strerror}"
            ) from None
        if not is_ours:
            raise Busy(f"another harvest is already running with the state in {path}")

    def _open(self, path: Path | None, read_only: bool) -> None:
        try:
            self._connect(path, read_only)
        except StorageError as error:
            is_damaged = type(error.__cause__) is sqlite3.DatabaseError
            # A file under any other name may be something precious, named by mistake.
            is_ours = path and path.name.endswith(STATE_SUFFIX)
            if read_only or not (path and is_damaged and is_ours):
                raise
            self._database.connection.close()
            with suppress(OSError):
                path.replace(f"{path}.damaged")
            logger.warning("%s; it is set aside, and rebuilt from the output", error)
            self._connect(path, read_only)

    def _connect(self, path: Path | None, read_only: bool) -> None:
        self._database = database = Database(path and path.absolute(), "the state")
        self._resources.callback(database.connection.close)
        is_empty = not database.run("SELECT 1 FROM sqlite_master")
        [(application,)] = database.run("PRAGMA application_id")
        [(version,)] = database.run("PRAGMA user_version")
        if not is_empty and application != _APPLICATION_ID:
            raise StorageError(f"{path} is a database, but not newsclip's state")
        if version > VERSION:
            raise StorageError(
                f"{path} was written by a later release of newsclip; upgrade to use it"
            )
        if read_only:
            return
        database.run("PRAGMA journal_mode = WAL")
        # A commit survives a kill. After a power cut, the output is replayed.
        database.run("PRAGMA synchronous = NORMAL")
        if version < VERSION:
            script = _SCHEMA if is_empty else _FROM_VERSION_1
            with database.explained():
                database.connection.executescript(f"BEGIN; {script} COMMIT;")
