"""The one way in which a crawl reads a page: off the reactor, in a worker process."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from scrapy.http import Response, TextResponse
from scrapy.utils.asyncio import is_asyncio_available
from twisted.internet.defer import Deferred

from newsclip.config import Config
from newsclip.crawling.decoding import call_with_markup
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.scanning import Scan, read_page, scan_page
from newsclip.urls import absolute_url
from newsclip.workers import Pool, usable_cores

R = TypeVar("R")

_MOST_WORKERS = 6  # one reactor cannot download fast enough to keep more busy


class Reader:
    """Each method starts its work at once. Awaiting the result may raise `WorkerError`.

    Back-pressure is Scrapy's own: a response counts towards `SCRAPER_SLOT_MAX_ACTIVE_SIZE` while it waits.
    """

    def __init__(self, config: Config) -> None:
        self._method = config.method
        size = (
            min(usable_cores(), _MOST_WORKERS)
            if config.workers is None
            else config.workers
        )
        self._pool = Pool(size, config.page_timeout)

    def warm_up(self) -> None:
        """Start the first worker while the first page downloads."""
        self._pool.submit(os.getpid)

    def read(self, response: Response, options: Options) -> Awaitable[PageResult]:
        return self._call_on_page(read_page, response, options)

    def scan(
        self, response: Response, options: Options, *, article_links: bool
    ) -> Awaitable[Scan]:
        return self._call_on_page(scan_page, response, options, article_links)

    def call(self, function: Callable[..., R], *arguments: Any) -> Awaitable[R]:
        future = self._pool.submit(function, *arguments)
        return (
            asyncio.wrap_future(future)
            if is_asyncio_available()
            else _as_deferred(future)
        )

    def close(self) -> None:
        self._pool.close()

    def _call_on_page(
        self, function: Callable[..., R], response: Response, *arguments: Any
    ) -> Awaitable[R]:
        page = response.body, _as_text(response).encoding, address_of(response)
        return self.call(call_with_markup, function, *page, self._method, *arguments)


def is_page(response: Response) -> bool:
    """Whether it is HTML, by its declared type or, if that says nothing, by how it opens."""
    declared = (response.headers.get("Content-Type") or b"").lower()
    opening = response.body[:1024].lower()
    return (
        b"html" in declared
        or b"<html" in opening
        or b"<!doctype html" in opening
        or (not declared and isinstance(response, TextResponse) and b"<" in opening)
    )


def markup_of(response: Response) -> str:
    return _as_text(response).text


def address_of(response: Response) -> str:
    """Without credentials or a fragment."""
    return (absolute_url(response.url, None) or response.url).partition("#")[0]


def _as_text(response: Response) -> TextResponse:
    return (
        response
        if isinstance(response, TextResponse)
        else response.replace(cls=TextResponse)
    )


def _as_deferred(future: Future[R]) -> Deferred[R]:
    """For a project that runs on a reactor other than asyncio's."""
    from twisted.internet import reactor

    deferred: Deferred[R] = Deferred()

    def deliver() -> None:
        try:
            deferred.callback(future.result())
        except Exception as error:
            deferred.errback(error)

    future.add_done_callback(lambda _: reactor.callFromThread(deliver))
    return deferred
