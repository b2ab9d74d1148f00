"""The spider that harvests news sites."""

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from newsclip.crawling.failures import Failed, Fault, describe_failure, describe_status
from newsclip.crawling.pool import ExtractionPool
from newsclip.crawling.responses import (
    EXPECTS_FEED,
    SITE,
    STORY,
    VISIT,
    header_of,
    is_page,
    url_of,
    validators_of,
)
from newsclip.crawling.robots import Robots
from newsclip.crawling.settings import apply_defaults, require_reactor
from newsclip.discovery.entries import Feed
from newsclip.discovery.feeds import feed_or_refusal
from newsclip.discovery.sites import Site
from newsclip.harvest import entries, links, outcomes, sitemaps, walls
from newsclip.harvest.links import Listing
from newsclip.harvest.outlet import Outlet
from newsclip.harvest.poll import Visit
from newsclip.harvest.run import Harvest
from newsclip.harvest.withdrawals import withdrawal
from newsclip.items import ArticleItem
from newsclip.safety import Limits, declare_start_urls
from newsclip.spiders.arguments import gather_sites, refuse_settings
from newsclip.spiders.settings import HARVEST_DEFAULTS
from newsclip.storage import StorageError, Task
from newsclip.urls.hints import is_diversion, is_on_site
from newsclip.workers import WorkerError
from newsclip.workers.scanning import Scan


