"""The downloader middleware that asks for a known URL only if it has changed."""

from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from newsclip.crawling.requests import request_like
from newsclip.crawling.responses import VISIT, is_in_future, visit_of
from newsclip.crawling.robots import Robots
from newsclip.harvest.run import Harvest
from newsclip.storage.values import Validators
from newsclip.urls import host_of

_IN_FULL = "newsclip_in_full"


class ConditionalMiddleware:
    """The spider sees a 304 only if every page of the story has answered so."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ConditionalMiddleware":
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        if pages := _validators_for(request):
            request.headers.update(_conditions(pages[0]))

    async def process_response(
        self, request: Request, response: Response
    ) -> Request | Response:
        if response.status == 304:
            request.meta["dont_cache"] = True  # or Scrapy's cache takes it for the page
        if not (pages := _validators_for(request)):
            return response
        for name in _conditions(pages[0]):
            request.headers.pop(name, None)  # a redirect would carry them on
        if response.status == 304:
            in_full = request.replace(meta=request.meta | {_IN_FULL: True})
            if await self._has_new_opt_outs(request, response):
                return in_full
            for page in pages[1:]:
                if not await self._is_unchanged(page, request):
                    return in_full
        return response

    async def _has_new_opt_outs(self, request: Request, response: Response) -> bool:
        """A site can reserve its rights without changing any page."""
        visit = request.meta[VISIT]
        known = Harvest.of(self._crawler).poll_of(visit).known()
        if not (story := known.story(known.url(visit.task.url).story)):
            return False
        declared = await Robots.of(self._crawler).opt_outs_for(request, response)
        return not declared.issubset(story.opt_outs)

    async def _is_unchanged(self, page: Validators, first: Request) -> bool:
        if _conditions(page) and host_of(page.url) == host_of(first.url):
            request = request_like(first, page.url, {"dont_redirect": True})
            request.headers.update(_conditions(page))
            with suppress(Exception):  # the fetch in full will count the fault
                response = await self._crawler.engine.download_async(request)
                return response.status == 304
        return False


def _validators_for(request: Request) -> list[Validators]:
    visit = None if request.meta.get(_IN_FULL) else visit_of(request)
    pages = list(visit.validators) if visit else []
    return pages if pages and pages[0].url == request.url else []


def _conditions(page: Validators) -> dict[str, str]:
    modified = None if is_in_future(page.last_modified) else page.last_modified
    headers = {"If-None-Match": page.etag, "If-Modified-Since": modified}
    return {name: value for name, value in headers.items() if value}
