"""What each end of a visit, short of a story, means for its URL and for the counts."""

import re
from collections import Counter

from newsclip.harvest.policy import fates
from newsclip.harvest.policy.admission import FEED_ROLES, HUB_KINDS, NO_ANSWER, REFUSALS
from newsclip.harvest.policy.schedule import Step, next_state, waiting
from newsclip.harvest.policy.visit import (
    Effects,
    Failure,
    Knowledge,
    Visit,
    counting,
    saving,
)
from newsclip.reasons import Reason, in_words
from newsclip.storage.values import UrlState
from newsclip.urls.hints import looks_like_story

GONE = ("http_404", "http_410", "http_451")
# An aggregator's link holds its target in code, where a story's has words or a number.
_OPAQUE_TOKEN = re.compile(r"[/=](?=[\w-]*[a-z][A-Z])(?=[\w-]*[A-Z][a-z])[\w-]{24,}")
_SLOW_DOWN = "http_429"  # which is no fault of the outlet, unless it lasts
_BLOCKS = (Reason.WALL, *REFUSALS)
_DEFERRALS: dict[str, str] = {
    Reason.POSTPONED: Reason.PAUSED,
    Reason.CRAWL_DELAY: Reason.CRAWL_DELAY,
    Reason.MAX_SITE_URLS: Reason.MAX_SITE_URLS,
}


def failure_of(reason: str) -> Failure:
    return Failure(reason, in_words(reason))


def failed(
    visit: Visit, failure: Failure, known: Knowledge, is_temporary: bool = True
) -> Effects:
    task, url, reason = visit.task, known.url(visit.task.url), failure.reason
    if reason == Reason.ROBOTS_UNAVAILABLE and visit.outlet.site.is_host_of(task.url):
        return _deferred(visit, failure, known)
    if deferral := _DEFERRALS.get(reason):
        return _deferred(visit, failure._replace(reason=deferral), known)
    is_missing = task.role == "guess" or (task.role == "older" and reason in GONE)
    if is_missing and url.coverage.patterns is None:  # it never was a feed
        url = url._replace(kind=None if reason in NO_ANSWER else "absent")
        return saving(next_state(url, Step.READ, visit, known))
    url = url._replace(coverage=url.coverage._replace(counts=None))  # it is unread
    is_story = is_offered_as_story(visit, url)
    is_dead_link = task.role == "link" and reason in (*GONE, Reason.DIVERTED)
    is_withheld = url.story and reason == Reason.DIVERTED
    is_dropped = task.role != "start" and (
        is_dead_link or is_withheld or not is_temporary
    )
    if task.role != "older" and _is_source(visit, url):
        after = next_state(url, Step.READ, visit, known)  # the next poll leads to it
    elif reason in _BLOCKS and (is_story or is_temporary):
        after = next_state(url, Step.BLOCKED, visit, known, reason)
    else:
        step = Step.FAILED if is_temporary else Step.LEFT_OUT
        after = next_state(url, step, visit, known, reason)
    effects = saving(after, failure=None if is_dropped else failure)
    effects += counting(f"{'dropped' if is_dropped else 'failed'}/{reason}")
    if after.attempts and url.due is not None and after.due is None:
        effects += counting(f"dropped/{Reason.GAVE_UP}")
    if task.role == "start" or _is_source(visit, url):
        return effects + fates.source_failed(failure, visit, known)
    is_telling = is_story and (url.attempts or reason != _SLOW_DOWN)
    return (
        effects + fates.story_failed(url, failure, visit, known)
        if is_telling
        else effects
    )


def pipeline_failed(message: str) -> Effects:
    """The outlet is not to blame, so the story stays due and loses no retry."""
    counts = Counter([f"failed/{Reason.PIPELINE_ERROR}"])
    return Effects(counts=counts, failure=Failure(Reason.PIPELINE_ERROR, message))


def not_modified(visit: Visit, known: Knowledge) -> Effects:
    url = known.url(visit.task.url)
    if url.kind in ("feed", "listing"):
        effects = saving(next_state(url, Step.READ, visit, known))
        effects.counts.update(url.coverage.counts or {})
        offer = {"offered": effects.counts["listed"]} if url.kind == "feed" else {}
        return effects + fates.source_read(visit, known, (), **offer)
    reason = (
        url.reason if url.fate == "left_out" or url.reason == Reason.PAYWALL else None
    )
    effects = saving(next_state(url, Step.SERVED, visit, known, reason))
    return effects + counting("unchanged") + answered(visit, url, known)


def answered(visit: Visit, url: UrlState, known: Knowledge, **facts: object) -> Effects:
    """Note that a URL gave its story, and count it unless a feed has."""
    task, effects = visit.task, fates.story_served(url, visit, known, **facts)
    if task.role == "start":
        effects += fates.source_read(visit, known, offered=1)
    if task.role == "start" or (task.role == "link" and not url.story):
        effects.distinct.append(("found", [url.key]))
    if task.role == "link" and not url.story and task.depth == 1:
        effects.distinct.append(("unlisted", [url.key]))
    return effects


def not_an_article(visit: Visit, url: UrlState, kind: str, known: Knowledge) -> Effects:
    """`url` has no story, and has its validators if the page is a listing."""
    is_offered, is_start = is_offered_as_story(visit, url), visit.task.role == "start"
    step = Step.READ
    if is_offered or (kind == Reason.ERROR and not is_start):
        step = Step.MISSED if kind == Reason.LISTING else Step.FAILED
    reason = None if step is Step.READ else kind
    effects = saving(next_state(url._replace(kind=kind), step, visit, known, reason))
    if is_start and kind in HUB_KINDS:
        return effects + fates.source_read(visit, known)
    effects += counting(f"dropped/{kind}")
    if is_start:
        return effects + fates.source_failed(failure_of(kind), visit, known)
    if is_offered:
        is_forwarding = url.origin.is_borrowed or _OPAQUE_TOKEN.search(url.url)
        cause = Reason.UNRESOLVED_LINK if is_forwarding else kind
        return effects + fates.story_failed(url, failure_of(cause), visit, known)
    return effects


def is_offered_as_story(visit: Visit, url: UrlState) -> bool:
    is_linked = visit.task.role == "link" and looks_like_story(url.url)
    return visit.task.role == "entry" or is_linked or bool(url.story)


def _is_source(visit: Visit, url: UrlState) -> bool:
    is_hub = url.kind in ("feed", *HUB_KINDS) and not is_offered_as_story(visit, url)
    return visit.task.role in FEED_ROLES or (is_hub and url.origin.earlier is None)


def _deferred(visit: Visit, failure: Failure, known: Knowledge) -> Effects:
    """The site was not asked, so the URL stays due and loses no retry."""
    url, effects = known.url(visit.task.url), counting(f"deferred/{failure.reason}")
    if visit.task.role == "start" and failure.reason != Reason.CRAWL_DELAY:
        return effects + fates.source_failed(failure, visit, known)
    if url.fate:
        effects += saving(waiting(url, failure.reason, known.now))
    return effects
