"""Which URL a poll visits next, and when it has had enough."""

from collections import Counter
from collections.abc import Iterable
from time import monotonic, time
from uuid import uuid4

from newsclip.harvest import priorities
from newsclip.harvest.poll import HUB_KINDS, Poll, Visit
from newsclip.storage import Task, UrlState
from newsclip.urls.hints import is_front_page, looks_like_story
from newsclip.urls.identity import address_key

_MAX_TIMEOUTS = 6
_MAX_WALLS = 10


def next_visit(poll: Poll) -> Visit | None:
    """Return the next visit, if one can begin now."""
    visits = poll.visits.values()
    if len(visits) >= poll.outlet.max_visits or any(map(_decides_order, visits)):
        return None
    counts = poll.queue.counts()
    if reason := _reason_to_stop(poll, counts):
        _defer(poll, reason)
    has_room = poll.is_full or counts["new"] + len(visits) < poll.outlet.limit
    while has_room and (task := poll.queue.pop()):
        if poll.is_full and task.priority != priorities.RECHECK:
            _defer(poll, "limit", task)
            continue
        if task in poll.visits:
            continue
        if _admits(visit := Visit(poll, task)):
            poll.count({"requests": 1})
            if task.role in ("entry", "link") and poll.discovery_time is None:
                poll.discovery_time = monotonic() - poll.began
            return poll.visits.setdefault(task, visit)
        poll.queue.done(task)
    return None


def wants_visit(poll: Poll, url: UrlState, link_depth: int | None = None) -> bool:
    """`link_depth` is given for a URL that a page links to."""
    if url.checked and url.checked >= poll.started:
        return False
    if url.due is not None and url.due <= time():
        return True
    if url.kind == "unwanted":
        return poll.outlet.site.wants(url.url)
    if url.origin.earlier is not None:  # it is reached only through the page before
        return False
    if url.kind in HUB_KINDS and poll.follows_links_at(url.url, link_depth):
        return True
    is_new = url.kind is None and not url.attempts
    return is_new or (poll.outlet.config.recheck and url.kind != "alias")


def _decides_order(visit: Visit) -> bool:
    """Whether it may find URLs that outrank all that are queued."""
    is_feed = visit.task.role in ("feed", "probe") or visit.known.kind == "feed"
    return is_feed or visit.is_home_page


def _reason_to_stop(poll: Poll, counts: Counter[str]) -> str | None:
    if counts["new"] >= poll.outlet.limit and not poll.is_full:
        return "limit"
    if counts["requests"] >= poll.outlet.config.max_site_urls > 0:
        return "max_site_urls"
    if poll.walls_met_again >= _MAX_WALLS:
        return "walled"
    if poll.timeouts >= _MAX_TIMEOUTS:
        poll.stop_reason = "unresponsive"
    # Stories get at least half of the time, however slow the outlet's feeds are.
    spent, discovery = monotonic() - poll.began, poll.discovery_time
    if poll.is_overdue and discovery is not None and spent > 2 * discovery:
        return "next_poll"
    return poll.stop_reason


def _defer(poll: Poll, reason: str, *popped: Task) -> None:
    """Leave the queue for a later poll. The limit is no reason to leave rechecks."""
    tasks = [*popped, *poll.queue.abandon()]
    for task in popped:
        poll.queue.done(task)
    if reason == "limit":
        poll.is_full = True
        rechecks = [task for task in tasks if task.priority == priorities.RECHECK]
        tasks = [task for task in tasks if task.priority != priorities.RECHECK]
        poll.push(rechecks, turn=uuid4().hex)
    poll.count({f"deferred/{reason}": _count_unvisited(poll, tasks)})


def _count_unvisited(poll: Poll, tasks: Iterable[Task]) -> int:
    """A URL may be queued as a link and as an entry, and be settled as one of them."""
    wants = poll.outlet.site.wants
    keys = {address_key(t.url) for t in tasks if t.role != "link" or wants(t.url)}
    keys -= {one.known.key for one in poll.visits.values()}
    return len(keys) - sum(
        (url.checked or 0) >= poll.started or bool(poll.outlet.check_date(url))
        for url in poll.state.urls(list(keys)).values()
    )


def _admits(visit: Visit) -> bool:
    """Another visit, or new options, may have changed things since it was queued."""
    poll, task, url = visit.poll, visit.task, visit.known
    if task.role in ("entry", "link"):
        link_depth = task.depth if task.role == "link" else None
        if not wants_visit(poll, url, link_depth):
            return False
        if _is_needless(visit):
            if not url.attempts and url.due is not None:
                url.due = None
                poll.state.save_urls([url])
            return False
        if reason := _reason_to_drop(visit):
            poll.count_dropped(reason, [url])
            url.due = None
            if url.checked or url.origin.listed:
                poll.state.save_urls([url])
            else:
                poll.state.forget_url(url)
            return False
    return poll.queue.claim(url.key, task.role)


def _is_needless(visit: Visit) -> bool:
    """A section page or a dead link, queued before the feeds proved to give enough."""
    task, url = visit.task, visit.known
    if task.role != "link" or visit.outlet.config.recheck or visit.poll.needs_links():
        return False
    if url.origin.earlier is not None:
        return any(map(is_front_page, visit.outlet.site.urls))
    has_failed = url.attempts and not url.story and not looks_like_story(task.url)
    return has_failed or url.kind in HUB_KINDS


def _reason_to_drop(visit: Visit) -> str | None:
    poll, outlet, task, url = visit.poll, visit.outlet, visit.task, visit.known
    is_guess = task.role == "link" and not url.story
    is_barren = poll.barren_pages >= outlet.config.max_barren_pages > 0
    if url.origin.earlier is not None:
        reason = _reason_to_stop_paging(visit, url.origin.earlier)
        return "max_barren_pages" if is_barren else reason
    if reason := outlet.check_date(url):
        return reason
    if not outlet.site.wants(task.url):
        # A section page need not match what stories must, if its links are followed.
        is_section = is_guess and not looks_like_story(task.url)
        is_denied = any(pattern.search(task.url) for pattern in outlet.site.deny)
        leads_on = is_section and poll.follows_links_at(task.url, task.depth)
        if is_denied or not leads_on:
            return "pattern"
    return "max_barren_pages" if is_barren and is_guess and not url.attempts else None


def _reason_to_stop_paging(visit: Visit, earlier: list[str]) -> str | None:
    """A listing has gone far enough back when the page before gave only old stories."""
    urls = visit.poll.state.urls(earlier).values()
    old = sum(visit.outlet.check_date(url) == "too_old" for url in urls)
    is_past = 2 * old > len(earlier) and not any(url.story for url in urls)
    return "too_old_listing" if is_past else None
