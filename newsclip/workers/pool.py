"""A process pool in which a call that crashes or hangs costs no other call."""

import os
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, TypeVar

from newsclip.workers.worker import Worker, WorkerError

T = TypeVar("T")
R = TypeVar("R")

_READ_AHEAD = 4  # calls a worker, so that one slow page leaves no worker idle


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """Runs importable functions on picklable values. Workers start as needed.

    With a `size` of 0, and on Windows, calls run unprotected in the caller's thread.
    """

    def __init__(self, size: int | None = None, timeout: float = 60.0) -> None:
        size = usable_cores() if size is None else size
        self.size = size if os.name == "posix" else 0
        self._threads = ThreadPoolExecutor(self.size or 1)
        self._workers = [Worker(timeout) for _ in range(self.size)]
        # Last in, first out: a worker that runs is preferred to one that must start.
        self._idle: LifoQueue[Worker] = LifoQueue()
        # These wait for the first result, so that a small job starts one worker only.
        self._reserve = self._workers.copy()
        if self._reserve:
            self._idle.put(self._reserve.pop())

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        """The future holds the result or a `WorkerError`."""
        if self.size:
            return self._threads.submit(self._call, function, arguments)
        future: Future[R] = Future()
        try:
            future.set_result(function(*arguments))
        except Exception:
            error = WorkerError("extraction_error", traceback.format_exc())
            future.set_exception(error)
        return future

    def map(
        self, function: Callable[[T], R], values: Iterable[T]
    ) -> Iterator[tuple[T, R | WorkerError]]:
        """Yield each value with its result or error, in order."""
        ahead: deque[tuple[T, Future[R]]] = deque()
        for value in values:
            ahead.append((value, self.submit(function, value)))
            if len(ahead) > _READ_AHEAD * self.size:
                yield _outcome(*ahead.popleft())
        while ahead:
            yield _outcome(*ahead.popleft())

    def close(self) -> None:
        """End the workers at once. Unfinished calls are cancelled or fail."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()
        for worker in self._workers:
            worker.stop()

    def _call(self, function: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        worker = self._idle.get()
        try:
            return worker.call(function, arguments)
        finally:
            reserve, self._reserve = self._reserve, []
            for idle in (*reserve, worker):
                self._idle.put(idle)


def _outcome(value: T, future: Future[R]) -> tuple[T, R | WorkerError]:
    try:
        return value, future.result()
    except WorkerError as error:
        return value, error
