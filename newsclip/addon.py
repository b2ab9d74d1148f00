"""Installs newsclip in a Scrapy project: `ADDONS = {"newsclip.addon.Addon": 500}`."""

from scrapy.settings import BaseSettings

from newsclip.config import read_config
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.pipelines import ArticlePipeline


class Addon:
    """Adds three components and changes no other setting."""

    def update_settings(self, settings: BaseSettings) -> None:
        read_config(settings)  # a bad value stops the crawl before it starts
        add = settings.setdefault_in_component_priority_dict
        add("DOWNLOADER_MIDDLEWARES", ContinuationMiddleware, 540)
        add("SPIDER_MIDDLEWARES", ItemSourceMiddleware, 0)  # last to see the items
        add("ITEM_PIPELINES", ArticlePipeline, 0)  # before the project's own
