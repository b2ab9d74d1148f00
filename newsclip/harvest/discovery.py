"""From a start page, a feed, a sitemap or a section page to the addresses worth visiting."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from time import time
from urllib.parse import unquote, urljoin

from newsclip.discovery.entries import Entry, Feed
from newsclip.harvest import priorities
from newsclip.harvest.outlet import Outlet, Visit
from newsclip.harvest.schedule import DAY, timestamp
from newsclip.storage import Address, Task
from newsclip.urls import site_key, without_trackers
from newsclip.urls.hints import (
    is_front_page,
    is_media,
    is_on_site,
    is_site_page,
    lists_no_stories,
    period_end_in,
    section_of,
)
from newsclip.urls.identity import address_key, digest

_USUAL_SITEMAPS = ("/sitemap.xml", "/sitemap_index.xml", "/news-sitemap.xml")
_USUAL_FEEDS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml")
_MAX_FEEDS = 20
_MAX_URL_LENGTH = 2_083  # as Scrapy's URLLENGTH_LIMIT
_SPARE_ENTRIES = (
    1_000  # queued beyond the limit, since some will prove to be no stories
)
# The dates of this many entries that are too old are kept, so that links to them are not followed either.
_REMEMBERED_OLD = 200
# An index's `lastmod` may be stale or coarse, so its newest sitemaps are always asked, and all are weekly.
_ALWAYS_ASKED = 3
_LASTMOD_TRUST = 7 * DAY
# Some sitemaps stamp every entry with the time of asking. One that moves this share of its known stories'
# dates, so many times running, is no longer believed, and its stories are left to the recheck schedule.
_RESTAMPED_SHARE = 0.9
_RESTAMPED_AT_LEAST = 10
_RESTAMPINGS_BELIEVED = 2


def seek_listings(
    visit: Visit, url: str, feeds: Sequence[str], sitemaps: Sequence[str]
) -> None:
    """Queue what a start page at `url` and its robots.txt advertise, or else the usual places."""
    outlet, home = visit.outlet, site_key(url)
    guesses: tuple[str, ...] = ()
    if not is_front_page(visit.task.url):
        feeds, sitemaps = (
            [feed for feed in feeds if section_of(url) in unquote(feed).lower()],
            (),
        )
    elif not sitemaps:
        guesses = _USUAL_SITEMAPS if feeds else _USUAL_SITEMAPS + _USUAL_FEEDS
    # Feeds and news sitemaps come first, because they know when a story was published.
    sitemaps = _with_stories(outlet, sitemaps)
    named = [*feeds[:_MAX_FEEDS], *sorted(sitemaps, key=lambda one: "news" not in one)]
    outlet.push(Task("listing", one, priorities.LISTING, 0, home) for one in named)
    probes = (outlet.address(urljoin(url, path)) for path in guesses)
    outlet.push(
        Task("probe", one.url, priorities.LISTING, 0, home)
        for one in probes
        if one.kind != "absent"
        or time() - (one.checked or 0) > DAY
        or outlet.config.recheck
    )


def follow_links(
    visit: Visit, url: str, links: Iterable[str], *, from_article: bool
) -> None:
    outlet, home = visit.outlet, visit.task.home or site_key(url)
    depth = (visit.task.depth or 0) + 1
    fit = (
        link
        for link in links
        if len(link) <= _MAX_URL_LENGTH
        and is_on_site(link, home)
        and not (is_media(link) or is_site_page(link))
    )
    addresses = _addresses(outlet, fit)
    # Stories that a feed or sitemap names are counted there.
    known = [
        one.key
        for one in addresses
        if one.story and not one.listed and outlet.site.wants(one.url)
    ]
    if found := outlet.frontier.meet(outlet.name, known):
        shown = found if depth <= 2 and not from_article else 0
        outlet.frontier.count(
            outlet.name,
            {"found": found, "offered": shown, "unlisted": found * (depth == 1)},
        )
    wanted = [
        one
        for one in addresses
        if outlet.wants_visit(one, depth, is_link=True) and not outlet.is_too_old(one)
    ]
    for address in wanted:
        address.depth, address.home = min(depth, address.depth or depth), home
    _make_pending(outlet, wanted)


def take_listing(visit: Visit, listing: Feed) -> dict[str, int] | None:
    """Queue what is new in a feed or sitemap. Gives its counts if an unchanged copy may be skipped."""
    outlet, task = visit.outlet, visit.task
    dropped = Counter(
        {"bad_address": listing.unusable, "listing_truncated": int(listing.truncated)}
    )
    # What a typed feed names is wanted wherever it lies; what we found ourselves must stay on the site.
    entries = _fit_entries(listing.entries, task.home, dropped)
    listed = len(entries)
    addresses = _addresses(outlet, entries)
    is_believed = _are_dates_believed(visit, addresses, entries)
    changed = {
        one.key
        for one in addresses
        if _note_entry(one, entries[one.url], visit, is_believed)
    }
    in_scope, old, ruled_out = [], [], []
    for address in sorted(addresses, key=priorities.priority_of, reverse=True):
        if not outlet.site.wants(address.url):
            ruled_out.append(address)
        elif outlet.is_too_old(address):
            old.append(address)
        else:
            in_scope.append(address)
    outlet.count_dropped("pattern", [one.key for one in ruled_out])
    outlet.count_dropped("too_old", [one.key for one in old])
    wanted = [one for one in in_scope if outlet.wants_visit(one, None, is_link=False)]
    taken = wanted[: outlet.limit + _SPARE_ENTRIES]
    _make_pending(outlet, taken)
    remembered = [
        *old[:_REMEMBERED_OLD],
        *(one for one in (*in_scope, *old) if one.checked or one.due),
    ]
    outlet.state.save_addresses(one for one in remembered if one.key in changed)

    found = outlet.frontier.meet(outlet.name, [one.key for one in in_scope])
    counts = {
        "found": found,
        "listed": listed,
        "offered": listed,
        "ruled_out": len(ruled_out),
    }
    if lies_elsewhere := bool(dropped["off_site"] and not listed):
        outlet.count(f"elsewhere/{task.url}", dropped["off_site"])
    deferred = {"deferred/limit": len(wanted) - len(taken)}
    outlet.frontier.count(
        outlet.name,
        +Counter(counts | deferred | {f"dropped/{k}": n for k, n in dropped.items()}),
    )
    _take_sitemaps(visit, listing.sitemaps)
    # An index that has not changed may still name sitemaps that have, and a feed may yet be typed.
    is_done_with = not (
        listing.sitemaps
        or listing.truncated
        or lies_elsewhere
        or len(taken) < len(wanted)
    )
    return counts if is_done_with else None


def was_taken_whole(outlet: Outlet, address: Address) -> bool:
    """Whether the last reading of a feed or sitemap queued all that today's options want of it."""
    since = outlet.since.timestamp() if outlet.since else 0
    is_covered = (
        address.patterns == patterns_of(outlet) and (address.since or 0) <= since
    )
    return (
        address.counts is not None
        and is_covered
        and address.outlet == outlet.name
        and not outlet.config.recheck
    )


