"""The downloader middleware that holds `newsclip check` to its requests."""

from collections import Counter

from scrapy import Request
from scrapy.http import Response

from newsclip.crawling.access import PAGE_PART
from newsclip.crawling.failures import Failed, Fault
from newsclip.crawling.responses import EXPECTS_FEED, SITE
from newsclip.reasons import Reason

MAX_REQUESTS = 25  # for each outlet, with redirects and later pages
_MAX_FOR_FEEDS = 14  # so that a long index leaves some for stories


class BudgetMiddleware:
    def __init__(self) -> None:
        self._requests, self._for_feeds = Counter[str](), Counter[str]()

    def process_request(self, request: Request) -> None:
        if not (site := request.meta.get(SITE)) or request.meta.get(PAGE_PART):
            return
        is_feed = bool(request.meta.get(EXPECTS_FEED))
        is_robots = request.meta.get("dont_obey_robotstxt")
        has_feeds = is_feed and self._for_feeds[site.name] >= _MAX_FOR_FEEDS
        if self._requests[site.name] >= MAX_REQUESTS or (has_feeds and not is_robots):
            raise Failed(Fault(Reason.MAX_SITE_URLS, "the check has seen enough", True))
        self._requests[site.name] += 1
        self._for_feeds[site.name] += is_feed

    def process_response(self, request: Request, response: Response) -> Response:
        if response.status == 429:  # its retries would use up the budget
            request.meta["dont_retry"] = True
        return response
