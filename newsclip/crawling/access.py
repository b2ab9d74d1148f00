"""Each outlet's secrets, which are read once and kept out of `meta`."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from http.cookiejar import Cookie
from pathlib import Path
from time import time
from typing import TypeVar

from scrapy import Request
from scrapy.crawler import Crawler

from newsclip.components import Shared
from newsclip.crawling.chromium import find_chromium
from newsclip.crawling.responses import SITE
from newsclip.discovery.sites import Site, SitesError
from newsclip.discovery.sites.cookie_file import read_cookies
from newsclip.safety.guard import Logins
from newsclip.urls import is_downgrade, is_hosted_on, is_within_site, port_of, site_key

logger = logging.getLogger(__name__)

T = TypeVar("T")

PAGE_PART = "newsclip_page_part"  # True for a request that a page in the browser makes
ANONYMOUS = "newsclip_anonymous"  # True to send none of the outlet's cookies or headers


class Credentials:
    """Making it raises `SitesError` if a file or a variable is missing."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.proxy = self._read("proxy", site.access.read_proxy)
        self.headers = self._read("headers", site.access.read_headers)
        self.logins = Logins(site.logins)
        self.cookies: list[Cookie] = []
        self.cookies_modified: float | None = None
        if path := site.access.cookies:
            self._read("cookies", lambda: self._load_cookies(path))

    def is_own_site(self, url: str) -> bool:
        """Whether a URL is on a start URL's site or below it, and no less secure."""
        return any(
            is_within_site(url, site_key(start)) and not is_downgrade(start, url)
            for start in self.site.urls
        )

    def cookies_at(self, port: int | None) -> list[Cookie]:
        """Cookies name no port, but a start URL's host has only that URL's."""

        def is_meant(cookie: Cookie) -> bool:
            domain = cookie.domain.lstrip(".")
            domains = (domain, domain.removesuffix(".local"))
            starts = [url for url in self.site.urls if is_hosted_on(url, domains)]
            return not starts or port in map(port_of, starts)

        return [cookie for cookie in self.cookies if port is None or is_meant(cookie)]

    def refresh_cookies(self) -> None:
        """Take up a file that was exported anew, unless it is half written."""
        with suppress(OSError, SitesError):
            path = self.site.access.cookies
            if path and path.stat().st_mtime != self.cookies_modified:
                self._load_cookies(path)

    def _load_cookies(self, path: Path) -> None:
        self.cookies, self.cookies_modified = read_cookies(path), path.stat().st_mtime
        if all(cookie.is_expired(int(time())) for cookie in self.cookies):
            message = "%s: every cookie in %s has expired; export them again"
            logger.warning(message, self.site.name, path)

    def _read(self, key: str, read: Callable[[], T]) -> T:
        try:
            return read()
        except SitesError as error:
            raise SitesError(f"site {self.site.name!r}: {key}: {error}") from None


class Keyring(Shared):
    """The credentials of a crawl's outlets."""

    def __init__(self, crawler: Crawler) -> None:
        self._by_name: dict[str, Credentials] = {}

    def for_site(self, site: Site) -> Credentials:
        if site.name not in self._by_name:
            self._by_name[site.name] = Credentials(site)
        return self._by_name[site.name]

    def for_request(self, request: Request) -> Credentials | None:
        site = request.meta.get(SITE)
        return self.for_site(site) if site else None


def prepare_access(crawler: Crawler, sites: Iterable[Site]) -> None:
    """Raise `SitesError` with all that the outlets lack. Call it before any request."""
    lacking, settings = [], crawler.settings
    for site in sites:
        try:
            Keyring.of(crawler).for_site(site)
            if site.access.cookies and not settings.getbool("COOKIES_ENABLED"):
                raise SitesError("cookies in the sites file need COOKIES_ENABLED")
            if site.access.browser:
                find_chromium(settings)
        except SitesError as error:
            lacking.append(str(error))
    if lacking:
        raise SitesError("\n".join(dict.fromkeys(lacking)))
