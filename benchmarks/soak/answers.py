"""How an outlet answers a request: routes, validators and failures."""

import re
from collections.abc import Mapping
from email.utils import formatdate, parsedate_to_datetime
from typing import NamedTuple
from zlib import crc32

from benchmarks.soak.pages import Pages
from benchmarks.soak.plan import DAY, START

# These kinds build their pages anew for each request.
_DYNAMIC = {
    *("view_counter", "updated_ago", "promotion", "ab_headline"),
    *("cache_buster", "any_slug", "restamping_sitemap", "lost_selector"),
}
_LONG_POLICY = "img-src " + " ".join(f"cdn{n}.post.example" for n in range(1000))


class Answer(NamedTuple):
    status: int  # 0 to hang up without a word
    body: str = ""
    headers: Mapping[str, str] = {}
    is_cut: bool = False  # hang up halfway through the body


def answer(pages: Pages, target: str, headers: Mapping[str, str]) -> Answer:
    outlet, now = pages.outlet, pages.now
    if failure := _failure(pages, target):
        return failure
    if target == "/robots.txt":
        return Answer(200, _robots(pages), {"Content-Type": "text/plain"})
    if story := outlet.story(target):
        if not story.is_up(now):
            return Answer(410 if outlet.variant % 2 else 404, "<h1>Not found</h1>")
        body, changed = pages.story(story, target), story.version(now).at
    elif listing := _listing(pages, target):
        body, changed = listing, outlet.last_change(now)
    else:
        return Answer(404, "<h1>Not found</h1>")
    own = _validators(pages, target, body, changed)
    if _is_unchanged(headers, own, changed):
        return Answer(304, headers=own)
    if body.startswith("<?xml"):
        own["Content-Type"] = "application/xml"
    if outlet.kind.name == "long_header":
        own["Content-Security-Policy"] = _LONG_POLICY
    return Answer(200, body, own)


def _failure(pages: Pages, target: str) -> Answer | None:
    outlet = pages.outlet
    trouble, kind = outlet.trouble(pages.now), outlet.kind.name
    if trouble in (None, "redesign"):
        return None
    if kind == "outage":
        status = (503, 0, 500)[outlet.variant % 3]
        return Answer(status, "<h1>Back soon</h1>")
    if target == "/robots.txt":
        is_cut = kind == "cut_robots"
        return Answer(200, _robots(pages), {"Content-Type": "text/plain"}, is_cut)
    is_inner = outlet.story(target) or "?page=" in target
    if kind == "walled_site" or (trouble == "wall" and is_inner):
        return Answer(200, pages.wall(target))
    return None


def _robots(pages: Pages) -> str:
    rules = "User-agent: *\nDisallow: /search\nDisallow: /account/\n"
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
    if outlet.validator == "date" and outlet.kind.name not in _DYNAMIC:
        return {"Last-Modified": formatdate(changed, usegmt=True)}
    return {}


def _is_unchanged(asked: Mapping[str, str], own: dict[str, str], changed: int) -> bool:
    if "ETag" in own:
        return asked.get("if-none-match") == own["ETag"]
    if "Last-Modified" in own and (since := asked.get("if-modified-since")):
        return changed <= parsedate_to_datetime(since).timestamp()
    return False
