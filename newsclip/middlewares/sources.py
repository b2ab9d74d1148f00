"""The spider middleware that tells the pipeline which page an item belongs to."""

import logging
import os
import sys
from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from newsclip.config import read_config
from newsclip.crawling.responses import STORY
from newsclip.middlewares.continuation import ContinuationMiddleware

logger = logging.getLogger(__name__)

_PAGES_KEPT = 100  # for later callbacks; one that was let go is downloaded again
_CANNOT_FILL = (
    "newsclip cannot fill items here: %s. "
    "For the story, call `await newsclip.stitch(response)` in the callback."
)


class ItemSourceMiddleware:
    """Keeps each item's response in a side table, so that no HTML enters the item."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        # Items cannot be hashed. Holding one keeps its id from being given to another.
        self._sources: dict[int, tuple[Any, Response]] = {}
        self._stories: dict[str, Response] = {}
        self._needs_advice = True

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ItemSourceMiddleware":
        middleware = cls(crawler)
        for signal in (signals.item_dropped, signals.item_error, signals.item_scraped):
            crawler.signals.connect(middleware._forget, signal)
        return middleware

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        has_items = False
        async for output in result:
            if isinstance(output, Request):
                if output.meta.get(STORY) == response.url:
                    self._keep(response.url, response)
            elif output is not None:
                self._sources[id(output)] = output, response
                has_items = True
            yield output
        if self._needs_advice and not has_items and (tool := self._tool(response)):
            middleware = ContinuationMiddleware.of(response)
            if middleware and response in middleware.read_in_callback:
                self._needs_advice = False
            self._advise(f"`scrapy {tool}` takes them straight from the callback")

    async def source_of(self, item: Any) -> Response | None:
        """Return the item's own page, or the story that its request names."""
        _, response = self._sources.pop(id(item), (None, None))
        if response is None:
            self._advise(
                "they come without their response, as from `start`, an errback or "
                "`scrapy parse --pipelines`"
            )
            return None
        if not isinstance(story := response.meta.get(STORY), str):
            return None if story is False else response
        if story not in self._stories:
            request = Request(story, NO_CALLBACK)
            self._keep(story, await self._crawler.engine.download_async(request))
        return self._stories[story]

    def _tool(self, response: Response) -> str | None:
        """Return the command that has kept a callback's items from the pipelines."""
        if "_callback" in response.meta:
            return "parse"
        if "SCRAPY_CHECK" not in os.environ or not response.request:
            return None
        config = read_config(self._crawler.settings)
        lines = (response.request.callback.__doc__ or "").splitlines()
        scraped = {
            word for line in lines if "@scrapes" in line for word in line.split()
        }
        return "check" if scraped & {config.field, *(config.fields or ())} else None

    def _advise(self, cause: str) -> None:
        """Say once why items stay unfilled."""
        if self._needs_advice:
            self._needs_advice = False
            logger.warning(_CANNOT_FILL, cause)
            is_silent = not self._crawler.settings.getbool("LOG_ENABLED")
            if is_silent and "SCRAPY_CHECK" in os.environ:
                print(_CANNOT_FILL % cause, file=sys.stderr)

    def _keep(self, url: str, response: Response) -> None:
        self._stories[url] = response
        if len(self._stories) > _PAGES_KEPT:
            del self._stories[next(iter(self._stories))]

    def _forget(self, item: Any) -> None:
        self._sources.pop(id(item), None)
