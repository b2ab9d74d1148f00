"""Running a page's scripts in Chromium, through scrapy-playwright.

Chromium has no network. It is handed the page that Scrapy downloaded, and all that the
page asks for is downloaded by Scrapy too. So one address guard, one robots.txt, one set
of limits and one rule for secrets hold for both. Only this module needs the extra.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count
from time import monotonic
from typing import Any, NamedTuple

from playwright.async_api import Browser as Chromium
from playwright.async_api import Error as PlaywrightError
from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod
from scrapy_playwright.provider import PlaywrightBrowserProvider

from newsclip.config import read_config
from newsclip.crawling.chromium import launch_options
from newsclip.crawling.failures import Failed, Fault
from newsclip.urls import absolute_url

logger = logging.getLogger(__name__)

Fetch = Callable[[Request], Awaitable[Response | None]]

_TABS = 4  # unless PLAYWRIGHT_MAX_CONTEXTS says otherwise
_MAX_PARTS = 300  # requests of one page; a page that is heavy with advertising has 200
_PARTS_AT_ONCE = 6  # as a browser asks of one host
_GLANCE = 0.2  # seconds between looks at a page
_QUIET = 1.0  # seconds without a request or a change, after which a page is finished
_QUIET_WITHOUT_PROSE = 4.0  # for a page that has shown only links yet
_PATIENCE = 20.0  # seconds for a page that never comes to rest
_LITTLE_TEXT = 300  # characters; a footer and "Loading…"
_SIZES = """() => {
    const length = element => element?.innerText?.length ?? 0;
    const linked = [...document.links].reduce((sum, link) => sum + length(link), 0);
    const text = length(document.body);
    return [text, text - linked, document.documentElement?.outerHTML.length ?? 0];
}"""
_NOT_FORWARDED = ("accept-encoding", "content-length", "host", "user-agent", "sec-ch-")
_NOT_RETURNED = ("content-encoding", "content-length", "transfer-encoding", "link")


class Rendered(NamedTuple):
    html: str
    has_text: bool
    has_prose: bool  # text outside links
    moved_to: str | None  # where a script has sent the reader


class _Settled(Exception):
    """Ends scrapy-playwright's download, which would go on to wait for `load`.

    That event never comes if a script has tried to leave the page while it was parsed.
    """

    def __init__(self, rendered: Rendered) -> None:
        self.rendered = rendered


class Browser:
    """Each page has a tab and a profile of its own, which end with it."""

    def __init__(self, crawler: Crawler) -> None:
        settings = self._settings = crawler.settings
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        self._handler.config.launch_options = launch_options(settings)
        self._handler.config.navigation_timeout_ms = 0  # `render` has the one limit
        self._handler.browser_provider_cls = _SandboxedProvider
        self._tabs = asyncio.Semaphore(self._handler.config.max_contexts or _TABS)
        self._max_bytes = read_config(settings).options.max_page_bytes
        self._numbers = count()
        # It would start with the engine, in every crawl. Few need it.
        self._started = asyncio.ensure_future(self._handler._maybe_launch_in_thread())

    async def render(self, page: TextResponse, agent: str, fetch: Fetch) -> Rendered:
        """Raise `Failed` if the browser fails, or the page takes too long."""
        tab, name = _Tab(page, fetch, self._max_bytes), f"page-{next(self._numbers)}"
        meta = {
            "playwright": True,
            "playwright_context": name,
            "playwright_context_kwargs": {
                "user_agent": agent,
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_page_init_callback": tab.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(tab.settle)],
            "playwright_include_page": True,  # it closes with its context
        }
        timeout = self._settings.getfloat("DOWNLOAD_TIMEOUT") or None
        async with self._tabs:
            try:
                await self._started
                download = self._handler.download_request(Request(page.url, meta=meta))
                await asyncio.wait_for(download, timeout)
            except _Settled as settled:
                return settled.rendered
            except asyncio.TimeoutError:
                message = "the page took too long in the browser (DOWNLOAD_TIMEOUT)"
                raise Failed(Fault("timeout", message, True)) from None
            except PlaywrightError as error:
                message = f"the browser failed: {error.message.splitlines()[0]}"
                raise Failed(Fault("browser_failed", message, True)) from None
            finally:
                tab.stop_loading()
                if wrapper := self._handler.context_wrappers.get(name):
                    with suppress(PlaywrightError):
                        await wrapper.context.close()
        raise Failed(Fault("browser_failed", "the browser showed no page", True))

    async def close(self) -> None:
        await self._started
        await self._handler.close()


class _SandboxedProvider(PlaywrightBrowserProvider):  # type: ignore[misc]
    """Playwright turns Chromium's sandbox off. We do so only where it cannot start."""

    async def launch_browser(self) -> Chromium:
        options = self.config.launch_options
        if "chromium_sandbox" not in options:
            with suppress(PlaywrightError):
                return await self.browser_type.launch(chromium_sandbox=True, **options)  # type: ignore[no-any-return]
        browser: Chromium = await self.browser_type.launch(**options)
        if "chromium_sandbox" not in options:
            options["chromium_sandbox"] = False
            logger.warning(
                "Chromium runs without its sandbox, which needs a user other than root "
                "and, in a container, user namespaces"
            )
        return browser


