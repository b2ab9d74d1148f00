"""What each end of a visit, short of a story, means for its URL and for the counts."""

import logging
from time import time

from newsclip import signals
from newsclip.crawling.failures import CRAWL_DELAY, POSTPONED, Fault
from newsclip.crawling.robots import ROBOTS_UNAVAILABLE
from newsclip.harvest.poll import HUB_KINDS, Visit
from newsclip.harvest.schedule import DAY, HOUR, next_recheck, next_retry
from newsclip.harvest.walls import WALL
from newsclip.harvest.withdrawals import GONE
from newsclip.storage import UrlState
from newsclip.storage.values import Coverage, Validators
from newsclip.urls.hints import looks_like_story

logger = logging.getLogger(__name__)

PIPELINE_ERROR = "pipeline_error"

_NO_ANSWER = (
    "timeout", "unknown_host", "connection_refused", "download_failed", "http_429",
)  # fmt: skip
# What costs no download to refuse stays unjudged, so new settings apply at once.
_REFUSED_UNASKED = ("robots_txt", "private_address")
_SECOND_LOOK = 6 * HOUR  # a listed page that is no article may be a passing notice
_LONGEST_OUTAGE = 30 * DAY


def failed(visit: Visit, fault: Fault) -> None:
    poll, task, known = visit.poll, visit.task, visit.known
    if fault.reason in (POSTPONED, CRAWL_DELAY):
        poll.stop_reason = "paused" if fault.reason == POSTPONED else fault.reason
        return visit.settle([], {f"deferred/{poll.stop_reason}": 1})
    if fault.reason == ROBOTS_UNAVAILABLE and poll.outlet.site.is_host_of(task.url):
        poll.last_failure = f"{task.url}: {fault.message}"
        return visit.settle([], {f"deferred/{fault.reason}": 1})  # it costs no retry
    poll.timeouts = poll.timeouts + 1 if fault.reason in _NO_ANSWER else 0
    if task.role == "probe" and known.kind != "feed":
        kind = None if fault.reason in _NO_ANSWER else "absent"
        return visit.settle([checked(visit, kind)], {})
    url = checked(visit, known.kind)
    url.coverage.counts = None  # or an index would take the sitemap for read
    poll.barren_pages += task.role == "link"
    if fault.reason == WALL.reason:
        return _walled(visit, url)
    is_revisited = url.kind in ("feed", *HUB_KINDS) and url.origin.earlier is None
    if task.role not in ("feed", "probe") and not is_revisited:
        story = poll.state.story(url.story) if fault.reason in GONE else None
        url.pending = fault.reason if story else None
        if story and story.withdrawn:
            schedule_recheck(visit, url)
        elif fault.temporary:
            schedule_retry(visit, url)
        elif fault.reason not in _REFUSED_UNASKED:
            url.kind = url.kind or "refused"
    return visit.settle([url], _failure_counts(visit, fault))


def _walled(visit: Visit, url: UrlState) -> None:
    """A wall is an outage. It says nothing about the page, which stays due."""
    known, now = visit.known, time()
    url.attempts, url.walled_since = known.attempts or 1, known.walled_since or now
    visit.poll.walls_met_again += bool(known.attempts)
    counts = {"answered": 1, "failed/wall": 1, "fresh_walls": int(not known.attempts)}
    counts["start_walls"] = int(visit.task.role == "start")
    if now - url.walled_since > _LONGEST_OUTAGE:
        counts["dropped/gave_up"] = 1
    elif visit.task.role in ("entry", "link"):
        url.due = now
    _report(visit, WALL, logging.INFO)
    visit.settle([url], counts)


def _failure_counts(visit: Visit, fault: Fault) -> dict[str, int]:
    role, known = visit.task.role, visit.known
    is_first_try = role == "entry" and not known.attempts and not known.story
    counts = {f"{role}_failures": int(role == "start" or is_first_try)}
    # A link to nowhere, or a story that was taken down, is no fault of this run.
    is_gone = fault.reason in (*GONE, "diverted") and (role == "link" or known.story)
    if role != "start" and (is_gone or not fault.temporary):
        logger.debug("Dropped %s: %s", visit.task.url, fault.message)
        return counts | {f"dropped/{fault.reason}": 1}
    _report(visit, fault, logging.WARNING if role == "start" else logging.INFO)
    is_fresh = not known.attempts and role != "feed"
    return counts | {f"failed/{fault.reason}": 1, "fresh_failures": int(is_fresh)}


def pipeline_failed(visit: Visit, message: str) -> None:
    """The outlet is not to blame, so the story stays due and loses no retry."""
    _report(visit, Fault(PIPELINE_ERROR, message, True), logging.INFO)
    counts = {"answered": 1, f"failed/{PIPELINE_ERROR}": 1, **count_found(visit)}
    visit.settle([], counts)


