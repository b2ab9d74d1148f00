"""What each end of a visit, short of a story, means for its URL and for the counts."""

import logging
from time import time

from newsclip import signals
from newsclip.crawling.failures import POSTPONED, Fault
from newsclip.crawling.robots import ROBOTS_UNAVAILABLE
from newsclip.harvest.poll import HUB_KINDS, Visit
from newsclip.harvest.schedule import HOUR, next_recheck, next_retry
from newsclip.storage import UrlState
from newsclip.storage.values import Coverage, Validators

logger = logging.getLogger(__name__)

PIPELINE_ERROR = "pipeline_error"

_NO_ANSWER = (
    "timeout", "unknown_host", "connection_refused", "download_failed", "http_429",
)  # fmt: skip
_GONE = ("http_404", "http_410", "diverted")
# What costs no download to refuse stays unjudged, so new settings apply at once.
_REFUSED_UNASKED = ("robots_txt", "private_address")
_SECOND_LOOK = 6 * HOUR  # a listed page that is no article may be a passing notice


def failed(visit: Visit, fault: Fault) -> None:
    poll, task, known = visit.poll, visit.task, visit.known
    if fault.reason == POSTPONED:
        poll.stop_reason = "paused"
        return visit.settle([], {"deferred/paused": 1})
    if fault.reason == ROBOTS_UNAVAILABLE and poll.outlet.site.is_host_of(task.url):
        poll.last_failure = f"{task.url}: {fault.message}"
        return visit.settle([], {f"deferred/{fault.reason}": 1})  # it costs no retry
    poll.timeouts = poll.timeouts + 1 if fault.reason in _NO_ANSWER else 0
    if task.role == "probe" and known.kind != "feed":
        kind = None if fault.reason in _NO_ANSWER else "absent"
        return visit.settle([checked(visit, kind)], {})
    poll.barren_pages += task.role == "link"
    url = checked(visit, known.kind)
    if task.role not in ("feed", "probe") and url.kind not in ("feed", *HUB_KINDS):
        if fault.temporary:
            schedule_retry(visit, url)
        elif fault.reason not in _REFUSED_UNASKED:
            url.kind = url.kind or "refused"
    return visit.settle([url], _failure_counts(visit, fault))


def _failure_counts(visit: Visit, fault: Fault) -> dict[str, int]:
    role, known = visit.task.role, visit.known
    is_first_try = role == "entry" and not known.attempts and not known.story
    counts = {f"{role}_failures": int(role == "start" or is_first_try)}
    # A link to nowhere, or a story that was taken down, is no fault of this run.
    is_gone = fault.reason in _GONE and (role == "link" or known.story)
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
    else:
        schedule_recheck(visit, url)
        visit.settle([url], {"answered": 1, "unchanged": 1, **count_found(visit)})


def feed_read(
    visit: Visit, counts: dict[str, int] | None, validators: Validators
) -> None:
    outlet, url = visit.outlet, _answered(visit, "feed")
    since = outlet.since.timestamp() if outlet.since else None
    url.coverage = Coverage(counts, outlet.patterns, since)
    url.validators = [validators]
    visit.settle([url], {"answered": 1})


def not_an_article(visit: Visit, kind: str) -> None:
    role, known = visit.task.role, visit.known
    url = _answered(visit, known.kind if known.story else kind)
    is_fresh = role == "entry" and known.kind is None
    if known.story or kind == "error":
        schedule_retry(visit, url)
    elif is_fresh:
        url.due = time() + _SECOND_LOOK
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
    elif outlet.since and outlet.is_too_old(visit.current(), published):
        reason, url = "too_old", _answered(visit, None)  # other options may want it
    else:
        return False
    url.origin.published = published or url.origin.published
    visit.poll.barren_pages += task.role == "link"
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
    return {"found": 1, "offered": int(depth <= 1), "unlisted": int(depth == 1)}


def schedule_retry(visit: Visit, url: UrlState) -> None:
    url.attempts = (visit.known.attempts if url.key == visit.known.key else 0) + 1
    url.due = next_retry(url.attempts, time())


def schedule_recheck(visit: Visit, url: UrlState) -> None:
    if url.kind == "story":
        url.due = next_recheck(url.born or time(), time(), visit.outlet.config)


def checked(visit: Visit, kind: str | None) -> UrlState:
    url = visit.current()
    url.outlet, url.kind, url.checked = visit.outlet.name, kind, time()
    url.due, url.attempts = None, 0
    return url


def _answered(visit: Visit, kind: str | None) -> UrlState:
    visit.poll.timeouts = 0
    return checked(visit, kind)
