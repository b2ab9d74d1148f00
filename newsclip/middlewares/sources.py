"""The spider middleware that tells the pipeline which page an item belongs to."""

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from newsclip.crawling.responses import STORY

_PAGES_KEPT = 100  # for later callbacks; one that was let go is downloaded again


class ItemSourceMiddleware:
    """Keeps each item's response in a side table, so that no HTML enters the item."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        # Items cannot be hashed. Holding one keeps its id from being given to another.
        self._sources: dict[int, tuple[Any, Response]] = {}
        self._stories: dict[str, Response] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ItemSourceMiddleware":
        middleware = cls(crawler)
        for signal in (signals.item_dropped, signals.item_error, signals.item_scraped):
            crawler.signals.connect(middleware._forget, signal)
        return middleware

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, Request):
                if output.meta.get(STORY) == response.url:
                    self._keep(response.url, response)
            elif output is not None:
                self._sources[id(output)] = output, response
            yield output

    async def source_of(self, item: Any) -> Response | None:
        """Return the item's own page, or the story that its request names."""
        _, response = self._sources.pop(id(item), (None, None))
        story = response.meta.get(STORY) if response else None
        if not isinstance(story, str):
            return None if story is False else response
        if story not in self._stories:
            request = Request(story, NO_CALLBACK)
            self._keep(story, await self._crawler.engine.download_async(request))
        return self._stories[story]

    def _keep(self, url: str, response: Response) -> None:
        self._stories[url] = response
        if len(self._stories) > _PAGES_KEPT:
            del self._stories[next(iter(self._stories))]

    def _forget(self, item: Any) -> None:
        self._sources.pop(id(item), None)
