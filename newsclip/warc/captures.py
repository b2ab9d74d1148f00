"""A page as it was stored, and its extraction, which runs in a worker."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO

from warcio.bufferedreaders import ChunkedDataReader

from newsclip.config import Config
from newsclip.extraction.analysis import analyse
from newsclip.extraction.decoding import decode
from newsclip.extraction.metadata.rights import opt_outs_in_headers
from newsclip.extraction.metadata.site_rights import opt_outs_in_usage
from newsclip.extraction.result import PageResult
from newsclip.text.compression import decompress
from newsclip.warc.files import is_data

_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
_FIRST_CHUNK = re.compile(rb"[0-9a-fA-F]+(?:;.*)?\r\n")
_LAST_CHUNK = re.compile(rb"\r\n0+(?:;.*)?\r\n")
_TAIL_BYTES = 1024  # room for trailers, or for comments after `</html>`


@dataclass(frozen=True, slots=True)
class Capture:
    name: str  # for messages
    url: str | None
    body: bytes  # as it was sent, cut off somewhere past `max_page_bytes`
    headers: Mapping[str, str]  # by their names in lower case
    fetched_at: str | None = None
    is_truncated: bool = False  # the archive says that it holds only a part
    opt_outs: Sequence[str] = ()  # those that its site declared for it
    aliases: Sequence[str] = ()  # other URLs that links to it may use


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file or response that gives no article. A redirect has a `location`."""

    reason: str
    url: str | None = None
    location: str | None = None


Entry = Capture | Skipped
DAMAGED = Skipped("damaged")


def extract_capture(capture: Capture, config: Config) -> PageResult | Skipped:
    limit = config.options.max_page_bytes
    packed, lacks_bytes = _unchunked(capture)
    # Some archivers store the decoded body under the headers that it came with.
    coding = "" if _MARKUP.match(packed) else capture.headers.get("content-encoding")
    body = decompress(packed, coding, limit + 1) if coding else packed
    if body is None:
        return DAMAGED
    content_type = capture.headers.get("content-type")
    if content_type and is_data(body):  # servers often call a feed HTML
        return Skipped("not_a_page")
    html = decode(body, content_type) if len(body) <= limit else body
    result = analyse(html, capture.url, config.method, config.options).result
    result = _with_opt_outs(result, capture)
    # Servers misstate lengths, so a page that reaches its end is believed.
    is_cut_short = b"</html>" not in body[-_TAIL_BYTES:].lower() and (
        lacks_bytes or (coding and _breaks_off(packed, coding, body))
    )
    if capture.is_truncated or is_cut_short:
        return replace(result, flaw=result.flaw or "truncated")
    return result


def _with_opt_outs(result: PageResult, capture: Capture) -> PageResult:
    headers = capture.headers
    robots_tags = headers.get("x-robots-tag", "").split("\n")
    found = opt_outs_in_headers(robots_tags, headers.get("tdm-reservation"))
    usage = opt_outs_in_usage(headers.get("content-usage", ""))
    opt_outs = tuple(
        sorted({*result.metadata.opt_outs, *found, *usage, *capture.opt_outs})
    )
    return replace(result, metadata=replace(result.metadata, opt_outs=opt_outs))


def _unchunked(capture: Capture) -> tuple[bytes, bool]:
    """Return the body, and whether it ends before its headers say that it does."""
    body, header = capture.body, capture.headers.get
    is_chunked = "chunked" in header("transfer-encoding", "").lower()
    if is_chunked and _FIRST_CHUNK.match(body):
        is_ended = _LAST_CHUNK.search(body[-_TAIL_BYTES:])
        return ChunkedDataReader(BytesIO(body)).read(), not is_ended
    # Common Crawl keeps the server's length under a name of its own.
    length = header("x-crawler-content-length") or header("content-length", "")
    return body, bool(re.fullmatch("[0-9]{1,18}", length)) and int(length) > len(body)


def _breaks_off(packed: bytes, coding: str, body: bytes) -> bool:
    from newsclip.safety.truncation import is_cut_short  # imports Scrapy

    return is_cut_short(coding.lower().encode(), packed, body)
