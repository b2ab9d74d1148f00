"""How an outlet answers a request: routes, validators and failures."""

import re
from collections.abc import Mapping
from email.utils import formatdate, parsedate_to_datetime
from typing import NamedTuple
from zlib import crc32

from benchmarks.soak.model import DAY, START, Story, Version
from benchmarks.soak.pages import Pages

_LONG_POLICY = "img-src " + " ".join(f"cdn{n}.post.example" for n in range(1000))


class Answer(NamedTuple):
    status: int  # 0 to hang up without a word
    body: str = ""
    headers: Mapping[str, str] = {}
    is_cut: bool = False  # hang up halfway through the body
    shown: Version | None = None  # what a story's page holds, if it is sound


def answer(
    pages: Pages, origin: str, target: str, headers: Mapping[str, str]
) -> Answer:
    outlet, now, shown = pages.outlet, pages.now, None
    if origin != pages.origin:
        return Answer(301, headers={"Location": pages.origin + target})
    if failure := _failure(pages, target):
        return failure
    if target == "/robots.txt":
        return Answer(200, _robots(pages), {"Content-Type": "text/plain"})
    if story := outlet.story(target, now):
        if absence := _absence(pages, story, target):
            return absence
        body, changed = pages.story(story, target), story.version(now).at
        if not pages.is_stale(story) and not pages.is_cut(story):
            shown = pages.shown(story)
    elif listing := _listing(pages, target):
        body, changed = listing, outlet.last_change(now)
    else:
        return Answer(404, "<h1>Not found</h1>")
    own = _validators(pages, target, body, changed)
    if _is_unchanged(headers, own, changed):
        return Answer(304, headers=own, shown=shown)
    if body.startswith("<?xml"):
        own["Content-Type"] = "application/xml"
    if outlet.kind.name == "long_header":
        own["Content-Security-Policy"] = _LONG_POLICY
    return Answer(200, body, own, shown=shown)


def _absence(pages: Pages, story: Story, target: str) -> Answer | None:
    """The answer for a story that is down, has moved or was withdrawn."""
    outlet, now = pages.outlet, pages.now
    if now in story.down:
        return Answer(story.error, f"<h1>Error {story.error}</h1>")
    if story.is_up(now):
        has_moved = len(story.paths) > 1 and target != story.path(now)
        if has_moved and outlet.kind.name == "moved_section" and story.number % 2:
            return Answer(404, "<h1>Not found</h1>")  # nobody set up a redirect
        moved = Answer(301, headers={"Location": pages.link(story)})
        return moved if has_moved else None
    match outlet.kind.name:
        case "removal_notice":
            return Answer(200, pages.removal_notice())
        case "removed_to_home":
            return Answer(301 + outlet.variant % 2, headers={"Location": "/"})
        case "removed_451":
            return Answer(451, "<h1>Unavailable for legal reasons</h1>")
    return Answer(410 if outlet.variant % 2 else 404, "<h1>Not found</h1>")


def _failure(pages: Pages, target: str) -> Answer | None:
    outlet = pages.outlet
    trouble, kind = outlet.trouble(pages.now), outlet.kind.name
    if trouble not in ("block", "wall", "gone"):
        return None
    if kind == "outage":
        status = (503, 0, 500)[outlet.variant % 3]
        return Answer(status, "<h1>Back soon</h1>")
    if target == "/robots.txt":
        is_cut = kind == "cut_robots"
        return Answer(200, _robots(pages), {"Content-Type": "text/plain"}, is_cut)
    is_inner = outlet.story(target, pages.now) or "?page=" in target
    if trouble == "gone" and is_inner:
        return Answer(410, "<h1>Gone</h1>")
    if kind == "walled_site" or (trouble == "wall" and is_inner):
        return Answer(200, pages.wall(target))
    return None


def _robots(pages: Pages) -> str:
    rules = "User-agent: *\nDisallow: /search\nDisallow: /account/\n"
    if pages.outlet.trouble(pages.now) == "ban":
        rules += "Disallow: /news/\n"
    has_sitemap = pages.outlet.kind.source in ("sitemap", "index")
    return rules + f"Sitemap: {pages.origin}/sitemap.xml\n" * has_sitemap


def _listing(pages: Pages, target: str) -> str | None:
    match pages.outlet.kind.source, target:
        case _, "/":
            return pages.home()
        case "feed", "/feed.xml":
            return pages.feed()
        case "sitemap", "/sitemap.xml":
            return pages.sitemap()
        case "index", "/sitemap.xml":
            return pages.index()
        case "index", _ if found := re.fullmatch(r"/sitemap-(\d+)\.xml", target):
            return pages.sitemap(int(found[1]))
        case "section", _ if found := re.fullmatch(r"/news/(\?page=(\d+))?", target):
            return pages.section(int(found[2] or 1))
    return None


def _validators(pages: Pages, target: str, body: str, changed: int) -> dict[str, str]:
    outlet = pages.outlet
    if outlet.kind.name == "future_last_modified" and target == "/feed.xml":
        return {"Last-Modified": formatdate(START + 365 * DAY, usegmt=True)}
    if outlet.validator == "etag":
        return {"ETag": f'"{crc32(body.encode()):x}"'}
    if outlet.validator == "date" and not outlet.kind.is_dynamic:
        return {"Last-Modified": formatdate(changed, usegmt=True)}
    return {}


def _is_unchanged(asked: Mapping[str, str], own: dict[str, str], changed: int) -> bool:
    if "ETag" in own:
        return asked.get("if-none-match") == own["ETag"]
    if "Last-Modified" in own and (since := asked.get("if-modified-since")):
        return changed <= parsedate_to_datetime(since).timestamp()
    return False
