"""The spider that harvests news sites."""

from newsclip.spiders.news import NewsSpider

__all__ = ["NewsSpider"]
