"""The item pipeline that says which queries of a watchlist a story matches."""

from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.statscollectors import StatsCollector

from newsclip.config import Config, SettingError, read_config
from newsclip.items import DropStory, current_context, record_in
from newsclip.monitoring.watchlist_file import read_watchlist
from newsclip.records.queries import QueryError, Watchlist


class WatchlistPipeline:
    """Fills `matches`, and with NEWSCLIP_MATCHES_ONLY drops a story that has none."""

    def __init__(
        self, watchlist: Watchlist, config: Config, stats: StatsCollector
    ) -> None:
        self._watchlist, self._config, self._stats = watchlist, config, stats

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "WatchlistPipeline":
        config = read_config(crawler.settings)
        if config.matches_only and not config.watchlist:
            raise SettingError("--matches-only needs --watchlist (NEWSCLIP_WATCHLIST)")
        if not config.watchlist:
            raise NotConfigured
        try:
            return cls(read_watchlist(config.watchlist), config, crawler.stats)
        except QueryError as error:
            raise SettingError(str(error)) from None

    def process_item(self, item: Any) -> Any:
        if not (record := record_in(item, self._config.field)):
            return item
        record["matches"] = self._watchlist.matches(record)
        current_context().searched = dict(record)
        if record["matches"]:
            self._stats.inc_value("newsclip/matched")
        # A written story keeps its revisions: a correction may be what removed a name.
        elif self._config.matches_only and record["revision"] == 1:
            raise DropStory("no_match", offer_again=True)
        return item
