"""Write responses to a series of `.warc.gz` files that a kill leaves readable."""

import gzip
import os
import secrets
import tempfile
import time
from io import BytesIO, FileIO
from pathlib import Path
from typing import Any

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

_GZIP_LEVEL = 6  # the `gzip` command's default; warcio's own is 9, which is much slower


class WarcFiles:
    """Each record is one gzip member, and reaches the file in one write."""

    def __init__(self, folder: Path, max_bytes: int, user_agent: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()  # to fail before anything is fetched
        self._folder, self._max_bytes, self._user_agent = folder, max_bytes, user_agent
        # The random part keeps apart the files of workers that share a folder.
        started = time.strftime("%Y%m%d%H%M%S", time.gmtime())
        self._prefix, self._serial = f"newsclip-{started}-{secrets.token_hex(4)}", 0
        self._buffer = BytesIO()
        self._writer = WARCWriter(self._buffer, gzip=False, warc_version="1.1")
        self._file: FileIO | None = None

    def write(
        self,
        url: str,
        status: str,
        headers: list[tuple[str, str]],
        body: bytes,
        is_truncated: bool = False,
    ) -> None:
        record = self._writer.create_warc_record(
            url,
            "response",
            BytesIO(body),
            len(body),
            http_headers=StatusAndHeaders(status, headers, "HTTP/1.1"),
            warc_headers_dict={"WARC-Truncated": "unspecified"} if is_truncated else {},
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
