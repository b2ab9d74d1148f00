"""The downloader middleware that spaces a site's requests, across all workers, and pauses when asked to."""

import logging
from contextlib import suppress
from email.utils import parsedate_to_datetime
from time import time
from typing import NamedTuple

from protego import Protego
from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.task import deferLater

from newsclip.config import read_config
from newsclip.crawling.failures import Postponed
from newsclip.crawling.robots import robots_url_of
from newsclip.discovery.sites import default_name
from newsclip.harvest.schedule import DAY
from newsclip.storage import Frontier, State
from newsclip.urls import absolute_url, host_of

logger = logging.getLogger(__name__)

_UNSTATED_PAUSE = 2.0  # seconds after a 429 with no Retry-After; doubled at each retry
_RETRIES_WHEN_ASKED = 3
_LONGEST_PAUSE = 7 * DAY
_NAP = 0.25  # how soon a waiting request notices that the crawl is stopping


class Robots(NamedTuple):
    sitemaps: tuple[str, ...] = ()
    delay: float = 0.0


class PolitenessMiddleware:
    """It stands last before the download, so retries, redirects and further pages all wait their turn."""

    def __init__(self, crawler: Crawler) -> None:
        self.robots: dict[str, Robots] = {}  # by site
        self._crawler = crawler
        self._max_wait = read_config(crawler.settings).max_wait
        self._slots = crawler.settings.getdict("DOWNLOAD_SLOTS")
        self._delay = crawler.settings.getfloat("DOWNLOAD_DELAY")

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "PolitenessMiddleware":
        middleware = cls(crawler)
        crawler.signals.connect(middleware._note_robots, signals.response_received)
        return middleware

    def use(self, state: State, frontier: Frontier) -> None:
        self._state, self._frontier = state, frontier

    async def process_request(self, request: Request) -> None:
        site = default_name(request.url)
        # Scrapy's own slots are by host name alone, which would join two sites on two ports.
        slot = request.meta["download_slot"] = (
            host_of(request.url) if host_of(request.url) in self._slots else site
        )
        request.meta["autothrottle_dont_adjust_delay"] = "delay" in self._slots.get(
            slot, ()
        )
        while True:
            await self._sleep(self._pause_left(site))
            delay = self._delay_at(site, slot)
            wait = self._frontier.reserve(site, delay) if delay else 0
            await self._sleep(wait)
            if not wait or not self._pause_left(site):
                return

    def process_response(self, request: Request, response: Response) -> Response:
        stated = _retry_after(response) if response.status in (429, 503) else None
        if stated is None and response.status != 429:
            return response
        site = default_name(request.url)
        pause = (
            _UNSTATED_PAUSE * 2 ** request.meta.get("retry_times", 0)
            if stated is None
            else stated
        )
        pause = min(pause, _LONGEST_PAUSE)
        self._state.save_note(
            "pauses", site, max(time() + pause, self._state.note("pauses", site) or 0)
        )
        self._crawler.stats.inc_value("newsclip/pauses")
        if pause > self._max_wait:
            logger.warning(
                "%s asks for a pause of %.0f s, so a later run will go on with it",
                site,
                pause,
            )
            request.meta["dont_retry"] = True
        else:
            request.meta["max_retry_times"] = _RETRIES_WHEN_ASKED
        return response

    def _pause_left(self, site: str) -> float:
        left = max((self._state.note("pauses", site) or 0) - time(), 0.0)
        if left > self._max_wait:
            raise Postponed(
                f"{site} has asked for a pause, of which {left:.0f} s remain"
            )
        return float(left)

    def _delay_at(self, site: str, slot: str) -> float:
        throttled = self._crawler.engine.downloader.slots.get(slot)
        own = (
            throttled.delay
            if throttled
            else self._slots.get(slot, {}).get("delay", self._delay)
        )
        return float(max(own, self.robots.get(site, Robots()).delay))

    async def _sleep(self, seconds: float) -> None:
        from twisted.internet import reactor

        until = time() + seconds
        while self._crawler.engine.running:
            if (left := until - time()) <= 0:
                return
            await maybe_deferred_to_future(deferLater(reactor, min(left, _NAP)))
        raise Postponed("the crawl is stopping")

    def _note_robots(self, response: Response, request: Request) -> None:
        if not (url := robots_url_of(request)):
            return
        rules = Protego.parse(
            response.body.decode("utf-8-sig", "replace")
            if response.status == 200
            else ""
        )
        settings = self._crawler.settings
        delay = rules.crawl_delay(
            settings["ROBOTSTXT_USER_AGENT"] or settings["USER_AGENT"]
        )
        self.robots[default_name(url)] = Robots(
            tuple(
                filter(None, (absolute_url(sitemap, url) for sitemap in rules.sitemaps))
            ),
            min(delay or 0.0, self._max_wait)
            if settings.getbool("ROBOTSTXT_OBEY")
            else 0.0,
        )


def _retry_after(response: Response) -> float | None:
    """In seconds, from either form of the header."""
    stated = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    if stated.replace(".", "", 1).isdecimal():
        return float(stated)
    with suppress(ValueError, TypeError, OverflowError):
        return max(parsedate_to_datetime(stated).timestamp() - time(), 0.0)
    return None
