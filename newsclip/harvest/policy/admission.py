"""Which URLs a poll visits, how it asks for them, and when it has had enough."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from newsclip.harvest.policy import priorities
from newsclip.harvest.policy.outlet import Outlet
from newsclip.harvest.policy.schedule import left_out, passed_by, reopened, waiting
from newsclip.harvest.policy.visit import Effects, Knowledge, Visit, saving
from newsclip.reasons import Reason
from newsclip.storage.values import DAY, Task, UrlState
from newsclip.urls.hints import (
    is_archive,
    is_front_page,
    is_in_section,
    looks_like_story,
    section_of,
)

HUB_KINDS = ("listing", "empty")  # pages that may link to new stories at any time
FEED_ROLES = ("feed", "guess", "older")
NO_ANSWER = (
    Reason.TIMEOUT, Reason.UNKNOWN_HOST, Reason.CONNECTION_REFUSED,
    Reason.DOWNLOAD_FAILED, "http_429",
)  # fmt: skip
# What a page's own text or URL was left out for. It is due again when filters change.
FILTERED = (
    Reason.NO_MATCH, Reason.OTHER_LANGUAGE, Reason.OTHER_SITE, Reason.OPTED_OUT,
    Reason.PATTERN,
)  # fmt: skip
UNTIMELY = (Reason.TOO_OLD, Reason.TOO_NEW)
REFUSALS = (Reason.ROBOTS_TXT, Reason.PRIVATE_ADDRESS)  # these cost no download

# Feeds and sitemaps give too little if they hold less than a short feed does, or if
# the front page shows this many stories that they lack.
_ENOUGH_LISTED, _MANY_UNLISTED = 20, 3
_MAX_UNANSWERED, _MAX_WALLS = 6, 10
_STANDING_LINK = 5 * DAY  # longer than the longest wait between rechecks


class Streaks(NamedTuple):
    """Visits in a row, in one poll."""

    unanswered: int = 0
    walls: int = 0  # at URLs that had failed before
    barren: int = 0  # linked pages that gave no new story

    def after(self, task: Task, counts: Counter[str]) -> "Streaks":
        is_unanswered = any(counts[f"failed/{reason}"] for reason in NO_ANSWER)
        is_served = any(counts[name] for name in ("new", "updated", "unchanged"))
        is_retried_wall = counts["failed/wall"] and task.priority == priorities.RETRY
        is_barren = task.role == "link" and not (is_served or counts["dropped/too_new"])
        return Streaks(
            self.unanswered + 1 if is_unanswered else 0,
            0 if is_served else self.walls + bool(is_retried_wall),
            0 if counts["new"] else self.barren + is_barren,
        )


def reason_to_stop(
    outlet: Outlet, counts: Counter[str], streaks: Streaks
) -> Reason | None:
    """Return why the rest of a poll is left for a later one."""
    reasons = {
        Reason.MAX_SITE_URLS: counts["requests"] >= outlet.config.max_site_urls > 0,
        Reason.WALLED: streaks.walls >= _MAX_WALLS,
        Reason.UNRESPONSIVE: streaks.unanswered >= _MAX_UNANSWERED,
        Reason.PAUSED: counts["deferred/paused"],
        Reason.CRAWL_DELAY: counts["deferred/crawl_delay"],
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def defer(
    outlet: Outlet, tasks: Sequence[Task], reason: str, started: float, known: Knowledge
) -> Effects:
    """Count the URLs that a poll leaves unvisited. They stay due."""
    wanted = [t.url for t in tasks if t.role != "link" or outlet.site.wants(t.url)]
    urls = known.urls(wanted)
    urls = [
        url for url in urls if url.checked != started and not outlet.check_date(url)
    ]
    untold = (url for url in urls if url.fate == "waiting" and url.reason != reason)
    counts = Counter({f"deferred/{reason}": len(urls)})
    return saving(*(waiting(url, reason, known.now) for url in untold), counts=counts)


def admit(
    outlet: Outlet, task: Task, started: float, streaks: Streaks, known: Knowledge
) -> Effects | None:
    """Return None to visit a task's URL, and otherwise what is to be noted of it.

    Another visit, or new options, may have changed things since it was queued.
    """
    if task.role not in ("entry", "link"):
        return None
    url = known.url(task.url)
    depth = task.depth if task.role == "link" else None
    if not wants_visit(outlet, url, started, known, depth):
        return Effects()
    if task.role == "link" and _is_needless(outlet, url, known):
        return saving(url if url.attempts else passed_by(url))
    if not (reason := _reason_to_drop(outlet, task, url, streaks, known)):
        return None
    return leave_out([url], reason, known.now)


def leave_out(urls: Sequence[UrlState], reason: str, now: float) -> Effects:
    """Note the fate of URLs that are not fetched, and count each once in a poll."""
    changed = (new for url in urls if (new := left_out(url, reason, now)) != url)
    return saving(*changed, distinct=[(f"dropped/{reason}", [u.key for u in urls])])


def readmitted(
    outlet: Outlet, url: UrlState, has_new_access: bool, now: float
) -> UrlState:
    """Return a URL's state once its outlet's filters, or its access, have changed."""
    is_filtered = url.reason in (*FILTERED, *UNTIMELY) and url.fate == "left_out"
    was_denied = url.fate == "failed" or url.reason == Reason.PAYWALL
    is_in_time = not (url.origin.older_than or outlet.check_date(url))
    is_wanted = is_in_time and outlet.site.wants(url.url)
    is_hopeful = is_filtered or (was_denied and has_new_access)
    return reopened(url, now) if is_hopeful and is_wanted else url


def wants_visit(
    outlet: Outlet,
    url: UrlState,
    started: float,
    known: Knowledge,
    link_depth: int | None = None,
) -> bool:
    """`link_depth` is given for a URL that a page links to."""
    if url.checked == started:
        return False
    if url.due is not None and url.due <= known.now:
        return True
    if url.origin.earlier is not None:  # it is reached only through the page before
        return False
    if url.kind in HUB_KINDS and follows_links_at(outlet, url.url, link_depth, known):
        return True
    # A column that a start page keeps linking to may have a new issue.
    is_standing = link_depth == 1 and url.kind == "story" and not url.origin.listed
    if is_standing and known.now - (url.checked or 0) > _STANDING_LINK:
        return True
    is_unjudged = url.checked is None or url.reason in (*UNTIMELY, *REFUSALS)
    is_watched = url.kind != "alias" or url.born is not None
    return is_unjudged or (outlet.config.recheck and is_watched)


def visit_for(outlet: Outlet, task: Task, started: float, known: Knowledge) -> Visit:
    url, is_feed = known.url(task.url), task.role in FEED_ROLES
    if url.kind == "feed":
        is_current = outlet.has_covered(url)
    else:
        stands_for = known.listing(url.key) if url.kind == "listing" else url.story
        is_current = bool(stands_for) and not outlet.config.recheck
    has_period = outlet.since or outlet.filters.until
    is_in_time = not has_period or task.priority > priorities.UNDATED
    is_likely = task.role == "entry" or (not is_feed and looks_like_story(task.url))
    leads_on = task.role != "start" and follows_links_at(
        outlet, task.url, task.depth, known
    )
    is_hub = is_front_page(task.url) or is_known_hub(url)
    return Visit(
        outlet,
        task,
        started,
        validators=url.validators if is_current else (),
        expects_feed=is_feed or url.kind == "feed",
        expects_story=is_likely and is_in_time and outlet.site.wants(task.url),
        is_cacheable=is_likely and task.role != "start" and url.checked is None,
        links="always" if leads_on or is_hub else "unless_article",
    )


def decides_order(visit: Visit) -> bool:
    """Whether it may find URLs that outrank all that are queued."""
    return visit.expects_feed or is_home_page(visit.task)


def is_home_page(task: Task) -> bool:
    return task.role == "start" and is_front_page(task.url)


def is_known_hub(url: UrlState) -> bool:
    is_hub = url.kind in ("listing", "feed") or url.origin.earlier is not None
    return is_hub and not url.origin.listed and not looks_like_story(url.url)


def needs_links(counts: Counter[str]) -> bool:
    is_enough = counts["listed"] >= _ENOUGH_LISTED or counts["covers_period"]
    return not is_enough or counts["unlisted"] >= _MANY_UNLISTED


def follows_links_at(
    outlet: Outlet, url: str, depth: int | None, known: Knowledge
) -> bool:
    if depth is None or depth >= outlet.max_depth:
        return False
    is_near = any(is_in_section(url, section_of(one)) for one in outlet.site.urls)
    return depth == 0 or (is_near and needs_links(known.counts))


def _is_needless(outlet: Outlet, url: UrlState, known: Knowledge) -> bool:
    """A section page or a dead link, queued before the feeds proved to give enough."""
    if outlet.config.recheck or needs_links(known.counts):
        return False
    if url.origin.earlier is not None:
        return any(map(is_front_page, outlet.site.urls))
    if known.counts["covers_period"] and is_archive(url.url) and not url.story:
        return True
    is_section = not url.story and not looks_like_story(url.url)
    return is_section and bool(url.attempts or url.kind in HUB_KINDS)


def _reason_to_drop(
    outlet: Outlet, task: Task, url: UrlState, streaks: Streaks, known: Knowledge
) -> Reason | None:
    is_guess = task.role == "link" and not url.story
    is_barren = streaks.barren >= outlet.config.max_barren_pages > 0
    if is_barren and is_guess and not url.attempts:
        return Reason.MAX_BARREN_PAGES
    if (earlier := url.origin.earlier) is not None:
        # A listing has gone far enough back when the page before gave old stories.
        urls = known.urls_by_key(earlier).values()
        old = sum(outlet.check_date(one) == Reason.TOO_OLD for one in urls)
        is_past = 2 * old > len(earlier) and not any(one.story for one in urls)
        return Reason.TOO_OLD_LISTING if is_past else None
    if reason := outlet.check_date(url):
        return reason
    # A section page need not match what stories must, if its links are followed.
    is_section = is_guess and not looks_like_story(url.url)
    is_denied = any(pattern.search(url.url) for pattern in outlet.site.deny)
    leads_on = is_section and follows_links_at(outlet, url.url, task.depth, known)
    is_wanted = outlet.site.wants(url.url) or (leads_on and not is_denied)
    return None if is_wanted else Reason.PATTERN
