"""One worker process: the parent's handle on it, and the loop that it runs."""

import ctypes
import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from newsclip.workers.launcher import launch

R = TypeVar("R")

_START_TIMEOUT = 120.0  # seconds; starting is not charged to the first page
_PR_SET_PDEATHSIG = 1  # from linux/prctl.h
_YOUNG_OBJECTS = 100_000  # before a collection; a page makes fewer, and frees them
_LOST = (EOFError, OSError, pickle.UnpicklingError)
# The matrices are tiny, so threads would only compete with the other workers.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Left to itself, glibc keeps as much memory as the largest page once took.
_THRIFTY_MALLOC = {
    "MALLOC_MMAP_THRESHOLD_": "500000",
    "MALLOC_TRIM_THRESHOLD_": "2000000",
}


class WorkerError(Exception):
    """`reason` is `worker_crashed`, `worker_timeout` or `extraction_error`."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class Worker:
    """The process starts at the first call, and is replaced whenever it dies."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._retired = False

    def call(self, function: Callable[..., R], arguments: tuple[Any, ...]) -> R:
        try:
            if self._process is None or self._process.poll() is not None:
                self._start()
            result: R = self._exchange(function, arguments, self._timeout or None)
            return result
        except _LOST as error:
            self.stop()
            if isinstance(error, TimeoutError):
                detail = f"no result in {self._timeout:g} s"
                raise WorkerError("worker_timeout", detail) from None
            raise WorkerError("worker_crashed", f"the worker died: {error}") from None

    def retire(self) -> None:
        """Fail the call in progress and all later ones. Any thread may ask."""
        self._retired = True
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
        arguments = theirs.fileno(), os.getpid(), self._timeout
        with theirs:
            self._process = launch(
                f"{__name__}.serve",
                *arguments,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=_ONE_THREAD | _THRIFTY_MALLOC,
                start_new_session=True,  # so that Ctrl-C lets it finish its page
            )
        if self._retired:
            raise EOFError("the pool is closed")
        self._exchange(os.getpid, (), _START_TIMEOUT)

    def _exchange(self, function: object, arguments: object, wait: float | None) -> Any:
        self._socket.settimeout(wait)
        self._socket.sendall(pickle.dumps((function, arguments)))
        succeeded, result = pickle.load(self._answers)
        if not succeeded:
            raise WorkerError("extraction_error", result)
        return result


def serve(descriptor: str, parent: str, timeout: str) -> None:
    """Run the calls that arrive on the socket, until it closes or the parent dies."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    # A service manager signals every process, but the parent decides when to stop.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    gc.set_threshold(_YOUNG_OBJECTS)
    connection = socket.socket(fileno=int(descriptor))
    with connection, connection.makefile("rb") as calls, suppress(*_LOST):
        while os.getppid() == int(parent):
            function, arguments = pickle.load(calls)
            # Where the kernel ends no orphan, this ends one that hangs, even in C.
            signal.setitimer(signal.ITIMER_REAL, 2 * float(timeout))
            try:
                answer = pickle.dumps((True, function(*arguments)))
            except Exception:
                answer = pickle.dumps((False, traceback.format_exc()))
            signal.setitimer(signal.ITIMER_REAL, 0)
            connection.sendall(answer)
