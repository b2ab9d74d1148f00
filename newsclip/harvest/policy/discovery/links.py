"""From a page to the links that are worth a visit."""

import re
from collections.abc import Sequence

from newsclip.harvest.policy import fates
from newsclip.harvest.policy.admission import (
    HUB_KINDS,
    follows_links_at,
    leave_out,
    needs_links,
    wants_visit,
)
from newsclip.harvest.policy.identity import address_hint
from newsclip.harvest.policy.priorities import FEED, task_for
from newsclip.harvest.policy.schedule import made_due
from newsclip.harvest.policy.visit import Effects, Knowledge, Page, Visit, saving
from newsclip.reasons import Reason
from newsclip.storage.values import Listing, UrlState
from newsclip.urls import site_key
from newsclip.urls.hints import is_media, is_on_site, is_site_page, looks_like_story
from newsclip.urls.identity import address_key

MAX_URL_LENGTH = 2_083  # as Scrapy's URLLENGTH_LIMIT
KEYS_KEPT = 30  # of a source's first stories, to see which of them leave
_EARLIER_KEPT = 50
_LEADS = 3
_NUMBER = re.compile(r"\d+")


def offer(urls: Sequence[UrlState], visit: Visit, known: Knowledge) -> Effects:
    """Queue URLs, and store them, since a kill loses the queue and feeds move on."""
    outlet = visit.outlet.key
    due = [made_due(url._replace(outlet=outlet), known.now) for url in urls]
    return saving(*due, tasks=list(map(task_for, due)))


def moves(source: UrlState, urls: Sequence[UrlState], known: Knowledge) -> Effects:
    """Ask where the stories lead that a source has dropped as it gained others."""
    effects, offered = Effects(), {url.key for url in urls}
    fresh = [url for url in urls if not url.checked]
    before = source.coverage.keys if fresh else ()
    last = max((at for at, key in enumerate(before) if key in offered), default=None)
    times = {url.origin.published for url in fresh} - {None}
    for url in known.urls_by_key([k for k in before if k not in offered]).values():
        # Those that only scroll off the end are not asked for.
        is_early = url.key in before[:last] or url.origin.published in times
        if is_early and url.story and url.kind == "story" and not url.is_retired:
            if (target := address_key(known.page(url.url).url)) != url.key:
                effects.passing_hints[address_hint(target)] = url.story
            elif last is None:  # it has merely turned over
                break
    return effects


def listing_of(visit: Visit, page: Page, kind: str) -> Listing:
    home = visit.task.home or site_key(page.url)
    links = [
        link
        for link in page.links
        if len(link) <= MAX_URL_LENGTH
        and is_on_site(link, home)
        and not (is_media(link) or is_site_page(link))
    ]
    next_page = page.next_page if kind == "listing" else None
    return Listing(page.url, links, list(page.feeds), next_page, kind == "article")


def take_links(visit: Visit, listing: Listing, known: Knowledge) -> Effects:
    outlet, task, own = visit.outlet, visit.task, known.url(visit.task.url)
    is_later_page = own.origin.earlier is not None
    if not (is_later_page or follows_links_at(outlet, task.url, task.depth, known)):
        return _beyond_depth(visit, listing, known)
    home, depth = task.home or site_key(listing.url), (task.depth or 0) + 1
    urls = [url for url in known.urls(_without_pager(listing)) if url.key != own.key]
    # Stories that a feed or sitemap names are counted there, and its own pages nowhere.
    stories = [
        u for u in urls if u.story not in (None, own.story) and not u.origin.listed
    ]
    found = [url.key for url in stories if outlet.site.wants(url.url)]
    effects = Effects(distinct=[("found", found), ("unlisted", found * (depth == 1))])
    if not (listing.is_story or is_later_page or own.origin.listed):
        offered = [u for u in urls if u.story or looks_like_story(u.url)]
        ruled_out = sum(not outlet.site.wants(url.url) for url in offered)
        if offered or own.kind in HUB_KINDS:
            effects += fates.source_read(
                visit, known, offered=len(offered), ruled_out=ruled_out
            )
    urls = [u for u in urls if wants_visit(outlet, u, visit.started, known, depth)]
    dates = {url.key: outlet.check_date(url) for url in urls}
    unread = [u for u in urls if u.kind is None and dates[u.key] != Reason.TOO_OLD]
    taken = [
        url._replace(origin=url.origin._replace(depth=nearest, home=home))
        for url in urls
        if not dates[url.key] and (nearest := min(depth, url.origin.depth or depth))
    ]
    is_past = Reason.TOO_OLD in dates.values()
    later = _next_page(visit, listing, unread, is_past, known)
    effects += offer(taken + later, visit, known)
    if outlet.is_trial and task.role == "start":  # its feed may be an abandoned one
        leads = [one for one in effects.tasks if looks_like_story(one.url)][:_LEADS]
        effects.revisits = [one._replace(priority=FEED - 1) for one in leads]
    return effects


def _next_page(
    visit: Visit,
    listing: Listing,
    unread: list[UrlState],
    is_past: bool,
    known: Knowledge,
) -> list[UrlState]:
    """A later page is no deeper than the first. Stories already known end the walk."""
    if not listing.next_page:
        return []
    task, outlet, page = visit.task, visit.outlet, known.url(listing.next_page)
    stories = [url for url in unread if looks_like_story(url.url)]
    unread = stories or ([] if is_past else unread)
    # A page that was never read may hold anything, unless the stories are too old.
    is_unread = page.kind != "listing" or outlet.config.recheck
    is_denied = any(pattern.search(page.url) for pattern in outlet.site.deny)
    if (
        not (unread or is_unread > is_past)
        or is_denied
        or page.checked == visit.started
    ):
        return []
    earlier = [url.key for url in unread[:_EARLIER_KEPT]]
    home = task.home or site_key(listing.url)
    origin = page.origin._replace(depth=task.depth, home=home, earlier=earlier)
    return [page._replace(origin=origin)]


def _without_pager(listing: Listing) -> Sequence[str]:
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


def _beyond_depth(visit: Visit, listing: Listing, known: Knowledge) -> Effects:
    depth = visit.task.depth
    is_at_limit = depth is not None and depth >= visit.outlet.max_depth
    if not is_at_limit or listing.is_story or not needs_links(known.counts):
        return Effects()
    urls = known.urls([link for link in listing.links if looks_like_story(link)])
    unseen = [url for url in urls if url.checked is None and url.due is None]
    return leave_out(unseen, Reason.DEPTH_LIMIT, known.now)
