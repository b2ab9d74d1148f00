"""The parent's side of the workers.

`ProcessPoolExecutor` will not do: one crash fails all its calls, and it cannot end a call that hangs.
"""

import os
import pickle
import socket
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")
_Call = tuple[Future[Any], Callable[..., Any], tuple[Any, ...]]

# A worker's matrices are tiny, so threads in its libraries would only fight the other workers.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


class WorkerError(Exception):
    """A call gave no result. `reason` is `worker_crashed`, `worker_timeout` or `extraction_error`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


def usable_cores() -> int:
    return (
        len(os.sched_getaffinity(0))
        if hasattr(os, "sched_getaffinity")
        else os.cpu_count() or 1
    )


class Pool:
    """Runs importable functions on picklable values. Workers start as the load calls for them.

    With a `size` of 0, and on Windows, calls run in the caller's thread, with no protection.
    """

    def __init__(self, size: int | None = None, timeout: float = 60.0) -> None:
        self.size = (
            0 if os.name != "posix" else usable_cores() if size is None else size
        )
        self._timeout = timeout
        self._calls: SimpleQueue[_Call | None] = SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._workers: list[tuple[threading.Thread, _Worker]] = []
        self._has_answered = False

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, function: Callable[..., R], *arguments: Any) -> Future[R]:
        """The future holds the result or a `WorkerError`. Call from one thread only."""
        future: Future[R] = Future()
        if not self.size:
            try:
                future.set_result(function(*arguments))
            except Exception:
                future.set_exception(
                    WorkerError("extraction_error", traceback.format_exc())
                )
            return future
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        if len(self._workers) < self.size and self._is_behind():
            worker = _Worker(self._timeout)
            thread = threading.Thread(target=self._serve, args=(worker,), daemon=True)
            self._workers.append((thread, worker))
            thread.start()
        self._calls.put((future, function, arguments))
        return future

    def map(
        self, function: Callable[[T], R], values: Iterable[T]
    ) -> Iterator[tuple[T, R | WorkerError]]:
        """Each value with its result or error, in order. Only a few values are read ahead."""
        ahead: deque[tuple[T, Future[R]]] = deque()
        for value in values:
            ahead.append((value, self.submit(function, value)))
            if len(ahead) > 4 * self.size:
                yield _outcome(*ahead.popleft())
        while ahead:
            yield _outcome(*ahead.popleft())

    def close(self) -> None:
        """Ends the workers at once; calls that are not finished are cancelled or fail."""
        for future in list(self._unfinished):
            future.cancel()
        for _, worker in self._workers:
            self._calls.put(None)
            worker.interrupt()
        for thread, _ in self._workers:
            thread.join()
        self._workers.clear()

    def _is_behind(self) -> bool:
        """Calls that wait only for the first worker to start are no load, so a small job starts no other."""
        if not self._workers:
            return True
        return self._has_answered and len(self._unfinished) > len(self._workers)

    def _serve(self, worker: "_Worker") -> None:
        while call := self._calls.get():
            future, function, arguments = call
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(worker.call(function, arguments))
                except Exception as error:
                    future.set_exception(error)
                self._has_answered = True
        worker.stop()


def _outcome(value: T, future: Future[R]) -> tuple[T, R | WorkerError]:
    try:
        return value, future.result()
    except WorkerError as error:
        return value, error


class _Worker:
    """One process, replaced whenever it dies. It inherits no file, so it holds none of our locks."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None

    def call(self, function: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        try:
            if self._process is None or self._process.poll() is not None:
                self._start()
            self._socket.sendall(call)
            succeeded, result = pickle.load(self._answers)
        except TimeoutError:
            self.stop()
            raise WorkerError(
                "worker_timeout", f"no result in {self._timeout:g} s"
            ) from None
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.stop()
            raise WorkerError(
                "worker_crashed", f"the worker process died ({error})"
            ) from None
        if not succeeded:
            raise WorkerError("extraction_error", result)
        return result  # type: ignore[no-any-return]

    def interrupt(self) -> None:
        if process := self._process:
            process.kill()

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()
            self._answers.close()
            self._socket.close()

    def _start(self) -> None:
        self.stop()
        self._socket, theirs = socket.socketpair()
        self._answers = self._socket.makefile("rb")
        arguments = map(str, (theirs.fileno(), os.getpid(), self._timeout))
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _LAUNCH, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env={
                    **os.environ,
                    **_ONE_THREAD,
                    "PYTHONPATH": os.pathsep.join(sys.path),
                },
                start_new_session=True,  # out of reach of Ctrl-C, so that pages in hand are finished
            )
        # The time that a process takes to start is not the first page's fault.
        self._socket.settimeout(_START_TIMEOUT)
        self._socket.sendall(pickle.dumps((os.getpid, ())))
        pickle.load(self._answers)
        self._socket.settimeout(self._timeout or None)


_START_TIMEOUT = 120.0
# `-m` would put the working folder first on the path, where a user's `json.py` would shadow the real one.
_LAUNCH = "import sys; sys.path[:] = filter(None, sys.path); import newsclip.workers.worker as w; w.main()"
