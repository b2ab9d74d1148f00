"""From a page to the links that are worth a visit."""

import re
from time import time
from typing import NamedTuple

from newsclip.crawling.failures import Failed
from newsclip.harvest.admission import wants_visit
from newsclip.harvest.poll import Visit
from newsclip.harvest.revisions import title_mark
from newsclip.harvest.schedule import DAY
from newsclip.harvest.walls import WALL
from newsclip.storage import Task, UrlState
from newsclip.urls import site_key
from newsclip.urls.hints import (
    is_front_page,
    is_media,
    is_on_site,
    is_site_page,
    looks_like_story,
)
from newsclip.urls.identity import address_key
from newsclip.workers.scanning import Scan

MAX_URL_LENGTH = 2_083  # as Scrapy's URLLENGTH_LIMIT
_LONE_STORY = 600  # characters; a shorter text at `/` is a welcome, or a notice
_VALIDATORS_TRUSTED = DAY  # some sites give a changing page one date for ever
_EARLIER_KEPT = 50
_NUMBER = re.compile(r"\d+")


class Listing(NamedTuple):
    """What a page leads to."""

    url: str
    links: list[str]  # those on its site
    feeds: list[str]
    next_page: str | None
    is_story: bool


def listing_of(visit: Visit, scan: Scan, kind: str) -> Listing:
    url = scan.result.url or visit.task.url
    home, is_story = visit.task.home or site_key(url), kind == "article"
    links = [
        link
        for link in scan.links
        if len(link) <= MAX_URL_LENGTH
        and is_on_site(link, home)
        and not (is_media(link) or is_site_page(link))
    ]
    next_page = scan.next_page if kind == "listing" else None
    return Listing(url, links, list(scan.feeds), next_page, is_story)


def store_listing(visit: Visit, listing: Listing) -> None:
    expires = time() + _VALIDATORS_TRUSTED
    visit.poll.state.save_notes("listings", {visit.known.key: listing}, expires)


def kind_of(visit: Visit, scan: Scan) -> str:
    """Return what a page is, in the light of its URL and of what it was before."""
    result, metadata, url = scan.result, scan.result.metadata, visit.known
    kind, story = metadata.page_kind, visit.poll.state.story(url.story)
    if story and kind in ("listing", "empty"):
        if story.title == title_mark(metadata.title) and result.body.text:
            return "article"  # a notice, which is too short to read as one
        is_section = visit.task.role == "start" or not looks_like_story(url.url)
        if is_section and scan.links and not (story.attributed or url.origin.listed):
            url.story = None  # a wall had been taken for a story here
    is_signed = kind == "article" and (metadata.published or metadata.authors)
    if visit.is_known_hub and not (is_signed or _is_front(visit, scan)):
        is_expected_to_list = kind == "article" or url.origin.earlier is not None
        if is_expected_to_list and kind != "listing":
            if not any(map(looks_like_story, scan.links)):
                raise Failed(WALL)
            return "listing"
    if kind != "article" or not _is_front(visit, scan):
        return kind
    # A front page that reads as an article is mostly a blog's latest post.
    home = site_key(result.url or "")
    is_lone_story = (
        visit.task.role == "start"
        and url.kind in (None, "story")
        and len(result.body.text) >= _LONE_STORY
        and not scan.feeds
        and not any(looks_like_story(u) and is_on_site(u, home) for u in scan.links)
    )
    return "article" if is_lone_story else "listing"


def leads_on(visit: Visit, scan: Scan, kind: str) -> bool:
    """A typed story is no reason to crawl its site, even if it is unreadable."""
    if visit.task.role != "start" or _is_front(visit, scan):
        return True
    is_named_as_story = kind != "listing" and looks_like_story(scan.result.url or "")
    return not (kind == "article" or visit.known.story or is_named_as_story)


def take_links(visit: Visit, listing: Listing) -> list[Task]:
    poll, outlet, task = visit.poll, visit.outlet, visit.task
    is_later_page = visit.known.origin.earlier is not None
    if not (is_later_page or poll.follows_links_at(task.url, task.depth)):
        _count_beyond_depth(visit, listing)
        return []
    home, depth = task.home or site_key(listing.url), (task.depth or 0) + 1
    urls = poll.url_states(map(poll.clean, _without_pager(listing)))
    # Stories that a feed or sitemap names are counted there, and its own pages nowhere.
    others = (u for u in urls if u.story and u.story != visit.known.story)
    known = [u for u in others if not u.origin.listed]
    found = poll.queue.mark_seen([u.key for u in known if outlet.site.wants(u.url)])
    is_offer = depth <= 2 and not (listing.is_story or is_later_page)
    poll.count(
        {"found": found, "offered": found * is_offer, "unlisted": found * (depth == 1)}
    )
    urls = [u for u in urls if wants_visit(poll, u, depth)]
    is_past = any(outlet.check_date(u) == "too_old" for u in urls)
    leading = [u for u in urls if u.kind is None and outlet.check_date(u) != "too_old"]
    urls = [u for u in urls if not outlet.check_date(u)]
    for one in urls:
        one.origin.on_later_page |= is_later_page and one.due is None
        one.origin.depth, one.origin.home = min(depth, one.origin.depth or depth), home
    return poll.make_due(urls + _next_page(visit, listing, leading, is_past))


def _next_page(
    visit: Visit, listing: Listing, unread: list[UrlState], is_past: bool
) -> list[UrlState]:
    """A later page is no deeper than the first. Stories already known end the walk."""
    if not listing.next_page:
        return []
    poll, task, outlet = visit.poll, visit.task, visit.outlet
    [page] = poll.url_states([listing.next_page])
    stories = [url for url in unread if looks_like_story(url.url)]
    unread = stories or ([] if is_past else unread)
    # A page that was never read may hold anything, unless the stories are too old.
    is_wanted = unread or (
        not is_past and (page.kind != "listing" or outlet.config.recheck)
    )
    is_denied = any(pattern.search(page.url) for pattern in outlet.site.deny)
    if not is_wanted or is_denied or (page.checked or 0) >= poll.started:
        return []
    page.origin.depth, page.origin.home = task.depth, task.home or site_key(listing.url)
    page.origin.earlier = [url.key for url in unread[:_EARLIER_KEPT]]
    return [page]


def _without_pager(listing: Listing) -> list[str]:
    """Later pages are visited one by one, and not through the pager's numbers."""
    if not listing.next_page:
        return listing.links
    shape = _NUMBER.sub("", address_key(listing.next_page))
    return [
        link
        for link in listing.links
        if link != listing.next_page
        and (_NUMBER.sub("", address_key(link)) != shape or looks_like_story(link))
    ]


def _count_beyond_depth(visit: Visit, listing: Listing) -> None:
    poll, depth = visit.poll, visit.task.depth
    is_at_limit = depth is not None and depth >= visit.outlet.max_depth
    if is_at_limit and not listing.is_story and poll.needs_links():
        urls = poll.url_states(filter(looks_like_story, listing.links))
        unseen = [url for url in urls if url.checked is None and url.due is None]
        poll.count_dropped("depth_limit", unseen)


def _is_front(visit: Visit, scan: Scan) -> bool:
    return is_front_page(scan.result.url or "") or is_front_page(visit.task.url)
