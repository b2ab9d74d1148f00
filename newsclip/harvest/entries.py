"""From a feed or a sitemap to the entries that are worth a visit."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from time import time

from newsclip.dates import timestamp
from newsclip.discovery.entries import Entry, Feed
from newsclip.harvest.admission import wants_visit
from newsclip.harvest.links import MAX_URL_LENGTH
from newsclip.harvest.poll import Visit
from newsclip.harvest.priorities import priority_of
from newsclip.storage import Task, UrlState
from newsclip.urls import without_trackers
from newsclip.urls.hints import is_on_site, is_site_page

_SPARE_ENTRIES = 1_000  # queued beyond the limit, since some will prove no stories
_REMEMBERED_OLD = 200  # entries too old to take, so that links to them are left too
# Some sitemaps stamp every entry with the time of asking. One that moves this share of
# its known stories' dates, so many times running, is no longer believed.
_RESTAMPED_SHARE = 0.9
_RESTAMPED_AT_LEAST = 10
_RESTAMPINGS_BELIEVED = 2


def take_feed(visit: Visit, feed: Feed) -> tuple[list[Task], dict[str, int] | None]:
    """Return its new tasks, and its counts if an unchanged copy may be skipped."""
    poll, outlet = visit.poll, visit.outlet
    dropped = Counter(bad_address=feed.unusable, listing_truncated=int(feed.truncated))
    entries = _usable_entries(feed.entries, visit.task.home, dropped)
    urls = poll.url_states(entries)
    is_believed = _are_dates_believed(visit, urls, entries)
    changed = {u.key for u in urls if _note(visit, u, entries[u.url], is_believed)}
    in_scope, old, ruled_out = list[UrlState](), list[UrlState](), []
    for url in sorted(urls, key=priority_of, reverse=True):
        if not outlet.site.wants(url.url):
            ruled_out.append(url)
        else:
            (old if outlet.is_too_old(url) else in_scope).append(url)
    poll.count_dropped("pattern", ruled_out)
    poll.count_dropped("too_old", old)
    wanted = [url for url in in_scope if wants_visit(poll, url)]
    tasks = poll.make_due(wanted[: outlet.limit + _SPARE_ENTRIES])
    kept = old[:_REMEMBERED_OLD] + [u for u in in_scope + old if u.checked or u.due]
    poll.state.save_urls(url for url in kept if url.key in changed)

    counts = {
        "found": poll.queue.mark_seen([url.key for url in in_scope]),
        "listed": len(entries),
        "offered": len(entries),
        "ruled_out": len(ruled_out),
    }
    elsewhere, left = 0 if entries else dropped["off_site"], len(wanted) - len(tasks)
    poll.count({f"dropped/{reason}": amount for reason, amount in dropped.items()})
    poll.count({"deferred/limit": left, f"elsewhere/{visit.task.url}": elsewhere})
    poll.count(counts)
    # An unchanged index may name sitemaps that have changed; a feed may yet be typed.
    is_unfinished = feed.sitemaps or feed.truncated or elsewhere or left
    return tasks, None if is_unfinished else counts


def _usable_entries(
    entries: Iterable[Entry], home: str | None, dropped: Counter[str]
) -> dict[str, Entry]:
    """A typed feed has no `home`: what it names is wanted wherever it lies."""
    usable = {}
    for entry in entries:
        if len(entry.url) > MAX_URL_LENGTH:
            dropped["bad_address"] += 1
        elif home and not is_on_site(entry.url, home):
            dropped["off_site"] += 1
        elif is_site_page(entry.url):
            dropped["site_page"] += 1
        else:
            usable[without_trackers(entry.url)] = entry
    return usable


def _are_dates_believed(
    visit: Visit, urls: Sequence[UrlState], entries: Mapping[str, Entry]
) -> bool:
    state, key = visit.poll.state, visit.known.key
    known = [url for url in urls if url.story and url.origin.lastmod]
    if not (moved := sum(_has_advanced(url, entries[url.url]) for url in known)):
        return True
    is_restamped = moved >= max(_RESTAMPED_AT_LEAST, _RESTAMPED_SHARE * len(known))
    times = (state.note("restamped", key) or 0) + 1 if is_restamped else 0
    state.save_note("restamped", key, times or None)
    return times <= _RESTAMPINGS_BELIEVED


def _has_advanced(url: UrlState, entry: Entry) -> bool:
    # RSS has no other way to mark a correction than its date of publication.
    stamp = timestamp(entry.lastmod or entry.published) or 0
    return stamp > (timestamp(url.origin.lastmod) or 0)


def _note(visit: Visit, url: UrlState, entry: Entry, is_believed: bool) -> bool:
    """Copy what the entry says into the URL's state, and return whether it is new."""
    origin, before = url.origin, replace(url.origin)
    origin.listed, origin.home = True, visit.task.home
    origin.depth = 1 if origin.home else None
    origin.published = origin.published or entry.published
    if _has_advanced(url, entry):
        stamp, checked = entry.lastmod or entry.published, url.checked or math.inf
        is_news = origin.lastmod or (timestamp(stamp) or 0) > checked
        if is_believed and is_news and checked < visit.poll.started:
            url.due, url.attempts = time(), 0
        origin.lastmod = stamp
    return replace(origin, home=before.home, depth=before.depth) != before
