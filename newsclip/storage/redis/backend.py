"""The state's rows, in a hash for each section and a sorted set for each queue."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from newsclip.storage.errors import StorageError
from newsclip.storage.redis.connection import BATCH, Connection
from newsclip.storage.state import Row
from newsclip.storage.tables import STORIES, URLS


class RedisBackend:
    """A row can vouch for earlier ones, as a feed's ETag does for its pending entries.

    So rows are saved `as_member`, and never reach a server that has lost the others.
    """

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.close = connection.close
        self.confirm_intact = connection.as_member
        self.exclusively = connection.locked
        self._batch: list[Sequence[str | float]] | None = None

    def get(self, section: str, names: Sequence[str]) -> dict[str, str]:
        key, values = self._hash(section), []
        with self.connection.explained() as server:
            for start in range(0, len(names), BATCH):
                values += server.hmget(key, names[start : start + BATCH])
        return {k: v for k, v in zip(names, values, strict=True) if v is not None}

    def put(self, section: str, rows: Iterable[Row]) -> None:
        commands: list[Sequence[str | float]] = []
        key = self._hash(section)
        for name, value, queue, due in rows:
            queue = self._queue(section, queue)
            commands += [
                ("HDEL", key, name) if value is None else ("HSET", key, name, value),
                ("ZREM", queue, name) if due is None else ("ZADD", queue, due, name),
            ]
        if self._batch is not None:
            self._batch += commands
        elif commands:
            self.connection.as_member(*commands)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        commands: list[Sequence[str | float]] = []
        self._batch = commands
        try:
            yield
        finally:
            self._batch = None
        self.connection.as_member(*commands)

    def scan(self, section: str) -> Iterator[tuple[str, str]]:
        with self.connection.explained() as server:
            yield from server.hscan_iter(self._hash(section), count=BATCH)

    def due(self, section: str, queue: str, now: float, limit: int) -> list[str]:
        with self.connection.explained() as server:
            key = self._queue(section, queue)
            return list(server.zrangebyscore(key, "-inf", now, start=0, num=limit))

    def damaged(self, cause: object) -> StorageError:
        return StorageError(f"the state in Redis is damaged ({cause})")

    def shrink(self) -> None:
        """Redis frees memory by itself."""

    def _hash(self, section: str) -> str:
        name = section if section in (URLS.name, STORIES.name) else f"notes:{section}"
        return f"{self.connection.prefix}:{name}"

    def _queue(self, section: str, queue: str) -> str:
        other = f"expiry:{section}:{queue}".removesuffix(":")
        name = f"due:{queue}" if section == URLS.name else other
        return f"{self.connection.prefix}:{name}"
