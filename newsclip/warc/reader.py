"""From files, folders and archives to records, with a count of all that gave none."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO

from newsclip.article import Article
from newsclip.config import Config
from newsclip.extraction.pagination import Chain
from newsclip.extraction.result import PageResult
from newsclip.warc.captures import Capture, Detour, Skipped, read_capture
from newsclip.warc.files import (
    GZIP_MAGIC,
    OPENING_BYTES,
    addresses_in_mirror,
    files_in,
    kind_of,
    past_limit,
    why_unread,
)
from newsclip.warc.progress import with_progress
from newsclip.warc.shelf import Shelf
from newsclip.workers import Pool, WorkerError

Say = Callable[[str], None]

_COMPLAINTS = {
    "empty": "it is empty",
    "other": "it is neither a web page nor a WARC file",
}
_FEW_FILES = 16  # so many are read in the time that a worker takes to start


class LocalReader:
    """`fail` is told of each input that cannot be read, and `report` of what a folder or archive held."""

    def __init__(self, config: Config, fail: Say, report: Say) -> None:
        self._options = config.options
        self._read = partial(read_capture, method=config.method, options=config.options)
        self._pool = Pool(config.workers, config.page_timeout)
        self._fail, self._report = fail, report

    def close(self) -> None:
        self._pool.close()

    def read_paths(self, paths: list[Path], url: str | None) -> Iterator[Article]:
        """In the order given. `url` is the address of the one page, or of the top of the one folder."""
        pool = self._pool if len(paths) > _FEW_FILES else Pool(0)
        for is_page, group in groupby(paths, key=_is_page_file):
            if is_page:
                yield from self._read_pages(
                    filter(None, (self._capture(one, url) for one in group)), pool
                )
                continue
            for path in group:
                read = self._read_folder if os.path.isdir(path) else self._read_file  # noqa: PTH112
                yield from read(path, url)

    def read_stream(
        self, stream: IO[bytes], name: str, url: str | None
    ) -> Iterator[Article]:
        opening = stream.read(OPENING_BYTES)
        kind = kind_of(opening, name)
        if kind in _COMPLAINTS:
            self._fail(f"{name}: {_COMPLAINTS[kind]}")
        elif kind != "archive":
            yield from self._read_pages(
                [self._capture_stream(opening, stream, name, url)], Pool(0)
            )
        elif stream.seekable():
            yield from self._read_archive(stream, name)
        else:
            with tempfile.TemporaryFile() as copy:  # passing over damage takes seeking
                copy.write(opening)
                shutil.copyfileobj(stream, copy)
                yield from self._read_archive(copy, name)

    def _read_file(self, path: Path, url: str | None) -> Iterator[Article]:
        try:
            with path.open("rb") as file:
                yield from self.read_stream(file, str(path), url)
        except OSError as error:
            self._cannot_read(error, path)

    def _read_pages(self, captures: Iterable[Capture], pool: Pool) -> Iterator[Article]:
        for capture, outcome in pool.map(self._read, captures):
            if not isinstance(outcome, PageResult):
                self._fail(f"{capture.name}: {outcome.reason.replace('_', ' ')}")
                continue
            if outcome.metadata.page_kind == "too_large":
                self._fail(past_limit(capture.name, outcome.flaw))
            yield Chain(outcome, self._options).merge()

    def _read_archive(self, file: IO[bytes], name: str) -> Iterator[Article]:
        from newsclip.warc.warc import read_warc  # a lone page need not wait for warcio

        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        entries = with_progress(
            read_warc(file, self._options.max_page_bytes), name, size, file.tell
        )
        yield from self._read_collection(entries, name)

    def _read_folder(self, folder: Path, url: str | None) -> Iterator[Article]:
        archives = []

        def entries() -> Iterator[Capture | Skipped]:
            for path in with_progress(files_in(folder, self._cannot_read), str(folder)):
                kind = _kind_of_file(path)
                if kind == "archive":
                    archives.append(path)
                elif kind not in ("page", None):
                    yield Skipped("empty" if kind == "empty" else "not_a_page")
                else:
                    addresses = (
                        addresses_in_mirror(url, path.relative_to(folder))
                        if url
                        else []
                    )
                    capture = self._capture(path, next(iter(addresses), None))
                    yield (
                        replace(capture, aliases=tuple(addresses[1:]))
                        if capture
                        else Skipped("unreadable")
                    )

        yield from self._read_collection(
            entries(), str(folder), may_be_empty=lambda: bool(archives)
        )
        for path in archives:
            yield from self._read_file(path, None)

    def _read_collection(
        self,
        entries: Iterable[Capture | Detour | Skipped],
        name: str,
        may_be_empty: Callable[[], bool] = bool,
    ) -> Iterator[Article]:
        skipped: Counter[str] = Counter()
        written = 0
        with closing(Shelf(self._options)) as shelf:
            for article in self._stitched(entries, shelf, skipped):
                written += 1
                yield article
            skipped += shelf.passed_over
        counts = ", ".join(
            f"{count} {reason}" for reason, count in skipped.most_common()
        )
        passed_over = f"; passed over: {counts}" if counts else ""
        if written:
            self._report(
                f"{name}: {written} {'record' if written == 1 else 'records'}{passed_over}"
            )
        elif not may_be_empty():
            self._fail(f"{name}: it holds no web page that can be read{passed_over}")

    def _stitched(
        self,
        entries: Iterable[Capture | Detour | Skipped],
        shelf: Shelf,
        skipped: Counter[str],
    ) -> Iterator[Article]:
        def captures() -> Iterator[Capture]:
            for entry in entries:
                if isinstance(entry, Capture):
                    yield entry
                    continue
                skipped[entry.reason] += 1
                if isinstance(entry, Detour):
                    shelf.note(entry)

        for capture, outcome in self._pool.map(self._read, captures()):
            if isinstance(outcome, Skipped | WorkerError):
                skipped[outcome.reason] += 1
            elif outcome.metadata.page_kind == "too_large":
                skipped[str(outcome.flaw)] += 1
            else:
                for alias in capture.aliases:
                    shelf.note(Detour(alias, "not_in_archive", capture.url))
                yield from shelf.put(outcome, capture.fetched_at)
        yield from shelf.stitch()

    def _capture(self, path: Path, url: str | None) -> Capture | None:
        try:
            with path.open("rb") as file:
                return self._capture_stream(
                    file.read(OPENING_BYTES), file, str(path), url
                )
        except OSError as error:
            self._cannot_read(error, path)
            return None

    def _capture_stream(
        self, opening: bytes, rest: IO[bytes], name: str, url: str | None
    ) -> Capture:
        body = opening + rest.read(self._options.max_page_bytes + 1)
        return Capture(
            name,
            url,
            body,
            content_encoding="gzip" if body.startswith(GZIP_MAGIC) else None,
        )

    def _cannot_read(self, error: OSError, path: Path | None = None) -> None:
        self._fail(why_unread(str(path or error.filename), error))


def _kind_of_file(path: Path) -> str | None:
    """None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return kind_of(file.read(OPENING_BYTES), path.name)
    except OSError:
        return None


def _is_page_file(path: Path) -> bool:
    # A pipe cannot be opened twice.
    return os.path.isfile(path) and _kind_of_file(path) in ("page", "text")  # noqa: PTH113 (it never raises)
