"""What a response is, and the `meta` keys by which components speak of one."""

from scrapy.http import Response, TextResponse

from newsclip.storage.values import Validators
from newsclip.urls import absolute_url

STORY = "newsclip_story"  # True, False, or the URL of the story that items belong to
VISIT = "newsclip_visit"  # the harvest's `Visit`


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
    values = (header_of(response, name) or None for name in ("ETag", "Last-Modified"))
    return Validators(url_of(response), *values)


def content_type_of(response: Response) -> str:
    """A browser's download handler gives UTF-8, whatever the page declares."""
    is_utf8 = isinstance(response, TextResponse) and response.encoding == "utf-8"
    return "charset=utf-8" if is_utf8 else header_of(response, "Content-Type")
