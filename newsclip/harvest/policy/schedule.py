"""What becomes of a URL, and when it is fetched again. Nothing else sets `due`."""

from enum import Enum, auto
from typing import Any

from newsclip.config import Config
from newsclip.harvest.policy.visit import Knowledge, Visit
from newsclip.reasons import Reason
from newsclip.storage.values import DAY, HOUR, MINUTE, Fate, UrlState

# Most faults pass quickly, so the first two retries come with the very next runs.
_RETRY_DELAYS = (0, 0, 30 * MINUTE, 2 * HOUR, 8 * HOUR, DAY, 3 * DAY)
LONGEST_OUTAGE = 30 * DAY
_SECOND_LOOK = 6 * HOUR  # a listed page that is no article may be a passing notice
_REUSED_RECHECK = 6 * HOUR  # so that no day's story at such a URL is missed
# The output does not say whether a last recheck that fell due so lately was made.
_PERHAPS_OWED = 3 * DAY
REMOVAL_CONFIRMED = HOUR


class Step(Enum):
    """The outcome of a visit."""

    READ = auto()  # a feed or a listing, or a story's second URL
    SERVED = auto()  # a story
    UNSETTLED = auto()  # a story with a change that the next fetch must confirm
    HELD = auto()  # the same, once more: it waits for the next recheck
    FELL_SHORT = auto()  # a story that is incomplete, or poorer than its record
    FAILED = auto()
    BLOCKED = auto()  # by a wall or by robots.txt, which say nothing about the page
    GONE = auto()  # a first sign that a story was removed
    MISSED = auto()  # no article, where one was offered
    LEFT_OUT = auto()


_UNWRITTEN = (Step.UNSETTLED, Step.HELD)
_FAILURES = (Step.FELL_SHORT, Step.FAILED, Step.BLOCKED, Step.GONE)


def next_state(
    url: UrlState, step: Step, visit: Visit, known: Knowledge, reason: str | None = None
) -> UrlState:
    """Return a URL's state after a visit. `reason` says why it gave no new record."""
    now, has_failed = known.now, step in _FAILURES
    is_same_fate = url.attempts if has_failed else reason == url.reason
    fate: Fate | None = None
    if reason and (not url.story or url.fate):
        is_refused = reason == Reason.ROBOTS_TXT
        fate = "failed" if has_failed and not is_refused else "left_out"
    url = url._replace(
        outlet=visit.outlet.key,
        fate=fate,
        reason=reason,
        since=(reason and ((is_same_fate and url.since) or now)) or None,
        checked=visit.started,
        attempts=url.attempts + 1 if has_failed else 0,
        gone_since=(url.gone_since or now) if step is Step.GONE else None,
        is_retired=False,
        # Or a 304 would stand for a page that is not on record.
        validators=() if has_failed or step in _UNWRITTEN else url.validators,
    )
    return url._replace(due=_due(url, step, visit.outlet.config, known))


def _due(url: UrlState, step: Step, config: Config, known: Knowledge) -> float | None:
    now = known.now
    recheck = next_recheck(url, now, config)
    is_recent = now - (url.since or now) < LONGEST_OUTAGE
    # While the outlet is at fault, and not this URL, it is not given up.
    daily = now + DAY if is_recent and known.was_flagged else None
    match step:
        case Step.SERVED | Step.HELD:
            return recheck
        case Step.UNSETTLED:
            return now
        case Step.BLOCKED:
            return now if is_recent else None
        case Step.GONE:
            confirmation = (url.gone_since or now) + REMOVAL_CONFIRMED
            return min(confirmation, recheck or confirmation)
        case Step.FAILED | Step.FELL_SHORT if url.attempts <= len(_RETRY_DELAYS):
            retry = now + _RETRY_DELAYS[url.attempts - 1]
            return min(retry, recheck or retry)
        case Step.FAILED | Step.FELL_SHORT:
            return recheck or daily
        case Step.MISSED:
            return now + _SECOND_LOOK if url.since == now else daily
    return None


def next_recheck(url: UrlState, now: float, config: Config) -> float | None:
    """Wait as long as the story is old, since most corrections come early."""
    if url.born is None or now >= (last := url.born + config.recheck_days * DAY):
        return None
    age = min(now - url.born, _REUSED_RECHECK) if url.is_reused else now - url.born
    wait = max(age, config.recheck_after) if config.recheck_after else 0
    return min(now + wait, last)


def made_due(url: UrlState, now: float) -> UrlState:
    """Return a URL that is to be fetched as soon as its turn comes."""
    if url.due is not None and url.due <= now:
        return url
    url = url._replace(due=now, is_retired=False)
    if url.fate == "left_out" or not (url.story or url.kind or url.fate):
        return waiting(url._replace(validators=()), Reason.QUEUED, now)
    return url


def reopened(url: UrlState, now: float) -> UrlState:
    """Return a URL that is to be fetched in full, since other options may take it."""
    return made_due(url._replace(due=None, validators=()), now)


def waiting(url: UrlState, reason: str, now: float) -> UrlState:
    """Return a URL that has not had its turn. One that has failed keeps that fate."""
    if url.fate == "failed" or (url.kind and not url.fate):
        return url
    since = url.since if url.fate == "waiting" else now
    return url._replace(fate="waiting", reason=reason, since=since)


def left_out(url: UrlState, reason: str, now: float) -> UrlState:
    """Return a URL that is not to be fetched."""
    if (url.story and not url.fate) or (url.fate, url.reason) == ("left_out", reason):
        return url._replace(due=None)
    return url._replace(fate="left_out", reason=reason, since=now, due=None)


def passed_by(url: UrlState) -> UrlState:
    """Return a section page that need not be read after all."""
    return url._replace(fate=None, reason=None, due=None)


def recalled(url: UrlState, is_complete: bool, now: float, config: Config) -> UrlState:
    """Return a story's home as it stood after a fetch that only the output recalls."""
    is_young = next_recheck(url, now - _PERHAPS_OWED, config)
    due = is_young and next_recheck(url, url.checked or now, config)
    return url._replace(due=due if is_complete else 0)


def set_back(url: UrlState, now: float) -> UrlState:
    """Undo what a run whose clock was ahead did to a URL."""
    if max(url.checked or 0, url.since or 0, url.due or 0) <= now:
        return url
    names = "checked", "since", "born", "first_fetched", "gone_since"
    times: dict[str, Any] = {
        n: min(t, now - 1) for n in names if (t := getattr(url, n))
    }
    is_page = url.kind not in ("feed", "listing", "absent", "alias")
    return url._replace(**times, due=now if is_page else url.due and now)
