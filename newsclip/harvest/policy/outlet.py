"""An outlet, with the run's options filled in where it has none of its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from newsclip.config import Config
from newsclip.discovery.entries import Entry
from newsclip.discovery.sites import Site, default_name
from newsclip.options import Options
from newsclip.reasons import Reason
from newsclip.records.filters import Filters
from newsclip.storage.values import OutletState, UrlState
from newsclip.text.dates import iso_date
from newsclip.urls.hints import day_in, exact_day_in, is_on_site, looks_like_story
from newsclip.urls.identity import digest

NO_LIMIT = 10**9
_FEED_NAME = re.compile(r"feed|rss|atom|xml|json|sitemap", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True, eq=False)
class Outlet:
    key: str  # its name in the state, which stays when the user renames it
    site: Site
    config: Config
    options: Options
    run_filters: Filters
    watchlist: str = ""  # a digest of it, if only matches are written
    access: str = ""  # as in `OutletState`
    # The key of each outlet of the run, by that key and by the sites of its start URLs.
    owners: Mapping[str, str] = field(default_factory=dict)
    is_trial: bool = False  # only a few of its stories are to be fetched
    max_depth: int = NO_LIMIT
    max_visits: int = 1  # at one time

    @property
    def name(self) -> str:
        return self.site.name

    @property
    def limit(self) -> int:
        """How many new stories one poll may take."""
        return self.site.limit or self.config.site_limit or NO_LIMIT

    @cached_property
    def filters(self) -> Filters:
        since = self.site.since or self.run_filters.since
        return replace(self.run_filters, since=since)

    @property
    def since(self) -> datetime | None:
        return self.filters.since

    @property
    def may_pass_filters(self) -> bool:
        """Whether `--site` leaves anything of it. A typed feed may list any site."""
        return any(
            _FEED_NAME.search(url)
            or not self.filters.check_url(url)
            or any(is_on_site(url, site) for site in self.filters.sites)
            for url in self.site.urls
        )

    @property
    def has_only_stories(self) -> bool:
        """Whether its start URLs all look like single stories."""
        urls = self.site.urls
        return all(looks_like_story(u) and not _FEED_NAME.search(u) for u in urls)

    @cached_property
    def options_digest(self) -> str:
        return digest(repr(self.options))[:6]

    @cached_property
    def patterns(self) -> str:
        """A digest of `allow`, `deny`, `--site` and `--until`."""
        allow, deny = (
            [one.pattern for one in some] for some in (self.site.allow, self.site.deny)
        )
        until = str(self.filters.until)
        return digest(*allow, "", *deny, *self.filters.sites, until)[:12]

    @property
    def filters_digest(self) -> str:
        """A digest of all that can leave a story out, but for `since`."""
        config, site = self.config, self.site
        filters = config.match, config.language, config.site, config.until
        others = config.obey_opt_outs, self.watchlist, site.allow, site.deny
        return digest(repr(filters), repr(others))[:12]

    def check_date(self, url: UrlState) -> Reason | None:
        """Return `too_old` or `too_new`. A stored story may yet be corrected."""
        if not (self.since or self.filters.until) or (url.story and not url.fate):
            return None
        # A page may give only a year or a month, which is too coarse to judge by.
        origin, published = url.origin, iso_date(url.origin.published)
        entry = Entry(url.url, published or day_in(url.url), origin.lastmod)
        if self.since and entry.is_before(self.since):
            return Reason.TOO_OLD
        if self.since and (origin.older_than or NO_LIMIT**2) <= self.since.timestamp():
            return Reason.TOO_OLD
        day = exact_day_in(url.url)
        published = published or (day.date().isoformat() if day else None)
        is_new = self.filters.check_date(published) == Reason.TOO_NEW
        return Reason.TOO_NEW if is_new else None

    def has_covered(self, feed: UrlState) -> bool:
        """Whether the last reading of a feed queued all that today's options want."""
        coverage, since = feed.coverage, self.since.timestamp() if self.since else 0
        return (
            coverage.counts is not None
            and coverage.patterns == self.patterns
            and (coverage.since or 0) <= since
            and feed.outlet == self.key
            and not self.config.recheck
        )


def outlet_keys(
    sites: Sequence[Site], stored: Mapping[str, OutletState]
) -> dict[str, str]:
    """Return each site's key in the state. A new name takes that of its forerunner."""
    keys = {one.name: key for key, one in stored.items()}
    keys = {site.name: keys[site.name] for site in sites if site.name in keys}
    for site in (one for one in sites if one.name not in keys):
        # An unnamed outlet, or one of an earlier release, is known only by its host.
        hosts = set(map(default_name, site.urls))
        signs = {*site.urls, *(f"//{host}" for host in hosts if site.title)}
        forerunners = (
            key
            for key, one in stored.items()
            if key not in keys.values()
            and not signs.isdisjoint([*one.urls, f"//{one.name}"])
        )
        is_taken = site.name in stored
        fresh = f"{site.name} {digest(*site.urls)[:6]}" if is_taken else site.name
        keys[site.name] = next(forerunners, fresh)
    return keys
