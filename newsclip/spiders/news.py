"""The spider that harvests news sites."""

from collections.abc import AsyncIterator, Iterable, Sequence
from pathlib import Path
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import create_looping_call
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from newsclip.crawling.defaults import apply_defaults
from newsclip.crawling.failures import describe_failure
from newsclip.harvest.opening import (
    HARVEST_DEFAULTS,
    gather_sites,
    open_harvest,
    refuse_settings_as_arguments,
)
from newsclip.harvest.outlet import Visit
from newsclip.harvest.report import format_report
from newsclip.harvest.visiting import Record, Visitor, conditional_headers
from newsclip.safety import declare_start_urls
from newsclip.storage import StorageError

_POLL = 0.2  # seconds between looks at what other workers have queued
_BEING_READ = 8  # visits in hand beyond those that may be downloading


class NewsSpider(Spider):
    """`-a urls=URL[,URL…]` and `-a sites=FILE` say where to start.

    The outlets' queues live in the harvest, on disk or in Redis. Scrapy's scheduler is handed only what
    can be fetched now, so memory stays flat and a slow outlet fills no queue that others wait in.
    """

    name = "news"
    urls: str | Sequence[str] = ()
    sites: str | Path | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        apply_defaults(settings, HARVEST_DEFAULTS)
        super().update_settings(settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> "NewsSpider":
        refuse_settings_as_arguments(kwargs)
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider._prepare()
        return spider

    def _prepare(self) -> None:
        sites = gather_sites(self.urls, self.sites)
        self.urls = [
            url for site in sites for url in site.urls
        ]  # without their passwords
        declare_start_urls(
            self.crawler, [url for site in sites for url in (*site.urls, *site.logins)]
        )
        self.harvest = open_harvest(sites, self.settings)
        self._visits: dict[int, Visit] = {}
        self._room = (
            self.settings.getint("CONCURRENT_REQUESTS") or 1_000
        ) + _BEING_READ
        self._poll = create_looping_call(self._look_for_work)
        self.crawler.signals.connect(self._stay_open_if_needed, signals.spider_idle)

    async def start(self) -> AsyncIterator[Any]:
        self._visitor = Visitor(self.crawler, self.harvest)
        self._poll.start(_POLL, now=False)
        for request in self._next_requests():
            yield request

    async def parse(self, response: Response) -> list[Record]:
        return await self._conclude(response.request, response)

    async def _on_error(self, failure: Failure) -> list[Record]:
        return await self._conclude(failure.request, failure.value)  # type: ignore[attr-defined]

    async def _conclude(
        self, request: Request | None, outcome: Response | BaseException | None
    ) -> list[Record]:
        if (
            request is None
            or outcome is None
            or (visit := self._visits.get(request.meta["visit"])) is None
        ):
            return []
        record = None
        try:
            record = await self._settle(visit, outcome)
            self.harvest.finish(visit)
        except StorageError as error:
            self._give_up(error)
        del self._visits[id(visit)]
        self._send_more()
        return [record] if record else []

    async def _settle(
        self, visit: Visit, outcome: Response | BaseException
    ) -> Record | None:
        try:
            if isinstance(outcome, BaseException):
                raise outcome
            return await self._visitor.receive(visit, outcome)
        except StorageError:
            raise
        except Exception as error:
            self.logger.debug(
                "Visit to %s ended in an error", visit.task.url, exc_info=True
            )
            await self._visitor.fail(visit, describe_failure(error))
            return None

    def _next_requests(self) -> Iterable[Request]:
        try:
            while (
                not self.harvest.failure
                and len(self._visits) < self._room
                and (visit := self.harvest.next_visit())
            ):
                self._visits[id(visit)] = visit
                yield Request(
                    visit.task.url, self.parse, errback=self._on_error, headers=conditional_headers(visit),
                    meta={"visit": id(visit)}, dont_filter=True,
                )  # fmt: skip
        except StorageError as error:
            self._give_up(error)

    def _send_more(self) -> None:
        if self.crawler.engine.running and self.crawler.engine.spider:
            for request in self._next_requests():
                self.crawler.engine.crawl(request)

    def _look_for_work(self) -> None:
        """Finds what other workers have queued, and ends the crawl without waiting for Scrapy's heartbeat."""
        if (
            self.crawler.engine.running
            and not self._has_work()
            and self.crawler.engine.spider_is_idle()
        ):
            self._close("finished")
        self._send_more()

    def _stay_open_if_needed(self) -> None:
        if self._has_work():
            self._send_more()
            raise DontCloseSpider

    def _has_work(self) -> bool:
        if self._visits and not self.harvest.frontier.is_shared:
            return True
        try:
            return not self.harvest.failure and self.harvest.look_for_work()
        except StorageError as error:
            self._give_up(error)
            return False

    def _give_up(self, error: StorageError) -> None:
        if not self.harvest.failure:
            self.harvest.failure = error
            self._close("storage_error")

    def _close(self, reason: str) -> None:
        deferred_from_coro(self.crawler.engine.close_spider_async(reason=reason))

    def closed(self, reason: str) -> None:
        if self._poll.running:
            self._poll.stop()
        report = self.harvest.close(finished=reason == "finished")
        for outlet in report["outlets"]:
            for name in ("found", "new", "updated", "unchanged", "incomplete"):
                self.crawler.stats.inc_value(f"newsclip/stories/{name}", outlet[name])
            for group, field in (
                ("failed", "failures"),
                ("dropped", "dropped"),
                ("deferred", "deferred"),
            ):
                for cause, count in outlet[field].items():
                    self.crawler.stats.inc_value(f"newsclip/{group}/{cause}", count)
        self.logger.info("Harvest by outlet:\n%s", format_report(report))
        if self.harvest.failure:
            self.logger.error("The harvest stopped: %s", self.harvest.failure)
