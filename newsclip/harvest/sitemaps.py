"""Which feeds and sitemaps are worth a visit."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timezone
from time import time
from urllib.parse import unquote, urljoin

from newsclip.discovery.entries import Entry
from newsclip.harvest import priorities
from newsclip.harvest.poll import Poll, Visit
from newsclip.harvest.schedule import DAY
from newsclip.storage import Task, UrlState
from newsclip.text.dates import timestamp
from newsclip.urls import site_key
from newsclip.urls.hints import lists_no_stories, period_in, section_of
from newsclip.urls.identity import address_key

_USUAL_SITEMAPS = ("/sitemap.xml", "/sitemap_index.xml", "/news-sitemap.xml")
_USUAL_FEEDS = ("/feed", "/rss", "/rss.xml", "/feed.xml", "/atom.xml")
_MAX_FEEDS = 20
# An index's `lastmod` may be stale or coarse. So its newest sitemaps are always asked
# for, and all of them once a week.
_ALWAYS_ASKED = 2
_FEW = 8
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
    dated = _by_newest_story([one for one in sitemaps if one.url in wanted])
    asked, doubtful, counts = (
        list[Entry](),
        list[tuple[Entry, UrlState]](),
        Counter[str](),
    )
    for rank, (sitemap, (oldest, newest)) in enumerate(dated.items()):
        known = stored.get(address_key(sitemap.url))
        if outlet.since and newest <= outlet.since.timestamp() - _margin(outlet.since):
            counts.update({"dropped/too_old_sitemap": 1, "offered": 1})
        elif (until := outlet.filters.until) and oldest >= until.timestamp() + _margin(
            until
        ):
            counts.update({"dropped/too_new_sitemap": 1, "offered": 1})
        elif not known or rank < _ALWAYS_ASKED or not _is_covered(poll, known):
            asked.append(sitemap)
        elif _was_read_since(known, sitemap):
            counts.update(known.coverage.counts)
        else:
            doubtful.append((sitemap, known))
    likeliest = _likeliest_changed([known for _, known in doubtful], len(dated))
    for sitemap, known in doubtful:
        if known.key in likeliest:
            asked.append(sitemap)
        else:
            counts.update(known.coverage.counts)
    poll.count(counts)
    home = visit.task.home
    return [Task("feed", one.url, int(dated[one][1]), depth, home) for one in asked]


def _likeliest_changed(doubtful: list[UrlState], total: int) -> set[str]:
    """Where an index dates none of its sitemaps, or all anew, choose a few of them."""
    if len(doubtful) > max(_FEW, total / 2):
        grown = sorted(doubtful, key=lambda one: -(one.coverage.newest or 0))
        unasked = min(doubtful, key=lambda one: one.checked or 0)
        doubtful = [doubtful[-1], *grown[:_ALWAYS_ASKED], unasked]
    return {one.key for one in doubtful}


def _with_stories(poll: Poll, sitemaps: Sequence[str]) -> Sequence[str]:
    """Where no other is on offer, the names must mean something else."""
    kept = [url for url in sitemaps if not lists_no_stories(url)] or sitemaps
    poll.count({"dropped/index_sitemap": len(sitemaps) - len(kept)})
    return kept


def _by_newest_story(sitemaps: Sequence[Entry]) -> dict[Entry, tuple[float, float]]:
    """Give the first and last date that a story in each sitemap can have."""
    periods = [period_in(one.url) for one in sitemaps]
    # Where few names hold a year, they are numbered and the likeness is chance.
    are_dated = 2 * sum(map(bool, periods)) >= len(periods)
    dated = {}
    for sitemap, period in zip(sitemaps, periods, strict=True):
        oldest, newest = 0.0, float(priorities.FEED)
        if period and are_dated:
            oldest, newest = (
                one.replace(tzinfo=timezone.utc).timestamp() for one in period
            )
        if modified := timestamp(sitemap.lastmod):
            newest = min(newest, modified + _DAY_IN_ANY_ZONE)
        dated[sitemap] = oldest, newest
    return dict(sorted(dated.items(), key=lambda pair: -pair[1][1]))


def _is_covered(poll: Poll, known: UrlState) -> bool:
    is_recent = time() - (known.checked or 0) < _LASTMOD_TRUST
    return is_recent and poll.outlet.has_covered(known)


def _was_read_since(known: UrlState, sitemap: Entry) -> bool:
    modified = timestamp(sitemap.lastmod)
    return modified is not None and modified + _DAY_IN_ANY_ZONE < (known.checked or 0)


def _margin(bound: datetime) -> float:
    """A name's month may be in any zone, but `--since 2026-03` means it as written."""
    return 0 if bound.timestamp() % DAY == 0 else DAY / 2