def patterns_of(outlet: Outlet) -> str:
    site = outlet.site
    return digest(
        *(one.pattern for one in site.allow), "", *(one.pattern for one in site.deny)
    )[:12]


def _take_sitemaps(visit: Visit, sitemaps: Sequence[Entry]) -> None:
    outlet, depth = visit.outlet, (visit.task.depth or 0) + 1
    if sitemaps and depth > outlet.config.max_sitemap_depth:
        outlet.count("dropped/max_sitemap_depth", len(sitemaps))
        return
    wanted = set(_with_stories(outlet, [one.url for one in sitemaps]))
    sitemaps = [one for one in sitemaps if one.url in wanted]
    stored = outlet.state.addresses([address_key(one.url) for one in sitemaps])
    tasks, counts = [], Counter[str]()
    for rank, (newest, sitemap) in enumerate(_by_newest_story(sitemaps)):
        address = stored.get(address_key(sitemap.url))
        if outlet.since and newest < outlet.since.timestamp():
            counts.update({"dropped/too_old_sitemap": 1, "offered": 1})
        elif (
            address
            and rank >= _ALWAYS_ASKED
            and _is_unchanged(outlet, address, sitemap)
        ):
            counts.update(address.counts)
        else:
            tasks.append(
                Task("listing", sitemap.url, int(newest), depth, visit.task.home)
            )
    outlet.push(tasks)
    outlet.frontier.count(outlet.name, counts)


