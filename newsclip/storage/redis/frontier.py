"""The queues and counts of the current run."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from time import monotonic
from typing import Any

from redis import RedisError
from redis.client import Pipeline
from scrapy import Request, Spider
from scrapy_redis.queue import PriorityQueue

from newsclip.storage.redis.connection import BATCH, Connection
from newsclip.storage.values import Task

_LONGEST_STEP = 3.0  # seconds that a busy worker may take from one command to its next

# Each script does in one step what another worker must not come between.
_OPEN = """
local opened = {}
for i = 1, #ARGV, 2 do
  if redis.call('SADD', KEYS[1], ARGV[i]) == 1 then
    redis.call('HSET', KEYS[2], ARGV[i + 1], '')
    opened[#opened + 1] = ARGV[i]
  end
end
return opened
"""
_RESERVE = """
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local turn = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0) + ARGV[1])
redis.call('SET', KEYS[1], string.format('%d', turn), 'PX', turn - now + 3600000)
return turn - now
"""


class _TaskSerializer:
    """In place of pickle, which would let anyone who can write to Redis run code on the workers."""

    @staticmethod
    def dumps(request: dict[str, Any]) -> str:
        # Among equal priorities, Redis sorts by this text.
        return json.dumps([request["meta"]["order"], request["meta"]["task"]])

    @staticmethod
    def loads(stored: str) -> dict[str, Any]:
        task = Task(*json.loads(stored)[1])
        return {"url": task.url, "meta": {"task": task}}


class RedisFrontier:
    """Each outlet has a scrapy-redis priority queue. Since that forgets what it hands out, each task is
    also held open, under its taker's name, until it is done."""

    is_shared = True

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._run = f"{connection.prefix}:run"
        self._spider = Spider("news")
        self._open = connection.server.register_script(_OPEN)
        self._reserve = connection.server.register_script(_RESERVE)
        self._pushed = 0
        self._unowned: dict[
            str, dict[str, float]
        ] = {}  # since when, by outlet and task
        with connection.locked("run"):
            self.started = self._join(connection.server)

    def _join(self, server: Any) -> float:
        members, started = self._connection.members, f"{self._run}:started"
        if not self._connection.living(server.smembers(members)):
            server.unlink(
                *server.smembers(f"{self._run}:keys"),
                f"{self._run}:keys",
                members,
                started,
            )
        now = "{}.{:06}".format(*server.time())
        joining = (
            server.pipeline()
            .set(started, now, nx=True)
            .sadd(members, self._connection.worker)
        )
        return float(joining.get(started).execute()[-1])

    def push(self, outlet: str, tasks: Mapping[str, Task]) -> None:
        names, keys = (
            list(tasks),
            [self._key("pushed", outlet), self._key("open", outlet)],
        )
        for start in range(0, len(names), BATCH):
            pairs = [
                part
                for name in names[start : start + BATCH]
                for part in (name, json.dumps(tasks[name]))
            ]
            with self._connection.batch() as batch:
                if not start:
                    self._register(outlet)
                self._enqueue(
                    batch, outlet, (tasks[name] for name in self._open(keys, pairs))
                )

    def pop(self, outlet: str) -> Task | None:
        with self._connection.explained() as server:
            if (request := self._queue(server, outlet).pop()) is None:
                return None
            task: Task = request.meta["task"]
            server.hset(
                self._key("open", outlet), json.dumps(task), self._connection.worker
            )
        return task

    def done(self, outlet: str, task: Task) -> None:
        with self._connection.explained() as server:
            server.hdel(self._key("open", outlet), json.dumps(task))

    def abandon(self, outlet: str) -> list[Task]:
        with self._connection.explained() as server:
            queue, opened = self._key("queue", outlet), self._key("open", outlet)
            held, _ = (
                server.pipeline().zrange(queue, 0, -1).unlink(queue, opened).execute()
            )
        return [_TaskSerializer.loads(one)["meta"]["task"] for one in held]

    def unfinished(self, outlets: Sequence[str]) -> list[str]:
        with self._connection.explained() as server:
            pipeline = server.pipeline(transaction=False)
            for outlet in outlets:
                pipeline.zcard(self._key("queue", outlet)).hlen(
                    self._key("open", outlet)
                )
            sizes = pipeline.execute()
            self._connection.keep_alive()  # lost queues look like finished ones
            unfinished = []
            for outlet, queued, opened in zip(
                outlets, sizes[::2], sizes[1::2], strict=True
            ):
                if opened and not queued:
                    self._requeue_lost(server, outlet)
                if opened or queued:
                    unfinished.append(outlet)
        return unfinished

    def _requeue_lost(self, server: Any, outlet: str) -> None:
        """A task with no owner is between two steps of a living worker, unless it stays so."""
        owners = server.hgetall(self._key("open", outlet))
        living = self._connection.living(set(owners.values()))
        now, before = monotonic(), self._unowned.get(outlet, {})
        unowned = {
            task: before.get(task, now) for task, owner in owners.items() if not owner
        }
        lost = {task for task, owner in owners.items() if owner and owner not in living}
        lost |= {task for task, since in unowned.items() if now - since > _LONGEST_STEP}
        self._unowned[outlet] = {
            task: since for task, since in unowned.items() if task not in lost
        }
        with self._connection.batch() as batch:
            self._enqueue(batch, outlet, (Task(*json.loads(task)) for task in lost))

    def claim(self, outlet: str, key: str, claimant: str) -> bool:
        with self._connection.explained() as server:
            claims = self._key("claims", outlet)
            return bool(
                server.pipeline()
                .hsetnx(claims, key, claimant)
                .hget(claims, key)
                .execute()[1]
                == claimant
            )

    def meet(self, outlet: str, keys: Sequence[str]) -> int:
        with self._connection.explained() as server:
            return int(server.sadd(self._key("met", outlet), *keys)) if keys else 0

    def count(self, outlet: str, amounts: Mapping[str, int]) -> None:
        with self._connection.batch() as batch:
            for name, amount in amounts.items():
                batch.hincrby(self._key("tally", outlet), name, amount)

    def tally(self, outlet: str) -> Counter[str]:
        with self._connection.explained() as server:
            return Counter(
                {
                    name: int(n)
                    for name, n in server.hgetall(self._key("tally", outlet)).items()
                }
            )

    def reserve(self, site: str, delay: float) -> float:
        with self._connection.explained():
            return (
                int(
                    self._reserve(
                        [f"{self._connection.prefix}:turn:{site}"],
                        [round(delay * 1000)],
                    )
                )
                / 1000
            )

    def close(self) -> None:
        with suppress(RedisError):
            self._connection.server.srem(
                self._connection.members, self._connection.worker
            )

    def _register(self, outlet: str) -> None:
        """So that the next run can clear this one's keys without searching the whole database."""
        parts = ("pushed", "open", "queue", "claims", "met", "tally")
        self._connection.server.sadd(
            f"{self._run}:keys", *(self._key(part, outlet) for part in parts)
        )

    def _enqueue(self, batch: Pipeline, outlet: str, tasks: Iterable[Task]) -> None:
        queue = self._queue(batch, outlet)
        for task in tasks:
            self._pushed += 1
            queue.push(
                Request(
                    task.url,
                    priority=task.priority,
                    meta={"task": task, "order": f"{self._pushed:010}"},
                )
            )

    def _queue(self, server: Any, outlet: str) -> PriorityQueue:
        return PriorityQueue(
            server,
            self._spider,
            self._key("queue", outlet).replace("%", "%%"),
            _TaskSerializer,
        )

    def _key(self, part: str, outlet: str) -> str:
        """It names the run, so that a worker left over from an earlier one can spoil nothing."""
        return f"{self._run}:{self.started}:{part}:{outlet}"
