"""From a feed or a sitemap to the entries that are worth a visit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from newsclip.discovery.entries import Entry, Feed
from newsclip.discovery.feeds import guess_next_url
from newsclip.harvest.policy import fates
from newsclip.harvest.policy.admission import UNTIMELY, leave_out, wants_visit
from newsclip.harvest.policy.discovery.links import (
    KEYS_KEPT,
    MAX_URL_LENGTH,
    moves,
    offer,
)
from newsclip.harvest.policy.discovery.sampling import dated_by_sample, has_changed
from newsclip.harvest.policy.discovery.sitemaps import take_index
from newsclip.harvest.policy.identity import title_hash
from newsclip.harvest.policy.priorities import priority_of
from newsclip.harvest.policy.schedule import Step, made_due, next_state, waiting
from newsclip.harvest.policy.visit import Effects, Knowledge, Visit, saving
from newsclip.reasons import Reason
from newsclip.storage.values import DAY, Coverage, UrlState, Validators
from newsclip.text.dates import timestamp
from newsclip.urls import is_same_site, site_key, without_trackers
from newsclip.urls.hints import is_on_site, is_site_page
from newsclip.urls.identity import address_key, digest

_SPARE_ENTRIES = 1_000  # queued beyond the limit, since some will prove no stories
_REMEMBERED_OLD = 200  # entries too old to take, so that links to them are left too
_COMPARED = 10  # entries by which two pages of a feed are told apart
# Some sitemaps stamp every entry with the time of asking. Where this share of the known
# stories' dates has moved, a sample is fetched, and the rest only if that has changed.
_RESTAMPED_SHARE = 0.9
_RESTAMPED_AT_LEAST = 10  # or else it must have happened the last time too
_SAMPLE = 2
_LATELY = 30 * DAY


def take_feed(
    visit: Visit, feed: Feed, validators: Validators, known: Knowledge
) -> Effects:
    outlet, own = visit.outlet, known.url(visit.task.url)
    entries, effects = _usable_entries(visit, feed, validators.url, known)
    stored = known.urls([entry.url for entry in entries.values()])
    believed, is_restamped = _updated_keys(own, stored, entries, visit, known)
    urls = [
        _with_entry(url, entries[url.key], believed, visit, known) for url in stored
    ]
    urls = dated_by_sample(urls, visit, known)
    by_reason: dict[str | None, list[UrlState]] = defaultdict(list)
    for url in sorted(urls, key=priority_of, reverse=True):
        reason = outlet.filters.check_url(url.url) or outlet.check_date(url)
        by_reason[reason if outlet.site.wants(url.url) else Reason.PATTERN].append(url)
    in_scope = by_reason.pop(None, [])
    effects += _ruled_out(by_reason, stored, outlet.key, known.now)
    effects += saving(*_changed(in_scope, stored))
    wanted = [url for url in in_scope if wants_visit(outlet, url, visit.started, known)]
    room = outlet.limit + _SPARE_ENTRIES
    effects += offer(wanted[:room], visit, known)
    effects += moves(own, urls, known)
    beyond = [waiting(url, Reason.LIMIT, known.now) for url in wanted[room:]]
    effects += saving(*_changed(beyond, stored))
    if outlet.config.feed_text:
        texts = ((url.key, entries[url.key]) for url in wanted[:room])
        effects.feed_texts = {
            key: (e.title, e.content) for key, e in texts if e.content
        }

    times = [t for one in entries.values() if (t := timestamp(one.published))]
    elsewhere = 0 if entries else effects.counts[f"dropped/{Reason.OFF_SITE}"]
    # One old entry may be pinned to the top.
    old = by_reason[Reason.TOO_OLD]
    is_covering = old and (urls[-1] in old or 2 * len(old) > len(urls))
    counts = {"listed": len(entries), "covers_period": int(bool(is_covering))}
    effects.counts.update(counts)
    effects.counts.update(
        {"deferred/limit": len(beyond), f"elsewhere/{own.url}": elsewhere}
    )
    effects.distinct.append(("found", [url.key for url in in_scope]))
    effects += take_index(visit, feed.sitemaps, known)
    if not counts["covers_period"]:
        effects += _older_page(own, feed, stored, bool(times), visit, known)
    # An unchanged index may name sitemaps that have changed; a feed may yet be typed.
    is_unfinished = feed.sitemaps or feed.truncated or elsewhere or beyond
    coverage = Coverage(
        counts=None if is_unfinished else counts | {"found": len(in_scope)},
        patterns=outlet.patterns,
        since=outlet.since.timestamp() if outlet.since else None,
        newest=_last_growth(own, feed, wanted, known.now),
        keys=list(entries)[:KEYS_KEPT],
        is_restamped=is_restamped,
    )
    own = own._replace(
        kind="feed", story=None, validators=[validators], coverage=coverage
    )
    effects += saving(next_state(own, Step.READ, visit, known))
    return effects + fates.source_read(
        visit,
        known,
        times or _signs_of_life(own, entries, bool(in_scope), known.now),
        is_feed=True,
        offered=len(entries) + effects.counts["unopened_sitemaps"],
        ruled_out=len(by_reason[Reason.PATTERN]),
        elsewhere=elsewhere,
    )


def _changed(urls: Iterable[UrlState], stored: Sequence[UrlState]) -> list[UrlState]:
    """Return those that differ from their stored states."""
    before = {url.key: url for url in stored}
    return [url for url in urls if url != before[url.key]]


def _usable_entries(
    visit: Visit, feed: Feed, location: str, known: Knowledge
) -> tuple[dict[str, Entry], Effects]:
    """A typed feed has no `home`: what it names is wanted wherever it lies."""
    usable, unusable, home = {}, defaultdict(list), visit.task.home
    # A feed that has been redirected shows where its site has moved to.
    has_moved = site_key(location) != site_key(visit.task.url)
    homes = [home, site_key(location)] if home and has_moved else [home] if home else []
    too_long = sum(len(entry.url) > MAX_URL_LENGTH for entry in feed.entries)
    for entry in (one for one in feed.entries if len(one.url) <= MAX_URL_LENGTH):
        if homes and not any(is_on_site(entry.url, one) for one in homes):
            unusable[Reason.OFF_SITE].append(entry.url)
        elif is_site_page(entry.url):
            unusable[Reason.SITE_PAGE].append(entry.url)
        else:
            usable[address_key(entry.url)] = entry
    counts = Counter({f"dropped/{reason}": len(u) for reason, u in unusable.items()})
    counts[f"dropped/{Reason.BAD_ADDRESS}"] = feed.unusable + too_long
    counts[f"dropped/{Reason.LISTING_TRUNCATED}"] = int(feed.truncated)
    effects = Effects(counts=counts)
    for reason, some in unusable.items():
        # Another outlet may know such a URL, and its state then stands.
        unknown = [u for u in known.urls(some) if not (u.fate or u.kind)]
        effects.urls |= leave_out(unknown, reason, known.now).urls
    return usable, effects


def _ruled_out(
    by_reason: Mapping[str | None, list[UrlState]],
    stored: Sequence[UrlState],
    outlet: str,
    now: float,
) -> Effects:
    """These are counted. Few are stored, since a sitemap may hold years of them."""
    effects = Effects()
    for reason, urls in by_reason.items():
        dated = urls[:_REMEMBERED_OLD] if reason in UNTIMELY else []
        kept = dated + [u for u in urls if u.fate or u.origin.older_than]
        kept = [url for url in kept if url.outlet == outlet]  # another may want it
        effects += saving(*_changed(kept, stored))
        effects.urls |= leave_out(kept, str(reason), now).urls
        effects.distinct.append((f"dropped/{reason}", [url.key for url in urls]))
    return effects


def _updated_keys(
    feed: UrlState,
    urls: Sequence[UrlState],
    entries: Mapping[str, Entry],
    visit: Visit,
    known: Knowledge,
) -> tuple[set[str], bool]:
    """Return the keys whose new dates call for a visit, and whether all were moved."""
    dated = [url for url in urls if url.checked and url.origin.lastmod]
    keys = {u.key for u in urls if _has_advanced(u, entries[u.key], known.now)}
    if not (moved := [url for url in dated if url.key in keys]):
        return keys, feed.coverage.is_restamped
    is_restamped = len(moved) >= max(_SAMPLE + 1, _RESTAMPED_SHARE * len(dated))
    is_habit = feed.coverage.is_restamped or len(moved) >= _RESTAMPED_AT_LEAST
    if not (is_restamped and is_habit):
        return keys, is_restamped
    stories = [url for url in moved if url.story]
    # Each poll takes another sample.
    sample = sorted(stories, key=lambda url: digest(url.key, str(visit.started)))[
        :_SAMPLE
    ]
    changed = {url.key for url in sample if has_changed(url, known)}
    doubted = set() if len(changed) == _SAMPLE else {url.key for url in moved}
    return keys - doubted | changed, True


def _has_advanced(url: UrlState, entry: Entry, now: float) -> bool:
    # RSS has no other way to mark a correction than its date of publication.
    stamp, last = entry.lastmod or entry.published, timestamp(url.origin.lastmod) or 0
    is_untrue = last > now and stamp not in (None, url.origin.lastmod)
    return int(timestamp(stamp) or 0) > last or is_untrue


def _with_entry(
    url: UrlState, entry: Entry, believed: set[str], visit: Visit, known: Knowledge
) -> UrlState:
    """Return a URL's state with what its entry says, and due if that shows a change."""
    origin, home = url.origin, visit.task.home
    if not origin.listed:
        origin = origin._replace(listed=True, home=home, depth=1 if home else None)
    if not url.is_retired:
        guid = entry.guid and digest(visit.outlet.key, entry.guid)[:12]
        origin = origin._replace(
            published=origin.published or entry.published,
            title=title_hash(entry.title) if entry.title else origin.title,
            guid=guid or origin.guid,
            is_borrowed=bool(
                entry.source and not is_same_site(entry.source, entry.url)
            ),
        )
    if _has_advanced(url, entry, known.now):
        stamp = entry.lastmod or entry.published
        is_news = origin.lastmod or (timestamp(stamp) or 0) > (url.checked or 0)
        origin = origin._replace(lastmod=stamp, older_than=None)
        if not url.is_retired:
            origin = origin._replace(published=entry.published or origin.published)
        if url.checked not in (None, visit.started) and is_news and url.key in believed:
            if not url.story:  # the date that its page gave may be another story's
                origin = origin._replace(published=entry.published)
            url = made_due(url._replace(attempts=0), known.now)
    return url._replace(origin=origin, url=without_trackers(entry.url))


