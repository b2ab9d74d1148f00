"""What each site tells crawlers, in its robots.txt and its tdmrep.json."""

import re
from collections.abc import Awaitable, Callable, Sequence
from time import time
from typing import Generic, NamedTuple, TypeVar
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from newsclip.components import Shared
from newsclip.config import read_config
from newsclip.crawling.failures import Fault, describe_failure
from newsclip.crawling.locks import Locks
from newsclip.crawling.requests import request_like
from newsclip.crawling.responses import (
    EXPECTS_FEED,
    SITE,
    header_of,
    opt_outs_of,
    request_aside,
    visit_of,
)
from newsclip.discovery.sites import Access
from newsclip.extraction.metadata.site_rights import (
    TDM_RESERVATION,
    PathRule,
    opt_outs_in_robots,
    opt_outs_in_tdmrep,
    opt_outs_in_usage,
    read_tdmrep,
    read_usage_rules,
)
from newsclip.storage.values import DAY
from newsclip.urls import absolute_url

ROBOTS_UNAVAILABLE = "robots_unavailable"

# The crawler's own name, also in "Mozilla/5.0 (compatible; name/1.0; +https://…)".
_PRODUCT_TOKEN = re.compile(r"(?:.*\bcompatible;)?\s*([\w-]+)")
_GROUP_NAME = re.compile(r"(?im)^\s*user[- ]?agent\s*:\s*([\w-]+)")
_NAMES_RESERVATION = re.compile(TDM_RESERVATION.encode(), re.IGNORECASE)
_RESERVATION_TAG = "//meta[re:test(@name, '^tdm-reservation$', 'i')]/@content"


class RobotsTxt(NamedTuple):
    rules: Protego = Protego.parse("")
    sitemaps: tuple[str, ...] = ()
    usage: Sequence[PathRule] = ()
    fault: Fault | None = None  # RFC 9309: if it cannot be had, nothing may be fetched


class TdmRep(NamedTuple):
    rules: Sequence[PathRule] = ()
    fault: bool = False  # TDMRep: if it cannot be had, it declares nothing


F = TypeVar("F", RobotsTxt, TdmRep)


class _HostFiles(Generic[F]):
    """One file of each host and port, and of each outlet that has its own way in."""

    def __init__(self, download: Callable[[str, Request], Awaitable[F]]) -> None:
        self._download: Callable[[str, Request], Awaitable[F]] = download
        self._files: dict[tuple[str, str], tuple[F, float]] = {}
        self._locks = Locks()

    async def get(self, url: str, asker: Request) -> F:
        site = asker.meta.get(SITE)
        outlet = site.name if site and site.access != Access() else ""
        if (key := (urlsplit(url).netloc, outlet)) in self._files:
            return self._files[key][0]
        await self._locks.acquire(key)
        try:
            if key not in self._files:
                self._files[key] = await self._download(url, asker), time()
            return self._files[key][0]
        finally:
            self._locks.release(key)

    def forget_stale(self) -> None:
        oldest = time() - DAY  # RFC 9309, 2.4
        self._files = {
            key: (file, read)
            for key, (file, read) in self._files.items()
            if not file.fault and read > oldest
        }


class Robots(Shared):
    def __init__(self, crawler: Crawler) -> None:
        settings = crawler.settings
        agent = settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"] or ""
        token = _PRODUCT_TOKEN.match(agent)
        self.agent: str = token[1] if token else agent
        self._crawler = crawler
        self._reads_site_rights = (
            settings.getbool("ROBOTSTXT_OBEY") or read_config(settings).obey_opt_outs
        )
        self._robots_txts = _HostFiles(self._download_robots_txt)
        self._tdmreps = _HostFiles(self._download_tdmrep)
        self._delays: dict[str, float] = {}

    def delay_at(self, url: str) -> float:
        """Return the site's `Crawl-delay`, if its robots.txt has been read."""
        return self._delays.get(urlsplit(url).netloc, 0.0)

    def forget_failures(self) -> None:
        """Have the files read anew that could not be had, or are a day old."""
        self._robots_txts.forget_stale()
        self._tdmreps.forget_stale()

    async def file_for(self, url: str, asker: Request) -> RobotsTxt:
        """Return the file of a URL's host. It is asked for the way that `asker` was."""
        return await self._robots_txts.get(url, asker)

    async def opt_outs_for(self, request: Request, response: Response) -> set[str]:
        """Return what a story's headers and its site declare of it."""
        url, usage = request.url, header_of(response, "Content-Usage")
        found = {*opt_outs_of(response), *opt_outs_in_usage(usage)}
        if self._reads_site_rights and url.startswith("http"):
            found |= opt_outs_in_robots((await self.file_for(url, request)).usage, url)
            tdmrep = await self._tdmreps.get(url, request)
            if opt_outs_in_tdmrep(tdmrep.rules, url) and not _waives_tdm(response):
                found.add(TDM_RESERVATION)
        return found

    async def _fetch(self, url: str, asker: Request, **meta: bool) -> Response:
        """After a redirect to another host, it carries only what that request did."""
        visit, meta = visit_of(asker), meta | {EXPECTS_FEED: True}
        if not visit or urlsplit(visit.task.url).netloc != urlsplit(url).netloc:
            request = request_like(asker, url, meta)
            request.headers.pop("Referer", None)
        else:
            request = request_aside(self._crawler, visit.aside(url, expects_feed=True))
            request.meta.update(meta)
        return await self._crawler.engine.download_async(request)

    async def _download_tdmrep(self, page: str, asker: Request) -> TdmRep:
        url = urljoin(page, "/.well-known/tdmrep.json")
        try:
            response = await self._fetch(url, asker)
        except Exception as error:
            return TdmRep(fault=describe_failure(error).temporary)
        if response.status != 200:
            return TdmRep(fault=response.status == 429 or response.status >= 500)
        return TdmRep(read_tdmrep(response.body.decode("utf-8-sig", "replace")))

    async def _download_robots_txt(self, page: str, asker: Request) -> RobotsTxt:
        url = urljoin(page, "/robots.txt")
        self._crawler.stats.inc_value("robotstxt/request_count")
        try:
            response = await self._fetch(url, asker, dont_obey_robotstxt=True)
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
        self._delays[urlsplit(url).netloc] = rules.crawl_delay(self.agent) or 0.0
        usage = read_usage_rules(text, self.agent)
        return RobotsTxt(rules, tuple(filter(None, sitemaps)), usage)

    def _set_apart(self, line: re.Match[str]) -> str:
        """Rename others' groups, or Protego would take `news` to mean `newsclip`."""
        return line[0] if line[1].lower() == self.agent.lower() else f"{line[0]}_other"


def _waives_tdm(response: Response) -> bool:
    """Whether the page's own header or tag says 0, which overrides the site's file."""
    values = [header_of(response, "TDM-Reservation")]
    if isinstance(response, TextResponse) and _NAMES_RESERVATION.search(response.body):
        values += response.xpath(_RESERVATION_TAG).getall()
    return "0" in map(str.strip, values)
