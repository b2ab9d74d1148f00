"""One run of a harvest: its output, its outlets and its polls."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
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
from newsclip.config import Config, SettingError, read_config
from newsclip.crawling.robots import Robots
from newsclip.discovery.sites import Site, default_name
from newsclip.harvest.ledger import Ledger
from newsclip.harvest.policy import health
from newsclip.harvest.policy.outlet import NO_LIMIT, Outlet, outlet_keys
from newsclip.harvest.policy.visit import Visit
from newsclip.harvest.poll import Poll
from newsclip.harvest.recovery import Recovery
from newsclip.harvest.report import Summary, summarise
from newsclip.harvest.writer import Writer
from newsclip.reasons import Reason
from newsclip.records.filters import read_filters
from newsclip.records.outlets import with_selectors
from newsclip.storage import Storage, StorageError
from newsclip.storage.errors import Damaged
from newsclip.storage.journal import Journal
from newsclip.storage.tables import OUTLETS, OUTPUTS
from newsclip.text.dates import utc_time
from newsclip.urls import site_key
from newsclip.urls.identity import digest

logger = logging.getLogger(__name__)

REPORT_SCHEMA = 1
_VISITS_WHEN_SPACED = 2  # with a delay: one being read, and one awaiting its turn


class Harvest(Shared):
    """Opening it takes the locks and mends the output, before anything is fetched."""

    def __init__(self, crawler: Crawler, sites: Sequence[Site]) -> None:
        settings, config = crawler.settings, read_config(crawler.settings)
        overwrite = False
        if (config.state or config.redis_url) and not config.output:
            output, overwrite = _plain_feed(settings)
            config = replace(config, output=output)
        self.config, self._crawler = config, crawler
        is_trial = getattr(crawler.spider, "is_trial", False)
        self.outlets = [
            o for o in _outlets(sites, config, settings, is_trial) if o.may_pass_filters
        ]
        if not self.outlets:
            raise SettingError("--site (NEWSCLIP_SITE) matches none of the outlets")
        self.polls: dict[str, Poll] = {}  # the latest of each outlet
        self.failure: StorageError | None = None
        self._started = time()
        self._reports: dict[str, Summary] = {}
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
        if count := self._crawler.stats.get_value(
            f"newsclip/failed/{Reason.PIPELINE_ERROR}"
        ):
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
        self.polls[outlet.name] = Poll(self._crawler, outlet, self.writer, last)
        return self.polls[outlet.name]

    def poll_of(self, visit: Visit) -> Poll:
        return self.polls[visit.outlet.name]

    def end(self, poll: Poll, *, is_whole: bool = True) -> None:
        """Only a whole poll says anything of its outlet's health."""
        counts, outlet = poll.end(is_whole=is_whole), poll.outlet
        if is_whole:
            poll.send(signals.poll_ended, poll=poll)
        report = self._reports[outlet.name] = summarise(outlet.name, counts, poll.flags)
        report |= {"last_failure": poll.last_failure, "reached": None}
        if not is_whole:
            return
        is_reached = counts["covers_period"] or counts["passed_period"]
        is_bounded = outlet.since and not (
            outlet.has_only_stories or report["deferred"]
        )
        if is_bounded and outlet.key in self._widened and not is_reached:
            report["reached"] = health.earliest_day(
                outlet, *self.writer.fates(outlet.key)
            )
        self._widened.discard(outlet.key)
        self.writer.end_poll(outlet.key, poll.was_flagged, bool(poll.flags))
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
                self.writer.tidy()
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
        if journal and overwrite and journal.size and state.get(OUTPUTS, journal.name):
            raise SettingError(
                f"-O would empty {journal.path}, whose stories the state would never "
                "give again; append with -o, or name another file"
            )
        stored = dict(state.scan(OUTLETS))
        keys = outlet_keys([outlet.site for outlet in self.outlets], stored)
        owners = {site_key(u): keys[o.name] for o in self.outlets for u in o.site.urls}
        owners |= {key: key for key in keys.values()}
        self.outlets = [
            replace(o, key=keys[o.name], owners=owners) for o in self.outlets
        ]
        self.writer = Writer(state, config.recheck_days)
        if journal and overwrite and journal.is_file:
            journal.cut(0)
        self._recovery = Recovery(state, self.writer, journal, config, self.outlets)
        self._recovery.begin()
        self._widened = self.writer.open(self.outlets, stored)
        self.ledger = Ledger(state, self.writer, journal, self._recovery)


def _outlets(
    sites: Sequence[Site], config: Config, settings: BaseSettings, is_trial: bool
) -> Iterator[Outlet]:
    filters, watchlist = read_filters(config), ""
    if config.matches_only and config.watchlist:
        with suppress(OSError):  # its pipeline says what is wrong with it
            watchlist = digest(Path(config.watchlist).expanduser().read_bytes().hex())
    depth = settings.getint("DEPTH_LIMIT") or NO_LIMIT
    # As many again may be with the workers as are downloading.
    visits = 2 * max(settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), 1)
    for site in sites:
        delay = (
            settings.getfloat("DOWNLOAD_DELAY") if site.delay is None else site.delay
        )
        yield Outlet(
            key=site.name,
            site=site,
            config=config,
            options=with_selectors(config.options, site),
            run_filters=filters,
            watchlist=watchlist,
            access=_access_digest(site),
            is_trial=is_trial,
            max_depth=depth if site.depth is None else site.depth,
            max_visits=_VISITS_WHEN_SPACED if delay else visits,
        )


def _access_digest(site: Site) -> str:
    """It holds no secret, and changes when a cookie file is saved anew."""
    access = site.access
    saved = access.cookies and access.cookies.stat().st_mtime
    ways = saved, sorted(access.headers), bool(access.proxy), access.browser
    return digest(repr(ways))[:8] if any(ways) else ""


def _plain_feed(settings: BaseSettings) -> tuple[str | None, bool]:
    """Return the local JSONL feed that the ledger can write, and its `overwrite`.

    A state needs one, unless there are no feeds and the user's pipeline stores stories.
    """
    feeds = settings.getdict("FEEDS")
    for uri, options in feeds.items():
        if (
            options.get("format") in ("jsonl", "jsonlines", "jl")
            and set(options) <= {"format", "overwrite"}
            and not any(mark in str(uri) for mark in "%:")
            and not settings["FEED_EXPORT_FIELDS"]
        ):
            path = uri.absolute() if isinstance(uri, Path) else uri
            return str(path), bool(options.get("overwrite"))
    pipelines = settings.getwithbase("ITEM_PIPELINES").items()
    names = [getattr(one, "__module__", one) for one, at in pipelines if at is not None]
    if feeds or all(name.startswith("newsclip.") for name in names):
        raise SettingError(
            "a state gives each story only once, and Scrapy's feeds can lose it; "
            "set NEWSCLIP_OUTPUT too, to a JSONL file that keeps them"
        )
    return None, False
