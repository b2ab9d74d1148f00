"""Which outlet of a sites file a page belongs to, when no harvest has led to it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile

from newsclip.article import Article
from newsclip.discovery.sites import Site
from newsclip.options import Options, Overrides
from newsclip.urls import domains_of, site_key, split_url

# The stories of a feed at feeds.example.com are at example.com.
_FEED_HOST = re.compile(r"^(?:feeds?|rss|syndication)\d?\.(?=[^.]+\.)")


class Outlets:
    """An outlet has the hosts of its start URLs, and their subdomains.

    With no sites, every page is wanted and none has an outlet.
    """

    def __init__(self, sites: Iterable[Site] = ()) -> None:
        self.sites = list(sites)
        self._by_host: dict[str, list[tuple[Site, list[str]]]] = defaultdict(list)
        for site in self.sites:
            for url in site.urls:
                host = _FEED_HOST.sub("", site_key(url))
                self._by_host[host].append((site, _segments(url)))

    def check_host(self, url: str | None) -> str | None:
        """Return `other_site` unless some outlet has the URL's host."""
        return "other_site" if self.sites and not self._on_host_of(url) else None

    def check_story(self, url: str | None) -> str | None:
        """Apply `allow` and `deny` too, which a story's later pages need not pass."""
        sites = [site for site, _ in self._on_host_of(url)]
        is_denied = sites and not any(site.wants(url or "") for site in sites)
        return "pattern" if is_denied else self.check_host(url)

    def site_of(self, url: str | None) -> Site | None:
        """Of outlets that share a host, take that with the nearest start URL.

        Return None if two are as near, since a wrong name is worse than none.
        """
        url, candidates = url or "", self._on_host_of(url)
        ranked = [
            (site, (site.wants(url), bool(site.allow), *_nearness(start, url)))
            for site, start in candidates
        ]
        best = max((rank for _, rank in ranked), default=None)
        nearest = {site.name: site for site, rank in ranked if rank == best}
        return nearest.popitem()[1] if len(nearest) == 1 else None

    def _on_host_of(self, url: str | None) -> list[tuple[Site, list[str]]]:
        hosts = domains_of(site_key(url)) if url and self.sites else ()
        return next(filter(None, map(self._by_host.get, hosts)), [])


def with_selectors(options: Options, site: Site | None) -> Options:
    if site is None or site.overrides == Overrides():
        return options
    return replace(options, overrides={"*": site.overrides})


def labelled(
    article: Article, site: Site | None, labels: Mapping[str, str] | None = None
) -> Article:
    """Give a story its outlet's name and labels, and over those its own labels."""
    return replace(
        article,
        outlet=(site and site.title) or article.outlet,
        labels={**article.labels, **(site.labels if site else {}), **(labels or {})},
    )


def _nearness(start: list[str], url: str) -> tuple[int, bool]:
    """Return how many folders they share, and whether the URL is under the start."""
    pairs = zip(start, _segments(url), strict=False)
    shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
    return shared, shared == len(start)


def _segments(url: str) -> list[str]:
    return list(filter(None, split_url(url).path.lower().split("/")))
