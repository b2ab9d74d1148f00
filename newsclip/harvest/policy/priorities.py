"""The order of an outlet's queue.

A dated story or sitemap ranks by its timestamp. So the newest come first, and an
archive's old sitemaps are not reached before the limit is.
"""

from newsclip.storage.values import Task, UrlState
from newsclip.text.dates import timestamp
from newsclip.urls.hints import day_in, looks_like_story
from newsclip.urls.identity import is_amp

START = 10**12
FEED = 10**11  # later than any date
UNDATED = 1_000
STORY_LINK = 800
NEXT_PAGE = 680  # of a listing: after the stories on the page before
OTHER_LINK = 600
RECHECK = 400
RETRY = 200  # last, so that URLs which keep failing cannot starve the others
_BACKLOG_PENALTY = 10


def task_for(url: UrlState) -> Task:
    origin = url.origin
    task = Task("link", url.url, priority_of(url), origin.depth, origin.home)
    if url.kind == "feed" and origin.earlier is not None:
        return task._replace(role="older", priority=FEED)
    return task._replace(role="entry") if origin.listed else task


def backlog_task_for(url: UrlState) -> Task:
    """What an earlier poll left gives way to its equals that are found in this one."""
    task = task_for(url)
    is_unread = not url.story and not url.attempts
    return task._replace(priority=task.priority - _BACKLOG_PENALTY * is_unread)


def priority_of(url: UrlState) -> int:
    origin = url.origin
    if url.attempts:
        return RETRY
    if url.story and url.fate != "waiting":
        return RECHECK
    if origin.earlier is not None:
        return NEXT_PAGE
    if origin.listed:
        moment = timestamp(origin.published or origin.lastmod or day_in(url.url))
        if moment:
            return max(int(moment), UNDATED)
    link_rank = STORY_LINK if looks_like_story(url.url) else OTHER_LINK
    # Where a story has both editions, its record should come from the full one.
    amp_penalty = 50 if "amp" in url.url and is_amp(url.url) else 0
    depth_penalty = min(origin.depth or 0, 50)
    return (UNDATED if origin.listed else link_rank) - depth_penalty - amp_penalty
