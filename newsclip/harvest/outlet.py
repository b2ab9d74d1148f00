"""An outlet, with the run's options filled in where it has none of its own."""

from dataclasses import dataclass, replace
from datetime import datetime

from scrapy.settings import BaseSettings

from newsclip.config import Config, SettingError
from newsclip.dates import iso_date
from newsclip.discovery.durations import parse_since
from newsclip.discovery.entries import Entry
from newsclip.discovery.sites import Site, SitesError
from newsclip.harvest import priorities
from newsclip.options import Options, Overrides
from newsclip.storage import Task, UrlState
from newsclip.urls.hints import day_in
from newsclip.urls.identity import digest

NO_LIMIT = 10**9
_VISITS_WHEN_SPACED = 2  # with a delay: one being read, and one awaiting its turn


@dataclass(frozen=True, kw_only=True)
class Outlet:
    name: str
    site: Site
    config: Config
    options: Options
    since: datetime | None
    limit: int  # new stories in one poll
    max_depth: int
    max_visits: int  # at one time

    @classmethod
    def build(cls, site: Site, config: Config, settings: BaseSettings) -> "Outlet":
        try:
            since = parse_since(config.since) if config.since else None
        except SitesError as error:
            raise SettingError(f"NEWSCLIP_SINCE: {error}") from None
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
            since=site.since or since,
            limit=site.limit or config.site_limit or NO_LIMIT,
            max_depth=depth if site.depth is None else site.depth,
            max_visits=_VISITS_WHEN_SPACED if delay else visits,
        )

    @property
    def start_tasks(self) -> list[Task]:
        return [Task("start", url, priorities.START, 0) for url in self.site.urls]

    @property
    def patterns(self) -> str:
        """A digest of `allow` and `deny`."""
        allow = [one.pattern for one in self.site.allow]
        return digest(*allow, "", *(one.pattern for one in self.site.deny))[:12]

    @property
    def scope(self) -> str:
        """A digest of the options that decide how many stories are on offer."""
        reach = f"{bool(self.since)} {min(self.max_depth, 10**6)}"
        return digest(*sorted(self.site.urls), self.patterns, reach)[:12]

    def is_too_old(self, url: UrlState, published: str | None = None) -> bool:
        """Known stories are exempt, so that their corrections still arrive."""
        if self.since is None or url.story:
            return False
        # A page may give only a year or a month, which is too coarse to judge by.
        published = iso_date(published or url.origin.published) or day_in(url.url)
        return Entry(url.url, published, url.origin.lastmod).is_before(self.since)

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
