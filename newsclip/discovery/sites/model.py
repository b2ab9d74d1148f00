"""One outlet and its options."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from urllib.parse import urlsplit

from newsclip.discovery.sites.access import Access
from newsclip.discovery.sites.start_urls import start_url
from newsclip.options import Overrides
from newsclip.urls import without_userinfo


@dataclass(frozen=True, kw_only=True)
class Site:
    """An option that is None takes the run's value."""

    name: str  # unique: the user's name for it, or else its host
    urls: tuple[str, ...]
    title: str | None = None  # the name that the user gave it, for records
    labels: dict[str, str] = field(default_factory=dict, hash=False)
    allow: tuple[re.Pattern[str], ...] = ()
    deny: tuple[re.Pattern[str], ...] = ()
    limit: int | None = None  # stories in one run
    depth: int | None = None  # links followed from a start URL
    since: datetime | None = None
    delay: float | None = None  # seconds between requests
    overrides: Overrides = field(default_factory=Overrides)
    access: Access = field(default_factory=Access, repr=False)
    # URLs typed with `user:password@` move here, so that `urls` is fit for logs.
    logins: tuple[str, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        logins = (url for url in self.urls if without_userinfo(url) != url)
        urls = dict.fromkeys(map(without_userinfo, self.urls))
        object.__setattr__(self, "logins", (*self.logins, *logins))
        object.__setattr__(self, "urls", tuple(urls))

    def is_host_of(self, url: str) -> bool:
        return default_name(url) in map(default_name, self.urls)

    def wants(self, url: str) -> bool:
        """Whether the patterns let a story's address through."""
        if any(pattern.search(url) for pattern in self.deny):
            return False
        return not self.allow or any(pattern.search(url) for pattern in self.allow)


def default_name(url: str) -> str:
    """Return the host and any port, without `www.`. States hold these names."""
    return urlsplit(without_userinfo(url)).netloc.removeprefix("www.")


def sites_from_urls(typed: Iterable[str]) -> list[Site]:
    """Return one site for each host."""
    by_name: dict[str, list[str]] = {}
    for url in map(start_url, typed):
        by_name.setdefault(default_name(url), []).append(url)
    return [Site(name=name, urls=tuple(urls)) for name, urls in by_name.items()]
