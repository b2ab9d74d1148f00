"""The state in an SQLite file, and the frontier in a temporary one, so that neither fills memory."""

import json
import logging
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import monotonic, time
from typing import Any

from newsclip.storage.interfaces import Busy, StorageError
from newsclip.storage.locks import try_lock
from newsclip.storage.values import VERSION, Address, Story, Task, decode, encode

logger = logging.getLogger(__name__)

STATE_SUFFIX = ".state.sqlite"

_APPLICATION_ID = int.from_bytes(b"nclp", "big")
_MAX_PARAMETERS = 900  # old SQLite releases allow 999

_STATE_SCHEMA = f"""
BEGIN;
CREATE TABLE addresses (key TEXT PRIMARY KEY, outlet TEXT NOT NULL, due REAL, value TEXT NOT NULL);
CREATE INDEX addresses_due ON addresses (outlet, due) WHERE due IS NOT NULL;
CREATE TABLE stories (id TEXT PRIMARY KEY, journal TEXT NOT NULL, ends INTEGER NOT NULL, value TEXT NOT NULL);
CREATE TABLE notes (section TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (section, name));
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""
_FRONTIER_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = MEMORY;
CREATE TABLE tasks (outlet TEXT, name TEXT, rank INTEGER, task TEXT, UNIQUE (outlet, name));
CREATE INDEX tasks_queued ON tasks (outlet, rank) WHERE task IS NOT NULL;
CREATE TABLE claims (outlet TEXT, key TEXT, claimant TEXT, PRIMARY KEY (outlet, key)) WITHOUT ROWID;
CREATE TABLE met (outlet TEXT, key TEXT, PRIMARY KEY (outlet, key)) WITHOUT ROWID;
"""


class _Database:
    def __init__(self, address: str, label: str) -> None:
        self._label = label
        with self._explained():
            self._connection = sqlite3.connect(
                address, isolation_level=None, uri=address.startswith("file:")
            )

    def close(self) -> None:
        self._connection.close()

    def _run(self, statement: str, *parameters: object) -> list[Any]:
        try:
            return self._connection.execute(statement, parameters).fetchall()
        except sqlite3.Error as error:
            raise StorageError(f"{self._label}: {error}") from error

    def _run_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> int:
        with self._transaction():
            return self._connection.executemany(statement, rows).rowcount

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._explained():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN")
            with self._connection:
                yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StorageError(f"{self._label}: {error}") from error


