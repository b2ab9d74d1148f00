"""An outlet, with the run's options filled in where it has none of its own."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from scrapy.settings import BaseSettings

from newsclip.config import Config
from newsclip.discovery.entries import Entry
from newsclip.discovery.sites import Site
from newsclip.harvest import priorities
from newsclip.options import Options, Overrides
from newsclip.records.filters import Filters, read_filters
from newsclip.storage import Task, UrlState
from newsclip.text.dates import iso_date
from newsclip.urls.hints import day_in, exact_day_in, is_on_site
from newsclip.urls.identity import digest

NO_LIMIT = 10**9
_FEED_NAME = re.compile(r"feed|rss|atom|xml|json|sitemap", re.IGNORECASE)
_VISITS_WHEN_SPACED = 2  # with a delay: one being read, and one awaiting its turn


@dataclass(frozen=True, kw_only=True)
class Outlet:
    name: str
    site: Site
    config: Config
    options: Options
    filters: Filters
    limit: int  # new stories in one poll
    max_depth: int
    max_visits: int  # at one time

    @classmethod
    def build(cls, site: Site, config: Config, settings: BaseSettings) -> "Outlet":
        filters = read_filters(config)
        options = config.options
        if site.overrides != Overrides():
            options = replace(options, overrides={"*": site.overrides})
        depth = settings.getint("DEPTH_LIMIT") or NO_LIMIT
        delay = settings.getfloat("DOWNLOAD_DELAY")
        delay = delay if site.delay is None else site.delay
        # As many again may be with the workers as are downloading.
        visits = 2 * max(settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN"), 1)
        return cls(
            name=site.name,
            site=site,
            config=config,
            options=options,
            filters=replace(filters, since=site.since or filters.since),
            limit=site.limit or config.site_limit or NO_LIMIT,
            max_depth=depth if site.depth is None else site.depth,
            max_visits=_VISITS_WHEN_SPACED if delay else visits,
        )

    @property
    def since(self) -> datetime | None:
        return self.filters.since

    @property
    def has_period(self) -> bool:
        return bool(self.filters.since or self.filters.until)

    @property
    def may_pass_filters(self) -> bool:
        """Whether `--site` leaves anything of it. A typed feed may list any site."""
        urls, sites = self.site.urls, self.filters.sites
        return not sites or any(
            _FEED_NAME.search(url)
            or not self.filters.check_url(url)
            or any(is_on_site(url, site) for site in sites)
            for url in urls
        )

    @cached_property
    def options_digest(self) -> str:
        return digest(repr(self.options))[:6]

    @property
    def start_tasks(self) -> list[Task]:
        return [Task("start", url, priorities.START, 0) for url in self.site.urls]

    @property
    def patterns(self) -> str:
        """A digest of `allow`, `deny`, `--site` and `--until`."""
        allow, deny = (
            [one.pattern for one in some] for some in (self.site.allow, self.site.deny)
        )
        until = [str(self.filters.until)] if self.filters.until else []
        return digest(*allow, "", *deny, *self.filters.sites, *until)[:12]

    @property
    def scope(self) -> str:
        """A digest of the options that decide how many stories are on offer."""
        reach = f"{bool(self.since)} {min(self.max_depth, 10**6)}"
        return digest(*sorted(self.site.urls), self.patterns, reach)[:12]

    def check_date(self, url: UrlState, published: str | None = None) -> str | None:
        """Return `too_old` or `too_new`. A known story may yet be corrected."""
        if not self.has_period or url.story:
            return None
        # A page may give only a year or a month, which is too coarse to judge by.
        published = iso_date(published or url.origin.published)
        entry = Entry(url.url, published or day_in(url.url), url.origin.lastmod)
        if self.since and entry.is_before(self.since):
            return "too_old"
        day = exact_day_in(url.url)
        reason = self.filters.check_date(
            published or (day.date().isoformat() if day else None)
        )
        return reason if reason == "too_new" else None

    def has_covered(self, feed: UrlState) -> bool:
        """Whether the last reading of a feed queued all that today's options want."""
        coverage, since = feed.coverage, self.since.timestamp() if self.since else 0
        return (
            coverage.counts is not None
            and coverage.patterns == self.patterns
            and (coverage.since or 0) <= since
            and feed.outlet == self.name
            and not self.config.recheck
        )
