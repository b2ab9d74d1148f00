"""An outlet's flags, from the fates of its latest URLs and its times of publication."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median
from typing import NamedTuple, TypeVar

from newsclip.harvest.policy.outlet import Outlet
from newsclip.reasons import Reason, in_words
from newsclip.storage.values import DAY, SourceFate, StoryFate
from newsclip.text.dates import utc_time

F = TypeVar("F", SourceFate, StoryFate)

FLAGS = {
    "unreachable": "nothing could be fetched",
    "paused": "it has asked for a long pause",
    "robots_unavailable": "its robots.txt cannot be read",
    "walled": "it serves a consent form, a challenge or a block in place of its pages",
    "start_failed": "a start URL could not be harvested",
    "failing": "its latest stories failed, or may not be fetched",
    "nothing_found": "no story was found",
    "all_ruled_out": "its allow and deny patterns rule out all that it offers",
    "stories_elsewhere": "a feed lists only other sites; give it as a start URL",
    "no_articles": "its new pages are not read as articles",
    "paywalled": "nearly all its stories break off at a paywall",
    "selector_missed": "its body selector misses its latest stories",
    "confidence_collapsed": "its stories are read with far less confidence than before",
    "text_collapsed": "its stories are far shorter than they used to be",
    "gone_quiet": "it has published nothing for far longer than it used to",
}
_NO_ARTICLES = (
    "listing",
    "search",
    "login",
    "error",
    "script_shell",
    "empty",
    "unresolved_link",
)

_KEPT = 30  # fates of each kind
_KEPT_FOR = 30 * DAY
_ENOUGH = 3  # failures in a row, before they say anything of the outlet
_LISTINGS_TO_A_FAILURE = 3  # galleries, videos and PDFs are listed as stories are
_STUB_SHARE, _STUB_SAMPLE = 0.8, 10
_COLLAPSE_RUN = 6  # stories in a row; a few briefs are no collapse
_COLLAPSES = {
    "confidence": ("confidence_collapsed", 0.6),
    "length": ("text_collapsed", 0.25),
}
_EMPTY_FEED = 3 * DAY  # a news sitemap holds two days, and a weekend may be long
_QUIET_AT_LEAST = 4 * DAY  # from Friday morning to Monday night, and a little more
_QUIET_FACTOR = 3  # times its longest gap
_QUIET_UNKNOWN = {1: 60 * DAY, 2: 14 * DAY}  # if so few days of publication are known
_QUERY = re.compile(r"\?\S*")  # may hold a key


class Flag(NamedTuple):
    name: str
    cause: str  # a reason's code, or else the flag's name
    detail: str

    def __str__(self) -> str:
        return _QUERY.sub("", self.detail)


def flags(
    outlet: Outlet,
    sources: Sequence[SourceFate],
    stories: Sequence[StoryFate],
    now: float,
) -> list[Flag]:
    latest = max((source.checked for source in sources), default=0)
    starts = [source for source in sources if source.url in outlet.site.urls]
    unread = [source for source in starts if source.reason in _NO_ARTICLES]
    failed = [source for source in starts if source.reason and source not in unread]
    served = [one for one in stories if one.since == latest and not one.reason]
    is_answering = any(s.checked == latest and not s.reason for s in sources)
    if failed and not (is_answering or served or unread):
        return [_failure("unreachable", failed)]
    found = (
        [_failure("start_failed", failed)._replace(name="start_failed")]
        if failed
        else []
    )
    if outlet.has_only_stories and not any(source.offered > 1 for source in starts):
        if unread and not served:
            return [*found, _failure("nothing_found", unread)]
        return [*found, *_poor_reading(outlet, served)]
    wanted = [one for one in stories if outlet.site.wants(one.url)]
    if broken := _failing(wanted, sum(source.offered for source in sources)):
        is_read = Counter(one.reason in _NO_ARTICLES for one in broken).most_common()[
            0
        ][0]
        return [*found, _failure("no_articles" if is_read else "failing", broken)]
    if lack := _lack_of_stories(sources, stories, now) or _silence(
        outlet, sources, stories, now
    ):
        return [*found, lack]
    return found + list(_poor_reading(outlet, stories))


def outdated(
    fates: Sequence[tuple[float, str]], is_flagged: bool, now: float
) -> list[str]:
    """Return the names of the fates to forget, given the time and name of each.

    While a flag is up the oldest stay, since they show what the outlet was like.
    """
    older = sorted(fates)[:-_KEPT]
    kept = {name for at, name in older[: _KEPT * is_flagged] if now - at < _KEPT_FOR}
    return [name for _, name in older if name not in kept]


def set_back(fate: F, now: float) -> F:
    """Undo what a run whose clock was ahead did to a fate."""
    if isinstance(fate, StoryFate):
        return fate._replace(first=min(fate.first, now), since=min(fate.since, now))
    return fate._replace(checked=min(fate.checked, now), since=min(fate.since, now))


def earliest_day(
    outlet: Outlet, sources: Sequence[SourceFate], stories: Sequence[StoryFate]
) -> str | None:
    """Return the first day of the period on which the outlet offered a story."""
    since = outlet.since.timestamp() if outlet.since else 0
    times: list[float] = [day * DAY for source in sources for day in source.days]
    times += [story.published for story in stories if story.published]
    first = min((time for time in times if time > since), default=None)
    return utc_time(first)[:10] if first else None


def _failure(name: str, fates: Sequence[SourceFate] | Sequence[StoryFate]) -> Flag:
    [(reason, count)] = Counter(str(fate.reason) for fate in fates).most_common(1)
    example = next(fate for fate in fates if fate.reason == reason)
    if reason in (Reason.PAUSED, Reason.ROBOTS_UNAVAILABLE, Reason.WALL):
        name = "walled" if reason == Reason.WALL else reason
    others = f" and {count - 1} more" * (count > 1)
    why = example.message or in_words(reason)
    why += "" if reason == name else f" ({reason})"
    return Flag(name, reason, f"{why} at {example.url}{others}")


def _failing(stories: Sequence[StoryFate], offered: int) -> list[StoryFate]:
    """Return the failures since the outlet last did well, if they are enough."""
    if 2 * sum(story.is_listed for story in stories) > len(stories):
        stories = [one for one in stories if one.is_listed or not one.reason]
    if len(stories) >= offered and all(story.reason for story in stories):
        return list(stories)
    # New stories are judged apart too, since rechecks may well succeed meanwhile.
    new = [
        one if one.since == one.first else one._replace(reason=None) for one in stories
    ]
    for time_of, fates in (attrgetter("first"), new), (attrgetter("since"), stories):
        failures: list[StoryFate] = []
        for _, group in groupby(sorted(fates, key=time_of, reverse=True), time_of):
            poll = list(group)
            failed = [one for one in poll if one.reason]
            served = len(poll) - len(failed)
            if served and _weight([one for one in failed if one.is_listed]) <= served:
                break
            failures += failed
        if _weight(failures) >= _ENOUGH:
            return failures
    return []


def _weight(failures: Sequence[StoryFate]) -> float:
    listings = sum(
        one.reason in (Reason.LISTING, Reason.NOT_A_PAGE) for one in failures
    )
    return len(failures) - listings + listings / _LISTINGS_TO_A_FAILURE


def _lack_of_stories(
    sources: Sequence[SourceFate], stories: Sequence[StoryFate], now: float
) -> Flag | None:
    latest = max((source.checked for source in sources), default=0)
    sources = [source for source in sources if source.checked == latest]
    read = [source for source in sources if not source.reason]
    offered = sum(source.offered for source in read)
    # A partner's feed beside its own is no fault.
    if sum(source.elsewhere for source in read) > offered:
        feed = max(read, key=lambda source: source.elsewhere)
        detail = f"{feed.url} lists {feed.elsewhere} stories on other sites"
        return Flag("stories_elsewhere", Reason.OFF_SITE, detail)
    if offered:
        is_ruled_out = offered == sum(one.ruled_out for one in read) and not stories
        detail = f"none of {offered} addresses matches them"
        return Flag("all_ruled_out", Reason.PATTERN, detail) if is_ruled_out else None
    is_lull = any(one.is_feed and now - one.since < _EMPTY_FEED for one in read)
    if not sources or (
        stories and (is_lull or max(s.first for s in stories) == latest)
    ):
        return None
    if failed := [source for source in sources if source.reason]:
        return _failure("nothing_found", failed)
    return Flag("nothing_found", "nothing_found", f"{read[0].url} offers none")


def _silence(
    outlet: Outlet,
    sources: Sequence[SourceFate],
    stories: Sequence[StoryFate],
    now: float,
) -> Flag | None:
    """Only a feed's dates tell at first sight that an outlet has stopped."""
    listed = {day for source in sources for day in source.days}
    days = sorted(listed | {int((s.published or s.first) // DAY) for s in stories})
    if not days or outlet.filters.until:
        return None
    last = days[-1] if listed else max(story.first for story in stories) // DAY
    gaps = [b - a for a, b in pairwise(days[-_KEPT:])]
    usual = max(_QUIET_AT_LEAST, _QUIET_FACTOR * DAY * max(gaps, default=0))
    if now - (last + 1) * DAY <= _QUIET_UNKNOWN.get(len(days), usual):
        return None
    detail = f"its last story is of {utc_time(days[-1] * DAY)[:10]}"
    return Flag("gone_quiet", "gone_quiet", detail)


def _poor_reading(outlet: Outlet, stories: Sequence[StoryFate]) -> Iterator[Flag]:
    read = sorted((one for one in stories if one.length), key=lambda one: one.first)
    stubs = [one for one in read[-_STUB_SAMPLE:] if one.is_stub]
    if len(stubs) >= max(_ENOUGH, _STUB_SHARE * len(read[-_STUB_SAMPLE:])):
        detail = f"{len(stubs)} of the latest do, such as {stubs[-1].url}"
        yield Flag("paywalled", Reason.PAYWALL, detail)
        return
    tried = [one for one in read if one.misses_selector is not None]
    tried = [one for one in tried if one.first == tried[-1].first]
    misses = [one for one in tried if one.misses_selector]
    if (
        2 * len(misses) > len(tried)
        and outlet.options.overrides_for(misses[0].url).body
    ):
        yield Flag("selector_missed", "selector_missed", f"as at {misses[0].url}")
    earlier, run = read[:-_COLLAPSE_RUN][:_COLLAPSE_RUN], read[-_COLLAPSE_RUN:]
    for measure, (name, share) in _COLLAPSES.items() if len(earlier) >= _ENOUGH else ():
        usual = median(getattr(one, measure) for one in earlier)
        if (best := max(getattr(one, measure) for one in run)) < share * usual:
            detail = f"{measure} was {usual:g}, and is now {best:g} at most"
            yield Flag(name, name, f"{detail}, as at {run[-1].url}")
