"""Run the crawl in another process, since Twisted's reactor starts only once in each.

Calls with the same settings share a crawl, so that its delays hold across them all.
"""

import os
import pickle
import subprocess
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from itertools import count, islice
from queue import SimpleQueue
from typing import Any

from newsclip.article import Article
from newsclip.fetching.results import Fetched, FetchError, Job
from newsclip.urls import absolute_url, without_userinfo
from newsclip.workers.launcher import launch

_IDLE_SECONDS = 10.0  # long enough to span the calls of a loop
_READ_AHEAD = 256  # URLs; as many as a crawl downloads at a time

_lock = threading.RLock()
_crawls: list["_Crawl"] = []


def submit(job: Job, settings: dict[str, Any]) -> Future[Article]:
    """Return a future that will hold the article, or else a `FetchError`."""
    future: Future[Article] = Future()
    if not isinstance(url := job.url, str) or not absolute_url(url, None):
        message = "it is not an http or https address"
        future.set_exception(
            FetchError(without_userinfo(str(url)), "not_http", message)
        )
        return future
    with _lock:
        usable = (one for one in _crawls if one.is_usable_with(settings))
        (next(usable, None) or _Crawl(settings)).add(job, future)
    return future


def in_order(
    jobs: Iterable[Job], settings: dict[str, Any]
) -> Iterator[tuple[Job, Article | FetchError]]:
    """Yield each job with its outcome, while the next ones are being fetched."""
    submitted = ((job, submit(job, settings)) for job in jobs)
    ahead: deque[tuple[Job, Future[Article]]] = deque()
    try:
        ahead.extend(islice(submitted, _READ_AHEAD))
        while ahead:
            job, future = ahead[0]
            error = future.exception()
            yield job, error if isinstance(error, FetchError) else future.result()
            ahead.popleft()
            ahead.extend(islice(submitted, 1))
    finally:
        for _, future in ahead:
            future.cancel()


class _Crawl:
    """The parent's handle on `newsclip.fetching.server`."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings, self._owner = settings, os.getpid()
        self._numbers = count()
        self._waiting: dict[int, tuple[str, Future[Article]]] = {}
        self._idle_timer: threading.Timer | None = None
        self._process = launch(
            "newsclip.fetching.server.serve",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C ends a call, and not the others' crawl
        )
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._outbox.put(pickle.dumps(settings))
        for work in (self._send, self._receive):
            threading.Thread(target=work, daemon=True).start()
        _crawls.append(self)

    def is_usable_with(self, settings: dict[str, Any]) -> bool:
        return self._owner == os.getpid() and self._settings == settings

    def add(self, job: Job, future: Future[Article]) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        self._waiting[number := next(self._numbers)] = job.url, future
        future.add_done_callback(partial(self._forget, number))
        self._outbox.put(pickle.dumps((number, job)))

    def _forget(self, number: int, _: object) -> None:
        with _lock:
            del self._waiting[number]
            if not self._waiting and self in _crawls:
                self._idle_timer = threading.Timer(_IDLE_SECONDS, self._end_if_idle)
                self._idle_timer.daemon = True
                self._idle_timer.start()

    def _end_if_idle(self) -> None:
        with _lock:
            if not self._waiting:
                self._end()

    def _end(self) -> None:
        with _lock, suppress(ValueError):
            _crawls.remove(self)
        self._outbox.put(None)

    def _send(self) -> None:
        """A thread does it, since a full pipe would block an event loop."""
        assert self._process.stdin
        with suppress(BrokenPipeError), self._process.stdin as pipe:
            while message := self._outbox.get():
                pipe.write(message)
                pipe.flush()

    def _receive(self) -> None:
        assert self._process.stdout
        refusal = None
        with self._process.stdout as pipe, suppress(EOFError, pickle.UnpicklingError):
            while not isinstance(message := pickle.load(pipe), ValueError):
                self._settle(*message)
            refusal = message  # of the settings
        self._end()
        self._process.wait()
        for number, (url, _) in self._waiting.copy().items():
            crash = FetchError(
                without_userinfo(url), "worker_crashed", "the crawl died"
            )
            self._settle(number, refusal or crash)

    def _settle(self, number: int, outcome: Fetched | Exception) -> None:
        with suppress(KeyError, InvalidStateError):  # the caller has given up
            _, future = self._waiting[number]
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome.article)
