"""The frontier that workers share."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence

from newsclip.storage.redis.connection import BATCH, Connection
from newsclip.storage.values import Task

_PARTS = ("queue", "taken", "pushed", "seen", "counts", "workers")
_KEPT_FOR_STRAGGLERS = 600  # seconds, in which other workers finish an old poll

# Each script does in one step what another worker must not come between.
_PUSH = """
for i = 1, #ARGV, 3 do
  if redis.call('SADD', KEYS[2], ARGV[i]) == 1 then
    local order = string.format('%010d', redis.call('SCARD', KEYS[2]))
    redis.call('ZADD', KEYS[1], ARGV[i + 1], order .. ARGV[i + 2])
  end
end
"""
_POP = """
local task = string.sub(redis.call('ZPOPMIN', KEYS[1])[1] or '', 11)
if task ~= '' then redis.call('HSET', KEYS[2], task, ARGV[1]) end
return task
"""
_GIVE_BACK = """
if redis.call('HGET', KEYS[2], ARGV[1]) == ARGV[2] then
  redis.call('HDEL', KEYS[2], ARGV[1])
  redis.call('ZADD', KEYS[1], '-inf', '0000000000' .. ARGV[1])
end
"""
_RESERVE = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local turn = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0) + ARGV[1])
redis.call('SET', KEYS[1], string.format('%d', turn), 'PX', turn - now + 3600000)
return turn - now
"""


class RedisFrontier:
    is_shared = True

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.close = connection.leave
        connection.join()

    def open_queue(self, outlet: str, after: float) -> "RedisQueue":
        """A poll lasts as long as any of its workers lives."""
        connection = self._connection
        polls, server = f"{connection.prefix}:polls", connection.server
        with connection.locked("polls"):
            started = float(server.hget(polls, outlet) or 0)
            queue = RedisQueue(connection, outlet, started)
            workers = connection.living(server.smembers(queue.keys["workers"]))
            if not workers or started <= after:
                batch = server.pipeline()
                for key in queue.keys.values():
                    batch.expire(key, _KEPT_FOR_STRAGGLERS if workers else 0)
                batch.execute()
                seconds, microseconds = server.time()
                queue = RedisQueue(connection, outlet, seconds + microseconds / 1e6)
            connection.as_member(
                ("HSET", polls, outlet, queue.started),
                ("SADD", queue.keys["workers"], connection.worker),
            )
        return queue

    def reserve(self, site: str, delay: float) -> float:
        key = f"{self._connection.prefix}:turn:{site}"
        return int(self._connection.run(_RESERVE, [key], [round(delay * 1000)])) / 1000


class RedisQueue:
    """A task that is popped stays under its taker's name until it is done."""

    def __init__(self, connection: Connection, outlet: str, started: float) -> None:
        self.started = started
        # The keys name the poll, so that a worker from an earlier one spoils nothing.
        self.keys = {
            part: f"{connection.prefix}:poll:{started}:{part}:{outlet}"
            for part in _PARTS
        }
        self._connection, self._explained = connection, connection.explained
        self._tasks = [self.keys["queue"], self.keys["taken"]]

    def push(self, tasks: Mapping[str, Task]) -> None:
        keys = [self.keys["queue"], self.keys["pushed"]]
        words = [
            word
            for name, task in tasks.items()
            for word in (name, -task.priority, json.dumps(task))
        ]
        for start in range(0, len(words), 3 * BATCH):
            self._connection.run(_PUSH, keys, words[start : start + 3 * BATCH])

    def pop(self) -> Task | None:
        task = self._connection.run(_POP, self._tasks, [self._connection.worker])
        return Task(*json.loads(task)) if task else None

    def done(self, task: Task) -> None:
        with self._explained() as server:
            server.hdel(self.keys["taken"], json.dumps(task))

    def abandon(self) -> list[Task]:
        with self._explained() as server:
            batch = server.pipeline().zrange(self.keys["queue"], 0, -1)
            held, _ = batch.unlink(self.keys["queue"]).execute()
        return [Task(*json.loads(one[10:])) for one in held]

    def is_drained(self) -> bool:
        """It also gives the tasks of dead workers back to the queue."""
        with self._explained() as server:
            batch = server.pipeline().zcard(self.keys["queue"])
            queued, takers = batch.hgetall(self.keys["taken"]).execute()
            living = self._connection.living(set(takers.values()))
        self._connection.keep_alive()  # a lost queue looks like a drained one
        for task, taker in takers.items():
            if taker not in living:
                self._connection.run(_GIVE_BACK, self._tasks, [task, taker])
        return not queued and not takers

    def mark_seen(self, keys: Sequence[str]) -> int:
        with self._explained() as server:
            return int(server.sadd(self.keys["seen"], *keys)) if keys else 0

    def count(self, amounts: Mapping[str, int]) -> None:
        key = self.keys["counts"]
        self._connection.as_member(*(("HINCRBY", key, *one) for one in amounts.items()))

    def counts(self) -> Counter[str]:
        with self._explained() as server:
            counts = server.hgetall(self.keys["counts"])
        return Counter({name: int(count) for name, count in counts.items()})
