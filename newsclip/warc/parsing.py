"""The records of a WARC or ARC file. warcio reads them; we get past any damage."""

import base64
import gzip
import hashlib
import io
import logging
import re
import zlib
from collections.abc import Generator, Iterator
from contextlib import redirect_stderr, suppress
from typing import Any, NamedTuple

from warcio.archiveiterator import ARCIterator, WARCIterator

from newsclip.warc.files import ARC_HEADER, GZIP_MAGIC, OPENING_BYTES, gunzip_opening
from newsclip.warc.streams import ReplayableStream

_CHUNK_BYTES = 1 << 20
_MAX_STRAY_BYTES = 64  # too few to have been an ARC record with a page in it
_WARC_HEADER = re.compile(rb"WARC/\d\.\d\d?\r?\n")
_RECORD_START = re.compile(re.escape(GZIP_MAGIC) + b"|WARC/|https?://")

# With no handler, warcio's warning that it mended a URL would be printed as damage is.
logging.getLogger("warcio").addHandler(logging.NullHandler())


class Record(NamedTuple):
    type: str
    headers: dict[str, str]  # by their WARC names, in lower case
    block: bytes  # no more than was asked for


class _Damage(Exception):
    pass


class _RaiseOnWrite(io.StringIO):
    """warcio only prints a bad checksum or length, and reads on out of step."""

    def write(self, complaint: str) -> int:
        raise _Damage(complaint)


def read_records(file: Any, max_bytes: int) -> Iterator[Record | None]:
    """Yield each sound record of a seekable file, and None for a damaged stretch."""
    opening = gunzip_opening(_read_at(file, 0, OPENING_BYTES))
    is_arc = bool(ARC_HEADER.search(opening) and not _WARC_HEADER.search(opening))
    if _is_gzipped_whole(file, is_arc):
        file = ReplayableStream(gzip.GzipFile(fileobj=file).read1)
    try:
        start: int | None = 0
        while start is not None:
            end, is_lost = yield from _read_until_damage(file, start, is_arc, max_bytes)
            rest = _read_at(file, end, OPENING_BYTES)
            if not gunzip_opening(rest).strip():
                return
            start = _next_record(file, end + 1, ARC_HEADER if is_arc else _WARC_HEADER)
            gap = start - end if start else len(rest)
            if is_lost and not (is_arc and gap <= _MAX_STRAY_BYTES):
                yield None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        yield None  # one gzip stream cannot be read past a fault


def _read_until_damage(
    file: Any, start: int, is_arc: bool, max_bytes: int
) -> Generator[Record, None, tuple[int, bool]]:
    """Return the offset at which reading failed, and whether a record was lost."""
    is_plain = _read_at(file, start, len(GZIP_MAGIC)) != GZIP_MAGIC
    records = _iterator_at(file, start, is_arc)
    while True:
        record = None
        try:
            with redirect_stderr(_RaiseOnWrite()):
                record = _read(next(records), is_plain, max_bytes)
                records.read_to_end()
        except Exception:  # the end, or one of warcio's many failures on bad bytes
            # Stray bytes often follow a sound ARC record. One that was cut off is told
            # by the next record's header inside it.
            if not (is_arc and record) or ARC_HEADER.search(record.block):
                return start, True
            yield record
            return start + (len(record.block) if is_plain else 0), False
        start = records.offset
        yield record


def _read(record: Any, check_digest: bool, max_bytes: int) -> Record:
    """Read one of warcio's records to its end, or raise `_Damage`."""
    pairs = [(name.lower(), value) for name, value in record.rec_headers.headers]
    headers = dict(pairs)
    if record.format == "arc":
        if not ARC_HEADER.match(f"{' '.join(headers.values())}\n".encode()):
            raise _Damage("no ARC header")
        headers = {
            "warc-target-uri": headers["uri"],
            "warc-date": headers["archive-date"],
        }
    elif [name for name, _ in pairs].count("warc-type") != 1 or record.length is None:
        raise _Damage("the header is cut off, and may run into the next")

    # The payload's digest is no test: archivers differ on whether it covers chunks.
    algorithm, _, expected = headers.get("warc-block-digest", "").partition(":")
    algorithm = algorithm.lower().replace("-", "")
    is_checked = check_digest and algorithm in ("md5", "sha1", "sha256", "sha512")
    block = record.raw_stream.read(max_bytes)
    digest = (
        hashlib.new(algorithm, block, usedforsecurity=False) if is_checked else None
    )
    while rest := record.raw_stream.read(_CHUNK_BYTES):
        if digest:
            digest.update(rest)
    if record.raw_stream.limit or (digest and not _spells(expected, digest.digest())):
        raise _Damage("the block is not as its header says")
    return Record(record.rec_type, headers, block)


def _spells(text: str, digest: bytes) -> bool:
    """Accept every encoding, since the standard names none and warcio guesses wrong."""
    encoders = (
        base64.b16encode,
        base64.b32encode,
        base64.b64encode,
        base64.urlsafe_b64encode,
    )
    spellings = [encode(digest).decode().rstrip("=").lower() for encode in encoders]
    return text.strip().rstrip("=").lower() in spellings


def _is_gzipped_whole(file: Any, is_arc: bool) -> bool:
    """Tell whether `gzip` was run on a plain file, and not on each record."""
    records = _iterator_at(file, 0, is_arc)
    # A damaged first record is met again, and counted, when it is read.
    with suppress(Exception), redirect_stderr(_RaiseOnWrite()):
        next(records)
        records.read_to_end()
    file.seek(0)
    return bool(records.next_line and records.reader and records.reader.decompressor)


def _next_record(file: Any, offset: int, header: re.Pattern[bytes]) -> int | None:
    while window := _read_at(file, offset, _CHUNK_BYTES + OPENING_BYTES):
        for found in _RECORD_START.finditer(window):
            opening = window[found.start() : found.start() + OPENING_BYTES]
            if header.match(gunzip_opening(opening)):
                return offset + found.start()
        offset += _CHUNK_BYTES
    return None


def _iterator_at(file: Any, offset: int, is_arc: bool) -> Any:
    file.seek(offset)
    return (ARCIterator if is_arc else WARCIterator)(file, no_record_parse=True)


def _read_at(file: Any, offset: int, size: int) -> bytes:
    file.seek(offset)
    return bytes(file.read(size))
