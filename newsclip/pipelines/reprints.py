"""The item pipeline that ties a reprint to the first story with its text."""

from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from newsclip.config import read_config
from newsclip.items import current_context, record_in
from newsclip.monitoring.reprints import ReprintIndex
from newsclip.storage import Storage
from newsclip.storage.values import DAY


class ReprintPipeline:
    """Fills `reprint_of`."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._config = crawler, read_config(crawler.settings)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ReprintPipeline":
        pipeline = cls(crawler)
        if not pipeline._config.reprint_days:
            raise NotConfigured
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(pipeline._item_ended, signal)
        return pipeline

    def open_spider(self) -> None:
        state = Storage.of(self._crawler).state
        self._index = ReprintIndex(state, window=self._config.reprint_days * DAY)

    def process_item(self, item: Any) -> Any:
        if not (record := record_in(item, self._config.field)):
            return item
        is_new = record["id"] not in self._index
        record["reprint_of"] = self._index.add(record)
        if is_new and record["reprint_of"]:
            self._crawler.stats.inc_value("newsclip/reprints")
        elif is_new:
            current_context().new_source = record["id"]
        return item

    def _item_ended(self, signal: object, exception: Exception | None = None) -> None:
        """A story that a later pipeline did not store can be no one's source."""
        is_stored_elsewhere = getattr(exception, "reason", None) == "duplicate"
        is_stored = signal is signals.item_scraped or is_stored_elsewhere
        if (story_id := current_context().new_source) and not is_stored:
            self._index.forget(story_id)
