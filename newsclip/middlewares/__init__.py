"""Scrapy middlewares, one to a file. The guards are in `newsclip.safety`."""

from newsclip.middlewares.continuation import ContinuationMiddleware
from newsclip.middlewares.sources import ItemSourceMiddleware

__all__ = ["ContinuationMiddleware", "ItemSourceMiddleware"]
