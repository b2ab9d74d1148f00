"""The pages of a WARC file. warcio reads the records; after a damaged one, we find it the next."""

import gzip
import io
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import redirect_stderr, suppress
from datetime import datetime
from typing import IO, Any, cast

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader

from newsclip.output import utc_time
from newsclip.urls import absolute_url
from newsclip.warc.captures import DAMAGED, Capture, Detour, Skipped
from newsclip.warc.files import GZIP_MAGIC, OPENING_BYTES, gunzip_opening, kind_of

Entry = Capture | Detour | Skipped

_SEARCH_BYTES = 1 << 20
_VERSION_LINE = re.compile(rb"WARC/\d\.\d\d?\r?\n")
_RECORD_START = re.compile(re.escape(GZIP_MAGIC) + b"|WARC/")


class _Damage(Exception):
    pass


class _Alarm(io.TextIOBase):
    """warcio reports a bad checksum or length only by printing it, and then reads on out of step."""

    def write(self, complaint: str) -> int:
        raise _Damage(complaint)


def read_warc(file: IO[bytes], max_page_bytes: int) -> Iterator[Entry]:
    """An entry for each response. The file must be seekable."""
    if _is_gzipped_whole(file):
        file = cast(IO[bytes], gzip.GzipFile(fileobj=file))
    try:
        start: int | None = 0
        while start is not None:
            file.seek(start)
            stopped_at = yield from _read_until_damage(file, start, max_page_bytes)
            file.seek(stopped_at)
            if not gunzip_opening(file.read(OPENING_BYTES)).strip():
                return
            start = _next_record(file, stopped_at + 1)
            yield DAMAGED
    except (
        EOFError,
        gzip.BadGzipFile,
        zlib.error,
    ):  # one gzip stream, which cannot be read past a fault
        yield DAMAGED


def _read_until_damage(
    file: IO[bytes], start: int, max_page_bytes: int
) -> Generator[Entry, None, int]:
    """Returns the offset at which the sound records end."""
    is_plain = (
        file.read(len(GZIP_MAGIC)) != GZIP_MAGIC
    )  # gzip has a checksum of its own
    file.seek(start)
    records = ArchiveIterator(file, check_digests=is_plain)
    while True:
        try:
            with redirect_stderr(cast(IO[str], _Alarm())):
                record = next(records)
                entry = _entry(record, max_page_bytes)
                records.read_to_end()
            if not _is_sound(record):
                return start
        except (
            Exception
        ):  # the end, or any of the many ways in which warcio fails on bad bytes
            return start
        start = records.offset
        if entry:
            yield entry


def _is_sound(record: Any) -> bool:
    """Its length and digest are as it said, and its header was not cut off and run into the next record's."""
    # The payload's digest is no test: archivers differ on whether it covers the chunk marks.
    if any(
        problem.startswith("block digest failed")
        for problem in record.digest_checker.problems
    ):
        return False
    types = [
        name for name, _ in record.rec_headers.headers if name.lower() == "warc-type"
    ]
    return record.format == "warc" and len(types) == 1 and not record.raw_stream.limit


def _entry(record: Any, max_page_bytes: int) -> Entry | None:
    if record.rec_type not in ("response", "resource", "revisit"):
        return None
    url = absolute_url(record.rec_headers.get_header("WARC-Target-URI"), None)
    if url is None or record.rec_type == "revisit":
        return Skipped("repeated" if url else "not_a_page")
    url, http = url.partition("#")[0], record.http_headers
    header = (http or record.rec_headers).get_header
    if http and (status := http.get_statuscode()) != "200":
        location = (
            absolute_url(header("Location"), url) if status.startswith("3") else None
        )
        return Detour(
            url, f"http_{status}" if status.isdigit() else "not_a_page", location
        )

    content_type = header("Content-Type", "")
    if content_type and "html" not in content_type.lower():
        return Detour(url, "not_a_page")
    is_chunked = "chunked" in header("Transfer-Encoding", "").lower()
    body = (
        ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream
    ).read(max_page_bytes + 1)
    if not content_type and kind_of(body[:OPENING_BYTES], "") != "page":
        return Detour(url, "not_a_page")
    is_truncated = record.rec_headers.get_header("WARC-Truncated") is not None
    return Capture(
        url,
        url,
        body,
        content_type,
        header("Content-Encoding"),
        _time_of(record),
        is_truncated,
    )


def _time_of(record: Any) -> str | None:
    with suppress(ValueError):
        stamp = record.rec_headers.get_header("WARC-Date", "")[
            : len("2000-01-01T00:00:00")
        ]
        return utc_time(datetime.fromisoformat(f"{stamp}+00:00").timestamp())
    return None


def _is_gzipped_whole(file: IO[bytes]) -> bool:
    """A WARC file is compressed record by record, unless someone has run `gzip` on a plain one."""
    records = ArchiveIterator(file)
    try:
        with redirect_stderr(cast(IO[str], _Alarm())):
            next(records)
            records.read_to_end()
        return bool(records.reader.decompressor and records.next_line)
    except (
        Exception
    ):  # a damaged first record is met again, and counted, when it is read
        return False
    finally:
        file.seek(0)


def _next_record(file: IO[bytes], offset: int) -> int | None:
    while True:
        file.seek(offset)
        window = file.read(_SEARCH_BYTES + OPENING_BYTES)
        for found in _RECORD_START.finditer(window):
            opening = window[found.start() : found.start() + OPENING_BYTES]
            if found.start() < _SEARCH_BYTES and _VERSION_LINE.match(
                gunzip_opening(opening)
            ):
                return offset + found.start()
        if len(window) <= _SEARCH_BYTES:
            return None
        offset += _SEARCH_BYTES
