"""Installs newsclip in a Scrapy project: `ADDONS = {"newsclip.addon.Addon": 500}`."""

import logging

from scrapy.settings import BaseSettings

from newsclip.config import Config, read_config
from newsclip.crawling.exporters import ArticleColumnExporter
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.pipelines import ArticlePipeline
from newsclip.pipelines.notify import NotifyPipeline
from newsclip.pipelines.reprints import ReprintPipeline
from newsclip.pipelines.watchlist import WatchlistPipeline
from newsclip.unapplied import unapplied

logger = logging.getLogger(__name__)

_HARVEST_ONLY = "newsclip.pipelines.ledger.LedgerPipeline"


class Addon:
    """Adds three components, and each monitoring pipeline whose setting is set."""

    def update_settings(self, settings: BaseSettings) -> None:
        config = read_config(settings)  # a bad value stops the crawl before it starts
        if _HARVEST_ONLY not in settings.getdict("ITEM_PIPELINES"):
            for message in _ignored(settings, config):
                logger.warning(message)
        add = settings.setdefault_in_component_priority_dict
        add("DOWNLOADER_MIDDLEWARES", ContinuationMiddleware, 540)
        add("SPIDER_MIDDLEWARES", ItemSourceMiddleware, 0)  # last to see the items
        add("ITEM_PIPELINES", ArticlePipeline, 0)  # before the project's own
        settings["FEED_EXPORTERS"].setdefault("csv", ArticleColumnExporter)
        if config.watchlist or config.matches_only:
            add("ITEM_PIPELINES", WatchlistPipeline, 70)
        if settings.get("NEWSCLIP_REPRINT_DAYS"):  # only if asked, as it opens a state
            add("ITEM_PIPELINES", ReprintPipeline, 80)
        if config.notify:
            add("ITEM_PIPELINES", NotifyPipeline, 900)


def _ignored(settings: BaseSettings, config: Config) -> list[str]:
    """Return a message for each of the user's settings that will have no effect."""
    names = [str(name) for name in settings if settings[name]]
    if config.match and config.notify and not config.watchlist:
        names.remove("NEWSCLIP_MATCH")  # it chooses the alerts
    messages = unapplied("the add-on", names)
    has_state = config.notify or settings.get("NEWSCLIP_REPRINT_DAYS")
    if (config.state or config.redis_url) and not has_state:
        messages.append(
            "the add-on keeps a state only for NEWSCLIP_REPRINT_DAYS and "
            "NEWSCLIP_NOTIFY; to get each story only once, use NewsSpider"
        )
    return messages
