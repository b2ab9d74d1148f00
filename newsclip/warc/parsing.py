"""The responses in a WARC file. warcio reads records; after damage we find the next."""

import gzip
import io
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import redirect_stderr, suppress
from datetime import datetime
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader

from newsclip.urls import absolute_url
from newsclip.warc.captures import DAMAGED, Capture, Skipped
from newsclip.warc.files import GZIP_MAGIC, OPENING_BYTES, gunzip_opening, kind_of

Entry = Capture | Skipped

_SEARCH_BYTES = 1 << 20
_VERSION_LINE = re.compile(rb"WARC/\d\.\d\d?\r?\n")
_RECORD_START = re.compile(re.escape(GZIP_MAGIC) + b"|WARC/")


class _RaiseOnWrite(io.StringIO):
    """warcio only prints a bad checksum or length, and reads on out of step."""

    def write(self, complaint: str) -> int:
        raise ValueError(complaint)


def read_warc(file: Any, max_bytes: int) -> Iterator[Entry]:
    """Yield an entry for each response in a seekable file."""
    if _is_gzipped_whole(file):
        file = gzip.GzipFile(fileobj=file)
    try:
        start: int | None = 0
        while start is not None:
            end = yield from _read_until_damage(file, start, max_bytes)
            if not gunzip_opening(_read_at(file, end, OPENING_BYTES)).strip():
                return
            start = _next_record(file, end + 1)
            yield DAMAGED
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield DAMAGED  # one gzip stream cannot be read past a fault


def _read_until_damage(
    file: Any, start: int, max_bytes: int
) -> Generator[Entry, None, int]:
    """Return the offset at which the sound records end."""
    is_plain = _read_at(file, start, 3) != GZIP_MAGIC  # gzip has its own checksum
    file.seek(start)
    records = ArchiveIterator(file, check_digests=is_plain)
    while True:
        try:
            with redirect_stderr(_RaiseOnWrite()):
                record = next(records)
                entry = _entry(record, max_bytes)
                records.read_to_end()
        except Exception:  # the end, or one of warcio's many failures on bad bytes
            return start
        if not _is_sound(record):
            return start
        start = records.offset
        if entry:
            yield entry


def _is_sound(record: Any) -> bool:
    # The payload's digest is no test: archivers differ on whether it covers chunks.
    if "block digest failed" in str(record.digest_checker.problems):
        return False
    # A header that is cut off runs into the next record's.
    names = [name.lower() for name, _ in record.rec_headers.headers]
    is_whole = names.count("warc-type") == 1 and "content-length" in names
    return is_whole and not record.raw_stream.limit


def _entry(record: Any, max_bytes: int) -> Entry | None:
    if record.rec_type not in ("response", "resource", "revisit"):
        return None
    warc, http = record.rec_headers, record.http_headers
    url = absolute_url(warc["WARC-Target-URI"], None)
    if url is None or record.rec_type == "revisit":
        return Skipped("repeated" if url else "not_a_page")
    url, header = url.partition("#")[0], (http or warc).get_header
    if http and (status := http.get_statuscode()) != "200":
        location = absolute_url(header("Location"), url) if status[:1] == "3" else None
        reason = f"http_{status}" if status.isdigit() else "not_a_page"
        return Skipped(reason, url, location)
    content_type = header("Content-Type", "")
    if content_type and "html" not in content_type.lower():
        return Skipped("not_a_page", url)
    stream = record.raw_stream
    if "chunked" in header("Transfer-Encoding", "").lower():
        stream = ChunkedDataReader(stream)
    body = stream.read(max_bytes + 1)
    if not content_type and kind_of(body[:OPENING_BYTES], "") != "page":
        return Skipped("not_a_page", url)
    encoding, is_cut = header("Content-Encoding"), warc["WARC-Truncated"] is not None
    return Capture(url, url, body, content_type, encoding, _time_of(warc), is_cut)


def _time_of(warc: Any) -> str | None:
    with suppress(ValueError):
        to_the_second = warc.get_header("WARC-Date", "")[:19]
        return datetime.fromisoformat(f"{to_the_second}+00:00").isoformat()
    return None


def _is_gzipped_whole(file: Any) -> bool:
    """Tell whether `gzip` was run on a plain file, and not on each record."""
    file.seek(0)
    records = ArchiveIterator(file)
    # A damaged first record is met again, and counted, when it is read.
    with suppress(Exception), redirect_stderr(_RaiseOnWrite()):
        next(records)
        records.read_to_end()
    file.seek(0)
    return bool(records.next_line and records.reader and records.reader.decompressor)


def _next_record(file: Any, offset: int) -> int | None:
    while window := _read_at(file, offset, _SEARCH_BYTES + OPENING_BYTES):
        for found in _RECORD_START.finditer(window):
            opening = window[found.start() : found.start() + OPENING_BYTES]
            if _VERSION_LINE.match(gunzip_opening(opening)):
                return offset + found.start()
        offset += _SEARCH_BYTES
    return None


def _read_at(file: Any, offset: int, size: int) -> bytes:
    file.seek(offset)
    return bytes(file.read(size))