class NewsSpider(Spider):
    """Starts from `start_urls`, `-a urls=URL[,URL…]` or the file `-a sites=FILE`.

    A URL does not tell what lies behind it, so `parse` looks at each response and hands
    it to `parse_feed`, `parse_start`, `parse_listing` or `parse_story`.
    """

    name = "news"
    urls: str | Sequence[str] = ()
    sites: str | Path | None = None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        apply_defaults(settings, HARVEST_DEFAULTS)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> "NewsSpider":
        # Scrapy's commands set the project's lists of components a second time.
        apply_defaults(crawler.settings, HARVEST_DEFAULTS)
        return super().from_crawler(crawler, *args, **kwargs)

    def get_sites(self) -> list[Site]:
        require_reactor(self.settings)
        refuse_settings(name for name in vars(self) if not hasattr(type(self), name))
        sites = gather_sites([self.start_urls, self.urls], self.sites)
        typed = [url for site in sites for url in (*site.urls, *site.logins)]
        declare_start_urls(self.crawler, typed)
        return sites

    async def start(self) -> AsyncIterator[Any]:
        harvest = Harvest.of(self.crawler)
        with harvest.guard():
            for requests in [self.poll(outlet) for outlet in harvest.outlets]:
                for request in requests:
                    yield request

    def poll(self, outlet: Outlet) -> list[Request]:
        """Begin a pass over an outlet, and return its first requests."""
        poll = Harvest.of(self.crawler).begin(outlet)
        return [self.make_request(Visit(poll, task)) for task in outlet.start_tasks]

    def make_request(self, visit: Visit) -> Request:
        """Override it to add headers or `meta` to each of the harvest's requests."""
        meta = {VISIT: visit, "handle_httpstatus_list": [304, 404, 410]}
        is_feed = visit.task.role in ("feed", "probe") or visit.known.kind == "feed"
        meta |= {SITE: visit.outlet.site, EXPECTS_FEED: is_feed}
        meta |= {STORY: True} if visit.expects_story else {}
        return Request(visit.task.url, self.parse, errback=self.on_error, meta=meta)

    async def parse(self, response: Response) -> AsyncIterator[Any]:
        if not (visit := response.meta.get(VISIT)):
            raise TypeError(
                "A request of your own needs a callback of your own. "
                f"To harvest {response.url}, put it in start_urls."
            )
        with Harvest.of(self.crawler).guard():
            try:
                outputs = await self._dispatch(visit, response)
            except (Failed, WorkerError) as error:
                outputs = await self._fail(visit, describe_failure(error))
            except StorageError:
                raise
            except Exception as error:
                outcomes.pipeline_failed(visit, repr(error))
                raise
            for output in outputs:
                yield output

    async def on_error(self, failure: Failure) -> Iterable[Request]:
        visit: Visit = failure.request.meta[VISIT]  # type: ignore[attr-defined]
        with Harvest.of(self.crawler).guard():
            assert failure.value
            return await self._fail(visit, describe_failure(failure.value))
        return ()

    def parse_feed(self, response: Response, feed: Feed) -> Iterable[Any]:
        """Request what is new in a feed or a sitemap."""
        visit: Visit = response.meta[VISIT]
        tasks, counts = entries.take_feed(visit, feed)
        newest = entries.last_growth(visit, feed, tasks)
        tasks += sitemaps.take_index(visit, feed.sitemaps)
        outcomes.feed_read(visit, counts, validators_of(response), newest)
        return self._follow(visit, tasks)

    async def parse_start(self, response: Response, listing: Listing) -> Iterable[Any]:
        """Request the feeds and sitemaps of a home or section page."""
        visit: Visit = response.meta[VISIT]
        return await self._seek_feeds(visit, listing.url, listing.feeds)

    def parse_listing(self, response: Response, listing: Listing) -> Iterable[Any]:
        """Request the pages that a page links to, and a listing's next page."""
        visit: Visit = response.meta[VISIT]
        return self._follow(visit, links.take_links(visit, listing))

    def parse_story(self, response: Response) -> Iterable[Any]:
        """Fields that a subclass sets in the item win over the extracted ones."""
        yield ArticleItem()

    async def _dispatch(self, visit: Visit, response: Response) -> Iterable[Any]:
        assert response.request
        if response.status == 304 and visit.validators:
            stored = visit.stored_listing if visit.known.kind == "listing" else None
            outputs = await self._lead_on(response, Listing(*stored)) if stored else []
            outcomes.not_modified(visit)
            return outputs
        if response.status != 200:
            fault = describe_status(response.status)
            visit.withdrawal = await withdrawal(visit, response.request, fault)
            if visit.withdrawal:
                return [ArticleItem()]
            raise Failed(fault)
        if (feed := await self._read_feed(response)) and visit.task.role == "link":
            outcomes.not_an_article(visit, "linked_feed")  # comments, as often as not
            return ()
        if feed:
            return self.parse_feed(response, feed)
        _check_page(visit, response)
        scan = await ExtractionPool.of(self.crawler).scan(response.request, response)
        return await self._parse_page(visit, response, scan)

    async def _parse_page(
        self, visit: Visit, response: Response, scan: Scan
    ) -> Iterable[Any]:
        walls.check(visit, scan.result)
        kind = links.kind_of(visit, scan)
        if kind == "article" and outcomes.pass_over(
            visit, scan.result.metadata.published
        ):
            return ()
        outputs, validators = [], None
        if links.leads_on(visit, scan, kind):
            listing = links.listing_of(visit, scan, kind)
            outputs = await self._lead_on(response, listing)
            if kind == "listing" and any(validators_of(response)[1:]):
                links.store_listing(visit, listing)
                validators = validators_of(response)
        if kind != "article":
            outcomes.not_an_article(visit, kind, validators)
            return outputs
        visit.poll.count(
            {"selector_misses" if scan.misses_selector else "selector_hits": 1}
        )
        return [*_with_article_item(list(self.parse_story(response))), *outputs]

    async def _lead_on(self, response: Response, listing: Listing) -> list[Any]:
        outputs = list(self.parse_listing(response, listing))
        if response.meta[VISIT].task.role == "start":
            outputs += await self.parse_start(response, listing)
        return outputs

    async def _read_feed(self, response: Response) -> Feed | None:
        opening = response.body[:512].lstrip().lower()
        if opening.startswith((b"<!doctype html", b"<html")):
            return None
        limits = Limits.from_settings(self.settings)
        read = partial(
            feed_or_refusal,
            content_type=header_of(response, "Content-Type"),
            max_bytes=limits.max_sitemap_bytes,
            max_entries=limits.max_sitemap_entries,
            with_content=Harvest.of(self.crawler).config.feed_text,
        )
        pool = ExtractionPool.of(self.crawler)
        feed = await pool.call(read, response.body, url_of(response))
        if isinstance(feed, tuple):
            raise Failed(Fault(*feed, temporary=True))
        return feed

    async def _fail(self, visit: Visit, fault: Fault) -> Iterable[Request]:
        if not self.crawler.engine.running:
            return ()  # it stays due
        outcomes.failed(visit, fault)
        # A site that turns crawlers away from its front page may offer its sitemaps.
        is_turned_away = fault.reason.startswith(("http_", "robots_txt", "diverted"))
        if is_turned_away and visit.is_home_page:
            return await self._seek_feeds(visit, visit.task.url, ())
        return ()

    async def _seek_feeds(
        self, visit: Visit, url: str, feeds: Sequence[str]
    ) -> Iterable[Request]:
        robots = await Robots.of(self.crawler).file_for(url)
        tasks = sitemaps.find_feeds(visit, url, feeds, robots.sitemaps)
        return self._follow(visit, tasks)

    def _follow(self, visit: Visit, tasks: Iterable[Task]) -> Iterator[Request]:
        return (self.make_request(Visit(visit.poll, task)) for task in tasks)


def _with_article_item(outputs: list[Any]) -> list[Any]:
    """A lone dict is the story. Any other item would be written again in every run."""
    is_lone_dict = len(outputs) == 1 and isinstance(outputs[0], dict)
    return [ArticleItem(outputs[0])] if is_lone_dict else outputs


def _check_page(visit: Visit, response: Response) -> None:
    """Raise `Failed` unless the response is a page that the visit may use."""
    task, expects_feed = visit.task, visit.task.role in ("feed", "probe")
    if expects_feed or not is_page(response):
        reason = "not_a_listing" if expects_feed else "not_a_page"
        raise Failed(Fault(reason, "it is no web page, feed or sitemap", False))
    if is_diversion(response.url, task.url):
        raise Failed(Fault("diverted", f"it redirects to {url_of(response)}", True))
    if task.home and not is_on_site(response.url, task.home):
        raise Failed(Fault("off_site", "it redirects to another site", False))
