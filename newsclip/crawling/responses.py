"""What a response is, and the `meta` keys by which components speak of one."""

from contextlib import suppress
from datetime import timezone
from email.utils import parsedate_to_datetime
from time import time

from scrapy.http import Response, TextResponse

from newsclip.extraction.metadata.rights import opt_outs_in_headers
from newsclip.storage.values import Validators
from newsclip.urls import absolute_url

STORY = "newsclip_story"  # True, False, or the URL of the story that items belong to
VISIT = "newsclip_visit"  # the harvest's `Visit`
SITE = "newsclip_site"  # the `Site` of the outlet for which a harvest asks
EXPECTS_FEED = "newsclip_expects_feed"  # True for what is known as a feed or sitemap

_CLOCK_SKEW = 60  # seconds


def is_page(response: Response) -> bool:
    """Whether it is HTML, by its declared type or by how it opens."""
    declared = header_of(response, "Content-Type").lower()
    opening = response.body[:1024].lower()
    return (
        "html" in declared
        or b"<html" in opening
        or b"<!doctype html" in opening
        or (not declared and isinstance(response, TextResponse) and b"<" in opening)
    )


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
    """A browser's download handler gives UTF-8, whatever the page declares."""
    is_utf8 = isinstance(response, TextResponse) and response.encoding == "utf-8"
    return "charset=utf-8" if is_utf8 else header_of(response, "Content-Type")


def opt_outs_of(response: Response) -> list[str]:
    tags = (tag.decode("latin-1") for tag in response.headers.getlist("X-Robots-Tag"))
    return opt_outs_in_headers(tags, header_of(response, "TDM-Reservation"))
