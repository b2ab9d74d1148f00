"""What a response is, and the `meta` keys by which components speak of one."""

from contextlib import suppress
from datetime import timezone
from email.utils import parsedate_to_datetime
from time import time
from typing import TYPE_CHECKING

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.http.request import NO_CALLBACK

from newsclip.extraction.metadata.rights import opt_outs_in_headers
from newsclip.extraction.metadata.site_rights import opt_outs_in_usage
from newsclip.storage.values import Validators
from newsclip.text.sniffing import is_html
from newsclip.urls import absolute_url

if TYPE_CHECKING:
    from newsclip.harvest.policy.visit import Visit

STORY = "newsclip_story"  # True, False, or the URL of the story that items belong to
VISIT = "newsclip_visit"  # the harvest's `Visit`
SITE = "newsclip_site"  # the `Site` of the outlet for which a harvest asks
DECISION = "newsclip_decision"  # a stored record to write again, and the rule for it
EXPECTS_FEED = "newsclip_expects_feed"  # True for what is known as a feed or sitemap

_CLOCK_SKEW = 60  # seconds


def visit_of(request: Request) -> "Visit | None":
    return request.meta.get(VISIT)


def request_aside(crawler: Crawler, visit: "Visit") -> Request:
    """Return the spider's own request for a URL, to be downloaded with no callback."""
    request: Request = crawler.spider.make_request(visit)  # type: ignore[union-attr]
    return request.replace(callback=NO_CALLBACK, errback=None)


def is_page(response: Response) -> bool:
    return is_html(response.body, header_of(response, "Content-Type"))


def is_detour(response: Response) -> bool:
    """Whether a redirect that is not permanent led to it."""
    reasons = (
        response.request.meta.get("redirect_reasons", ()) if response.request else ()
    )
    return not {301, 308}.issuperset(reasons)


def header_of(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").strip()


def url_of(response: Response) -> str:
    """Return its URL without credentials or a fragment."""
    return (absolute_url(response.url, None) or response.url).partition("#")[0]


def validators_of(response: Response) -> Validators:
    etag, modified = header_of(response, "ETag"), header_of(response, "Last-Modified")
    # Until a date in the future has passed, every change would be "not modified".
    modified = "" if is_in_future(modified) else modified
    return Validators(url_of(response), etag or None, modified or None)


def is_in_future(http_date: str | None) -> bool:
    return (http_time(http_date or "") or 0) > time() + _CLOCK_SKEW


def http_time(http_date: str) -> float | None:
    """Return the timestamp of a date in a header. All three forms are in GMT."""
    with suppress(ValueError, TypeError, OverflowError):
        moment = parsedate_to_datetime(http_date)
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
    return None


def content_type_of(response: Response) -> str:
    """An encoding that a browser or a spider gave the response wins over the page's."""
    given = getattr(response, "_encoding", None)  # `encoding` would guess, and slowly
    return f"charset={given}" if given else header_of(response, "Content-Type")


def opt_outs_of(response: Response) -> list[str]:
    tags = (tag.decode("latin-1") for tag in response.headers.getlist("X-Robots-Tag"))
    found = opt_outs_in_headers(tags, header_of(response, "TDM-Reservation"))
    return [*found, *opt_outs_in_usage(header_of(response, "Content-Usage"))]
