"""From a feed or a sitemap to the entries that are worth a visit."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from time import time

from newsclip.discovery.entries import Entry, Feed
from newsclip.harvest.admission import wants_visit
from newsclip.harvest.links import MAX_URL_LENGTH
from newsclip.harvest.poll import Visit
from newsclip.harvest.priorities import RECHECK, priority_of
from newsclip.harvest.schedule import DAY
from newsclip.storage import Task, UrlState
from newsclip.text.dates import timestamp
from newsclip.urls.hints import is_on_site, is_site_page
from newsclip.urls.identity import address_key

_TEXTS_LAST = 7 * DAY  # longer than a story's retries
_SPARE_ENTRIES = 1_000  # queued beyond the limit, since some will prove no stories
_REMEMBERED_OLD = 200  # entries too old to take, so that links to them are left too
# Some sitemaps stamp every entry with the time of asking. Where this share of the known
# stories' dates has moved, a sample is fetched, and the rest only if that has changed.
_RESTAMPED_SHARE = 0.9
_RESTAMPED_AT_LEAST = 10  # or else it must have happened the last time too
_SAMPLE = 2


def take_feed(visit: Visit, feed: Feed) -> tuple[list[Task], dict[str, int] | None]:
    """Return its new tasks, and its counts if an unchanged copy may be skipped."""
    poll, outlet = visit.poll, visit.outlet
    dropped = Counter(bad_address=feed.unusable, listing_truncated=int(feed.truncated))
    entries = _usable_entries(visit, feed.entries, dropped)
    urls = poll.url_states(entries)
    doubted = _doubted(visit, urls, entries)
    changed = {u.key for u in urls if _note(visit, u, entries[u.url], doubted)}
    in_scope, ruled_out = list[UrlState](), list[UrlState]()
    left_out: dict[str, list[UrlState]] = defaultdict(list)
    for url in sorted(urls, key=priority_of, reverse=True):
        if not outlet.site.wants(url.url):
            ruled_out.append(url)
        else:
            reason = outlet.filters.check_url(url.url) or outlet.check_date(url)
            (left_out[reason] if reason else in_scope).append(url)
    poll.count_dropped("pattern", ruled_out)
    for reason, some in left_out.items():
        poll.count_dropped(reason, some)
    old = left_out["too_old"] + left_out["too_new"]
    wanted = [url for url in in_scope if wants_visit(poll, url)]
    tasks = poll.make_due(wanted[: outlet.limit + _SPARE_ENTRIES])
    if outlet.config.feed_text:
        _store_texts(visit, [entries[task.url] for task in tasks])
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


def last_growth(visit: Visit, feed: Feed, tasks: Sequence[Task]) -> float:
    """Return when a sitemap last gained a story, as far as this reading tells."""
    if visit.known.kind == "feed":
        return time() if any(one.priority != RECHECK for one in tasks) else 0
    stamps = (timestamp(one.published or one.lastmod) or 0 for one in feed.entries)
    return min(max(stamps, default=0), time())


def _store_texts(visit: Visit, entries: Iterable[Entry]) -> None:
    texts = {address_key(e.url): (e.title, e.content) for e in entries if e.content}
    visit.poll.state.save_notes("feed_texts", texts, time() + _TEXTS_LAST)


def _usable_entries(
    visit: Visit, entries: Iterable[Entry], dropped: Counter[str]
) -> dict[str, Entry]:
    """A typed feed has no `home`: what it names is wanted wherever it lies."""
    usable, home = {}, visit.task.home
    for entry in entries:
        if len(entry.url) > MAX_URL_LENGTH:
            dropped["bad_address"] += 1
        elif home and not is_on_site(entry.url, home):
            dropped["off_site"] += 1
        elif is_site_page(entry.url):
            dropped["site_page"] += 1
        else:
            url = visit.poll.clean(entry.url)
            usable[url] = replace(entry, url=url)
    return usable


def _doubted(
    visit: Visit, urls: Sequence[UrlState], entries: Mapping[str, Entry]
) -> set[str]:
    """Return the keys of the stories whose new dates are not believed for now."""
    poll, key = visit.poll, visit.known.key
    known = [url for url in urls if url.story and url.origin.lastmod]
    if not (moved := [url for url in known if _has_advanced(url, entries[url.url])]):
        return set()
    is_restamped = len(moved) > _SAMPLE and len(moved) >= _RESTAMPED_SHARE * len(known)
    was_restamped = poll.state.note("restamped", key)
    poll.state.save_note("restamped", key, is_restamped or None)
    if not is_restamped or not (was_restamped or len(moved) >= _RESTAMPED_AT_LEAST):
        return set()
    moved.sort(key=lambda url: url.checked or 0)
    rest = moved[_SAMPLE:]
    # One true change may be chance. The last time's sample showed none.
    if not was_restamped:
        poll.doubted |= {url.key: [one.url for one in rest] for url in moved[:_SAMPLE]}
    return {url.key for url in rest}


def _has_advanced(url: UrlState, entry: Entry) -> bool:
    # RSS has no other way to mark a correction than its date of publication.
    stamp = int(timestamp(entry.lastmod or entry.published) or 0)
    return stamp > (timestamp(url.origin.lastmod) or 0)


def _note(visit: Visit, url: UrlState, entry: Entry, doubted: set[str]) -> bool:
    """Copy what the entry says into the URL's state, and return whether it is new."""
    origin, before = url.origin, replace(url.origin)
    origin.listed, origin.home = True, visit.task.home
    origin.depth = 1 if origin.home else None
    origin.published = origin.published or (None if url.is_retired else entry.published)
    if _has_advanced(url, entry):
        stamp, checked = entry.lastmod or entry.published, url.checked or math.inf
        is_news = origin.lastmod or (timestamp(stamp) or 0) > checked
        if url.key not in doubted and is_news and checked < visit.poll.started:
            url.due, url.attempts = time(), 0
        origin.lastmod = stamp
    return replace(origin, home=before.home, depth=before.depth) != before
