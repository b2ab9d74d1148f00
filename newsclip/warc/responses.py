"""The pages, redirects and failures that the records of an archive hold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from io import BytesIO
from typing import Any

from warcio.statusandheaders import StatusAndHeadersParser

from newsclip.storage.warc import OPT_OUTS_FIELD
from newsclip.text.sniffing import is_html
from newsclip.urls import absolute_url
from newsclip.warc.captures import DAMAGED, Capture, Entry, Skipped
from newsclip.warc.files import OPENING_BYTES, gunzip_opening
from newsclip.warc.parsing import Record, read_records

_FRAMING_BYTES = 1 << 20  # room beside a page for HTTP headers and chunk marks
_HTTP = StatusAndHeadersParser([], verify=False)


def read_warc(file: Any, max_page_bytes: int) -> Iterator[Entry]:
    """Yield an entry for each response in a seekable WARC or ARC file."""
    for record in read_records(file, max_page_bytes + _FRAMING_BYTES):
        if record is None:
            yield DAMAGED
        elif record.type in ("response", "resource"):
            yield _entry(record)
        elif record.type == "revisit":
            yield Skipped("repeated")
        elif record.type == "continuation":
            yield Skipped("later_segment")
        elif record.type == "conversion":  # as in Common Crawl's WET files
            yield Skipped("not_a_page")


def _entry(record: Record) -> Entry:
    url = absolute_url(record.headers.get("warc-target-uri"), None)
    if url is None:
        return Skipped("not_a_page")
    url = url.partition("#")[0]
    if record.type == "resource":
        headers = {"content-type": record.headers.get("content-type", "")}
        status, body = "200", record.block
    else:
        status, headers, body = _split_response(record.block)
    if status != "200":
        target = headers.get("location") if status.startswith("3") else None
        reason = f"http_{status}" if status.isdigit() else "not_a_page"
        return Skipped(reason, url, absolute_url(target, url))
    opening = gunzip_opening(body[:OPENING_BYTES])
    if not is_html(opening, headers.get("content-type", "")):
        return Skipped("not_a_page", url)
    is_part = bool(record.headers.keys() & {"warc-truncated", "warc-segment-number"})
    opt_outs = record.headers.get(OPT_OUTS_FIELD.lower(), "").split()
    return Capture(url, url, body, headers, _time_of(record), is_part, opt_outs)


def _split_response(block: bytes) -> tuple[str, dict[str, str], bytes]:
    """Return the status, headers and body that follow any interim (1xx) responses."""
    stream = BytesIO(block)
    with suppress(EOFError):
        while (response := _HTTP.parse(stream)).get_statuscode()[:1] in ("1", ""):
            pass
        headers: dict[str, str] = {}
        for name, value in response.headers:
            # Only a list may be repeated; of any other header the first counts.
            if (name := name.lower()) == "x-robots-tag" and name in headers:
                headers[name] += f"\n{value}"
            headers.setdefault(name, value)
        return response.get_statuscode(), headers, stream.read()
    return "", {}, b""


def _time_of(record: Record) -> str | None:
    digits = re.sub(r"\D", "", record.headers.get("warc-date", ""))[:14]
    with suppress(ValueError):
        return datetime.strptime(f"{digits}Z", "%Y%m%d%H%M%S%z").isoformat()
    return None
