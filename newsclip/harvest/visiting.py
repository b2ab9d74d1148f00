"""One visit: the request for it, and the steps from its response to a record."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import time
from typing import Any, Literal, cast
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from newsclip.crawling.failures import Fault, describe_status
from newsclip.crawling.reader import address_of, is_page
from newsclip.discovery.feeds import feed_or_refusal
from newsclip.discovery.sites import default_name
from newsclip.harvest import discovery, outcomes
from newsclip.harvest.outcomes import Validators
from newsclip.harvest.outlet import Visit
from newsclip.harvest.politeness import PolitenessMiddleware, Robots
from newsclip.harvest.revisions import is_stand_in, lookalike_of, story_of
from newsclip.harvest.run import Harvest
from newsclip.middlewares import ContinuationMiddleware
from newsclip.output import to_record, utc_time
from newsclip.safety import Limits
from newsclip.scanning import Scan
from newsclip.storage import PageKind
from newsclip.urls import site_key
from newsclip.urls.hints import (
    is_front_page,
    is_on_site,
    is_wall,
    looks_like_story,
)
from newsclip.urls.identity import address_key

Record = dict[str, Any]

_LONE_STORY = 600  # characters; a shorter text at `/` is a welcome, or a notice


def conditional_headers(visit: Visit) -> dict[str, str]:
    address = visit.address
    if address.kind == "feed":
        may_be_unchanged = discovery.was_taken_whole(visit.outlet, address)
    else:
        may_be_unchanged = bool(address.story) and not visit.outlet.config.recheck
    return _conditions(address.etag, address.last_modified) if may_be_unchanged else {}


class Visitor:
    def __init__(self, crawler: Crawler, harvest: Harvest) -> None:
        continuations = crawler.get_downloader_middleware(ContinuationMiddleware)
        politeness = crawler.get_downloader_middleware(PolitenessMiddleware)
        if not continuations or not politeness:
            raise ValueError(
                "the news spider needs newsclip's downloader middlewares to be left on"
            )
        politeness.use(harvest.state, harvest.frontier)
        self._crawler, self._harvest = crawler, harvest
        self._continuations, self._reader, self._robots = (
            continuations,
            continuations.reader,
            politeness.robots,
        )
        limits = Limits.from_settings(crawler.settings)
        self._read_listing = partial(
            feed_or_refusal,
            max_bytes=limits.max_sitemap_bytes,
            max_entries=limits.max_sitemap_entries,
        )

    async def receive(self, visit: Visit, response: Response) -> Record | None:
        """The record, if the response holds a story that is new or changed."""
        if response.status == 304 and conditional_headers(visit):
            if await self._other_pages_are_unchanged(visit):
                visit.outlet.silences = 0
                outcomes.not_modified(visit)
                return None
            response = await self._download(visit.task.url)
        if response.status != 200:
            await self.fail(visit, describe_status(response.status))
            return None
        visit.outlet.silences = 0
        if await self._take_as_listing(visit, response):
            return None
        if visit.task.role in ("listing", "probe") or not is_page(response):
            reason = (
                "not_a_listing"
                if visit.task.role in ("listing", "probe")
                else "not_a_page"
            )
            await self.fail(
                visit,
                Fault(
                    reason, "it is no web page, feed or sitemap that can be read", False
                ),
            )
        elif is_wall(response.url, visit.task.url):
            await self.fail(
                visit,
                Fault("diverted", f"it redirects to {address_of(response)}", True),
            )
        elif visit.task.home and not is_on_site(response.url, visit.task.home):
            await self.fail(
                visit, Fault("off_site", "it redirects to another site", False)
            )
        else:
            return await self._take_as_page(visit, response)
        return None

    async def fail(self, visit: Visit, fault: Fault) -> None:
        if not self._crawler.engine.running:
            return  # it stays due
        outcomes.failed(visit, fault)
        # A site that turns crawlers away from its front page may still offer its sitemaps.
        if (
            visit.task.role == "start"
            and is_front_page(visit.task.url)
            and fault.reason.startswith(("http_", "robots_txt", "diverted"))
        ):
            await self._seek_listings(visit, visit.task.url, ())

    async def _take_as_listing(self, visit: Visit, response: Response) -> bool:
        opening = response.body[:512].lstrip().lower()
        if opening.startswith((b"<!doctype html", b"<html")):
            return False
        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
        read = partial(self._read_listing, content_type=content_type)
        listing = await self._reader.call(read, response.body, address_of(response))
        if isinstance(listing, tuple):
            await self.fail(visit, Fault(*listing, temporary=True))
            return True
        if listing is None:
            return False
        if visit.task.role == "link":
            # A comments feed, as often as not.
            outcomes.not_an_article(visit, "linked_feed")
        else:
            outcomes.listing_read(
                visit, discovery.take_listing(visit, listing), _validators(response)
            )
        return True

    async def _take_as_page(self, visit: Visit, response: Response) -> Record | None:
        outlet, task, url = visit.outlet, visit.task, address_of(response)
        is_start, follows_links = (
            task.role == "start",
            outlet.follows_links_at(task.url, task.depth),
        )
        is_front = is_front_page(url) or is_front_page(task.url)
        article_links = is_front or (follows_links and not is_start)
        scan = await self._reader.scan(
            response, outlet.options, article_links=article_links
        )
        kind = cast("PageKind | Literal['article']", scan.result.metadata.page_kind)
        if is_front and kind == "article" and not _is_lone_story(visit, scan):
            kind = "listing"
        # A story that was typed, and cannot be read, is no reason to crawl its site.
        is_one_story = is_start and (
            visit.address.story or (kind != "listing" and looks_like_story(url))
        )
        if is_front or not (kind == "article" or is_one_story):
            if follows_links:
                discovery.follow_links(visit, url, scan.links, from_article=False)
            if is_start:
                await self._seek_listings(visit, url, scan.feeds)
        if kind == "article":
            return await self._take_story(
                visit, response, scan if follows_links else replace(scan, links=())
            )
        outcomes.not_an_article(visit, kind)
        return None

    async def _take_story(
        self, visit: Visit, response: Response, scan: Scan
    ) -> Record | None:
        outlet, listed = visit.outlet, visit.outlet.address(visit.task.url)
        published = scan.result.metadata.published or listed.published
        if visit.task.role == "link" and not outlet.site.wants(visit.task.url):
            outcomes.passed_over(visit, "pattern", published)
            return None
        if published and outlet.is_too_old(replace(listed, published=published)):
            outcomes.passed_over(visit, "too_old", published)
            return None
        pages = [_validators(response)]
        chain = await self._continuations.follow(
            response,
            scan.result,
            outlet.options,
            lambda page: pages.append(_validators(page)),
        )
        article = chain.merge()
        if not article.complete and not self._crawler.engine.running:
            return None  # it stays due
        known = outlet.state.story(visit.address.story) if visit.address.story else None
        if known and is_stand_in(story_of(to_record(article)), known):
            outcomes.not_an_article(visit, "notice")
            return None
        article = replace(
            article,
            published=article.published or published,
            fetched_at=utc_time(time()),
        )
        record = to_record(article, markdown=outlet.config.markdown)
        urls = [record["url"], *chain.urls]
        if links := [link for link in scan.links if link not in urls]:
            discovery.follow_links(
                visit, address_of(response), links, from_article=True
            )
        former = [] if known else await self._former_keys(visit, record)
        entered = self._harvest.enter(
            record, visit.address.key, [*map(address_key, urls), *former]
        )
        outcomes.story_entered(visit, record, entered, urls, pages)
        return record if entered.verdict in ("new", "updated") else None

    async def _former_keys(self, visit: Visit, record: Record) -> list[str]:
        """A new headline often brings a new address, and only the old one's redirect shows the move."""
        outlet, key = visit.outlet, address_key(record["url"])
        known = lookalike_of(outlet.state, record)
        if (
            not known
            or known.written >= outlet.frontier.started
            or key == known.home
            or known.id == record["id"]
        ):
            return []
        # Under another headline, a story that is still on offer merely shares a paragraph.
        if known.title != story_of(record).title and not outlet.frontier.meet(
            outlet.name, [known.home]
        ):
            return []
        for former in outlet.state.addresses([known.home]).values():
            with suppress(Exception):
                if address_key(address_of(await self._download(former.url))) == key:
                    return [former.key]
        return []

    async def _seek_listings(
        self, visit: Visit, url: str, feeds: tuple[str, ...]
    ) -> None:
        site = default_name(url)
        if site not in self._robots and not self._crawler.settings.getbool(
            "ROBOTSTXT_OBEY"
        ):
            with suppress(Exception):
                await self._download(
                    urljoin(url, "/robots.txt"), meta={"dont_obey_robotstxt": True}
                )
        discovery.seek_listings(
            visit, url, feeds, self._robots.get(site, Robots()).sitemaps
        )

    async def _other_pages_are_unchanged(self, visit: Visit) -> bool:
        for url, etag, last_modified in visit.address.parts or ():
            conditions = _conditions(etag, last_modified)
            if (
                not url
                or not conditions
                or (await self._download(url, headers=conditions)).status != 304
            ):
                return False
        return True

    async def _download(self, url: str, **options: Any) -> Response:
        return await self._crawler.engine.download_async(
            Request(url, NO_CALLBACK, dont_filter=True, **options)
        )


def _is_lone_story(visit: Visit, scan: Scan) -> bool:
    """Whether a front page that reads as an article is one, and not a blog's latest post or a welcome."""
    if visit.task.role != "start" or visit.address.kind not in (None, "story"):
        return False
    leads_on = scan.feeds or any(
        looks_like_story(link) and is_on_site(link, site_key(scan.result.url or ""))
        for link in scan.links
    )
    return not leads_on and len(scan.result.body.text) >= _LONE_STORY


def _validators(response: Response) -> Validators:
    values = (response.headers.get(name) or b"" for name in ("ETag", "Last-Modified"))
    return Validators(
        address_of(response), *(value.decode("latin-1") or None for value in values)
    )


def _conditions(etag: str | None, last_modified: str | None) -> dict[str, str]:
    return {
        name: value
        for name, value in (
            ("If-None-Match", etag),
            ("If-Modified-Since", last_modified),
        )
        if value
    }
