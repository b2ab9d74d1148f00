"""The downloader middlewares that read a `browser` outlet's pages in Chromium."""

import asyncio
from time import monotonic
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.http.request import NO_CALLBACK

from newsclip.config import read_config
from newsclip.crawling.access import ANONYMOUS, PAGE_PART, Keyring
from newsclip.crawling.failures import Failed, Fault, describe_failure, describe_status
from newsclip.crawling.requests import request_like
from newsclip.crawling.responses import EXPECTS_FEED, SITE, STORY, header_of
from newsclip.safety.middlewares import BoundedCompressionMiddleware
from newsclip.text.sniffing import is_html, sniff
from newsclip.urls import is_hosted_on, site_key
from newsclip.urls.hints import is_on_site

if TYPE_CHECKING:
    from newsclip.crawling.browser import Browser

# These describe the download. A page's shell stays the same when its story changes.
_STALE_HEADERS = ("Content-Encoding", "Content-Length", "ETag", "Last-Modified")
_SCRIPT_CACHE_BYTES = 50_000_000
_SCRIPT_CACHE_SECONDS = 600


class BrowserMiddleware:
    """It stands next to the downloader, so all others see only the finished page."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._compression = BoundedCompressionMiddleware(crawler=crawler)
        self._scripts = _ScriptCache()
        self._browser: Browser | None = None
        crawler.signals.connect(self._close, signals.spider_closed)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "BrowserMiddleware":
        return cls(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        if response.status != 200 or not _wants_browser(request):
            return response
        page = self._compression.process_response(request, response)
        if not isinstance(page, TextResponse) or not _is_page(page):
            return response
        if not self._browser:
            from newsclip.crawling.browser import Browser

            self._browser = Browser(self._crawler)
        parts = _Parts(self._crawler, request, self._scripts)
        agent = (request.headers.get("User-Agent") or b"").decode("latin-1")
        rendered = await self._browser.render(page, agent, parts.fetch)
        self._crawler.stats.inc_value("newsclip/browser/pages")
        headers = page.headers.copy()
        for name in _STALE_HEADERS:
            headers.pop(name, None)
        if rendered.moved_to and not rendered.has_prose:
            headers["Location"] = rendered.moved_to
            return Response(page.url, 302, headers)
        is_whole = rendered.has_prose if request.meta.get(STORY) else rendered.has_text
        if parts.fault and not is_whole:
            raise Failed(parts.fault)  # or the story would pass for an empty page
        headers["Content-Type"] = "text/html; charset=utf-8"
        body = rendered.html.encode(errors="replace")
        return HtmlResponse(page.url, 200, headers, body, ["browser"], encoding="utf-8")

    async def _close(self) -> None:
        if self._browser:
            await self._browser.close()


class PagePartMiddleware:
    """Downloads what a page asks for at once. The page has waited its turn for all."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "PagePartMiddleware":
        return cls(crawler)

    async def process_request(self, request: Request) -> Response | None:
        if not request.meta.get(PAGE_PART):
            return None
        handlers = self._crawler.engine.downloader.handlers
        return await handlers.download_request_async(request)


class _Parts:
    """Downloads the scripts and data of one page."""

    def __init__(self, crawler: Crawler, page: Request, cache: "_ScriptCache") -> None:
        self.fault: Fault | None = None  # of the first part on its own site that failed
        self._crawler, self._page, self._cache = crawler, page, cache
        self._blocked_hosts = read_config(crawler.settings).options.blocked_hosts
        self._credentials = Keyring.of(crawler).for_site(page.meta[SITE])

    async def fetch(self, asked: Request) -> Response | None:
        if is_hosted_on(asked.url, self._blocked_hosts):
            return None
        is_own = is_on_site(asked.url, site_key(self._page.url))
        # Another site's page must not read the outlet with the user's subscription.
        is_anonymous = not (is_own or self._credentials.is_own_site(self._page.url))
        key = self._credentials.site.name, is_anonymous, asked.method, asked.url
        if response := self._cache.get(key):
            return response
        meta = {PAGE_PART: True, ANONYMOUS: is_anonymous, "dont_cache": True}
        like = request_like(self._page, asked.url, meta)  # whose headers are not for it
        request = asked.replace(callback=NO_CALLBACK, meta=like.meta)
        try:
            response = await self._crawler.engine.download_async(request)
        except asyncio.CancelledError:
            self._note(asked, is_own, Fault("timeout", "it took too long", True))
            raise
        except Exception as error:
            fault = describe_failure(error)
        else:
            if response.status < 500 and response.status != 429:
                self._cache.add(key, response)
                return response
            fault = describe_status(response.status)
        self._note(asked, is_own, fault)
        return None

    def _note(self, asked: Request, is_own: bool, fault: Fault) -> None:
        self._crawler.stats.inc_value(f"newsclip/browser/failed_parts/{fault.reason}")
        if is_own and not self.fault:
            message = f"its scripts lack {asked.url.partition('?')[0]}: {fault.message}"
            self.fault = fault._replace(message=message, temporary=True)


class _ScriptCache:
    """An outlet's pages share their scripts. It starts afresh when full or old."""

    def __init__(self) -> None:
        self._clear()

    def get(self, key: object) -> Response | None:
        if monotonic() > self._expiry:
            self._clear()
        return self._responses.get(key)

    def add(self, key: object, response: Response) -> None:
        is_script = "javascript" in header_of(response, "Content-Type")
        is_fresh_only = "no-" in header_of(response, "Cache-Control")
        if response.status == 200 and is_script and not is_fresh_only:
            if self._size + len(response.body) > _SCRIPT_CACHE_BYTES:
                self._clear()
            self._responses[key] = response
            self._size += len(response.body)

    def _clear(self) -> None:
        self._responses: dict[object, Response] = {}
        self._size = 0
        self._expiry = monotonic() + _SCRIPT_CACHE_SECONDS


def _wants_browser(request: Request) -> bool:
    meta = request.meta
    is_page = not (meta.get(EXPECTS_FEED) or meta.get(PAGE_PART))
    return is_page and SITE in meta and meta[SITE].access.browser


def _is_page(response: Response) -> bool:
    """Servers label feeds and sitemaps as HTML, so the content decides."""
    body, declared = response.body, header_of(response, "Content-Type")
    is_data = sniff(body) in ("feed", "json") or b"<" not in body[:4096]
    return is_html(body, declared) and not is_data
