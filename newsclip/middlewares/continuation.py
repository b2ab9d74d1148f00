"""The downloader middleware that detects and downloads a story's other pages."""

import logging
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from newsclip.crawling.failures import Failed, Fault, describe_failure, describe_status
from newsclip.crawling.pool import ExtractionPool
from newsclip.crawling.requests import request_like
from newsclip.crawling.responses import STORY, is_page, validators_of
from newsclip.extraction.pagination import Chain
from newsclip.storage.values import Validators
from newsclip.urls import absolute_url, is_same_host
from newsclip.urls.hints import is_front_page

logger = logging.getLogger(__name__)

_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5


class Pages(NamedTuple):
    chain: Chain
    validators: list[Validators]  # of each page that was downloaded
    openings: list[str]  # of all their blocks


class ContinuationMiddleware:
    """Acts at once for a request marked as a story, and otherwise when asked.

    Its own requests pass every downloader middleware, so they obey robots.txt, delays
    and retries. They skip the scheduler and reach no callback.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._pool = ExtractionPool.of(crawler)
        self._followed: WeakKeyDictionary[Request, Pages] = WeakKeyDictionary()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ContinuationMiddleware":
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_story = request.meta.get(STORY) is True and not is_front_page(response.url)
        if is_story and response.status == 200 and is_page(response):
            with suppress(Failed):  # whoever wants the page meets the fault again
                scan = await self._pool.scan(request, response)
                if scan.result.metadata.is_article:
                    await self.follow(request, response)
        return response

    async def follow(self, request: Request, response: Response) -> Pages:
        """Return the pages of the story that the response belongs to."""
        if request in self._followed:
            return self._followed[request]
        options, stats = self._pool.options_for(request), self._crawler.stats
        scan = await self._pool.scan(request, response)
        chain = Chain(scan.result, options)
        pages = Pages(chain, [validators_of(response)], list(scan.openings))
        while url := chain.wanted:
            try:
                page = await self._download(url, request)
                scan = await self._pool.read(page, options)
            except Exception as error:
                reason = describe_failure(error).reason
                logger.debug("Gave up the page %s: %s", url, reason)
                stats.inc_value(f"newsclip/continuation/failed/{reason}")
                chain.fail(reason)
            else:
                stats.inc_value("newsclip/continuation/fetched")
                chain.add(scan.result)
                pages.validators.append(validators_of(page))
                pages.openings.extend(scan.openings)
        return self._followed.setdefault(request, pages)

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
