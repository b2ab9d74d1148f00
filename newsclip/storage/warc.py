"""Write responses to a series of `.warc.gz` files that a kill leaves readable."""

import gzip
import os
import secrets
import time
from collections.abc import Collection
from io import BytesIO, FileIO
from pathlib import Path
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

OPT_OUTS_FIELD = "Newsclip-Opt-Outs"  # what robots.txt or tdmrep.json said of the page

_GZIP_LEVEL = 6  # the `gzip` command's default; warcio's own is 9, which is much slower


class _RawHeaders(StatusAndHeaders):  # type: ignore[misc]
    """Keeps the bytes that were sent. warcio would percent-encode a whole value."""

    def __init__(self, status: str, headers: list[tuple[bytes, bytes]]) -> None:
        pairs = [(key.decode("latin-1"), one.decode("latin-1")) for key, one in headers]
        super().__init__(status, pairs, "HTTP/1.1")

    def to_ascii_bytes(self, filter_func: Any = None) -> bytes:
        return bytes(self.to_bytes(filter_func, "latin-1"))


class WarcFiles:
    """Each record is one gzip member, and reaches the file in one write."""

    def __init__(self, folder: Path, max_bytes: int, user_agent: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._max_bytes, self._user_agent = folder, max_bytes, user_agent
        # The random part keeps apart the files of workers that share a folder.
        started = time.strftime("%Y%m%d%H%M%S", time.gmtime())
        self._prefix, self._serial = f"newsclip-{started}-{secrets.token_hex(4)}", 0
        self._buffer = BytesIO()
        self._writer = WARCWriter(self._buffer, gzip=False, warc_version="1.1")
        self._file: FileIO | None = None
        self._open()  # to fail before anything is fetched

    def write(
        self,
        url: str,
        status: str,
        headers: list[tuple[bytes, bytes]],
        body: bytes,
        is_truncated: bool = False,
        opt_outs: Collection[str] = (),
    ) -> None:
        fields = {"WARC-Truncated": "unspecified"} if is_truncated else {}
        if opt_outs:
            fields[OPT_OUTS_FIELD] = " ".join(sorted(opt_outs))
        record = self._writer.create_warc_record(
            url,
            "response",
            BytesIO(body),
            len(body),
            http_headers=_RawHeaders(status, headers),
            warc_headers_dict=fields,
        )
        file = self._file or self._open()
        self._append(file, record)
        if file.tell() >= self._max_bytes > 0:
            self.close()

    def close(self) -> None:
        if file := self._file:
            self._file = None
            with file:
                os.fsync(file.fileno())

    def _open(self) -> FileIO:
        name = f"{self._prefix}-{self._serial:05}.warc.gz"
        self._serial += 1
        self._file = FileIO(self._folder / name, "x")
        info = {
            "software": "newsclip",
            "format": "WARC File Format 1.1",
            "http-header-user-agent": self._user_agent,
        }
        self._append(self._file, self._writer.create_warcinfo_record(name, info))
        return self._file

    def _append(self, file: FileIO, record: Any) -> None:
        self._buffer.truncate(self._buffer.seek(0))
        self._writer.write_record(record)
        unwritten = memoryview(gzip.compress(self._buffer.getvalue(), _GZIP_LEVEL))
        start = file.tell()
        try:
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
        except OSError:
            file.truncate(file.seek(start))
            raise
