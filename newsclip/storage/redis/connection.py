"""A worker's presence on the server, and the locks that rest on it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from redis import Redis, RedisError
from redis.exceptions import NoPermissionError, ResponseError

from newsclip.storage.errors import StorageError
from newsclip.storage.migrations import VERSION

_TIMEOUT = 10.0
# A lock is held for milliseconds, so after this its holder's machine must have frozen.
_LOCK_PATIENCE = 30.0
BATCH = 1_000

_SWAP = """
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
if ARGV[2] == '' then redis.call('DEL', KEYS[1])
else redis.call('SET', KEYS[1], ARGV[2]) end
return 1
"""
_AS_MEMBER = """
if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0 then return 0 end
if redis.call('PUBSUB', 'NUMSUB', ARGV[2])[2] == 0 then return 0 end
local at = 3
while ARGV[at] do
  redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
  at = at + ARGV[at] + 1
end
return 1
"""


class Connection:
    """One worker's link to the server."""

    def __init__(self, url: str, prefix: str) -> None:
        self.prefix, self.worker = prefix, uuid4().hex
        self._members = f"{prefix}:workers"
        url = url if "://" in url else f"redis://{url}"
        self._label = f"Redis at {_place_of(url)}"
        timeouts = {"socket_timeout": _TIMEOUT, "socket_connect_timeout": _TIMEOUT}
        try:
            if re.match(r"\w+://.*[/?#].*@", re.split(r"[?&]password=", url)[0]):
                raise ValueError  # a part of the password would be taken for the host
            # The stubs cannot tell this client from the asynchronous one.
            self.server: Any = Redis.from_url(url, decode_responses=True, **timeouts)
            # An unknown option shows only when a connection is made.
            pool = self.server.connection_pool
            pool.connection_class(**pool.connection_kwargs)
        except (ValueError, TypeError):
            raise StorageError(
                "the Redis address must look like redis://[:password@]host:6379/0, "
                "with any / ? # or @ in the password written as %2F %3F %23 or %40"
            ) from None
        with self.explained():
            if int(self.server.get(f"{prefix}:version") or 0) > VERSION:
                raise StorageError(
                    f"{self._label} holds the state of a later release of newsclip"
                )
            self._presence = self.server.pubsub()
            self._presence.subscribe(_channel(self.worker))
            self._presence.get_message(timeout=_TIMEOUT)
            # It would subscribe again after a break, and so hide a lossy restart.
            if link := self._presence.connection:
                link.deregister_connect_callback(self._presence.on_connect)

    @contextmanager
    def explained(self) -> Iterator[Any]:
        try:
            yield self.server
        except NoPermissionError as error:
            raise StorageError(
                f"{self._label} denies its user a right ({error}); it needs the keys "
                f"~{self.prefix}:* and the channels &{_channel('*')}"
            ) from None
        except RedisError as error:
            raise StorageError(f"cannot use {self._label}: {error}") from None

    def run(self, script: str, keys: Sequence[str], words: Sequence[object]) -> Any:
        with self.explained() as server:
            return server.register_script(script)(keys, words)

    def join(self) -> None:
        with self.explained() as server:
            self._refuse_eviction()
            members = server.smembers(self._members)
            batch = server.pipeline().set(f"{self.prefix}:version", VERSION)
            for dead in members - self.living(members):
                batch.srem(self._members, dead)
            batch.sadd(self._members, self.worker).execute()

    def leave(self) -> None:
        with suppress(RedisError):
            self.server.srem(self._members, self.worker)

    def living(self, workers: Iterable[str]) -> set[str]:
        if not (channels := [_channel(worker) for worker in workers]):
            return set()
        return {
            channel.partition(":")[2]
            for channel, count in self.server.pubsub_numsub(*channels)
            if count
        }

    def as_member(self, *commands: Sequence[str | float]) -> None:
        """Confirm that this worker is a member, and run the commands in that step.

        The client reconnects in silence, though by then the others take this worker
        for dead, or the server has lost what it was told.
        """
        words = [word for command in commands for word in (len(command), *command)]
        presence = [self.worker, _channel(self.worker)]
        if not self.run(_AS_MEMBER, [self._members], [*presence, *words]):
            raise StorageError(
                f"{self._label} has dropped this worker's connection or lost its run"
            )

    def keep_alive(self) -> None:
        with suppress(RedisError):  # the next step tells what a break means
            self._presence.ping()  # or a proxy would close it as idle
            while self._presence.get_message():
                pass
        self.as_member()

    @contextmanager
    def locked(self, name: str) -> Iterator[bool]:
        key, holder = f"{self.prefix}:lock:{name}", ""
        deadline = monotonic() + _LOCK_PATIENCE
        with self.explained():
            while not self.run(_SWAP, [key], [holder, self.worker]):
                holder = self.server.get(key) or ""
                is_held = holder not in ("", self.worker) and self.living([holder])
                if is_held and monotonic() < deadline:
                    holder = ""
                    sleep(0.001)
            # After a failure the lock is left, so the next holder reads our output.
            yield bool(holder)
            self.run(_SWAP, [key], [self.worker, ""])

    def close(self) -> None:
        with suppress(RedisError):
            self._presence.close()
            self.server.close()

    def _refuse_eviction(self) -> None:
        """The `volatile-*` policies evict only keys with an expiry, which may go."""
        with suppress(ResponseError):  # its user may not ask
            policy = self.server.info("memory").get("maxmemory_policy", "")
            if policy.startswith("allkeys"):
                raise StorageError(
                    f"{self._label} evicts keys when it is full, which would repeat "
                    f"stories: set its maxmemory-policy to noeviction, not {policy}"
                )


def _place_of(url: str) -> str:
    """Return the host and database, or the socket, and no part of a password.

    That may stand before an `@` or in the query, and hold any character.
    """
    place = re.split(r"(?i)[?&]password=", url)[0].rpartition("@")[2]
    return place.rpartition("://")[2].partition("?")[0]


def _channel(worker: str) -> str:
    return f"newsclip-worker:{worker}"
