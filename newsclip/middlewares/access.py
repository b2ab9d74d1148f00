"""The downloader middlewares that send an outlet's headers and cookies, and no other's.

Each redirect passes them anew, so they judge every hop by its own address.
"""

from copy import copy
from http.cookiejar import DefaultCookiePolicy

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.cookies import CookiesMiddleware
from scrapy.http import Response
from scrapy.http.cookies import CookieJar

from newsclip.crawling.access import ANONYMOUS, Credentials, Keyring
from newsclip.urls import is_same_host, port_of

_GIVEN_COOKIE = "newsclip_given_cookie"  # the `Cookie` header without the jar's share


class AccessMiddleware:
    """It stands before Scrapy's, whose default headers fill in what it takes away."""

    def __init__(self, crawler: Crawler) -> None:
        self._keyring = Keyring.of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "AccessMiddleware":
        return cls(crawler)

    def process_request(self, request: Request) -> None:
        previous = request.meta.get("redirect_urls", [request.url])[-1]
        if not is_same_host(previous, request.url):
            request.headers.pop("Cookie", None)  # Scrapy keeps it for another port
        if not (credentials := self._keyring.for_request(request)):
            return
        if credentials.proxy:
            request.meta["proxy"] = credentials.proxy
        is_anonymous = request.meta.get(ANONYMOUS)
        if is_anonymous:
            request.headers.pop("Authorization", None)
        elif login := credentials.logins.header_for(request.url):
            request.headers["Authorization"] = login  # outlets may share a host
        for name, value in credentials.headers.items():
            if credentials.is_own_site(request.url) and not is_anonymous:
                request.headers[name] = value
            elif request.headers.get(name) == value.encode():
                del request.headers[name]


class OutletCookiesMiddleware(CookiesMiddleware):
    """Scrapy's, with jars for each outlet, which start from its cookie file.

    A `Cookie` header, which Scrapy would drop, is sent along with the jar's cookies.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        self._filled: dict[object, float | None] = {}  # a jar's file, by its time

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        if request.meta.get("dont_merge_cookies") or request.meta.get(ANONYMOUS):
            return
        request.meta["cookiejar"] = self._jar_for(request)
        header = b"; ".join(request.headers.getlist("Cookie"))
        given = request.meta.setdefault(_GIVEN_COOKIE, header)
        super().process_request(request)
        if given:
            request.headers["Cookie"] = _merge(given, request.headers.get("Cookie"))

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Response:
        if _restore_header(request):
            super().process_response(request, response)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        _restore_header(request)

    def _jar_for(self, request: Request) -> object:
        port = port_of(request.url)
        if not (credentials := Keyring.of(self.crawler).for_request(request)):
            return port
        key = credentials.site.name, port
        credentials.refresh_cookies()
        if self._filled.get(key) != credentials.cookies_modified:
            self._filled[key] = credentials.cookies_modified
            self.jars[key] = _jar_of(credentials, port)
        return key


def _jar_of(credentials: Credentials, port: int | None) -> CookieJar:
    # By default Python sends one host's cookie to its subdomains too.
    strictly = DefaultCookiePolicy.DomainStrictNonDomain
    jar = CookieJar(DefaultCookiePolicy(strict_ns_domain=strictly))
    for cookie in credentials.cookies_at(port):
        jar.set_cookie(copy(cookie))
    return jar


def _merge(given: bytes, from_jar: bytes | None) -> bytes:
    names = {pair.partition(b"=")[0].strip() for pair in given.split(b";")}
    pairs = from_jar.split(b"; ") if from_jar else []
    return b"; ".join([given, *(p for p in pairs if p.partition(b"=")[0] not in names)])


def _restore_header(request: Request) -> bool:
    """Take the jar's cookies out, so that a redirect or later page starts afresh.

    Return whether a jar was used.
    """
    if (given := request.meta.pop(_GIVEN_COOKIE, None)) is None:
        return False
    request.headers.pop("Cookie", None)
    if given:
        request.headers["Cookie"] = given
    return True
