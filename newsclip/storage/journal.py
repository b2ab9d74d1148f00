"""The JSONL output. A story is harvested once its line is in the file."""

import glob
import json
import os
import re
import select
import socket
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import Any

from newsclip.storage.errors import BrokenPipe, Busy, StorageError
from newsclip.storage.locks import try_lock

_HEAD_BYTES = 200  # hold the first record's id, and so tell a file from its successor
_OPENS_AS_JSONL = re.compile(rb'(?:\xef\xbb\xbf)?[\s\0]*(?:\{ *(?:"|\0*\Z)|\Z)')
_DATE = re.compile(r"(?<!\d)20\d\d[-_./]?[01]\d(?:[-_./T]?\d\d){0,4}(?!\d)")
_PATIENCE = 0.3  # a neighbour that mends a dead worker's output holds its lock briefly
_CHUNK = 65_536
_SYNC_INTERVAL = 1.0  # what a power cut takes after the last sync is harvested again
_STANDARD_OUTPUT = ("-", "/dev/stdout")
_READER_PATIENCE = 5.0  # seconds; some readers begin only when the writer has ended
_READER_GONE = "the pipe has lost its reader, so this run's stories stay due"


class Journal:
    """Locked while it is open. `-` is standard output; a pipe cannot be read back."""

    def __init__(self, path: Path, patience: float = _PATIENCE) -> None:
        self.path = path
        self.name = f"{socket.gethostname()}:{path.absolute()}"
        self._synced: float | None = None
        self.is_file = not is_stream(path)
        with self._explained():
            if str(path) in _STANDARD_OUTPUT:
                self._descriptor = os.dup(sys.stdout.fileno())
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                access = os.O_RDWR | os.O_CREAT if self.is_file else os.O_WRONLY
                self._descriptor = os.open(path, access | os.O_APPEND, 0o666)
            if self.is_file and not try_lock(self._descriptor, patience):
                self.close()
                raise Busy(f"another harvest is already running and writing to {path}")
            self.size = os.fstat(self._descriptor).st_size if self.is_file else 0
            self.head = self._read(0, _HEAD_BYTES)
        if not _OPENS_AS_JSONL.match(self.head):
            self.close()
            raise StorageError(
                f"{path} exists and is not a JSONL file; name another output"
            )

    def mend(self) -> bool:
        """Make the file end with a whole line. Return whether a torn one was cut."""
        with self._explained():
            start = self._last_line_start()
            if start == self.size:
                return False
            if _parse(self._read(start, self.size - start)) is not None:
                self.append(b"\n")
                return False
            self.cut(start)
            return True

    def cut(self, size: int) -> None:
        with self._explained():
            os.ftruncate(self._descriptor, size)
        self.size, self.head = size, self.head[:size]

    def append(self, line: bytes) -> None:
        with self._explained():
            try:
                unwritten = memoryview(line)
                while unwritten:
                    unwritten = unwritten[os.write(self._descriptor, unwritten) :]
            except OSError:
                if self.is_file:
                    with suppress(OSError):
                        os.ftruncate(self._descriptor, self.size)
                raise
        self.size += len(line)
        self.head += line[: _HEAD_BYTES - len(self.head)]
        if self._synced is None or monotonic() - self._synced > _SYNC_INTERVAL:
            self.sync()

    def sync(self) -> None:
        if self.is_file:
            with self._explained():
                os.fsync(self._descriptor)
        self._synced = monotonic()

    def confirm_read(self) -> None:
        """Wait until a pipe is empty, and raise `BrokenPipe` if its reader has gone."""
        if not self.size or not stat.S_ISFIFO(os.fstat(self._descriptor).st_mode):
            return
        import fcntl
        import termios

        watcher, deadline = select.poll(), monotonic() + _READER_PATIENCE
        watcher.register(self._descriptor, select.POLLERR)
        while not watcher.poll(100):
            unread = fcntl.ioctl(self._descriptor, termios.FIONREAD, bytes(4))
            if not any(unread) or monotonic() > deadline:
                return
        raise BrokenPipe(_READER_GONE)

    def starts_line_at(self, offset: int) -> bool:
        return offset == 0 or self._read(offset - 1, 1) == b"\n"

    def records(self, start: int) -> Iterator[tuple[dict[str, Any], int]]:
        """Yield each line's object, or an empty one, with the offset after it."""
        with self._explained(), os.fdopen(os.dup(self._descriptor), "rb") as file:
            file.seek(start)
            for line in file:
                start += len(line)
                if line.strip():
                    yield _parse(line) or {}, start

    def close(self) -> None:
        os.close(self._descriptor)

    def _last_line_start(self) -> int:
        for end in range(self.size, 0, -_CHUNK):
            start = max(end - _CHUNK, 0)
            if (found := self._read(start, end - start).rfind(b"\n")) >= 0:
                return start + found + 1
        return 0

    def _read(self, offset: int, length: int) -> bytes:
        return os.pread(self._descriptor, length, offset) if self.is_file else b""

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise BrokenPipe(_READER_GONE) from None
        except OSError as error:
            raise StorageError(
                f"cannot write to {self.path}: {error.strerror}"
            ) from None


def dated_siblings(path: Path) -> list[Path]:
    """Return the files, gzipped too, that are named like this one but for its date."""
    path = path.absolute()
    depth = min(len(path.parents), 3)  # as in 2026/01/31.jsonl
    folder, name = path.parents[depth - 1], "/".join(path.parts[-depth:])
    pattern = _DATE.sub(lambda date: re.sub(r"\d", "[0-9]", date[0]), glob.escape(name))
    found = [*folder.glob(pattern), *folder.glob(f"{pattern}.gz")]
    return sorted(one for one in found if one != path) if _DATE.search(name) else []


def is_stream(path: Path) -> bool:
    with suppress(OSError):
        return str(path) in _STANDARD_OUTPUT or path.is_fifo() or path.is_char_device()
    return False


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
