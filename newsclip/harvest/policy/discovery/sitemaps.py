"""Which feeds and sitemaps are worth a visit."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timezone
from urllib.parse import unquote, urljoin

from newsclip.discovery.entries import Entry
from newsclip.harvest.policy import priorities
from newsclip.harvest.policy.admission import is_home_page
from newsclip.harvest.policy.visit import Effects, Knowledge, Visit
from newsclip.reasons import Reason
from newsclip.storage.values import DAY, Task, UrlState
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
    visit: Visit,
    url: str,
    feeds: Sequence[str],
    sitemaps: Sequence[str],
    known: Knowledge,
) -> Effects:
    """Queue what a start page and its robots.txt advertise, or the usual places."""
    guesses: tuple[str, ...] = ()
    if not is_home_page(visit.task):
        feeds = [feed for feed in feeds if section_of(url) in unquote(feed).lower()]
        sitemaps = ()
    elif not sitemaps:
        guesses = _USUAL_SITEMAPS if feeds else _USUAL_SITEMAPS + _USUAL_FEEDS
    wanted, effects = _with_stories(sitemaps)
    # Feeds and news sitemaps come first, because they know when a story came out.
    named = [*feeds[:_MAX_FEEDS], *sorted(wanted, key=lambda one: "news" not in one)]
    task = Task("feed", "", priorities.FEED, 0, site_key(url))
    effects.tasks = [task._replace(url=one) for one in named] + [
        task._replace(role="guess", url=one.url)
        for one in known.urls([urljoin(url, path) for path in guesses])
        if one.kind != "absent"
        or known.now - (one.checked or 0) > DAY
        or visit.outlet.config.recheck
    ]
    return effects


def take_index(visit: Visit, sitemaps: Sequence[Entry], known: Knowledge) -> Effects:
    """Queue those of an index's sitemaps that can hold a story which is wanted."""
    outlet, depth = visit.outlet, (visit.task.depth or 0) + 1
    if depth > outlet.config.max_sitemap_depth:
        return Effects(counts=Counter({"dropped/max_sitemap_depth": len(sitemaps)}))
    wanted, effects = _with_stories([one.url for one in sitemaps])
    stored = known.urls_by_key(list(map(address_key, wanted)))
    dated = _by_newest_story([one for one in sitemaps if one.url in wanted])
    since, until = outlet.since, outlet.filters.until
    asked, doubtful = list[Entry](), dict[Entry, UrlState]()
    for rank, (sitemap, (oldest, newest)) in enumerate(dated.items()):
        read = stored.get(address_key(sitemap.url))
        is_trusted = read and known.now - (read.checked or 0) < _LASTMOD_TRUST
        if since and newest <= since.timestamp() - _margin(since):
            effects.counts.update(
                [f"dropped/{Reason.TOO_OLD_SITEMAP}", "covers_period"]
            )
        elif until and oldest >= until.timestamp() + _margin(until):
            effects.counts.update([f"dropped/{Reason.TOO_NEW_SITEMAP}"])
        elif rank < _ALWAYS_ASKED or not (
            read and is_trusted and outlet.has_covered(read)
        ):
            asked.append(sitemap)
        elif _was_read_since(read, sitemap):
            effects.counts.update(read.coverage.counts)
        else:
            doubtful[sitemap] = read
    likeliest = _likeliest_changed(list(doubtful.values()), len(dated))
    for sitemap, read in doubtful.items():
        if read.key in likeliest:
            asked.append(sitemap)
        else:
            effects.counts.update(read.coverage.counts)
    effects.counts["unopened_sitemaps"] = len(dated) - len(asked)
    home = visit.task.home
    effects.tasks = [Task("feed", s.url, int(dated[s][1]), depth, home) for s in asked]
    return effects


def _likeliest_changed(doubtful: list[UrlState], total: int) -> set[str]:
    """Where an index dates none of its sitemaps, or all anew, choose a few of them."""
    if len(doubtful) > max(_FEW, total / 2):
        grown = sorted(doubtful, key=lambda one: -one.coverage.newest)
        unasked = min(doubtful, key=lambda one: one.checked or 0)
        doubtful = [doubtful[-1], *grown[:_ALWAYS_ASKED], unasked]
    return {one.key for one in doubtful}


def _with_stories(sitemaps: Sequence[str]) -> tuple[dict[str, None], Effects]:
    """Leave out sitemaps of tags and the like, unless no other is on offer."""
    kept = [url for url in sitemaps if not lists_no_stories(url)] or sitemaps
    counts = Counter({f"dropped/{Reason.INDEX_SITEMAP}": len(sitemaps) - len(kept)})
    return dict.fromkeys(kept), Effects(counts=counts)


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


def _was_read_since(known: UrlState, sitemap: Entry) -> bool:
    modified = timestamp(sitemap.lastmod)
    return modified is not None and modified + _DAY_IN_ANY_ZONE < (known.checked or 0)


def _margin(bound: datetime) -> float:
    """A name's month may be in any zone, but `--since 2026-03` means it as written."""
    return 0 if bound.timestamp() % DAY == 0 else DAY / 2
