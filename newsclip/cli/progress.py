"""A line of live progress, on a terminal only."""

import sys

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call
from tqdm import tqdm

_REFRESH = 0.25


class Progress:
    def __init__(self) -> None:
        self._bar: tqdm[None] | None = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def watch(self, crawler: Crawler) -> None:
        if sys.stderr.isatty():
            self._crawler = crawler
            crawler.signals.connect(self._begin, signals.spider_opened)

    def _begin(self) -> None:
        self._bar = tqdm(bar_format="[{elapsed}] {desc}", leave=False)
        self._loop = create_looping_call(self._show)
        self._loop.start(_REFRESH)

    def _show(self) -> None:
        harvest = self._crawler.spider.harvest  # type: ignore[union-attr]
        pages = self._crawler.stats.get_value("response_received_count", 0)
        busy = sum(bool(outlet.visits) for outlet in harvest.outlets.values())
        assert self._bar is not None
        # The carriage return leaves the cursor where a warning can overwrite the line.
        self._bar.set_description_str(
            f"{harvest.written:,} stories, {pages:,} pages, {busy} of {len(harvest.outlets)} outlets busy\r"
        )
