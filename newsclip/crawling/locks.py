"""Locks for coroutines, on any of Twisted's reactors."""

from collections import defaultdict
from collections.abc import Awaitable, Hashable

from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock


class Locks:
    """One lock for each key. Callers of `acquire` are served in order."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, DeferredLock] = defaultdict(DeferredLock)

    def acquire(self, key: Hashable) -> Awaitable[object]:
        return maybe_deferred_to_future(self._locks[key].acquire())

    def release(self, key: Hashable) -> None:
        lock = self._locks[key]
        if not lock.waiting:
            del self._locks[key]
        lock.release()
