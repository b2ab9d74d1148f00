"""Installs newsclip in a Scrapy project: `ADDONS = {"newsclip.addon.Addon": 500}`."""

from scrapy.settings import BaseSettings

from newsclip.config import read_config
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.pipelines import ArticlePipeline


class Addon:
    """Adds three components and changes no other setting."""

    def update_settings(self, settings: BaseSettings) -> None:
        read_config(settings)  # a bad value stops the crawl before it starts
        settings.setdefault_in_component_priority_dict(
            "DOWNLOADER_MIDDLEWARES", ContinuationMiddleware, 540
        )
        # Last on output, to see the items as the project's own middlewares leave them.
        settings.setdefault_in_component_priority_dict(
            "SPIDER_MIDDLEWARES", ItemSourceMiddleware, 0
        )
        # First, so that the project's own pipelines see the article.
        settings.setdefault_in_component_priority_dict(
            "ITEM_PIPELINES", ArticlePipeline, 0
        )
