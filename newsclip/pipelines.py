"""The item pipeline that gives an item the whole story of the page it came from."""

import logging
from collections import defaultdict
from dataclasses import replace
from time import time
from typing import Any
from weakref import WeakSet

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import DeferredLock

from newsclip.article import Article
from newsclip.crawling.failures import describe_failure
from newsclip.crawling.reader import address_of, is_page
from newsclip.extraction.result import PageResult
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.output import to_record, utc_time
from newsclip.urls import host_of
from newsclip.urls.identity import address_key, digest

logger = logging.getLogger(__name__)


class ArticlePipeline:
    """The first item to arrive from a story gains its record. No item is ever dropped."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._read: WeakSet[Response] = WeakSet()
        self._given: set[str] = (
            set()
        )  # digests of the pages and stories whose record an item has
        self._arrivals = DeferredLock()
        self._turns: dict[tuple[str, str | None], DeferredLock] = defaultdict(
            DeferredLock
        )
        self._warned: set[type] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ArticlePipeline":
        return cls(crawler)

    def open_spider(self) -> None:
        continuations = self._crawler.get_downloader_middleware(ContinuationMiddleware)
        sources = self._crawler.get_spider_middleware(ItemSourceMiddleware)
        if not continuations or not sources:
            raise NotConfigured(
                "ArticlePipeline needs newsclip.middlewares.ContinuationMiddleware in DOWNLOADER_MIDDLEWARES "
                "and newsclip.middlewares.ItemSourceMiddleware in SPIDER_MIDDLEWARES"
            )
        self._continuations, self._sources, self._config = (
            continuations,
            sources,
            continuations.config,
        )

    async def process_item(self, item: Any) -> Any:
        response = self._sources.take_source(item)
        if response is None or response.status != 200 or not is_page(response):
            self._count("untouched/not_a_page")
        elif not self._has_room(item):
            self._count("untouched/no_room")
        elif response in self._read:
            self._count("untouched/same_page")
        else:
            self._read.add(response)
            await self._enrich(item, response)
        return item

    async def _enrich(self, item: Any, response: Response) -> None:
        try:
            if article := await self._story_in_turn(response):
                record = to_record(
                    replace(article, fetched_at=utc_time(time())),
                    markdown=self._config.markdown,
                )
                ItemAdapter(item)[self._config.field] = record
                self._count("articles")
        except Exception as error:
            fault = describe_failure(error)
            logger.warning(
                "No article from %s: %s", address_of(response), fault.message
            )
            self._count(f"untouched/{fault.reason}")

    async def _story_in_turn(self, response: Response) -> Article | None:
        """Pages are read side by side, but those of one story take turns, in their order of arrival."""
        pending = self._continuations.reader.read(response, self._config.options)
        await maybe_deferred_to_future(self._arrivals.acquire())
        try:
            result = await pending
            story = host_of(result.url), result.metadata.title
            turn = self._turns[story].acquire()
        finally:
            self._arrivals.release()
        lock = await maybe_deferred_to_future(turn)
        try:
            return await self._story(response, result)
        finally:
            if not lock.waiting:
                del self._turns[story]
            lock.release()

    async def _story(self, response: Response, result: PageResult) -> Article | None:
        title = result.metadata.title or ""
        if not result.metadata.is_article:
            self._count("untouched/not_an_article")
            return None
        if digest(address_key(address_of(response)), title) not in self._given:
            chain = await self._continuations.follow(
                response, result, self._config.options
            )
            article = chain.merge()
            story = digest(article.id, article.title or "")
            is_first = story not in self._given
            self._given.update(
                (story, *(digest(address_key(url), title) for url in chain.urls))
            )
            if is_first:
                return self._with_unique_id(article)
        self._count("untouched/same_story")
        return None

    def _with_unique_id(self, article: Article) -> Article:
        """Another story has the id only if the site gives both one canonical address."""
        if article.id in self._given:
            article = replace(
                article, id=digest("page", address_key(article.url or ""))
            )
        self._given.add(article.id)
        return article

    def _has_room(self, item: Any) -> bool:
        name, kind = self._config.field, type(item)
        if not ItemAdapter.is_item(item):
            return False
        adapter = ItemAdapter(item)
        if adapter.get(name):
            fix = f"it has a value in {name!r} already; name another field in NEWSCLIP_FIELD"
        elif _accepts(adapter, name):
            return True
        else:
            fix = f"give it a field {name!r} that can be set, or name one of its fields in NEWSCLIP_FIELD"
        if kind not in self._warned:
            self._warned.add(kind)
            logger.warning(
                "Items of class %s pass without their article: %s", kind.__name__, fix
            )
        return False

    def _count(self, name: str) -> None:
        self._crawler.stats.inc_value(f"newsclip/items/{name}")


def _accepts(adapter: ItemAdapter, name: str) -> bool:
    """Only trying tells: a class may lack the field, or be frozen. The item is left as it was."""
    try:
        if name in adapter:
            adapter[name] = adapter[name]
        else:
            adapter[name] = None
            del adapter[name]
    except (KeyError, AttributeError, TypeError, ValueError):
        return False
    return True
