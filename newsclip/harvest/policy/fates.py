"""Notes what became of an outlet's latest URLs, from which its health follows."""

from collections.abc import Iterable
from typing import Any

from newsclip.harvest.policy.visit import Effects, Failure, Knowledge, Visit
from newsclip.storage.values import DAY, SourceFate, StoryFate, UrlState
from newsclip.urls.identity import address_key

_DAYS_KEPT = 20


def story_served(
    url: UrlState, visit: Visit, known: Knowledge, **facts: Any
) -> Effects:
    """`facts` are fields of `StoryFate`. Those that are not given stay."""
    fate = _story_fate(url, visit, known)
    fate = fate._replace(since=visit.started, reason=None, message="", **facts)
    return Effects(story_fates={url.key: fate})


def story_failed(
    url: UrlState, failure: Failure, visit: Visit, known: Knowledge
) -> Effects:
    fate = _story_fate(url, visit, known)
    since = fate.since if fate.reason else visit.started
    fate = fate._replace(since=since, reason=failure.reason, message=failure.message)
    return Effects(story_fates={url.key: fate})


def source_read(
    visit: Visit, known: Knowledge, times: Iterable[float] = (), **offer: Any
) -> Effects:
    """`offer` holds fields of `SourceFate`, or nothing if the source is unchanged."""
    key, fate = _source_fate(visit, known)
    days = {*fate.days, *(int(one // DAY) for one in times if one < known.now + DAY)}
    fate = fate._replace(reason=None, message="", days=sorted(days)[-_DAYS_KEPT:])
    fate = fate._replace(**offer)
    since = visit.started if fate.offered else fate.since
    return Effects(source_fates={key: fate._replace(since=since)})


def source_failed(failure: Failure, visit: Visit, known: Knowledge) -> Effects:
    key, fate = _source_fate(visit, known)
    fate = fate._replace(reason=failure.reason, message=failure.message)
    return Effects(source_fates={key: fate})


def siblings(story_id: str, visit: Visit, known: Knowledge) -> list[UrlState]:
    """Return the homes of the outlet's other stories, the likeliest to answer first."""
    fates = sorted(
        known.story_fates(),
        key=lambda fate: (bool(fate.reason), fate.since == visit.started, -fate.first),
    )
    ids = dict.fromkeys(url.story for url in known.urls([fate.url for fate in fates]))
    stories = (known.story(one) for one in ids if one != story_id)
    keys = [story.home for story in stories if story and not story.withdrawn]
    homes = known.urls_by_key(keys).values()
    spellings = {address_key(fate.url): fate.url for fate in fates}  # of retired ones
    urls = (url._replace(url=url.url or spellings.get(url.key, "")) for url in homes)
    return [url for url in urls if url.url and url.story != story_id]


def _story_fate(url: UrlState, visit: Visit, known: Knowledge) -> StoryFate:
    # A story whose fate is no longer kept is not new for that.
    first = min(url.first_fetched or visit.started, visit.started)
    fate = known.story_fate(url.key) or StoryFate(url.url, first, visit.started)
    return fate._replace(is_listed=url.origin.listed)


def _source_fate(visit: Visit, known: Knowledge) -> tuple[str, SourceFate]:
    url, started = known.url(visit.task.url), visit.started
    fate = known.source_fate(url.key) or SourceFate(url.url, started, started)
    return url.key, fate._replace(url=visit.task.url, checked=started)
