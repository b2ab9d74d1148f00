"""The request for a further page of a story, made the way its first page was asked for."""

from urllib.parse import urlsplit

from scrapy import Request
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from newsclip.crawling.reader import address_of

# The keys that say how to reach a site. The rest of `meta` describes one request, or is the spider's own.
_INHERITED_META = (
    "_auth_proxy", "_scheme_proxy", "autothrottle_", "bindaddress", "cookiejar", "dont_cache",
    "dont_merge_cookies", "dont_obey_robotstxt", "dont_retry", "download_slot", "download_timeout",
    "impersonate", "max_retry_times", "newsclip_", "playwright", "proxy", "zyte_api",
)  # fmt: skip
# These would share the spider's browser tab, or open one that nobody closes.
_NEVER_INHERITED = ("playwright_page", "playwright_include_page")
_HEADERS_OF_ONE_REQUEST = (b"content-", b"if-", b"range", b"referer")
_SECRET_HEADERS = (b"authorization", b"cookie")


def continuation_request(url: str, first: Response, max_bytes: int) -> Request:
    original = first.request or Request(first.url)
    meta = {
        key: value
        for key, value in original.meta.items()
        if isinstance(key, str)
        and key.startswith(_INHERITED_META)
        and key not in _NEVER_INHERITED
    }
    meta["download_maxsize"] = min(
        original.meta.get("download_maxsize") or max_bytes, max_bytes
    )
    # The host is the first page's, which the crawl has already accepted.
    meta.update(dont_redirect=True, allow_offsite=True)
    downgraded = first.url.startswith("https:") and not url.startswith("https:")
    left_out = _HEADERS_OF_ONE_REQUEST + (_SECRET_HEADERS if downgraded else ())
    request = Request(url, callback=NO_CALLBACK, meta=meta, priority=original.priority)
    for name, values in original.headers.items():
        if not name.lower().startswith(left_out):
            request.headers.setlist(name, values)
    if not downgraded:
        request.headers["Referer"] = address_of(first)
    return request


def stays_on_host(url: str, first_url: str) -> bool:
    """The same name and port; a step between http and https is allowed."""
    try:
        here, first = urlsplit(url), urlsplit(first_url)
        same_port = here.port == first.port or {here.port, first.port} <= {
            None,
            80,
            443,
        }
    except ValueError:
        return False
    return (
        here.scheme in ("http", "https")
        and here.hostname == first.hostname
        and same_port
    )
