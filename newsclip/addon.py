"""Installs newsclip in a Scrapy project: `ADDONS = {"newsclip.addon.Addon": 500}`."""

from scrapy.settings import BaseSettings

from newsclip.config import read_config
from newsclip.crawling.exporters import ArticleColumnExporter
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.pipelines import ArticlePipeline
from newsclip.pipelines.notify import NotifyPipeline
from newsclip.pipelines.reprints import ReprintPipeline
from newsclip.pipelines.watchlist import WatchlistPipeline


class Addon:
    """Adds three components, and each monitoring pipeline whose setting is set."""

    def update_settings(self, settings: BaseSettings) -> None:
        config = read_config(settings)  # a bad value stops the crawl before it starts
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
