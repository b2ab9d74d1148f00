"""From a page to the links that are worth a visit."""

from newsclip.harvest.admission import wants_visit
from newsclip.harvest.poll import Visit
from newsclip.scanning import Scan
from newsclip.storage import Task
from newsclip.urls import site_key
from newsclip.urls.hints import (
    is_front_page,
    is_media,
    is_on_site,
    is_site_page,
    looks_like_story,
)

MAX_URL_LENGTH = 2_083  # as Scrapy's URLLENGTH_LIMIT
_LONE_STORY = 600  # characters; a shorter text at `/` is a welcome, or a notice


def kind_of(visit: Visit, scan: Scan) -> str:
    """A front page that reads as an article is mostly a blog's latest post."""
    kind = scan.result.metadata.page_kind
    if kind != "article" or not _is_front(visit, scan):
        return kind
    home = site_key(scan.result.url or "")
    is_lone_story = (
        visit.task.role == "start"
        and visit.known.kind in (None, "story")
        and len(scan.result.body.text) >= _LONE_STORY
        and not scan.feeds
        and not any(looks_like_story(u) and is_on_site(u, home) for u in scan.links)
    )
    return "article" if is_lone_story else "listing"


def leads_on(visit: Visit, scan: Scan, kind: str) -> bool:
    """A typed story is no reason to crawl its site, even if it is unreadable."""
    if visit.task.role != "start" or _is_front(visit, scan):
        return True
    is_named_as_story = kind != "listing" and looks_like_story(scan.result.url or "")
    return not (kind == "article" or visit.known.story or is_named_as_story)


def take_links(visit: Visit, scan: Scan) -> list[Task]:
    poll, outlet, task, result = visit.poll, visit.outlet, visit.task, scan.result
    if not scan.links or not poll.follows_links_at(task.url, task.depth):
        return []
    home, depth = task.home or site_key(result.url or ""), (task.depth or 0) + 1
    is_story = result.metadata.is_article and not _is_front(visit, scan)
    urls = poll.url_states(
        url
        for url in scan.links
        if len(url) <= MAX_URL_LENGTH
        and is_on_site(url, home)
        and not (is_media(url) or is_site_page(url))
    )
    # Stories that a feed or sitemap names are counted there.
    known = [u for u in urls if u.story and not u.origin.listed]
    found = poll.queue.mark_seen([u.key for u in known if outlet.site.wants(u.url)])
    offered = found if depth <= 2 and not is_story else 0
    poll.count({"found": found, "offered": offered, "unlisted": found * (depth == 1)})
    urls = [u for u in urls if wants_visit(poll, u, depth) and not outlet.is_too_old(u)]
    for one in urls:
        one.origin.depth, one.origin.home = min(depth, one.origin.depth or depth), home
    return poll.make_due(urls)


def _is_front(visit: Visit, scan: Scan) -> bool:
    return is_front_page(scan.result.url or "") or is_front_page(visit.task.url)
