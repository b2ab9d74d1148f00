"""A worker's job in a crawl: one parse gives a page's content and its links."""

from dataclasses import dataclass
from typing import Literal

from newsclip.extraction.analysis import analyse
from newsclip.extraction.decoding import decode
from newsclip.extraction.dom import Page
from newsclip.extraction.result import PageResult
from newsclip.options import Options

LinkScope = Literal["never", "unless_article", "always"]  # when to gather links

_FEED_TYPES = ("rss", "atom", "rdf", "feed+json")
_MAX_LINKS = 5_000  # the largest home pages have about 1,500


@dataclass(frozen=True, slots=True)
class Scan:
    result: PageResult
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()


def scan_page(
    body: bytes, content_type: str, url: str, method: str, options: Options,
    links: LinkScope,
) -> Scan:  # fmt: skip
    analysis = analyse(decode(body, content_type), url, method, options)
    is_article = analysis.result.metadata.is_article
    if not analysis.page or links == "never" or (is_article and links != "always"):
        return Scan(analysis.result)
    return Scan(analysis.result, _links(analysis.page), _feeds(analysis.page))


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
