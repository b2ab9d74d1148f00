"""A page as it was stored, and its extraction, which runs in a worker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO

from w3lib.encoding import html_to_unicode

from newsclip.config import Config
from newsclip.extraction.analysis import analyse
from newsclip.extraction.result import PageResult


@dataclass(frozen=True, slots=True)
class Capture:
    name: str  # for messages
    url: str | None
    body: bytes  # cut off just past `max_page_bytes`
    content_type: str = ""
    content_encoding: str = ""
    fetched_at: str | None = None
    is_truncated: bool = False
    aliases: Sequence[str] = ()  # other URLs that links to it may use


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or response that is no page. A redirect has a `location`."""

    reason: str
    url: str | None = None
    location: str | None = None


DAMAGED = Skipped("damaged")


def extract_capture(capture: Capture, config: Config) -> PageResult | Skipped:
    body, limit = capture.body, config.options.max_page_bytes
    # Some archivers store the decoded body under the headers that it came with.
    is_markup = body[:64].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
    if capture.content_encoding and not is_markup:
        import urllib3  # slow to import, and saved files seldom need it

        headers = {"content-encoding": capture.content_encoding}
        response = urllib3.HTTPResponse(BytesIO(body), headers, preload_content=False)
        try:
            body = response.read(limit + 1)
        except urllib3.exceptions.DecodeError:
            return DAMAGED
    has_charset = "charset" in capture.content_type.lower() and len(body) <= limit
    html = html_to_unicode(capture.content_type, body)[1] if has_charset else body
    result = analyse(html, capture.url, config.method, config.options).result
    if capture.is_truncated:
        return replace(result, flaw=result.flaw or "truncated")
    return result
