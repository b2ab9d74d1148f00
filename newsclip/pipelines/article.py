"""The item pipeline that merges a story's pages into its record."""

import logging
from collections.abc import Sized
from copy import deepcopy
from dataclasses import replace
from typing import Any
from weakref import WeakSet

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from newsclip.article import Article
from newsclip.crawling.failures import describe_failure
from newsclip.crawling.locks import Locks
from newsclip.crawling.pool import ExtractionPool
from newsclip.crawling.responses import (
    DECISION,
    is_page,
    url_of,
    visit_of,
)
from newsclip.harvest.policy.visit import Visit
from newsclip.harvest.run import Harvest
from newsclip.items import (
    ArticleItem,
    ItemContext,
    Story,
    current_context,
    item_context,
)
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.middlewares.continuation import Pages
from newsclip.reasons import Reason
from newsclip.records.outlets import labelled
from newsclip.records.output import to_record
from newsclip.text.dates import in_utc
from newsclip.urls import host_of
from newsclip.urls.identity import address_key, digest

logger = logging.getLogger(__name__)

_OTHER_WAYS = (
    ", so they pass without their article. Name another field in NEWSCLIP_FIELD, "
    "fill their own with NEWSCLIP_FIELDS, or call `await newsclip.stitch(response)` "
    "in the callback."
)


class ArticlePipeline:
    """An `ArticleItem` becomes the record. Any other item is filled from it, if it
    is the first to arrive from its story. No item is ever dropped."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._pool = crawler, ExtractionPool.of(crawler)
        self._config = self._pool.config
        self._own = dict(self._config.fields or {})  # the item's field: the record's
        self._markdown = self._config.markdown or "markdown" in self._own.values()
        self._read: WeakSet[Response] = WeakSet()
        self._given: set[str] = set()  # the pages and stories that an item has gained
        self._turns = Locks()
        self._warned: set[type] = set()

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "ArticlePipeline":
        return cls(crawler)

    def open_spider(self) -> None:
        crawler = self._crawler
        if not (sources := crawler.get_spider_middleware(ItemSourceMiddleware)):
            raise NotConfigured(
                "ArticlePipeline needs newsclip.middlewares.ItemSourceMiddleware "
                "in SPIDER_MIDDLEWARES"
            )
        self._sources = sources
        self._continuations = crawler.get_downloader_middleware(ContinuationMiddleware)

    async def process_item(self, item: Any) -> Any:
        item_context.set(context := ItemContext())
        if not isinstance(item, ArticleItem):
            self._crawler.stats.inc_value(f"newsclip/items/{await self._enrich(item)}")
        elif response := await self._sources.source_of(item):
            context.story = await self._merge(response)
            item.update(context.story.record | item)
        return item

    async def _merge(self, response: Response) -> Story:
        request = response.request
        assert request
        if decision := request.meta.get(DECISION):
            return Story(request, decision[0])
        scan = await self._pool.scan(request, response)
        if self._continuations:
            pages = await self._continuations.follow(request, response)
        else:
            pages = await Pages.begin(self._crawler, request, response)
        article = pages.article
        is_attributed = bool(article.published or article.authors)
        if visit := visit_of(request):
            article = self._with_outlet(article, visit, response)
        return Story(
            request,
            to_record(article, markdown=self._markdown),
            pages.chain.urls,
            pages.validators,
            pages.openings,
            is_attributed,
            scan.misses_selector,
            response,
        )

    def _with_outlet(
        self, article: Article, visit: Visit, response: Response
    ) -> Article:
        """Add what the feed and the sites file know of the story."""
        published = article.published
        if not published:
            known = Harvest.of(self._crawler).poll_of(visit).known()
            published = known.url(visit.task.url).origin.published
        if Reason.FEED_TEXT in response.flags:
            article = replace(
                article, complete=False, stop_reason=Reason.FEED_TEXT.value
            )
        article = replace(article, published=published, published_utc=in_utc(published))
        return labelled(article, visit.outlet.site)

    async def _enrich(self, item: Any) -> str:
        """Return the name of the stat that counts the item."""
        try:
            response = await self._sources.source_of(item)
            if response is None or response.status != 200 or not is_page(response):
                return "untouched/not_a_page"
            if not (room := self._room_in(item, response)):
                return "untouched/no_room"
            if response in self._read:
                return "untouched/same_page"
            self._read.add(response)
            return await self._enrich_in_turn(item, response, room)
        except Exception as error:
            fault = describe_failure(error)
            logger.warning("An item passes without its article: %s", fault.message)
            return f"untouched/{fault.reason}"

    async def _enrich_in_turn(
        self, item: Any, response: Response, room: list[str]
    ) -> str:
        """The pages of one story take turns, so that it is merged only once."""
        assert response.request
        metadata = (await self._pool.scan(response.request, response)).result.metadata
        if not metadata.is_article:
            return "untouched/not_an_article"
        title = metadata.title or ""
        await self._turns.acquire(turn := (host_of(response.url), title))
        try:
            if digest(address_key(url_of(response)), title) in self._given:
                return "untouched/same_story"
            story = await self._merge(response)
            self._given.update(digest(address_key(url), title) for url in story.urls)
        finally:
            self._turns.release(turn)
        record = ArticleItem(story.record)
        if (name := digest(record["id"], record["title"] or "")) in self._given:
            return "untouched/same_story"
        if record["id"] in self._given:  # the site gives two stories one canonical URL
            record["id"] = digest("page", address_key(record["url"]))
        self._given.update((name, record["id"]))
        adapter = ItemAdapter(item)
        for field in room:
            source = self._own.get(field)
            adapter[field] = deepcopy(record[source]) if source else record
        if self._config.field not in room or self._config.field in self._own:
            current_context().record = record
        return "articles"

    def _room_in(self, item: Any, response: Response) -> list[str]:
        """Return the item's fields that are to be filled."""
        if not ItemAdapter.is_item(item):
            return []
        adapter, whole = ItemAdapter(item), self._config.field
        empty = [name for name in {whole: None} | self._own if _is_empty(adapter, name)]
        room = [name for name in empty if _accepts(adapter, name)]
        if lacking := [
            name for name in empty if name in self._own and name not in room
        ]:
            names = ", ".join(map(repr, lacking))
            self._warn(item, f"no field {names} of NEWSCLIP_FIELDS that can be set")
        elif not room and not self._own and not self._is_read_by_spider(response):
            lack = "no field %r that can be set" if empty else "a value in %r already"
            self._warn(item, lack % whole + _OTHER_WAYS)
        return room

    def _is_read_by_spider(self, response: Response) -> bool:
        middleware = self._continuations
        return middleware is not None and response in middleware.read_in_callback

    def _warn(self, item: Any, trouble: str) -> None:
        if type(item) not in self._warned:
            self._warned.add(type(item))
            logger.warning("Items of class %s have %s", type(item).__name__, trouble)


def _is_empty(adapter: ItemAdapter, name: str) -> bool:
    """Zero and False are values."""
    value = adapter.get(name)
    return value is None or (isinstance(value, Sized) and not len(value))


def _accepts(adapter: ItemAdapter, name: str) -> bool:
    """Only trying tells: a class may lack the field, or be frozen."""
    try:
        if name in adapter:
            adapter[name] = adapter[name]
        else:
            adapter[name] = None
            del adapter[name]
    except (KeyError, AttributeError, TypeError, ValueError):
        return False
    return True
