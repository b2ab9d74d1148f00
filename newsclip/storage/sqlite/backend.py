"""The state's file: its lock, its schema and its rows."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from newsclip.storage.errors import Busy, Damaged, StorageError
from newsclip.storage.locks import try_lock
from newsclip.storage.migrations import SQLITE_VIEW_OF_1, VERSION, sqlite_script
from newsclip.storage.sqlite.database import Database
from newsclip.storage.sqlite.salvage import salvage
from newsclip.storage.state import Row, State

logger = logging.getLogger(__name__)

STATE_SUFFIX = ".state.sqlite"

_APPLICATION_ID = int.from_bytes(b"nclp", "big")
_MAX_PARAMETERS = 900  # old SQLite releases allow 999
_CHECKED_WHOLE = 50_000_000  # bytes, which take about a third of a second
_FREE_SHARE = 0.25  # of its pages, at which the file is written anew


class SqliteBackend:
    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        self._lock_file: IO[bytes] | None = None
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
                    row = row if row.due is not None else row._replace(queue="")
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

    def transaction(self) -> AbstractContextManager[None]:
        return self._database.transaction()

    @contextmanager
    def exclusively(self, name: str) -> Iterator[bool]:
        with self._database.transaction():
            yield False

    def damaged(self, cause: object) -> Damaged:
        return self._database.damaged(cause)

    def shrink(self) -> None:
        run = self._database.run
        [(free,)], [(pages,)] = run("PRAGMA freelist_count"), run("PRAGMA page_count")
        if free > _FREE_SHARE * pages:
            with suppress(StorageError):  # it needs room for a copy
                run("VACUUM")

    def close(self) -> None:
        if self._database.is_damaged and self._lock_file:
            with suppress(OSError, ValueError):
                self._lock_file.write(b"damaged")  # for the next run to see
        self._resources.close()

    def _lock(self, path: Path) -> None:
        lock_path = Path(f"{path}.lock")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = self._resources.enter_context(lock_path.open("ab", buffering=0))
            self._lock_file = lock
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
            if path and not read_only:
                self._check(path)
        except Damaged as error:
            # A file that is not clearly ours may be precious, and named by mistake.
            if read_only or not path or not _is_ours(path):
                raise
            self._database.connection.close()
            with suppress(OSError):
                path.replace(f"{path}.damaged")
                Path(f"{path}-wal").unlink(missing_ok=True)
            message = "%s; it is set aside as %s.damaged, and rebuilt from the output"
            logger.warning(message, error, path.name)
            self._connect(path, read_only)
            salvage(Path(f"{path}.damaged"), State(self))
        if self._lock_file:
            with suppress(OSError):
                self._lock_file.truncate(0)

    def _check(self, path: Path) -> None:
        """A large file is not read whole, so its damage shows when a run meets it."""
        if self._lock_file and self._lock_file.tell():
            raise self.damaged("as the last run found")
        if path.stat().st_size <= _CHECKED_WHOLE:
            run = self._database.run
            [(verdict,)] = run("PRAGMA quick_check(1)")
            if verdict != "ok" or run(
                "SELECT 1 FROM notes WHERE NOT json_valid(value)"
            ):
                raise self.damaged("its pages or rows are malformed")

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
            if version == 1:
                database.run(SQLITE_VIEW_OF_1)
            return
        database.run("PRAGMA journal_mode = WAL")
        # A commit survives a kill. After a power cut, the output is replayed.
        database.run("PRAGMA synchronous = NORMAL")
        if version < VERSION:
            script = sqlite_script(0 if is_empty else version)
            script += f"PRAGMA application_id = {_APPLICATION_ID};"
            script += f"PRAGMA user_version = {VERSION};"
            with database.explained():
                database.connection.executescript(f"BEGIN; {script} COMMIT;")


def _is_ours(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        application = int.from_bytes(file.read(72)[68:], "big")  # from SQLite's header
        return path.name.endswith(STATE_SUFFIX) or application == _APPLICATION_ID
    return False
