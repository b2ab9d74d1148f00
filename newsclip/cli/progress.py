"""A line of live progress, on a terminal only."""

import sys
from datetime import timedelta
from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

_REFRESH = 0.25
_CLEAR_LINE = "\x1b[K"


class Progress:
    """Counts and no bar, since a crawl learns how much there is to do only as it goes."""

    def __enter__(self) -> "Progress":
        self._started = monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        if sys.stderr.isatty():
            sys.stderr.write(_CLEAR_LINE)
            sys.stderr.flush()

    def watch(self, crawler: Crawler) -> None:
        if sys.stderr.isatty():
            self._crawler = crawler
            crawler.signals.connect(self._begin, signals.spider_opened)

    def _begin(self) -> None:
        self._loop = create_looping_call(self._show)
        self._loop.start(_REFRESH)

    def _show(self) -> None:
        if not self._crawler.crawling:
            return
        harvest = self._crawler.spider.harvest  # type: ignore[union-attr]
        pages = self._crawler.stats.get_value("response_received_count", 0)
        busy = sum(bool(outlet.visits) for outlet in harvest.outlets.values())
        elapsed = timedelta(seconds=int(monotonic() - self._started))
        line = f"{harvest.written:,} stories, {pages:,} pages, {busy} of {len(harvest.outlets)} outlets busy"
        # The cursor goes back to the start of the line, so that a warning overwrites it.
        sys.stderr.write(f"{elapsed}  {line}{_CLEAR_LINE}\r")
        sys.stderr.flush()