def _older_page(
    own: UrlState,
    feed: Feed,
    stored: Sequence[UrlState],
    is_dated: bool,
    visit: Visit,
    known: Knowledge,
) -> Effects:
    """Go on to a feed's next page, until the period or known stories end it."""
    since, keys = visit.outlet.since, [url.key for url in stored[:_COMPARED]]
    is_later = visit.task.role == "older"
    before = (own.origin.earlier if is_later else own.coverage.keys) or ()
    if not keys or (is_later and keys == before[-len(keys) :]):  # it ignores the number
        return Effects()
    was_read = own.coverage.patterns is not None
    covered = (own.coverage.since or 0) if was_read else inf
    is_deeper = since and is_dated and since.timestamp() < covered
    # An entry at the top may be pinned, and a page may just have linked to any.
    has_turned_over = (was_read or is_later) and not any(
        url.key in before or (url.checked or url.since or inf) < visit.started
        for url in stored[0 if is_later else len(stored) // 2 :]
    )
    address = feed.next_url or guess_next_url(own.url)
    if not address or not (is_deeper or has_turned_over):
        return Effects()
    page = known.url(address)
    origin = page.origin._replace(
        earlier=[*before[:KEYS_KEPT], *keys], home=visit.task.home, depth=0
    )
    return offer(
        [page._replace(kind="feed", origin=origin, validators=())], visit, known
    )


def _signs_of_life(
    own: UrlState, entries: Mapping[str, Entry], has_wanted: bool, now: float
) -> list[float]:
    """Return the times that stand for those of publication, where a source has none."""
    stamps = [t for one in entries.values() if (t := timestamp(one.lastmod))]
    if stamps:  # beside stories that are on offer, old ones may only be unkept
        return [stamp for stamp in stamps if not has_wanted or now - stamp < _LATELY]
    had = own.coverage.counts
    is_same = not had or (had["listed"], own.coverage.keys) == (
        len(entries),
        list(entries)[:KEYS_KEPT],
    )
    return [] if is_same else [now]


def _last_growth(
    own: UrlState, feed: Feed, wanted: Sequence[UrlState], now: float
) -> float:
    """Return when a sitemap last gained a story, as far as its readings tell."""
    if own.kind == "feed":
        return now if any(not url.story for url in wanted) else own.coverage.newest
    stamps = (timestamp(one.published or one.lastmod) or 0 for one in feed.entries)
    return min(max(stamps, default=0), now)
