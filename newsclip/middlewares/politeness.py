"""The downloader middleware that spaces a site's requests, and pauses when asked."""

import logging
from time import time

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.task import deferLater

from newsclip.config import read_config
from newsclip.crawling.failures import CRAWL_DELAY, POSTPONED, Failed, Fault
from newsclip.crawling.responses import header_of, http_time, visit_of
from newsclip.crawling.robots import Robots
from newsclip.discovery.sites import default_name
from newsclip.storage import Storage
from newsclip.storage.tables import PAUSES, TURNS
from newsclip.storage.values import DAY, MINUTE
from newsclip.urls import host_of

logger = logging.getLogger(__name__)

_UNSTATED_PAUSE = 2.0  # seconds after a 429 with no Retry-After; doubled at each retry
_RETRIES_WHEN_ASKED = 3
_LONGEST_PAUSE = 7 * DAY
_LONGEST_SLOW_POLL = 30 * MINUTE  # so that a long Crawl-delay cannot outlast the run
_NAP = 0.25  # how soon a waiting request notices that the crawl is stopping


class PolitenessMiddleware:
    """It stands last, so retries, redirects and further pages all wait their turn.

    Turns and pauses are kept in the storage, and so hold across workers.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._robots = crawler, Robots.of(crawler)
        self._max_wait = read_config(crawler.settings).max_wait
        self._delay = crawler.settings.getfloat("DOWNLOAD_DELAY")
        self._obeys_robots = crawler.settings.getbool("ROBOTSTXT_OBEY")
        self._slow_sites: set[str] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "PolitenessMiddleware":
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        site = default_name(request.url)
        while True:
            await self._sleep(self._pause_left(site))
            await self._sleep(wait := self._reserve_turn(request, site))
            if not wait or not self._pause_left(site):
                return

    def process_response(self, request: Request, response: Response) -> Response:
        pause = _retry_after(response) if response.status in (429, 503) else None
        if pause is None and response.status == 429:
            pause = _UNSTATED_PAUSE * 2 ** request.meta.get("retry_times", 0)
        if pause is None:
            return response
        site, state = default_name(request.url), Storage.of(self._crawler).state
        until = time() + min(pause, _LONGEST_PAUSE)
        state.put(PAUSES, {site: max(until, state.get(PAUSES, site) or 0)})
        self._crawler.stats.inc_value("newsclip/pauses")
        if pause > self._max_wait:
            message = "%s asks for a pause of %.0f s, so a later run will go on with it"
            logger.warning(message, site, pause)
            request.meta["dont_retry"] = True
        else:
            request.meta["max_retry_times"] = _RETRIES_WHEN_ASKED
        return response

    def _pause_left(self, site: str) -> float:
        until = Storage.of(self._crawler).state.get(PAUSES, site) or 0
        if (left := max(until - time(), 0.0)) > self._max_wait:
            message = f"{site} has asked for a pause, of which {left:.0f} s remain"
            raise Failed(Fault(POSTPONED, message, True))
        return left

    def _reserve_turn(self, request: Request, site: str) -> float:
        """Return the seconds until it. A long delay holds from run to run too."""
        storage, own = Storage.of(self._crawler), self._delay_for(request, site)
        asked = self._robots.delay_at(request.url) if self._obeys_robots else 0
        if asked <= max(own, self._max_wait):
            delay = max(own, asked)
            return storage.frontier.reserve(site, delay) if delay else 0
        if site not in self._slow_sites:
            self._slow_sites.add(site)
            logger.warning("%s asks for %.0f s between requests", site, asked)
        visit, now = visit_of(request), time()
        deadline = (visit.started if visit else now) + _LONGEST_SLOW_POLL
        with storage.state.exclusively("turns"):
            turn = max(storage.state.get(TURNS, site) or 0, now)
            if turn <= deadline:
                storage.state.put(TURNS, {site: turn + min(asked, _LONGEST_PAUSE)})
                return turn - now
        message = f"its Crawl-delay allows the next request in {turn - now:.0f} s"
        raise Failed(Fault(CRAWL_DELAY, message, True))

    def _delay_for(self, request: Request, site: str) -> float:
        downloader, host = self._crawler.engine.downloader, host_of(request.url)
        # Scrapy's own slots go by host name, which would join two sites on two ports.
        name = host if host in downloader.per_slot_settings else site
        stated = downloader.per_slot_settings.get(name, {})
        request.meta["download_slot"] = name
        request.meta["autothrottle_dont_adjust_delay"] = "delay" in stated
        slot = downloader.slots.get(name)
        return float(slot.delay if slot else stated.get("delay", self._delay))

    async def _sleep(self, seconds: float) -> None:
        from twisted.internet import reactor

        until = time() + seconds
        while self._crawler.engine.running:
            if (left := until - time()) <= 0:
                return
            await maybe_deferred_to_future(deferLater(reactor, min(left, _NAP)))
        raise Failed(Fault(POSTPONED, "the crawl is stopping", True))


def _retry_after(response: Response) -> float | None:
    """Return the seconds to wait, from either form of the header."""
    stated = header_of(response, "Retry-After")
    if stated.replace(".", "", 1).isdecimal():
        return float(stated)
    moment = http_time(stated)
    return None if moment is None else max(moment - time(), 0.0)
