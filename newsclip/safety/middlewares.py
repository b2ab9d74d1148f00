"""Downloader middlewares: what may be asked for, and what may be unpacked."""

import gzip

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.utils.httpobj import urlparse_cached

from newsclip.safety.guard import guard_of, report
from newsclip.safety.refusal import Refused
from newsclip.safety.truncation import is_cut_short
from newsclip.urls import WEB_SCHEMES, port_of, without_userinfo

# RFC 9309 lets a crawler stop reading robots.txt here.
_ROBOTS_BYTES = 512_000
# Real servers apply one coding, or two by mistake. Each may cost a limit's worth.
_MAX_CODINGS = 3


class RequestGuardMiddleware:
    """Admits only http(s), and keeps each site's login and cookies to that site."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._guard = guard_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "RequestGuardMiddleware":
        return cls(crawler)

    def process_request(self, request: Request) -> Request | None:
        parts = urlparse_cached(request)
        if parts.scheme not in WEB_SCHEMES or not parts.hostname:
            refused = Refused("not_http", "only http and https are fetched")
            raise report(self._crawler, request, refused)
        if "@" in parts.netloc:
            return request.replace(url=without_userinfo(request.url))
        if login := self._guard.login_for(request.url):
            request.headers["Authorization"] = login
        # Cookies know nothing of ports, yet two ports of one host may be two sites.
        request.meta["cookiejar"] = port_of(request.url)
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        body = response.body
        if len(body) > _ROBOTS_BYTES and request.meta.get("dont_obey_robotstxt"):
            first_url = request.meta.get("redirect_urls", [request.url])[0]
            if first_url.endswith("/robots.txt"):
                return response.replace(body=body[:_ROBOTS_BYTES].rpartition(b"\n")[0])
        if len(body) > self._guard.limits.bulky_bytes and body[:2] != b"\x1f\x8b":
            # It waits its turn packed, and `parse_feed` unpacks it as a .gz file.
            body = gzip.compress(body, compresslevel=1)
            return Response(response.url, response.status, response.headers, body)
        return response


class BoundedCompressionMiddleware(HttpCompressionMiddleware):
    """Scrapy's decompression, held to the limit for the kind of response."""

    def __init__(self, *, crawler: Crawler) -> None:
        super().__init__(crawler=crawler)
        self.crawler = crawler

    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if not (codings := response.headers.getlist("Content-Encoding")):
            return response
        if b",".join(codings).count(b",") >= _MAX_CODINGS:
            refused = Refused("too_large", "it is compressed many times over")
            raise report(self.crawler, request, refused)
        maxsize = self.crawler.settings.getint("DOWNLOAD_MAXSIZE")
        limit = guard_of(self.crawler).limits.for_response(
            request, response.headers, maxsize
        )
        # A copy carries the limit, which must not pass to a redirect or retry.
        bounded = request.replace(meta={"download_maxsize": limit.size})
        outermost = codings[-1].rpartition(b",")[2].strip().lower()
        try:
            unpacked = super().process_response(bounded, response)
        except IgnoreRequest:
            refused = limit.refusal()
        else:
            if response.status != 200 or not is_cut_short(
                outermost, response.body, unpacked.body
            ):
                return unpacked
            refused = Refused("truncated", "the compressed response breaks off")
        # Raised out here, it holds no traceback that keeps the unpacked bytes alive.
        raise report(self.crawler, request, refused)