def _report(visit: Visit, fault: Fault, level: int) -> None:
    poll, url = visit.poll, visit.task.url
    poll.last_failure = f"{url}: {fault.message}"
    logger.log(level, "Could not harvest %s", poll.last_failure)
    name = poll.outlet.name
    poll.send(signals.story_failed, url=url, reason=fault.reason, outlet=name)


def not_modified(visit: Visit) -> None:
    url = _answered(visit, visit.known.kind)
    if url.kind == "feed":
        visit.settle([url], {"answered": 1, **(url.coverage.counts or {})})
    elif url.kind == "listing":
        visit.settle([url], {"answered": 1})
    else:
        schedule_recheck(visit, url)
        visit.poll.served.append(visit.task.url)
        visit.settle([url], {"answered": 1, "unchanged": 1, **count_found(visit)})


def feed_read(
    visit: Visit, counts: dict[str, int] | None, validators: Validators, newest: float
) -> None:
    outlet, url = visit.outlet, _answered(visit, "feed")
    since = outlet.since.timestamp() if outlet.since else None
    url.coverage = Coverage(
        counts, outlet.patterns, since, max(newest, url.coverage.newest or 0)
    )
    url.story, url.validators = None, [validators]
    visit.settle([url], {"answered": 1})


def not_an_article(
    visit: Visit, kind: str, validators: Validators | None = None
) -> None:
    role, known = visit.task.role, visit.known
    url = _answered(visit, known.kind if known.story else kind)
    is_fresh = role == "entry" and known.kind is None
    is_listed = role == "entry" or (role == "link" and looks_like_story(known.url))
    if not known.story:
        url.story, url.validators = None, [validators] if validators else []
    if known.story or kind == "error":
        schedule_retry(visit, url)
    elif is_listed and known.kind is None:
        url.due, url.first_fetched = time() + _SECOND_LOOK, time()
    elif is_listed and visit.poll.last_flags:
        is_early = time() - (known.first_fetched or 0) < _LONGEST_OUTAGE
        url.due = time() + DAY if is_early else None
    counts = {"answered": 1, "fresh_misses": int(is_fresh)}
    if role != "start" or kind not in HUB_KINDS:
        counts[f"dropped/{'worse_fetch' if known.story else kind}"] = 1
    visit.poll.barren_pages += role == "link"
    visit.settle([url], counts)


def pass_over(visit: Visit, published: str | None) -> bool:
    """Drop an article if the patterns or its age rule it out, and return whether so."""
    task, outlet = visit.task, visit.outlet
    if task.role == "link" and not outlet.site.wants(task.url):
        reason, url = "pattern", _answered(visit, "unwanted")
    elif untimely := outlet.has_period and outlet.check_date(
        visit.current(), published
    ):
        reason, url = untimely, _answered(visit, None)  # other options may want it
    else:
        return False
    url.origin.published = published or url.origin.published
    visit.poll.barren_pages += task.role == "link" and reason != "too_new"
    offered = int(not url.origin.listed)
    visit.settle([url], {"answered": 1, f"dropped/{reason}": 1, "offered": offered})
    return True


def count_found(visit: Visit) -> dict[str, int]:
    """Return the counts for a story that no feed has counted."""
    task, known = visit.task, visit.known
    is_on_offer = task.role == "start" or (task.role == "link" and not known.story)
    if not is_on_offer or not visit.poll.queue.mark_seen([known.key]):
        return {}
    depth = task.depth or 0
    if known.origin.on_later_page:  # only a first poll goes so far
        return {"found": 1}
    return {"found": 1, "offered": int(depth <= 1), "unlisted": int(depth == 1)}


def schedule_retry(visit: Visit, url: UrlState) -> None:
    url.attempts = (visit.known.attempts if url.key == visit.known.key else 0) + 1
    url.due = next_retry(url.attempts, time())
    if url.due is None and url.story:
        schedule_recheck(visit, url)
    elif (
        url.due is None
        and visit.poll.last_flags
        and url.attempts * DAY < _LONGEST_OUTAGE
    ):
        url.due = time() + DAY  # the outlet is at fault, and not this URL
    elif url.due is None:
        visit.poll.count({"dropped/gave_up": 1})


def schedule_recheck(visit: Visit, url: UrlState) -> None:
    if url.kind == "story":
        url.due = next_recheck(url.born or time(), time(), visit.outlet.config)


def checked(visit: Visit, kind: str | None) -> UrlState:
    url = visit.current()
    url.outlet, url.kind, url.checked = visit.outlet.name, kind, time()
    url.due, url.attempts, url.pending, url.walled_since = None, 0, None, None
    return url


def _answered(visit: Visit, kind: str | None) -> UrlState:
    visit.poll.timeouts = 0
    return checked(visit, kind)
