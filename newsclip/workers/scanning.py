"""A worker's job in a crawl: one parse gives a page's content and its links."""

import re
from dataclasses import dataclass, replace
from typing import Literal
from zlib import crc32

from newsclip.discovery.listings import next_listing_page
from newsclip.extraction.analysis import analyse
from newsclip.extraction.dom import Page, clean_text
from newsclip.extraction.dom.model import matching_elements
from newsclip.extraction.result import PageResult
from newsclip.options import Options

LinkScope = Literal["never", "unless_article", "always"]  # when to gather links

_FEED_TYPES = ("rss", "atom", "rdf", "feed+json")
_MAX_LINKS = 5_000  # the largest home pages have about 1,500
_OPENING = 32  # letters
_NO_LETTER = re.compile(r"\W+")


@dataclass(frozen=True, slots=True)
class Scan:
    result: PageResult
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()
    next_page: str | None = None  # of a listing
    openings: tuple[str, ...] = ()  # of its blocks, whether selected or not
    misses_selector: bool = False  # the site's `body` selector was not obeyed


def scan_page(
    body: bytes, content_type: str, url: str, method: str, options: Options,
    links: LinkScope,
) -> Scan:  # fmt: skip
    analysis = analyse(body, url, method, options, content_type)
    result, page = analysis.result, analysis.page
    if not page:
        return Scan(result)
    overrides = options.overrides_for(url)
    scan = Scan(
        result,
        openings=_openings(page, overrides.drop),
        misses_selector=bool(overrides.body) and result.confidence < 1,
    )
    is_article = result.metadata.is_article
    if links == "never" or (is_article and links != "always"):
        return scan
    next_page = next_listing_page(page.root, url, page.resolve)
    return replace(scan, links=_links(page), feeds=_feeds(page), next_page=next_page)


def letters_of(text: str) -> str:
    return _NO_LETTER.sub("", text)


def opening_of(text: str) -> str | None:
    """Return a digest of how a line begins, or None if it is too short to tell."""
    if len(text) < _OPENING or len(letters := letters_of(text[:80])) < _OPENING:
        return None
    return f"{crc32(letters[:_OPENING].encode(errors='replace')):x}"[:6]


def _openings(page: Page, drop: str | None) -> tuple[str, ...]:
    """What a `drop` selector hides from the blocks is on the page all the same."""
    texts = [block.text for block in page.blocks]
    for dropped in matching_elements(page.root, drop) if drop else ():
        texts += (
            clean_text("".join(map(str, one.itertext()))) for one in dropped.iter()
        )
    return tuple(filter(None, set(map(opening_of, texts))))


def _links(page: Page) -> tuple[str, ...]:
    # Not `page.links`, which leaves out the large menus that lead to sections.
    references = dict.fromkeys(
        link.get("href", "").partition("#")[0] for link in page.root.iter("a")
    )
    return tuple(filter(None, map(page.resolve, list(references)[:_MAX_LINKS])))


def _feeds(page: Page) -> tuple[str, ...]:
    feeds = []
    for link in page.root.iter("link"):
        relations = link.get("rel", "").lower().split()
        kind = link.get("type", "").lower()
        named = f"{link.get('href')} {link.get('title')}".lower()
        is_named_feed = kind.endswith(("/json", "/xml")) and "feed" in named
        is_feed = is_named_feed or any(part in kind for part in _FEED_TYPES)
        is_offered = is_feed and "alternate" in relations and "comments" not in named
        if is_offered or "sitemap" in relations:
            feeds.append(page.resolve(link.get("href")))
    return tuple(filter(None, feeds))
