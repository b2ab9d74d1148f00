"""The downloader middleware that obeys robots.txt as RFC 9309 asks."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from newsclip.crawling.failures import Failed, Fault
from newsclip.crawling.robots import Robots
from newsclip.urls import site_key

_FORBIDDEN = Fault("robots_txt", "robots.txt forbids it (ROBOTSTXT_OBEY)", False)
# Even a redirect that only sets a cookie is a request to that host, so its rules hold.
_DETOUR_FORBIDDEN = Fault(
    "robots_txt_redirect",
    "it redirects to a host whose robots.txt forbids that (ROBOTSTXT_OBEY)",
    True,
)


class RobotsMiddleware:
    """Replaces Scrapy's, which allows everything when robots.txt cannot be had."""

    def __init__(self, crawler: Crawler) -> None:
        self._robots, self._stats = Robots.of(crawler), crawler.stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "RobotsMiddleware":
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        file = await self._robots.file_for(request.url, request)
        if file.fault:
            raise Failed(file.fault)
        if not file.rules.can_fetch(request.url, self._robots.agent):
            self._stats.inc_value("robotstxt/forbidden")
            first = request.meta.get("redirect_urls", [request.url])[0]
            is_detour = site_key(first) != site_key(request.url)
            raise Failed(_DETOUR_FORBIDDEN if is_detour else _FORBIDDEN)
