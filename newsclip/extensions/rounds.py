"""The extension behind `--every`, by which no outlet waits for a slower one."""

import os
from contextlib import suppress
from time import monotonic
from typing import Any

from scrapy.crawler import Crawler
from scrapy.signals import spider_closed, spider_opened
from scrapy.utils.asyncio import create_looping_call

from newsclip import signals
from newsclip.harvest.poll import Poll
from newsclip.harvest.report import Summary
from newsclip.harvest.run import Harvest
from newsclip.storage.values import HOUR

# A fresh process reads robots.txt and the sites file anew, and cannot leak for long.
_LONGEST_CRAWL = HOUR


class Rounds:
    """At each interval an idle outlet is polled again, and a busy one cuts it short.

    The crawl ends as soon as all outlets are idle, and the command starts the next.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._harvest = crawler, Harvest.of(crawler)
        self._spider: Any = crawler.spider
        self._timer = create_looping_call(self._begin_round)
        self._started = monotonic()
        self._sites_modified = self._read_sites_modified()
        self._is_ending = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Rounds":
        extension = cls(crawler)
        crawler.signals.connect(extension.spider_opened, spider_opened)
        crawler.signals.connect(extension.spider_closed, spider_closed)
        crawler.signals.connect(extension.outlet_finished, signals.outlet_finished)
        return extension

    def spider_opened(self) -> None:
        self._timer.start(self._spider.interval, now=False)

    def spider_closed(self) -> None:
        if self._timer.running:
            self._timer.stop()

    def outlet_finished(self, report: Summary) -> None:
        poll = self._harvest.polls[report["outlet"]]
        others = self._harvest.polls.values()
        if poll.is_overdue and not all(one.has_ended for one in others):
            self._poll_again(poll)

    def _begin_round(self) -> None:
        polls = list(self._harvest.polls.values())
        if all(poll.has_ended for poll in polls):
            return
        is_old = monotonic() - self._started > _LONGEST_CRAWL
        self._is_ending = is_old or self._sites_modified != self._read_sites_modified()
        if not self._is_ending and any(poll.has_ended for poll in polls):
            polls[0].send(signals.round_ended, report=self._harvest.report())
        for poll in polls:
            poll.is_overdue = True
            if poll.has_ended:
                self._poll_again(poll)

    def _poll_again(self, poll: Poll) -> None:
        if self._crawler.engine.running and not self._is_ending:
            with self._harvest.guard():
                for request in self._spider.poll(poll.outlet):
                    self._crawler.engine.crawl(request)

    def _read_sites_modified(self) -> float | None:
        with suppress(OSError, TypeError):
            return os.stat(self._spider.sites).st_mtime  # noqa: PTH116
        return None
