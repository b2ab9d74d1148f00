"""What a worker does with a page for the crawl: one parse gives its reading and where it leads."""

from dataclasses import dataclass

from newsclip.extraction.analysis import analyse
from newsclip.extraction.dom import Page
from newsclip.extraction.result import PageResult
from newsclip.options import Options

_FEED_TYPES = ("rss", "atom", "rdf", "feed+json")
_MAX_LINKS = 5_000  # the largest home pages have about 1,500


@dataclass(frozen=True, slots=True)
class Scan:
    result: PageResult
    links: tuple[str, ...] = ()
    feeds: tuple[str, ...] = ()


def read_page(html: str, url: str, method: str, options: Options) -> PageResult:
    return analyse(html, url, method, options).result


def scan_page(
    html: str, url: str, method: str, options: Options, article_links: bool
) -> Scan:
    """The links of an article are gathered only if `article_links` asks for them."""
    analysis = analyse(html, url, method, options)
    if analysis.page is None or (
        analysis.result.metadata.is_article and not article_links
    ):
        return Scan(analysis.result)
    return Scan(analysis.result, _links(analysis.page), _feeds(analysis.page))


def _links(page: Page) -> tuple[str, ...]:
    # The tree, since `page.links` leaves out large menus, and those lead to the sections.
    references = dict.fromkeys(
        link.get("href", "").partition("#")[0] for link in page.root.iter("a")
    )
    return tuple(filter(None, map(page.resolve, list(references)[:_MAX_LINKS])))


def _feeds(page: Page) -> tuple[str, ...]:
    feeds = []
    for link in page.root.iter("link"):
        relations, kind = (
            link.get("rel", "").lower().split(),
            link.get("type", "").lower(),
        )
        named = f"{link.get('href')} {link.get('title')}".lower()
        is_feed = any(part in kind for part in _FEED_TYPES) or (
            kind.endswith(("/json", "/xml")) and "feed" in named
        )
        if "sitemap" in relations or (
            "alternate" in relations and is_feed and "comments" not in named
        ):
            feeds.append(page.resolve(link.get("href")))
    return tuple(filter(None, feeds))
