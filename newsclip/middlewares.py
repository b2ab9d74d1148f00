"""The downloader middleware that fetches a story's other pages, and the spider middleware that tells
the pipeline which page an item came from."""

import logging
from collections.abc import AsyncIterator, Callable
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from newsclip.config import Config, read_config
from newsclip.crawling.continuation import continuation_request, stays_on_host
from newsclip.crawling.failures import describe_failure
from newsclip.crawling.reader import Reader, address_of, is_page
from newsclip.extraction.pagination import Chain
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.urls import absolute_url

logger = logging.getLogger(__name__)

_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5


class _ChainEnds(Exception):
    """Its argument is the record's `stop_reason`."""


class ContinuationMiddleware:
    """Detects and downloads the other pages of a story.

    It acts on demand, once a page is known to be wanted as an article: a response alone does not
    tell whether an item will follow. Its requests pass every downloader middleware, so they obey
    robots.txt, delays and retries, but they skip the scheduler and never reach a callback.
    """

    def __init__(self, crawler: Crawler, config: Config) -> None:
        self.config = config
        self.reader = Reader(config)
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ContinuationMiddleware":
        middleware = cls(crawler, read_config(crawler.settings))
        crawler.signals.connect(middleware.reader.warm_up, signals.spider_opened)
        crawler.signals.connect(middleware.reader.close, signals.spider_closed)
        return middleware

    async def follow(
        self,
        response: Response,
        result: PageResult,
        options: Options,
        on_page: Callable[[Response], object] | None = None,
    ) -> Chain:
        """The finished chain of the story that `response` belongs to. `on_page` sees each further page."""
        chain = Chain(result, options)
        while url := chain.wanted:
            try:
                page = await self._download(url, response, options)
                part = await self.reader.read(page, options)
            except Exception as error:
                reason = (
                    str(error)
                    if isinstance(error, _ChainEnds)
                    else describe_failure(error).reason
                )
                logger.debug("Gave up %s, a page of %s: %s", url, result.url, reason)
                self._crawler.stats.inc_value(f"newsclip/continuation/failed/{reason}")
                chain.fail(reason)
                continue
            self._crawler.stats.inc_value("newsclip/continuation/fetched")
            chain.add(part)
            if on_page:
                on_page(page)
        return chain

    async def _download(self, url: str, first: Response, options: Options) -> Response:
        """Redirects are followed here, since Scrapy would follow them to any host."""
        own_limit = self._crawler.settings.getint("DOWNLOAD_MAXSIZE")
        max_bytes = min(own_limit or options.max_page_bytes, options.max_page_bytes)
        for _ in range(_MAX_REDIRECTS + 1):
            if not stays_on_host(url, first.url):
                raise _ChainEnds("off_site")
            page = await self._crawler.engine.download_async(
                continuation_request(url, first, max_bytes)
            )
            if page.status in _REDIRECTS and (location := page.headers.get("Location")):
                url = (
                    absolute_url(location.decode(errors="replace"), address_of(page))
                    or ""
                )
            elif page.status != 200:
                raise _ChainEnds(f"http_{page.status}")
            elif not is_page(page):
                raise _ChainEnds("not_a_page")
            else:
                return page
        raise _ChainEnds("too_many_redirects")


class ItemSourceMiddleware:
    """Pairs each item with its response in a side table, so that no HTML enters the item or `meta`."""

    def __init__(self) -> None:
        # Holding the item keeps its id from being given to another.
        self._sources: dict[int, tuple[Any, Response]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ItemSourceMiddleware":
        middleware = cls()
        for signal in (signals.item_dropped, signals.item_error, signals.item_scraped):
            crawler.signals.connect(middleware._forget, signal)
        return middleware

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            if output is not None and not isinstance(output, Request):
                self._sources[id(output)] = output, response
            yield output

    def take_source(self, item: Any) -> Response | None:
        return self._sources.pop(id(item), (None, None))[1]

    def _forget(self, item: Any) -> None:
        self._sources.pop(id(item), None)
