"""The frontier of a single process. It lies on disk, so that memory stays flat."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from time import monotonic, time

from newsclip.storage.sqlite.database import Database
from newsclip.storage.values import Task

_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = MEMORY;
CREATE TABLE tasks (outlet, name, rank, task, UNIQUE (outlet, name));
CREATE INDEX tasks_queued ON tasks (outlet, rank) WHERE task IS NOT NULL;
CREATE TABLE seen (outlet, key, PRIMARY KEY (outlet, key)) WITHOUT ROWID;
"""
_QUEUED = "FROM tasks WHERE outlet = ? AND task IS NOT NULL"


class SqliteFrontier:
    is_shared = False

    def __init__(self) -> None:
        self._database = Database(None, "the queue")
        self._database.connection.executescript(_SCHEMA)
        self._turns: dict[str, float] = {}

    def open_queue(self, outlet: str, after: float) -> "SqliteQueue":
        return SqliteQueue(self._database, outlet)

    def reserve(self, site: str, delay: float) -> float:
        now = monotonic()
        self._turns[site] = max(now, self._turns.get(site, now - delay) + delay)
        return self._turns[site] - now

    def close(self) -> None:
        self._database.connection.close()


class SqliteQueue:
    def __init__(self, database: Database, outlet: str) -> None:
        self.started = time()
        self._run, self._run_many = database.run, database.run_many
        self._outlet = outlet
        self._counts = Counter[str]()
        for table in ("tasks", "seen"):
            self._run(f"DELETE FROM {table} WHERE outlet = ?", outlet)

    def push(self, tasks: Mapping[str, Task]) -> None:
        rows = (
            (self._outlet, name, -task.priority, json.dumps(task))
            for name, task in tasks.items()
        )
        self._run_many("INSERT OR IGNORE INTO tasks VALUES (?, ?, ?, ?)", rows)

    def pop(self) -> Task | None:
        query = f"SELECT rowid, task {_QUEUED} ORDER BY rank, rowid LIMIT 1"
        for rowid, task in self._run(query, self._outlet):
            self._run("UPDATE tasks SET task = NULL WHERE rowid = ?", rowid)
            return Task(*json.loads(task))
        return None

    def done(self, task: Task) -> None:
        pass

    def abandon(self) -> list[Task]:
        rows = self._run(f"SELECT task {_QUEUED}", self._outlet)
        self._run(f"DELETE {_QUEUED}", self._outlet)
        return [Task(*json.loads(task)) for (task,) in rows]

    def is_drained(self) -> bool:
        return not self._run(f"SELECT 1 {_QUEUED} LIMIT 1", self._outlet)

    def mark_seen(self, keys: Sequence[str]) -> int:
        rows = ((self._outlet, key) for key in keys)
        return self._run_many("INSERT OR IGNORE INTO seen VALUES (?, ?)", rows)

    def count(self, amounts: Mapping[str, int]) -> None:
        self._counts.update(amounts)

    def counts(self) -> Counter[str]:
        return self._counts
