"""A page as it was stored, and the work of reading it, which is done in the workers."""

from dataclasses import dataclass, replace
from io import BytesIO

from w3lib.encoding import html_to_unicode

from newsclip.extraction.analysis import analyse
from newsclip.extraction.result import PageResult
from newsclip.options import Options


@dataclass(frozen=True, slots=True)
class Capture:
    name: str  # for messages
    url: str | None
    body: bytes  # cut off just past `max_page_bytes`
    content_type: str | None = None
    content_encoding: str | None = None
    fetched_at: str | None = None
    is_truncated: bool = False  # the archive says that it holds only a part
    aliases: tuple[str, ...] = ()  # other addresses that links to it may use


@dataclass(frozen=True, slots=True)
class Detour:
    """An address that gave no page: a redirect to `location`, or else a failure."""

    url: str
    reason: str
    location: str | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    reason: str


DAMAGED = Skipped("damaged")


def read_capture(
    capture: Capture, method: str, options: Options
) -> PageResult | Skipped:
    body = (
        _decompress(capture, options.max_page_bytes + 1)
        if capture.content_encoding
        else capture.body
    )
    if body is None:
        return DAMAGED
    is_declared = capture.content_type and "charset" in capture.content_type.lower()
    is_readable = is_declared and len(body) <= options.max_page_bytes
    html = html_to_unicode(capture.content_type, body)[1] if is_readable else body
    result = analyse(html, capture.url, method, options).result
    return (
        replace(result, flaw=result.flaw or "truncated")
        if capture.is_truncated
        else result
    )


def _decompress(capture: Capture, most: int) -> bytes | None:
    from urllib3 import (
        HTTPResponse,  # slow to import, and saved files have no use for it
    )
    from urllib3.exceptions import DecodeError

    # Some archivers store the decoded body under the headers that it came with.
    if capture.body[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return capture.body
    headers = {"content-encoding": capture.content_encoding or ""}
    try:
        return HTTPResponse(BytesIO(capture.body), headers, preload_content=False).read(
            most
        )
    except DecodeError:
        return None
