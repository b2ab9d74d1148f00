"""What the safety components of one crawl share."""

import logging
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from w3lib.http import basic_auth_header

from newsclip.safety.addresses import ALLOW_SETTING, AddressPolicy, host_and_port
from newsclip.safety.limits import Limits
from newsclip.safety.refusal import Refused
from newsclip.urls import without_userinfo

logger = logging.getLogger(__name__)

# These need the operator's attention, but a hostile site could fill the log with them.
_WARNED_REASONS = ("private_address", "bad_certificate")
_MAX_WARNINGS = 100


class Logins:
    """The `user:password@` of start URLs, each for its own scheme, host and port."""

    def __init__(self, start_urls: Iterable[str] = ()) -> None:
        self._headers: dict[tuple[str, str, int], bytes] = {}
        for url in start_urls:
            self.add(url)

    def add(self, start_url: str) -> None:
        parts = urlsplit(start_url)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        if user or password:
            login = basic_auth_header(user, password, "utf-8")
            host, port = host_and_port(start_url)
            self._headers[parts.scheme, host, port] = login
            if port == 80:
                self._headers.setdefault(("https", host, 443), login)

    def header_for(self, url: str) -> bytes | None:
        if not self._headers:
            return None
        return self._headers.get((urlsplit(url).scheme, *host_and_port(url)))


class Guard:
    def __init__(self, settings: BaseSettings) -> None:
        allowed = settings.get(ALLOW_SETTING) or ()
        if not isinstance(allowed, list | tuple | set):
            allowed = str(allowed).split(",")
        self.addresses = AddressPolicy(map(str, allowed))
        self.limits = Limits.from_settings(settings)
        self._logins = Logins()
        self._warned: set[str] = set()

    def declare(self, start_url: str) -> None:
        self.addresses.declare(start_url)
        self._logins.add(start_url)

    def login_for(self, url: str) -> bytes | None:
        return self._logins.header_for(url)

    def log(self, request: Request, refused: Refused) -> None:
        message = str(refused)
        is_new = refused.reason in _WARNED_REASONS and message not in self._warned
        if is_new and len(self._warned) < _MAX_WARNINGS:
            self._warned.add(message)
            logger.warning("Refused: %s", message)
        else:
            logger.debug("Refused %s: %s", without_userinfo(request.url), message)


_guards: WeakKeyDictionary[Crawler, Guard] = WeakKeyDictionary()


def guard_of(crawler: Crawler) -> Guard:
    if crawler not in _guards:
        _guards[crawler] = Guard(crawler.settings)
    return _guards[crawler]


def declare_start_urls(crawler: Crawler, urls: Iterable[str]) -> None:
    """Trust the URLs that the user typed: their private address, and their login."""
    for url in urls:
        guard_of(crawler).declare(url)


def report(crawler: Crawler, request: Request, refused: Refused) -> Refused:
    """Count and log a refusal, and hand it back to be raised."""
    assert crawler.stats is not None
    crawler.stats.inc_value(f"newsclip/refused/{refused.reason}")
    guard_of(crawler).log(request, refused)
    return refused
