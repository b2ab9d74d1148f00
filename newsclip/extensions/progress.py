"""The extension that shows a line of live progress on a terminal."""

import sys
from datetime import timedelta
from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.asyncio import create_looping_call

from newsclip.harvest.run import Harvest
from newsclip.signals import harvest_closed

_REFRESH = 0.25
_CLEAR_LINE = "\x1b[K"


class Progress:
    """Counts and no bar, since a crawl learns how much there is only as it goes."""

    def __init__(self, crawler: Crawler) -> None:
        self._stats, self._harvest = crawler.stats, Harvest.of(crawler)
        self._loop, self._started = create_looping_call(self._show), monotonic()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Progress":
        if not sys.stderr.isatty():
            raise NotConfigured
        extension = cls(crawler)
        crawler.signals.connect(extension._begin, signals.spider_opened)
        crawler.signals.connect(extension._end, harvest_closed)
        return extension

    def _begin(self) -> None:
        self._loop.start(_REFRESH)

    def _end(self) -> None:
        if self._loop.running:
            self._loop.stop()
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    def _show(self) -> None:
        names = "newsclip/stories/new", "newsclip/stories/updated"
        stories = sum(self._stats.get_value(name, 0) for name in names)
        pages = self._stats.get_value("response_received_count", 0)
        busy = sum(not poll.has_ended for poll in self._harvest.polls.values())
        line = (
            f"{timedelta(seconds=int(monotonic() - self._started))}  {stories:,} "
            f"stories, {pages:,} pages, {busy} of {len(self._harvest.outlets)} outlets"
        )
        # The cursor goes back to the start of the line, so a warning overwrites it.
        print(f"{line} busy{_CLEAR_LINE}", end="\r", file=sys.stderr, flush=True)
