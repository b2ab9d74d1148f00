"""From the names of saved pages, folders and archives to their articles."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO, Any

from newsclip.article import Article
from newsclip.config import read_config
from newsclip.extraction.pagination import Chain
from newsclip.extraction.result import PageResult
from newsclip.records.filters import read_filters
from newsclip.records.output import to_record
from newsclip.records.progress import with_progress
from newsclip.urls import without_userinfo
from newsclip.warc import files
from newsclip.warc.captures import Capture, Entry, Skipped, extract_capture
from newsclip.warc.collection import Collection
from newsclip.warc.responses import read_warc
from newsclip.warc.streams import ReplayableStream
from newsclip.workers import Pool

Say = Callable[[str], None]
Articles = Iterator[Article]

_REFUSALS = {
    "empty": "it is empty",
    "other": "it is neither a web page nor a WARC file",
}
_FEW_FILES = 16  # so many are read in the time that a worker takes to start


class SavedPageReader:
    """Tells `fail` of unreadable inputs, and `report` of what was passed over."""

    def __init__(self, settings: Mapping[str, Any], fail: Say, report: Say) -> None:
        self._settings, self._fail, self._report = settings, fail, report
        self._config = config = read_config(settings)
        self._filters = read_filters(config)
        self._max_bytes = config.options.max_page_bytes
        self._pool = Pool(config.workers, config.page_timeout)
        self._collection = Collection(config, self._filters, self._pool)

    def close(self) -> None:
        self._pool.close()
        self._collection.close()

    def read(self, inputs: list[str], url: str | None = None) -> Articles:
        """Read paths, URLs of archives and `-`, in order.

        `url` is that of the one page, or of the top of the one folder.
        """
        pool = self._pool if len(inputs) > _FEW_FILES else Pool(0)
        for are_pages, names in groupby(inputs, key=_is_page_file):
            if are_pages:
                captures = (self._load(Path(name), url) for name in names)
                yield from self._read_pages(filter(None, captures), pool)
                continue
            for name in names:
                yield from self._read_input(name, url)
            yield from self._collection.finish()
            for name, tally in self._collection.tallies.items():
                (self._report if tally.has_pages else self._fail)(f"{name}: {tally}")
            self._collection.tallies.clear()

    def _read_input(self, name: str, url: str | None) -> Articles:
        try:
            if name == "-":
                yield from self._read_file(sys.stdin.buffer, "standard input", url)
            elif files.is_archive_url(name):
                yield from self._read_download(name.strip())
            elif Path(name).is_dir():
                yield from self._read_folder(name, url)
            else:
                with Path(name).open("rb") as file:
                    yield from self._read_file(file, name, url)
        except OSError as error:
            self._cannot_read(error, without_userinfo(name))

    def _read_download(self, url: str) -> Articles:
        from newsclip.warc.remote import Download  # imports Scrapy

        with closing(Download(url, self._settings)) as download:
            stream = ReplayableStream(download.read)
            yield from self._read_archive(stream, without_userinfo(url), download.size)

    def _read_file(self, file: IO[bytes], name: str, url: str | None) -> Articles:
        opening = file.read(files.OPENING_BYTES)
        kind = files.kind_of(opening, name)
        if kind in _REFUSALS:
            self._fail(f"{name}: {_REFUSALS[kind]}")
        elif kind != "archive":
            body = opening + file.read(self._max_bytes + 1)
            yield from self._read_pages([_capture(name, url, body)], Pool(0))
        elif file.seekable():
            yield from self._read_archive(file, name, file.seek(0, os.SEEK_END))
        else:
            yield from self._read_archive(ReplayableStream(file.read, opening), name, 0)

    def _read_archive(self, file: Any, name: str, size: int) -> Articles:
        def entries() -> Iterator[Entry]:
            try:
                yield from read_warc(file, self._max_bytes)
            except OSError as error:  # caught here, so that pages in hand are finished
                self._cannot_read(error, name)

        return self._collection.add(
            name, with_progress(entries(), name, size, file.tell)
        )

    def _read_folder(self, name: str, top: str | None) -> Articles:
        archives: list[Path] = []

        def entries() -> Iterator[Entry]:
            for path in files.files_in(Path(name), self._cannot_read):
                kind = _kind_of_file(path)
                urls = files.urls_in_mirror(top, path.relative_to(name)) if top else []
                if kind == "archive":
                    archives.append(path)
                elif kind not in ("page", None):
                    yield Skipped("empty" if kind == "empty" else "not_a_page")
                elif capture := self._load(path, urls[0] if urls else None):
                    yield replace(capture, aliases=urls[1:])
                else:
                    yield Skipped("unreadable")

        yield from self._collection.add(name, with_progress(entries(), name))
        if archives and not self._collection.tallies[name].has_pages:
            del self._collection.tallies[name]
        for path in archives:
            yield from self._read_input(str(path), None)

    def _read_pages(self, captures: Iterable[Capture], pool: Pool) -> Articles:
        extract = partial(extract_capture, config=self._config)
        for capture, page in pool.map(extract, captures):
            if not isinstance(page, PageResult):
                self._fail(f"{capture.name}: {page.reason.replace('_', ' ')}")
                continue
            if page.metadata.page_kind == "too_large":
                self._fail(files.past_limit(capture.name, page.flaw))
            article = Chain(page, self._config.options).merge()
            if reason := self._filters.check(to_record(article)):
                self._report(f"{capture.name}: passed over: {reason}")
            else:
                yield article

    def _load(self, path: Path, url: str | None) -> Capture | None:
        try:
            with path.open("rb") as file:
                return _capture(str(path), url, file.read(self._max_bytes + 1))
        except OSError as error:
            self._cannot_read(error, str(path))
            return None

    def _cannot_read(self, error: OSError, name: str | None = None) -> None:
        self._fail(files.why_unread(name or error.filename, error))


def _capture(name: str, url: str | None, body: bytes) -> Capture:
    is_gzipped = body.startswith(files.GZIP_MAGIC)
    return Capture(name, url, body, {"content-encoding": "gzip"} if is_gzipped else {})


def _is_page_file(name: str) -> bool:
    return name != "-" and _kind_of_file(Path(name)) in ("page", "text")


def _kind_of_file(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():  # a pipe cannot be opened twice
            with path.open("rb") as file:
                return files.kind_of(file.read(files.OPENING_BYTES), path.name)
    return None
