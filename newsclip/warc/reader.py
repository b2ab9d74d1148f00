"""From files, folders and archives to articles, counting all that gives none."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO

from newsclip.article import Article
from newsclip.config import Config
from newsclip.extraction.pagination import Chain
from newsclip.extraction.result import PageResult
from newsclip.warc import files
from newsclip.warc.captures import Capture, Skipped, extract_capture
from newsclip.warc.parsing import Entry, read_warc
from newsclip.warc.progress import with_progress
from newsclip.warc.stitching import Stitcher
from newsclip.workers import Pool

Say = Callable[[str], None]

_REFUSALS = {
    "empty": "it is empty",
    "other": "it is neither a web page nor a WARC file",
}
_FEW_FILES = 16  # so many are read in the time that a worker takes to start


class LocalReader:
    """Tells `fail` of unreadable inputs, and `report` of what each archive held."""

    def __init__(self, config: Config, fail: Say, report: Say) -> None:
        self._options, self._fail, self._report = config.options, fail, report
        self._extract = partial(extract_capture, config=config)
        self._pool = Pool(config.workers, config.page_timeout)

    def close(self) -> None:
        self._pool.close()

    def read_paths(self, paths: list[Path], url: str | None) -> Iterator[Article]:
        """`url` is that of the one page, or of the top of the one folder."""
        pool = self._pool if len(paths) > _FEW_FILES else Pool(0)
        for kind, group in groupby(paths, key=_kind_of_file):
            if kind in ("page", "text"):
                captures = (self._load(path, url) for path in group)
                yield from self._read_pages(filter(None, captures), pool)
                continue
            for path in group:
                try:
                    yield from self._read_path(path, url)
                except OSError as error:
                    self._cannot_read(error, path)

    def read_stream(
        self, file: IO[bytes], name: str, url: str | None
    ) -> Iterator[Article]:
        opening = file.read(files.OPENING_BYTES)
        kind = files.kind_of(opening, name)
        if kind in _REFUSALS:
            self._fail(f"{name}: {_REFUSALS[kind]}")
        elif kind != "archive":
            yield from self._read_pages(
                [self._capture(file, name, url, opening)], Pool(0)
            )
        elif file.seekable():
            size = file.seek(0, os.SEEK_END)
            entries = read_warc(file, self._options.max_page_bytes)
            yield from self._read_all(
                with_progress(entries, name, size, file.tell), name
            )
        else:
            with tempfile.TemporaryFile() as copy:  # passing over damage takes seeking
                copy.write(opening)
                shutil.copyfileobj(file, copy)
                copy.seek(0)
                yield from self.read_stream(copy, name, url)

    def _read_path(self, path: Path, url: str | None) -> Iterator[Article]:
        if not path.is_dir():
            with path.open("rb") as file:
                yield from self.read_stream(file, str(path), url)
            return
        archives: list[Path] = []
        yield from self._read_all(self._files(path, url, archives), str(path), archives)
        yield from self.read_paths(archives, None)

    def _files(
        self, folder: Path, top: str | None, archives: list[Path]
    ) -> Iterator[Entry]:
        for path in with_progress(
            files.files_in(folder, self._cannot_read), folder.name
        ):
            kind = _kind_of_file(path)
            urls = files.urls_in_mirror(top, path.relative_to(folder)) if top else []
            if kind == "archive":
                archives.append(path)
            elif kind not in ("page", None):
                yield Skipped("empty" if kind == "empty" else "not_a_page")
            elif capture := self._load(path, urls[0] if urls else None):
                yield replace(capture, aliases=urls[1:])
            else:
                yield Skipped("unreadable")

    def _read_pages(self, captures: Iterable[Capture], pool: Pool) -> Iterator[Article]:
        for capture, page in pool.map(self._extract, captures):
            if not isinstance(page, PageResult):
                self._fail(f"{capture.name}: {page.reason.replace('_', ' ')}")
                continue
            if page.metadata.page_kind == "too_large":
                self._fail(files.past_limit(capture.name, page.flaw))
            yield Chain(page, self._options).merge()

    def _read_all(
        self, entries: Iterable[Entry], name: str, archives: Sized = ()
    ) -> Iterator[Article]:
        written, skipped = 0, Counter[str]()
        with closing(Stitcher(self._options)) as stitcher:
            captures = _captures(entries, stitcher, skipped)
            for outcome in stitcher.stitch(self._pool.map(self._extract, captures)):
                if isinstance(outcome, Article):
                    written += 1
                    yield outcome
                else:
                    skipped[outcome.reason] += 1
        counts = ", ".join(f"{count} {why}" for why, count in skipped.most_common())
        rest = counts and f"; passed over: {counts}"
        if written:
            self._report(f"{name}: {written} record{'s' * (written != 1)}{rest}")
        elif not archives:
            self._fail(f"{name}: it holds no web page that can be read{rest}")

    def _load(self, path: Path, url: str | None) -> Capture | None:
        try:
            with path.open("rb") as file:
                return self._capture(file, str(path), url, b"")
        except OSError as error:
            self._cannot_read(error, path)
            return None

    def _capture(
        self, file: IO[bytes], name: str, url: str | None, opening: bytes
    ) -> Capture:
        body = opening + file.read(self._options.max_page_bytes + 1)
        encoding = "gzip" if body.startswith(files.GZIP_MAGIC) else ""
        return Capture(name, url, body, content_encoding=encoding)

    def _cannot_read(self, error: OSError, path: Path | None = None) -> None:
        self._fail(files.why_unread(str(path or error.filename), error))


def _captures(
    entries: Iterable[Entry], stitcher: Stitcher, skipped: Counter[str]
) -> Iterator[Capture]:
    for entry in entries:
        if isinstance(entry, Capture):
            yield entry
            continue
        skipped[entry.reason] += 1
        if entry.url:
            stitcher.store(entry.url, entry)


def _kind_of_file(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():  # a pipe cannot be opened twice
            with path.open("rb") as file:
                return files.kind_of(file.read(files.OPENING_BYTES), path.name)
    return None
