"""The item pipeline that merges a story's pages into its record."""

import logging
from dataclasses import replace
from time import time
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
    opt_outs_of,
    url_of,
    validators_of,
    visit_of,
)
from newsclip.extraction.pagination import Chain
from newsclip.harvest.policy.visit import Visit
from newsclip.harvest.run import Harvest
from newsclip.items import ArticleItem, ItemContext, Story, item_context
from newsclip.middlewares import ContinuationMiddleware, ItemSourceMiddleware
from newsclip.middlewares.continuation import Pages
from newsclip.reasons import Reason
from newsclip.records.outlets import labelled
from newsclip.records.output import to_record
from newsclip.text.dates import in_utc, utc_time
from newsclip.urls import host_of
from newsclip.urls.identity import address_key, digest

logger = logging.getLogger(__name__)

_NO_ROOM = "Items of class %s pass without their article: %s in NEWSCLIP_FIELD"


class ArticlePipeline:
    """An `ArticleItem` becomes the record. Any other item gains it in a field, if it
    is the first to arrive from its story. No item is ever dropped."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._pool = crawler, ExtractionPool.of(crawler)
        self._config = self._pool.config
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
            chain = Chain(scan.result, self._pool.options_for(request))
            pages = Pages(chain, [validators_of(response)], list(scan.openings))
        article = pages.chain.merge()
        is_attributed = bool(article.published or article.authors)
        opt_outs = sorted({*article.opt_outs, *opt_outs_of(response)})
        article = replace(article, fetched_at=utc_time(time()), opt_outs=opt_outs)
        if visit := visit_of(request):
            article = self._with_outlet(article, visit, response)
        return Story(
            request,
            to_record(article, markdown=self._config.markdown),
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
            if not self._has_room(item):
                return "untouched/no_room"
            if response in self._read:
                return "untouched/same_page"
            self._read.add(response)
            return await self._enrich_in_turn(item, response)
        except Exception as error:
            fault = describe_failure(error)
            logger.warning("An item passes without its article: %s", fault.message)
            return f"untouched/{fault.reason}"

    async def _enrich_in_turn(self, item: Any, response: Response) -> str:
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
        ItemAdapter(item)[self._config.field] = record
        return "articles"

    def _has_room(self, item: Any) -> bool:
        name, kind = self._config.field, type(item)
        if not ItemAdapter.is_item(item):
            return False
        if ItemAdapter(item).get(name):
            fix = f"it has a value in {name!r} already; name another field"
        elif _accepts(ItemAdapter(item), name):
            return True
        else:
            fix = f"give it a field {name!r} that can be set, or name one of its fields"
        if kind not in self._warned:
            self._warned.add(kind)
            logger.warning(_NO_ROOM, kind.__name__, fix)
        return False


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
