"""The request for a page of a story, made the way another page was asked for."""

from typing import Any

from scrapy import Request
from scrapy.http.request import NO_CALLBACK

from newsclip.crawling.responses import SITE
from newsclip.urls import is_downgrade, without_userinfo

# The keys that say how to reach a site. The rest of `meta` describes one request.
_INHERITED_META = (
    "_auth_proxy", "_scheme_proxy", "autothrottle_", "bindaddress", "cookiejar",
    "dont_cache", "dont_merge_cookies", "dont_obey_robotstxt", "dont_retry",
    "download_slot", "download_timeout", "impersonate", "max_retry_times",
    "playwright", "proxy", "zyte_api", SITE,
)  # fmt: skip
# These would share the spider's browser tab, or open one that nobody closes.
_NEVER_INHERITED = ("playwright_page", "playwright_include_page")
_HEADERS_OF_ONE_REQUEST = (b"content-", b"if-", b"range", b"referer")
_SECRET_HEADERS = (b"authorization", b"cookie")


def request_like(model: Request, url: str, meta: dict[str, Any]) -> Request:
    """`url` must be on the model's host, since it is sent the model's secrets."""
    inherited = {
        key: value
        for key, value in model.meta.items()
        if str(key).startswith(_INHERITED_META) and key not in _NEVER_INHERITED
    }
    meta = inherited | meta | {"allow_offsite": True}
    request = Request(url, NO_CALLBACK, meta=meta, priority=model.priority)
    downgraded = is_downgrade(model.url, url)
    left_out = _HEADERS_OF_ONE_REQUEST + (_SECRET_HEADERS if downgraded else ())
    for name, values in model.headers.items():
        if not name.lower().startswith(left_out):
            request.headers.setlist(name, values)
    if not downgraded:
        request.headers["Referer"] = without_userinfo(model.url).partition("#")[0]
    return request