def _with_stories(outlet: Outlet, sitemaps: Sequence[str]) -> Sequence[str]:
    """Where no other is on offer, the names must mean something else."""
    kept = [url for url in sitemaps if not lists_no_stories(url)] or sitemaps
    if len(kept) < len(sitemaps):
        outlet.count("dropped/index_sitemap", len(sitemaps) - len(kept))
    return kept


def _by_newest_story(sitemaps: Sequence[Entry]) -> list[tuple[float, Entry]]:
    """Each sitemap with the latest time at which a story in it can have come out, the newest first."""
    periods = [period_end_in(one.url) for one in sitemaps]
    # Where few names hold a year, they are numbered and the likeness is chance.
    are_dated = 2 * sum(map(bool, periods)) >= len(periods)
    bounded = []
    for sitemap, period in zip(sitemaps, periods, strict=True):
        bounds = [timestamp(sitemap.lastmod), timestamp(period) if are_dated else None]
        # A date lasts a day, and its zone may be another half day behind.
        bounded.append(
            (
                min(
                    (one + 1.5 * DAY for one in bounds if one),
                    default=priorities.LISTING,
                ),
                sitemap,
            )
        )
    return sorted(bounded, key=lambda pair: -pair[0])


def _is_unchanged(outlet: Outlet, address: Address, sitemap: Entry) -> bool:
    modified, checked = timestamp(sitemap.lastmod), address.checked or 0
    was_read_since = modified is not None and modified + 1.5 * DAY < checked
    return (
        was_read_since
        and time() - checked < _LASTMOD_TRUST
        and was_taken_whole(outlet, address)
    )


def _fit_entries(
    entries: Iterable[Entry], home: str | None, dropped: Counter[str]
) -> dict[str, Entry]:
    fit = {}
    for entry in entries:
        if len(entry.url) > _MAX_URL_LENGTH:
            dropped["bad_address"] += 1
        elif home and not is_on_site(entry.url, home):
            dropped["off_site"] += 1
        elif is_site_page(entry.url):
            dropped["site_page"] += 1
        else:
            fit[without_trackers(entry.url)] = entry
    return fit


def _are_dates_believed(
    visit: Visit, addresses: Sequence[Address], entries: Mapping[str, Entry]
) -> bool:
    state, key = visit.outlet.state, visit.address.key
    known = [one for one in addresses if one.story and one.lastmod]
    moved = sum(_has_advanced(one, entries[one.url]) for one in known)
    if not moved:
        return True
    is_restamped = moved >= max(_RESTAMPED_AT_LEAST, _RESTAMPED_SHARE * len(known))
    times = (state.note("restamped", key) or 0) + 1 if is_restamped else 0
    state.save_note("restamped", key, times or None)
    return times <= _RESTAMPINGS_BELIEVED


def _has_advanced(address: Address, entry: Entry) -> bool:
    # RSS has no other way to mark a correction than its date of publication.
    return (timestamp(entry.lastmod or entry.published) or 0) > (
        timestamp(address.lastmod) or 0
    )


def _note_entry(
    address: Address, entry: Entry, visit: Visit, is_believed: bool
) -> bool:
    """Copy what the entry says into the address, and tell whether any of it is new."""
    before = address.listed, address.published, address.lastmod
    address.listed, address.home = True, visit.task.home
    address.depth = 1 if address.home else None
    address.published = address.published or entry.published
    if _has_advanced(address, entry):
        stamp, checked = entry.lastmod or entry.published, address.checked or math.inf
        is_news = address.lastmod or (timestamp(stamp) or 0) > checked
        if is_believed and is_news and checked < visit.outlet.frontier.started:
            address.due, address.attempts = time(), 0
        address.lastmod = stamp
    return before != (address.listed, address.published, address.lastmod)


def _addresses(outlet: Outlet, urls: Iterable[str]) -> list[Address]:
    """What is known of each distinct address, under today's spelling of it."""
    by_key = {address_key(url): without_trackers(url) for url in urls}
    stored = outlet.state.addresses(list(by_key))
    addresses = [
        stored.get(key) or Address(key, url, outlet.name) for key, url in by_key.items()
    ]
    for address in addresses:
        address.url = by_key[address.key]
    return addresses


def _make_pending(outlet: Outlet, addresses: Sequence[Address]) -> None:
    """They are stored as due before they are queued, because a crash loses the queue and feeds move on."""
    now = time()
    for address in addresses:
        address.outlet, address.due = outlet.name, min(address.due or now, now)
    outlet.state.save_addresses(addresses)
    outlet.queue(addresses)
