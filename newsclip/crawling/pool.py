"""The one way in which a crawl reads a page: once, in a worker process."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import is_asyncio_available
from twisted.internet.defer import Deferred

from newsclip.components import Shared
from newsclip.config import Config, read_config
from newsclip.crawling.failures import Failed, Fault, describe_failure
from newsclip.crawling.responses import SITE, content_type_of, url_of, visit_of
from newsclip.options import Options
from newsclip.records.outlets import with_selectors
from newsclip.urls.hints import is_front_page
from newsclip.workers import Pool, WorkerError, usable_cores
from newsclip.workers.scanning import LinkScope, Scan, scan_page

R = TypeVar("R")

_MOST_WORKERS = 6  # one reactor cannot download fast enough to keep more busy


class ExtractionPool(Shared):
    def __init__(self, config: Config) -> None:
        self.config = config
        self.waiting_bytes = 0  # the scheduler holds requests back while these are many
        size = config.workers
        size = min(usable_cores(), _MOST_WORKERS) if size is None else size
        self._pool = Pool(size, config.page_timeout)
        self._scans: WeakKeyDictionary[Response, Scan | Fault] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ExtractionPool":
        pool = cls(read_config(crawler.settings))
        crawler.signals.connect(pool._warm_up, signals.spider_opened)
        crawler.signals.connect(pool._pool.close, signals.spider_closed)
        return pool

    def options_for(self, request: Request) -> Options:
        return with_selectors(self.config.options, request.meta.get(SITE))

    async def scan(self, request: Request, response: Response) -> Scan:
        """Return what a page holds. Every component that asks gets the same answer."""
        if response not in self._scans:
            visit = visit_of(request)
            links: LinkScope = visit.links if visit else "never"
            links = "always" if visit and is_front_page(response.url) else links
            try:
                options = self.options_for(request)
                self._scans[response] = await self.read(response, options, links)
            except WorkerError as error:
                self._scans[response] = describe_failure(error)
        return self._known(response)

    def scan_now(self, request: Request, response: Response) -> Scan:
        """Do as `scan` does, but in this process, for a caller who cannot await."""
        if response not in self._scans:
            options = self.options_for(request)
            self._scans[response] = scan_here(response, self.config.method, options)
        return self._known(response)

    def _known(self, response: Response) -> Scan:
        if isinstance(scan := self._scans[response], Fault):
            raise Failed(scan)
        return scan

    async def read(
        self, response: Response, options: Options, links: LinkScope = "never"
    ) -> Scan:
        arguments = *_page(response), self.config.method, options, links
        self.waiting_bytes += len(response.body)
        try:
            return await self.call(scan_page, *arguments)
        finally:
            self.waiting_bytes -= len(response.body)

    async def call(self, function: Callable[..., R], *arguments: Any) -> R:
        future = self._pool.submit(function, *arguments)
        if is_asyncio_available():
            return await asyncio.wrap_future(future)
        from twisted.internet import reactor

        done: Deferred[Future[R]] = Deferred()
        future.add_done_callback(partial(reactor.callFromThread, done.callback))
        return (await done).result()

    def _warm_up(self) -> None:
        """Start the first worker while the first page downloads."""
        self._pool.submit(os.getpid)


def scan_here(response: Response, method: str, options: Options) -> Scan:
    return scan_page(*_page(response), method, options, "never")


def _page(response: Response) -> tuple[bytes, str, str]:
    return response.body, content_type_of(response), url_of(response)
