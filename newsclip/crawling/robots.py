"""Each site's robots.txt, for its rules, its delay and its sitemaps."""

import re
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler

from newsclip.components import Shared
from newsclip.crawling.failures import Fault, describe_failure
from newsclip.crawling.locks import Locks
from newsclip.crawling.requests import request_like
from newsclip.crawling.responses import EXPECTS_FEED, SITE, request_aside, visit_of
from newsclip.discovery.sites.access import Access
from newsclip.urls import absolute_url

ROBOTS_UNAVAILABLE = "robots_unavailable"

# The crawler's own name, also in "Mozilla/5.0 (compatible; name/1.0; +https://…)".
_PRODUCT_TOKEN = re.compile(r"(?:.*\bcompatible;)?\s*([\w-]+)")
_GROUP_NAME = re.compile(r"(?im)^\s*user[- ]?agent\s*:\s*([\w-]+)")


class RobotsTxt(NamedTuple):
    rules: Protego = Protego.parse("")
    sitemaps: tuple[str, ...] = ()
    fault: Fault | None = None  # RFC 9309: if it cannot be had, nothing may be fetched


class Robots(Shared):
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or ""
        token = _PRODUCT_TOKEN.match(agent)
        self.agent: str = token[1] if token else agent
        self._crawler = crawler
        # By host and port, and by outlet if that has its own way in.
        self._files: dict[tuple[str, str], RobotsTxt] = {}
        self._delays: dict[str, float] = {}
        self._locks = Locks()

    def delay_at(self, url: str) -> float:
        """Return the site's `Crawl-delay`, if its robots.txt has been read."""
        return self._delays.get(urlsplit(url).netloc, 0.0)

    def forget_failures(self) -> None:
        self._files = {site: one for site, one in self._files.items() if not one.fault}

    async def file_for(self, url: str, asker: Request) -> RobotsTxt:
        """Return the file of a URL's host. It is asked for the way that `asker` was."""
        host, site = urlsplit(url).netloc, asker.meta.get(SITE)
        key = host, site.name if site and site.access != Access() else ""
        if key not in self._files:
            await self._locks.acquire(key)
            try:
                if key not in self._files:
                    file = self._files[key] = await self._download(url, asker)
                    self._delays[host] = file.rules.crawl_delay(self.agent) or 0.0
            finally:
                self._locks.release(key)
        return self._files[key]

    def _request(self, url: str, asker: Request) -> Request:
        """After a redirect to another host, it carries only what that request did."""
        visit, meta = visit_of(asker), {"dont_obey_robotstxt": True, EXPECTS_FEED: True}
        if not visit or urlsplit(visit.task.url).netloc != urlsplit(url).netloc:
            request = request_like(asker, url, meta)
            request.headers.pop("Referer", None)
            return request
        request = request_aside(self._crawler, visit.aside(url, expects_feed=True))
        request.meta.update(meta)
        return request

    async def _download(self, page: str, asker: Request) -> RobotsTxt:
        url = urljoin(page, "/robots.txt")
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            request = self._request(url, asker)
            response = await self._crawler.engine.download_async(request)
        except Exception as error:
            if not (fault := describe_failure(error)).temporary:
                return RobotsTxt()  # its pages fail for the same reason, if at all
            message = f"robots.txt: {fault.message}"
            return RobotsTxt(fault=fault._replace(message=message))
        if response.status >= 500 or "dataloss" in response.flags:
            answer = "breaks off" if response.status < 500 else "answered"
            message = (
                f"robots.txt {answer} with status {response.status}, "
                "so nothing may be fetched (ROBOTSTXT_OBEY)"
            )
            return RobotsTxt(fault=Fault(ROBOTS_UNAVAILABLE, message, True))
        body = response.body if response.status < 300 else b""
        text = body.decode("utf-8-sig", "replace")
        rules = Protego.parse(_GROUP_NAME.sub(self._set_apart, text))
        sitemaps = (absolute_url(sitemap, url) for sitemap in rules.sitemaps)
        return RobotsTxt(rules, tuple(filter(None, sitemaps)))

    def _set_apart(self, line: re.Match[str]) -> str:
        """Rename others' groups, or Protego would take `news` to mean `newsclip`."""
        return line[0] if line[1].lower() == self.agent.lower() else f"{line[0]}_other"