class SqliteState(_Database):
    """With no path, the state is temporary."""

    def __init__(self, path: Path | None, *, read_only: bool = False) -> None:
        self._resources = ExitStack()
        try:
            if path and not read_only:
                self._lock(path)
            self._open(path, read_only)
        except BaseException:
            self._resources.close()
            raise

    def addresses(self, keys: Sequence[str]) -> dict[str, Address]:
        found = {}
        for start in range(0, len(keys), _MAX_PARAMETERS):
            some = keys[start : start + _MAX_PARAMETERS]
            query = f"SELECT key, value FROM addresses WHERE key IN ({','.join('?' * len(some))})"
            found.update(
                {key: decode(Address, value) for key, value in self._run(query, *some)}
            )
        return found

    def save_addresses(self, addresses: Iterable[Address]) -> None:
        rows = ((one.key, one.outlet, one.due, encode(one)) for one in addresses)
        self._run_many("REPLACE INTO addresses VALUES (?, ?, ?, ?)", rows)

    def forget_address(self, address: Address) -> None:
        self._run("DELETE FROM addresses WHERE key = ?", address.key)

    def due(self, outlet: str, now: float, limit: int) -> list[Address]:
        query = "SELECT value FROM addresses WHERE outlet = ? AND due <= ? ORDER BY due LIMIT ?"
        return [
            decode(Address, value) for (value,) in self._run(query, outlet, now, limit)
        ]

    def story(self, story_id: str) -> Story | None:
        rows = self._run("SELECT value FROM stories WHERE id = ?", story_id)
        return decode(Story, rows[0][0]) if rows else None

    def save_story(self, story: Story) -> None:
        self._run(
            "REPLACE INTO stories VALUES (?, ?, ?, ?)",
            story.id,
            story.journal,
            story.end,
            encode(story),
        )

    def stories_after(self, journal: str, offset: int) -> list[Story]:
        rows = self._run(
            "SELECT value FROM stories WHERE journal = ? AND ends > ?", journal, offset
        )
        return [decode(Story, value) for (value,) in rows]

    def note(self, section: str, name: str) -> Any:
        rows = self._run(
            "SELECT value FROM notes WHERE section = ? AND name = ?", section, name
        )
        return json.loads(rows[0][0]) if rows else None

    def notes(self, section: str) -> dict[str, Any]:
        rows = self._run("SELECT name, value FROM notes WHERE section = ?", section)
        return {name: json.loads(value) for name, value in rows}

    def save_note(self, section: str, name: str, value: Any) -> None:
        if value is None:
            self._run("DELETE FROM notes WHERE section = ? AND name = ?", section, name)
        else:
            self._run(
                "REPLACE INTO notes VALUES (?, ?, ?)", section, name, json.dumps(value)
            )

    def confirm_intact(self) -> None:
        """An open database forgets nothing."""

    @contextmanager
    def exclusively(self, site: str) -> Iterator[bool]:
        with self._transaction():
            yield False

    def close(self) -> None:
        self._resources.close()

    def _lock(self, path: Path) -> None:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = self._resources.enter_context(
                path.with_name(f"{path.name}.lock").open("ab")
            )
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
            if read_only or not (
                is_damaged and path and path.name.endswith(STATE_SUFFIX)
            ):
                raise
            self._connection.close()
            with suppress(OSError):
                path.replace(f"{path}.damaged")
            logger.warning("%s; it is set aside, and rebuilt from the output", error)
            self._connect(path, read_only)

    def _connect(self, path: Path | None, read_only: bool) -> None:
        super().__init__(
            path.absolute().as_uri() if path else "",
            f"the state in {path or 'a temporary file'}",
        )
        self._resources.callback(self._connection.close)
        is_empty = not self._run("SELECT 1 FROM sqlite_master")
        if not is_empty and self._run("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise StorageError(f"{path} is a database, but not newsclip's state")
        if self._run("PRAGMA user_version")[0][0] > VERSION:
            raise StorageError(
                f"{path} was written by a later release of newsclip; upgrade to use it"
            )
        if read_only:
            return
        self._run("PRAGMA journal_mode = WAL")
        # A commit survives a kill without waiting for the disk; after a power cut, the output is replayed.
        self._run("PRAGMA synchronous = NORMAL")
        if is_empty:
            with self._explained():
                self._connection.executescript(_STATE_SCHEMA)


class SqliteFrontier(_Database):
    is_shared = False

    def __init__(self) -> None:
        super().__init__("", "the queue, in a temporary file")
        self._connection.executescript(_FRONTIER_SCHEMA)
        self.started = time()
        self._tallies: dict[str, Counter[str]] = defaultdict(Counter)
        self._turns: dict[str, float] = {}

    def push(self, outlet: str, tasks: Mapping[str, Task]) -> None:
        rows = (
            (outlet, name, -task.priority, json.dumps(task))
            for name, task in tasks.items()
        )
        self._run_many("INSERT OR IGNORE INTO tasks VALUES (?, ?, ?, ?)", rows)

    def pop(self, outlet: str) -> Task | None:
        query = (
            "SELECT rowid, task FROM tasks WHERE outlet = ? AND task IS NOT NULL "
            "ORDER BY rank, rowid LIMIT 1"
        )
        if not (rows := self._run(query, outlet)):
            return None
        self._run("UPDATE tasks SET task = NULL WHERE rowid = ?", rows[0][0])
        return Task(*json.loads(rows[0][1]))

    def done(self, outlet: str, task: Task) -> None:
        pass

    def abandon(self, outlet: str) -> list[Task]:
        rows = self._run(
            "SELECT task FROM tasks WHERE outlet = ? AND task IS NOT NULL", outlet
        )
        self._run(
            "UPDATE tasks SET task = NULL WHERE outlet = ? AND task IS NOT NULL", outlet
        )
        return [Task(*json.loads(task)) for (task,) in rows]

    def unfinished(self, outlets: Sequence[str]) -> list[str]:
        query = "SELECT 1 FROM tasks WHERE outlet = ? AND task IS NOT NULL LIMIT 1"
        return [outlet for outlet in outlets if self._run(query, outlet)]

    def claim(self, outlet: str, key: str, claimant: str) -> bool:
        self._run(
            "INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", outlet, key, claimant
        )
        return self._run(
            "SELECT claimant FROM claims WHERE outlet = ? AND key = ?", outlet, key
        ) == [(claimant,)]

    def meet(self, outlet: str, keys: Sequence[str]) -> int:
        return max(
            self._run_many(
                "INSERT OR IGNORE INTO met VALUES (?, ?)",
                ((outlet, key) for key in keys),
            ),
            0,
        )

    def count(self, outlet: str, amounts: Mapping[str, int]) -> None:
        self._tallies[outlet].update(amounts)

    def tally(self, outlet: str) -> Counter[str]:
        return self._tallies[outlet]

    def reserve(self, site: str, delay: float) -> float:
        now = monotonic()
        turn = self._turns[site] = max(now, self._turns.get(site, now - delay) + delay)
        return turn - now
