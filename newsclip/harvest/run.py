"""One run of a harvest: its output, its outlets and its polls."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from time import time
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.settings import BaseSettings
from scrapy.signals import spider_closed
from scrapy.utils.defer import deferred_from_coro

from newsclip import signals
from newsclip.components import Shared
from newsclip.config import SettingError, read_config
from newsclip.crawling.robots import Robots
from newsclip.discovery.sites import Site, default_name
from newsclip.harvest import health
from newsclip.harvest.ledger import Ledger
from newsclip.harvest.outcomes import PIPELINE_ERROR
from newsclip.harvest.outlet import Outlet
from newsclip.harvest.poll import Poll
from newsclip.harvest.recovery import Recovery
from newsclip.harvest.schedule import DAY
from newsclip.harvest.withdrawals import remember_witnesses
from newsclip.storage import Storage, StorageError
from newsclip.storage.errors import Damaged
from newsclip.storage.journal import Journal
from newsclip.text.dates import utc_time

logger = logging.getLogger(__name__)

REPORT_SCHEMA = 1


class Harvest(Shared):
    """Opening it takes the locks and mends the output, before anything is fetched."""

    def __init__(self, crawler: Crawler, sites: Sequence[Site]) -> None:
        settings, config = crawler.settings, read_config(crawler.settings)
        overwrite = False
        if (config.state or config.redis_url) and not config.output:
            output, overwrite = _plain_feed(settings)
            config = replace(config, output=output)
        self.config, self._crawler = config, crawler
        outlets = [Outlet.build(site, config, settings) for site in sites]
        self.outlets = [outlet for outlet in outlets if outlet.may_pass_filters]
        if not self.outlets:
            raise SettingError("--site (NEWSCLIP_SITE) matches none of the outlets")
        self.polls: dict[str, Poll] = {}  # the latest of each outlet
        self.failure: StorageError | None = None
        self._started = time()
        self._reports: dict[str, health.Summary] = {}
        self._report: dict[str, Any] | None = None
        with ExitStack() as self._resources:
            self._open(overwrite)
            self._resources = self._resources.pop_all()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Harvest":
        if not (get_sites := getattr(crawler.spider, "get_sites", None)):
            raise NotConfigured("only a NewsSpider makes a harvest")
        harvest = cls(crawler, get_sites())
        crawler.signals.connect(harvest.close, spider_closed)
        return harvest

    @property
    def problem(self) -> str | None:
        """Why stories that were on offer could not be stored."""
        if isinstance(self.failure, Damaged):
            return f"{self.failure}; the next run rebuilds it from the output"
        if self.failure:
            return f"{self.failure}; the next run goes on from here"
        if count := self._crawler.stats.get_value(f"newsclip/failed/{PIPELINE_ERROR}"):
            culprit = "a callback or a pipeline"
            return f"{culprit} failed on {count} stories, which the next run retries"
        return None

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Stop the crawl if the block cannot use the state or the output."""
        try:
            yield
        except StorageError as error:
            if not self.failure and not self._report:
                engine = self._crawler.engine
                deferred_from_coro(engine.close_spider_async(reason="storage_error"))
            self.failure = self.ledger.failure = self.failure or error

    def begin(self, outlet: Outlet) -> Poll:
        if outlet.site.delay is not None:
            slots = self._crawler.engine.downloader.per_slot_settings
            for url in outlet.site.urls:
                slots.setdefault(default_name(url), {"delay": outlet.site.delay})
        Robots.of(self._crawler).forget_failures()
        last = self.polls.get(outlet.name)
        self.polls[outlet.name] = Poll(self._crawler, outlet, self.ledger, last)
        return self.polls[outlet.name]

    def end(self, poll: Poll, *, is_whole: bool = True) -> None:
        """Only a whole poll says anything of its outlet's health."""
        poll.has_ended, poll.was_stopped, name = True, not is_whole, poll.outlet.name
        remember_witnesses(poll)
        if is_whole:
            poll.send(signals.poll_ended, poll=poll)
        report = health.summarise(name, poll.final_counts())
        report |= {"flags": poll.flags, "last_failure": poll.last_failure}
        self._reports[name] = report
        if is_whole:
            poll.send(signals.outlet_finished, report=report)

    def report(self, *, is_finished: bool = True) -> dict[str, Any]:
        """Return the latest poll that has ended of each outlet."""
        return {
            "schema": REPORT_SCHEMA,
            "started": utc_time(self._started),
            "ended": utc_time(time()),
            "finished": is_finished,
            "outlets": [self._reports[n] for n in self.polls if n in self._reports],
        }

    def close(self, reason: str) -> dict[str, Any]:
        """Return the run's report. It may be called again."""
        if self._report:
            return self._report
        is_finished = reason == "finished" and not self.failure
        self._report = self.report()
        with self._resources, self.guard():
            for poll in list(self.polls.values()):
                if not poll.has_ended:
                    self.end(poll, is_whole=is_finished)
            self._recovery.finish(self.failure)
            if not self.failure:
                state = self.storage.state
                state.retire(before=time() - self.config.recheck_days * DAY)
                state.prune()
                state.shrink()
        self.ledger.failure = self.failure or StorageError("the harvest is over")
        self._report = report = self.report(
            is_finished=is_finished and not self.failure
        )
        self._crawler.signals.send_catch_log(signals.harvest_closed, report=report)
        if self.problem:
            logger.error("The harvest fell short: %s", self.problem)
        return report

    def _open(self, overwrite: bool) -> None:
        config, journal = self.config, None
        if config.output:
            output = Path(config.output).expanduser()
            if output.resolve() == Path(config.state or "/").expanduser().resolve():
                raise StorageError(f"{output} cannot be both the output and the state")
            journal = self._resources.enter_context(closing(Journal(output)))
        self.storage = Storage.of(self._crawler)
        state = self.storage.state
        names = {default_name(u): o.name for o in self.outlets for u in o.site.urls}
        self._recovery = Recovery(state, journal, config, names)
        # A new state must not learn from a file that is about to be emptied.
        if not overwrite or state.notes("journals"):
            self._recovery.begin()
        if journal and overwrite:
            if journal.is_file:
                journal.cut(0)
            self._recovery.begin()
        self.ledger = Ledger(state, journal, self._recovery, config)


def _plain_feed(settings: BaseSettings) -> tuple[str | None, bool]:
    """Return the local JSONL feed that the ledger can write, and its `overwrite`."""
    for uri, options in settings.getdict("FEEDS").items():
        if (
            options.get("format") in ("jsonl", "jsonlines", "jl")
            and set(options) <= {"format", "overwrite"}
            and not any(mark in str(uri) for mark in "%:")
            and not settings["FEED_EXPORT_FIELDS"]
        ):
            path = uri.absolute() if isinstance(uri, Path) else uri
            return str(path), bool(options.get("overwrite"))
    return None, False
