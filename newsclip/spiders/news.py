"""The spider that harvests news sites."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.asyncgen import as_async_generator, collect_asyncgen
from twisted.python.failure import Failure

from newsclip.crawling.access import prepare_access
from newsclip.crawling.failures import Failed, Fault, describe_failure, describe_status
from newsclip.crawling.pool import ExtractionPool
from newsclip.crawling.responses import (
    DECISION,
    EXPECTS_FEED,
    SITE,
    STORY,
    VISIT,
    header_of,
    is_page,
    url_of,
    validators_of,
    visit_of,
)
from newsclip.crawling.robots import Robots
from newsclip.crawling.settings import apply_defaults, require_reactor
from newsclip.discovery.entries import Feed
from newsclip.discovery.feeds import feed_or_refusal
from newsclip.discovery.sites import Site
from newsclip.harvest.policy import outcomes, pages
from newsclip.harvest.policy.admission import FEED_ROLES, is_home_page
from newsclip.harvest.policy.discovery.feeds import take_feed
from newsclip.harvest.policy.discovery.sitemaps import find_feeds
from newsclip.harvest.policy.outlet import Outlet
from newsclip.harvest.policy.pages import Reading
from newsclip.harvest.policy.visit import Visit
from newsclip.harvest.poll import Rule
from newsclip.harvest.probes import page_of
from newsclip.harvest.run import Harvest
from newsclip.items import ArticleItem
from newsclip.reasons import Reason
from newsclip.safety import Limits, declare_start_urls
from newsclip.spiders.arguments import gather_sites, refuse_settings
from newsclip.spiders.settings import HARVEST_DEFAULTS
from newsclip.storage import StorageError
from newsclip.text.sniffing import sniff
from newsclip.workers import WorkerError


class NewsSpider(Spider):
    """Starts from `start_urls`, `-a urls=URL[,URL…]` or the file `-a sites=FILE`.

    A URL does not tell what lies behind it, so `parse` looks at each response and has
    the rule for a feed, a page or a failure decide. A story goes to `parse_story`.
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
        prepare_access(self.crawler, sites)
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
        return poll.requests_for(poll.start_tasks())

    def make_request(self, visit: Visit) -> Request:
        """Override it to add headers or `meta` to each of the harvest's requests."""
        meta = {VISIT: visit, "handle_httpstatus_list": [304, 404, 410, 451]}
        meta |= {SITE: visit.outlet.site, EXPECTS_FEED: visit.expects_feed}
        meta |= {STORY: True} if visit.expects_story else {}
        meta |= {} if visit.is_cacheable else {"dont_cache": True}
        return Request(visit.task.url, self.parse, errback=self.on_error, meta=meta)

    async def parse(self, response: Response) -> AsyncIterator[Any]:
        if not response.request or not (visit := visit_of(response.request)):
            raise TypeError(
                "A request of your own needs a callback of your own. "
                f"To harvest {response.url}, put it in start_urls."
            )
        harvest = Harvest.of(self.crawler)
        with harvest.guard():
            try:
                outputs = await self._read(visit, response)
            except StorageError:
                raise
            except Exception as error:
                failure = outcomes.pipeline_failed(repr(error))
                harvest.poll_of(visit).settle(visit, failure)
                raise
            for output in outputs:
                yield output

    async def on_error(self, failure: Failure) -> None:
        request: Request = failure.request  # type: ignore[attr-defined]
        visit, error = request.meta[VISIT], failure.value
        assert error
        with Harvest.of(self.crawler).guard():
            if self.crawler.engine.running:  # or else it stays due
                await self._follow(request, _failing(visit, describe_failure(error)))

    def parse_story(self, response: Response) -> Any:
        """It may be async. Fields that it sets in the item win over extracted ones."""
        yield ArticleItem()

    async def _read(self, visit: Visit, response: Response) -> list[Any]:
        assert response.request
        try:
            rule = await self._rule_for(visit, response)
        except (Failed, WorkerError) as error:
            if not self.crawler.engine.running:
                return []
            rule = _failing(visit, describe_failure(error))
        reading = await self._follow(response.request, rule)
        if record := reading.effects.record:  # a stored text, as for a withdrawal
            response.meta[DECISION] = record, lambda known: rule(known).effects
            return [ArticleItem()]
        items = self.parse_story(response) if reading.is_story else ()
        outputs = await collect_asyncgen(as_async_generator(items))
        # A lone dict is the story. Any other item would be written again in every run.
        is_lone_dict = len(outputs) == 1 and isinstance(outputs[0], dict)
        return [ArticleItem(outputs[0])] if is_lone_dict else outputs

    async def _rule_for(self, visit: Visit, response: Response) -> Rule[Reading]:
        if response.status == 304 and visit.validators:
            return partial(pages.read_unchanged, visit)
        if response.status != 200:
            raise Failed(describe_status(response.status))
        if (feed := await self._feed_in(response)) and visit.task.role == "link":
            raise Failed(
                Fault(Reason.LINKED_FEED, "it is a feed", False)
            )  # of comments
        if feed:
            validators = validators_of(response)
            return lambda known: Reading(take_feed(visit, feed, validators, known))
        if (expects_feed := visit.task.role in FEED_ROLES) or not is_page(response):
            reason = Reason.NOT_A_LISTING if expects_feed else Reason.NOT_A_PAGE
            raise Failed(Fault(reason, "it is no web page, feed or sitemap", False))
        assert response.request
        scan = await ExtractionPool.of(self.crawler).scan(response.request, response)
        return partial(pages.read_page, visit, page_of(response, scan))

    async def _follow(self, request: Request, rule: Rule[Reading]) -> Reading:
        """Apply a rule, and go on from a start page to its feeds and sitemaps."""
        visit: Visit = request.meta[VISIT]
        poll = Harvest.of(self.crawler).poll_of(visit)
        reading = await poll.decide(visit, rule)
        if reading.is_story:
            poll.apply(reading.effects)
        elif not reading.effects.record:  # a record's pipelines end the visit
            poll.settle(visit, reading.effects)
        if visit.task.role == "start" and (start := _start_page(visit, reading)):
            robots = await Robots.of(self.crawler).file_for(start[0], request)
            poll.apply(find_feeds(visit, *start, robots.sitemaps, poll.known()))
        return reading

    async def _feed_in(self, response: Response) -> Feed | None:
        if sniff(response.body) == "html":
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


def _failing(visit: Visit, fault: Fault) -> Rule[Reading]:
    return partial(pages.read_failure, visit, *fault)


def _start_page(visit: Visit, reading: Reading) -> tuple[str, Sequence[str]] | None:
    """Return the URL whose feeds are to be sought, and those that it names."""
    if reading.listing:
        return reading.listing.url, reading.listing.feeds
    # A site that turns crawlers away from its front page may offer its sitemaps.
    reason = reading.effects.failure.reason if reading.effects.failure else ""
    is_turned_away = reason.startswith(("http_", "robots_txt", "diverted", "wall"))
    return (visit.task.url, ()) if is_turned_away and is_home_page(visit.task) else None
