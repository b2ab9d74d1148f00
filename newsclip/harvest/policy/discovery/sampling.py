"""Asks for a few of a sitemap's pages, where its own dates are missing or untrue."""

from collections.abc import Sequence
from itertools import pairwise

from newsclip.harvest.policy.edits import edits_between
from newsclip.harvest.policy.identity import story_on
from newsclip.harvest.policy.labels import marks_of
from newsclip.harvest.policy.visit import Knowledge, Visit
from newsclip.storage.values import DAY, UrlState
from newsclip.text.dates import timestamp
from newsclip.urls.hints import exact_day_in

_FEW = 12  # undated entries, which cost less to fetch than to sample
_SPREAD, _SPREAD_IF_COVERED = 6, 3  # pages, evenly spaced
_DISORDER = 2 * DAY  # by which a story may stand out of its place


def has_changed(url: UrlState, known: Knowledge) -> bool:
    """Whether a story's page differs from its record by more than its template."""
    page, story = known.page(url.url), known.story(url.story)
    if not story or page.kind != "article":
        return False
    if story.pages == 1 and (recent := known.recent(story.id)):
        edits = edits_between(recent.record, page._asdict())
        return any(marks_of([edit]).isdisjoint(known.volatile()) for edit in edits)
    shown = story_on(page)
    has_same_length = story.pages > 1 or shown.length == story.length
    return not has_same_length or shown.title != story.title


def dated_by_sample(
    urls: list[UrlState], visit: Visit, known: Knowledge
) -> list[UrlState]:
    """Mark the undated entries that lie beyond `--since` in an ordered sitemap.

    Where the samples show no order, all are fetched, unless a dated feed has covered
    the period and the samples are all older.
    """
    outlet = visit.outlet
    undated = {
        at
        for at, url in enumerate(urls)
        if not (url.checked or url.due or url.origin.lastmod or url.origin.published)
        and not (exact_day_in(url.url) or outlet.check_date(url))
        and outlet.site.wants(url.url)
    }
    if not outlet.since or len(undated) <= _FEW:
        return urls
    since, is_covered = outlet.since.timestamp(), known.counts["covers_period"]
    places, urls = sorted(undated), list(urls)

    def time_at(place: int) -> float | None:
        url = urls[places[place]]
        published = known.page(url.url).published
        urls[places[place]] = url._replace(
            origin=url.origin._replace(published=published)
        )
        return timestamp(published)

    count = _SPREAD_IF_COVERED if is_covered else _SPREAD
    spread = (n * (len(places) - 1) // (count - 1) for n in range(count))
    samples = [(place, time) for place in spread if (time := time_at(place))]
    if is_covered and samples and all(time < since for _, time in samples):
        old = range(len(places))
    elif 2 * len(samples) > count and (step := _direction(samples)):
        # From the oldest end, find the last place that is surely too old.
        order, bound = range(len(places))[::step], since - _DISORDER
        low = max((order.index(p) for p, time in samples if time < bound), default=-1)
        high = min(
            (order.index(p) for p, time in samples if time >= bound), default=len(order)
        )
        while high - low > 1:
            time = time_at(order[middle := (low + high) // 2])
            low, high = (middle, high) if time and time < bound else (low, middle)
        old = order[: low + 1]
    else:
        return urls
    for at in map(places.__getitem__, old):
        urls[at] = urls[at]._replace(origin=urls[at].origin._replace(older_than=since))
    return urls


def _direction(samples: Sequence[tuple[int, float]]) -> int:
    """Return 1 if the oldest come first, -1 if the newest do, and else 0."""
    steps = [later - earlier for (_, earlier), (_, later) in pairwise(samples)]
    return 1 if min(steps) >= 0 else -1 if max(steps) <= 0 else 0
