"""Which feeds and sitemaps are worth a visit."""

from collections import Counter
from collections.abc import Sequence
from time import time
from urllib.parse import unquote, urljoin

from newsclip.dates import timestamp
from newsclip.discovery.entries import Entry
from newsclip.harvest import priorities
from newsclip.harvest.poll import Poll, Visit
from newsclip.harvest.schedule import DAY
from newsclip.storage import Task, UrlState
from newsclip.urls import site_key
from newsclip.urls.hints import lists_no_stories, period_end_in, section_of
from newsclip.urls.identity import address_key

_USUAL_SITEMAPS = ("/sitemap.xml", "/sitemap_index.xml", "/news-sitemap.xml")
_USUAL_FEEDS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml")
_MAX_FEEDS = 20
# An index's `lastmod` may be stale or coarse. So its newest sitemaps are always asked
# for, and all of them once a week.
_ALWAYS_ASKED = 3
_LASTMOD_TRUST = 7 * DAY
_DAY_IN_ANY_ZONE = 1.5 * DAY


def find_feeds(
    visit: Visit, url: str, feeds: Sequence[str], sitemaps: Sequence[str]
) -> list[Task]:
    """Return what a start page and its robots.txt advertise, or the usual places."""
    poll, home = visit.poll, site_key(url)
    guesses: tuple[str, ...] = ()
    if not visit.is_home_page:
        feeds = [feed for feed in feeds if section_of(url) in unquote(feed).lower()]
        sitemaps = ()
    elif not sitemaps:
        guesses = _USUAL_SITEMAPS if feeds else _USUAL_SITEMAPS + _USUAL_FEEDS
    # Feeds and news sitemaps come first, because they know when a story came out.
    sitemaps = sorted(_with_stories(poll, sitemaps), key=lambda one: "news" not in one)
    named = [*feeds[:_MAX_FEEDS], *sitemaps]
    return [Task("feed", one, priorities.FEED, 0, home) for one in named] + [
        Task("probe", one.url, priorities.FEED, 0, home)
        for one in poll.url_states(urljoin(url, path) for path in guesses)
        if one.kind != "absent"
        or time() - (one.checked or 0) > DAY
        or poll.outlet.config.recheck
    ]


def take_index(visit: Visit, sitemaps: Sequence[Entry]) -> list[Task]:
    poll, outlet, depth = visit.poll, visit.outlet, (visit.task.depth or 0) + 1
    if depth > outlet.config.max_sitemap_depth:
        poll.count({"dropped/max_sitemap_depth": len(sitemaps)})
        return []
    wanted = set(_with_stories(poll, [one.url for one in sitemaps]))
    stored = poll.state.urls(list(map(address_key, wanted)))
    newest_first = _by_newest_story([one for one in sitemaps if one.url in wanted])
    tasks, counts = [], Counter[str]()
    for rank, (newest, sitemap) in enumerate(newest_first):
        known = stored.get(address_key(sitemap.url))
        if outlet.since and newest < outlet.since.timestamp():
            counts.update({"dropped/too_old_sitemap": 1, "offered": 1})
        elif known and rank >= _ALWAYS_ASKED and _is_unchanged(poll, known, sitemap):
            counts.update(known.coverage.counts)
        else:
            tasks.append(Task("feed", sitemap.url, int(newest), depth, visit.task.home))
    poll.count(counts)
    return tasks


def _with_stories(poll: Poll, sitemaps: Sequence[str]) -> Sequence[str]:
    """Where no other is on offer, the names must mean something else."""
    kept = [url for url in sitemaps if not lists_no_stories(url)] or sitemaps
    poll.count({"dropped/index_sitemap": len(sitemaps) - len(kept)})
    return kept


def _by_newest_story(sitemaps: Sequence[Entry]) -> list[tuple[float, Entry]]:
    """Pair each sitemap with the latest date that a story in it can have."""
    periods = [period_end_in(one.url) for one in sitemaps]
    # Where few names hold a year, they are numbered and the likeness is chance.
    are_dated = 2 * sum(map(bool, periods)) >= len(periods)
    paired = []
    for sitemap, period in zip(sitemaps, periods, strict=True):
        days = [timestamp(sitemap.lastmod), timestamp(period) if are_dated else None]
        bounds = [day + _DAY_IN_ANY_ZONE for day in days if day]
        paired.append((min(bounds, default=priorities.FEED), sitemap))
    return sorted(paired, key=lambda pair: -pair[0])


def _is_unchanged(poll: Poll, known: UrlState, sitemap: Entry) -> bool:
    modified, checked = timestamp(sitemap.lastmod), known.checked or 0
    was_read_since = modified is not None and modified + _DAY_IN_ANY_ZONE < checked
    is_recent = time() - checked < _LASTMOD_TRUST
    return was_read_since and is_recent and poll.outlet.has_covered(known)