class _Tab:
    """Answers one page's requests, and tells when the page is finished."""

    def __init__(self, document: TextResponse, fetch: Fetch, max_bytes: int) -> None:
        self._moved_to: str | None = None
        self._document, self._fetch, self._max_bytes = document, fetch, max_bytes
        self._is_opened = False
        self._parts_left = _MAX_PARTS
        self._loading: set[asyncio.Future[Response | None]] = set()
        self._turns = asyncio.Semaphore(_PARTS_AT_ONCE)

    async def attach(self, page: Page, request: Request) -> None:
        page.on("popup", _close_popup)
        await page.route("**", self._answer)

    async def settle(self, page: Page) -> None:
        deadline, last_length, quiet = monotonic() + _PATIENCE, None, 0.0
        while True:
            length, prose, size = await page.evaluate(_SIZES)
            if size > self._max_bytes:
                message = "its scripts make it too large (NEWSCLIP_MAX_PAGE_BYTES)"
                raise Failed(Fault("too_large", message, False))
            # Looks are counted, since a page that is too busy to answer is not quiet.
            quiet = 0 if length != last_length or self._loading else quiet + _GLANCE
            last_length, has_prose = length, prose > _LITTLE_TEXT
            is_quiet = quiet > (_QUIET if has_prose else _QUIET_WITHOUT_PROSE)
            if is_quiet or self._moved_to or monotonic() > deadline:
                break
            await asyncio.sleep(_GLANCE)
        html, has_text = await page.content(), length > _LITTLE_TEXT
        raise _Settled(Rendered(html, has_text, has_prose, self._moved_to))

    def stop_loading(self) -> None:
        self._parts_left = 0
        for part in self._loading:
            part.cancel()

    async def _answer(self, route: Route) -> None:
        asked = route.request
        with suppress(PlaywrightError):  # the tab has closed
            if asked.is_navigation_request() and not asked.frame.parent_frame:
                await self._navigate(route)
            elif asked.resource_type == "stylesheet":  # a script may wait for one
                await route.fulfill(content_type="text/css", body="")
            elif response := await self._load(route):
                await route.fulfill(**_as_answer(response))
            else:
                await route.abort()

    async def _navigate(self, route: Route) -> None:
        """The tab shows one page. Any other is for Scrapy to follow, as a redirect."""
        asked, document = route.request, self._document
        if not self._is_opened:
            self._is_opened = True
            answer = _as_answer(document)
            answer["body"] = document.text
            answer["headers"]["content-type"] = "text/html; charset=utf-8"
            await route.fulfill(**answer)
            return
        url = absolute_url(asked.url, None)
        if asked.method == "GET" and url != absolute_url(document.url, None):
            self._moved_to = self._moved_to or url
        await route.fulfill(status=204)  # which leaves the page as it is

    async def _load(self, route: Route) -> Response | None:
        asked = route.request
        if (
            asked.resource_type not in ("script", "xhr", "fetch")
            or self._parts_left < 1
        ):
            return None
        self._parts_left -= 1
        self._loading.add(part := asyncio.ensure_future(self._download(route)))
        await asyncio.wait([part])
        self._loading.discard(part)
        return None if part.cancelled() else part.result()

    async def _download(self, route: Route) -> Response | None:
        asked = route.request
        headers = {
            name: value
            for name, value in (await asked.all_headers()).items()
            if not name.startswith(_NOT_FORWARDED)
        }
        request = Request(
            asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer
        )
        async with self._turns:
            return await self._fetch(request)


async def _close_popup(popup: Page) -> None:
    with suppress(PlaywrightError):
        await popup.close()


def _as_answer(response: Response) -> dict[str, Any]:
    headers = {}
    for raw, values in response.headers.items():
        if (name := raw.decode("latin-1").lower()) not in _NOT_RETURNED:
            separator = b"\n" if name == "set-cookie" else b", "
            headers[name] = separator.join(values).decode("latin-1")
    return {"status": response.status, "headers": headers, "body": response.body}
