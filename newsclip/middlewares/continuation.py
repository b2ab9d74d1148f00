"""The downloader middleware that detects and downloads a story's other pages."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from threading import get_ident
from time import time
from weakref import ReferenceType, WeakKeyDictionary, WeakSet, ref

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.asyncio import is_asyncio_available
from twisted.internet.defer import ensureDeferred
from twisted.internet.threads import blockingCallFromThread

from newsclip.article import Article
from newsclip.crawling.failures import Failed, Fault, describe_failure, describe_status
from newsclip.crawling.locks import Locks
from newsclip.crawling.pool import ExtractionPool, scan_here
from newsclip.crawling.requests import request_like
from newsclip.crawling.responses import STORY, is_page, opt_outs_of, validators_of
from newsclip.crawling.robots import Robots
from newsclip.extraction.pagination import Chain
from newsclip.options import Options
from newsclip.text.dates import utc_time
from newsclip.urls import absolute_url, is_same_host
from newsclip.urls.hints import is_front_page
from newsclip.workers.scanning import Scan

logger = logging.getLogger(__name__)

_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5

# A response does not know its crawl, and `meta` is copied and stored.
_MIDDLEWARES: WeakKeyDictionary[Request, "ReferenceType[ContinuationMiddleware]"]
_MIDDLEWARES = WeakKeyDictionary()


class Pages:
    """What has been gathered of one story, starting from one of its responses."""

    def __init__(self, response: Response, scan: Scan, options: Options) -> None:
        self.chain = Chain(scan.result, options)
        self.validators = [validators_of(response)]  # of each page that was downloaded
        self.openings = list(scan.openings)  # of all their blocks
        self._opt_outs = set(opt_outs_of(response))

    @classmethod
    async def begin(
        cls, crawler: Crawler, request: Request, response: Response
    ) -> "Pages":
        """Read the response in a worker, and the opt-outs that its site declares."""
        pool = ExtractionPool.of(crawler)
        pages = cls(
            response, await pool.scan(request, response), pool.options_for(request)
        )
        pages._opt_outs |= await Robots.of(crawler).opt_outs_for(request, response)
        return pages

    def add(self, response: Response, scan: Scan) -> None:
        self.chain.add(scan.result)
        self.validators.append(validators_of(response))
        self.openings.extend(scan.openings)

    def merge(self) -> Article:
        article = self.chain.merge()
        return replace(article, opt_outs=sorted({*article.opt_outs, *self._opt_outs}))

    @cached_property
    def article(self) -> Article:
        """The finished story, which is the same for a callback and for its item."""
        return replace(self.merge(), fetched_at=utc_time(time()))


class ContinuationMiddleware:
    """Acts at once for a request marked as a story, and otherwise when asked.

    Its own requests pass every downloader middleware, so they obey robots.txt, delays
    and retries. They skip the scheduler and reach no callback.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.read_in_callback: WeakSet[Response] = WeakSet()
        self._crawler = crawler
        self._pool = ExtractionPool.of(crawler)
        self._followed: WeakKeyDictionary[Response, Pages] = WeakKeyDictionary()
        self._locks = Locks()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ContinuationMiddleware":
        return cls(crawler)

    @staticmethod
    def of(response: Response) -> "ContinuationMiddleware | None":
        """Return the one that the response has passed."""
        found = response.request and _MIDDLEWARES.get(response.request)
        return found() if found else None

    async def process_response(self, request: Request, response: Response) -> Response:
        _MIDDLEWARES[response.request or request] = ref(self)
        # Not in `__init__`: `scrapy shell` starts the thread of its crawl later.
        self._thread = get_ident()
        self._loop = asyncio.get_running_loop() if is_asyncio_available() else None
        is_story = request.meta.get(STORY) is True and not is_front_page(response.url)
        if is_story and response.status == 200 and is_page(response):
            with suppress(Failed):  # whoever wants the page meets the fault again
                scan = await self._pool.scan(request, response)
                if scan.result.metadata.is_article:
                    await self.follow(request, response)
        return response

    def extract(
        self, response: Response, method: str | None, options: Options | None
    ) -> Article:
        """Return one page's article. Under the crawl's settings, it is read once."""
        assert response.request
        self.read_in_callback.add(response)
        is_as_set = not method and not options
        options = options or self._pool.options_for(response.request)
        if is_as_set:
            scan = self._pool.scan_now(response.request, response)
        else:
            scan = scan_here(response, method or self._pool.config.method, options)
        return Pages(response, scan, options).merge()

    async def stitch(self, response: Response) -> Article:
        """Return the whole story, also to another thread, as that of `scrapy shell`."""
        assert response.request
        self.read_in_callback.add(response)
        following = self.follow(response.request, response)
        if get_ident() == self._thread:
            pages = await following
        elif self._loop:
            pages = asyncio.run_coroutine_threadsafe(following, self._loop).result()
        else:
            from twisted.internet import reactor

            pages = blockingCallFromThread(reactor, ensureDeferred, following)  # type: ignore[arg-type]
        return pages.article

    async def follow(self, request: Request, response: Response) -> Pages:
        """Return the pages of the story that the response belongs to."""
        await self._locks.acquire(response)
        try:
            if response not in self._followed:
                self._followed[response] = await self._gather(request, response)
        finally:
            self._locks.release(response)
        return self._followed[response]

    async def _gather(self, request: Request, response: Response) -> Pages:
        options, stats = self._pool.options_for(request), self._crawler.stats
        pages = await Pages.begin(self._crawler, request, response)
        while url := pages.chain.wanted:
            try:
                page = await self._download(url, request)
                scan = await self._pool.read(page, options)
            except Exception as error:
                reason = describe_failure(error).reason
                logger.debug("Gave up the page %s: %s", url, reason)
                stats.inc_value(f"newsclip/continuation/failed/{reason}")
                pages.chain.fail(reason)
            else:
                stats.inc_value("newsclip/continuation/fetched")
                pages.add(page, scan)
        return pages

    async def _download(self, url: str, first: Request) -> Response:
        """Redirects are followed here, since Scrapy would follow them to any host."""
        limits = (
            self._pool.options_for(first).max_page_bytes,
            self._crawler.settings.getint("DOWNLOAD_MAXSIZE"),
            first.meta.get("download_maxsize"),
        )
        meta = {"dont_redirect": True, "download_maxsize": min(filter(None, limits))}
        for _ in range(_MAX_REDIRECTS + 1):
            if not is_same_host(url, first.url):
                raise Failed(Fault("off_site", "it lies on another host", False))
            request = request_like(first, url, meta)
            page = await self._crawler.engine.download_async(request)
            if page.status in _REDIRECTS and (location := page.headers.get("Location")):
                url = absolute_url(location.decode(errors="replace"), url) or ""
            elif page.status != 200:
                raise Failed(describe_status(page.status))
            elif not is_page(page):
                raise Failed(Fault("not_a_page", "it is not a web page", False))
            else:
                return page
        raise Failed(Fault("too_many_redirects", "it keeps redirecting", False))
