"""From the names of saved pages, folders and archives to their articles."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from newsclip.article import Article
from newsclip.config import read_config
from newsclip.extraction.pagination import Chain
from newsclip.extraction.result import PageResult
from newsclip.records.outlets import Outlets
from newsclip.records.progress import with_progress
from newsclip.urls import without_userinfo
from newsclip.warc import files
from newsclip.warc.captures import DAMAGED, Capture, Entry, Skipped
from newsclip.warc.checkpoint import Checkpoint
from newsclip.warc.collection import Collection
from newsclip.warc.paths import read_paths
from newsclip.warc.responses import read_warc
from newsclip.warc.streams import ReplayableStream
from newsclip.workers import Pool

if TYPE_CHECKING:
    from newsclip.warc.remote import Client

Say = Callable[[str], None]
Articles = Iterator[Article]

_REFUSALS = {
    "empty": "it is empty",
    "other": "it is neither a web page nor a WARC file",
    "list": "it is a list of addresses, not a page; to fetch them, give it with --urls",
}
_FEW_FILES = 16  # so many are read in the time that a worker takes to start


class SavedPageReader:
    """Tells `fail` of unreadable inputs, and `report` of what was passed over.

    The caller must write each article before it takes the next, since an archive is
    marked as finished once its last one has been taken.
    """

    def __init__(
        self,
        settings: Mapping[str, Any],
        fail: Say,
        report: Say,
        outlets: Outlets,
        checkpoint: Checkpoint,
    ) -> None:
        self._settings, self._fail, self._report = settings, fail, report
        self._config = config = read_config(settings)
        self._max_bytes = config.options.max_page_bytes
        self._pool = Pool(config.workers, config.page_timeout)
        self._collection = Collection(config, outlets, self._pool, checkpoint.database)
        self.remember = self._collection.remember
        self._checkpoint = checkpoint
        self._finished_before = 0  # archives
        self._unfinished = 0  # inputs that another run may be able to read

    def close(self) -> None:
        self._pool.close()
        self._collection.close()

    def read(self, inputs: list[str], url: str | None = None) -> Articles:
        """Read paths, URLs of archives or of their lists, and `-`, in order.

        `url` is that of the one page, or of the top of the one folder.
        """
        pool = self._pool if len(inputs) > _FEW_FILES else Pool(0)
        for are_pages, names in groupby(inputs, key=_is_page_file):
            if are_pages:
                captures = (self._load(Path(name), url) for name in names)
                yield from self._read_pages(filter(None, captures), pool)
            else:
                for name in names:
                    yield from self._read_input(name, url)

    def finish(self) -> Articles:
        """Yield the stories of several pages, and say what each source gave."""
        will_go_on = self._checkpoint.is_kept and self._unfinished
        yield from self._collection.finish(is_last=not will_go_on)
        self._checkpoint.commit()
        for name, tally in self._collection.tallies.items():
            (self._fail if tally.is_unreadable else self._report)(f"{name}: {tally}")
        if self._finished_before:
            self._report(
                f"archives that earlier runs finished: {self._finished_before}"
            )
        if will_go_on:
            self._report("some inputs are unfinished; run the command again to go on")

    @cached_property
    def _client(self) -> "Client":
        from newsclip.warc.remote import Client  # imports Scrapy

        return Client(self._settings)

    def _read_input(self, name: str, url: str | None = None) -> Articles:
        try:
            if not name:
                self._fail("an input's name is empty")
            elif name == "-":
                yield from self._read_file(sys.stdin.buffer, "standard input", url)
            elif not files.is_archive_url(name) and Path(name).is_dir():
                yield from self._read_folder(name, url)
            elif files.is_paths_list(name):
                with self._opened(name) as (file, _):
                    archives = read_paths(file, name)
                for archive in with_progress(archives, name.rpartition("/")[2]):
                    yield from self._read_input(archive)
            elif self._checkpoint.is_finished(key := _identity(name)):
                self._finished_before += 1
            elif files.is_archive_url(name):
                with self._opened(name) as (file, size):
                    name = without_userinfo(name.strip())
                    yield from self._read_archive(file, name, size, key)
            else:
                with Path(name).open("rb") as file:
                    yield from self._read_file(file, name, url, key)
        except OSError as error:
            self._cannot_read(error, without_userinfo(name))

    @contextmanager
    def _opened(self, name: str) -> Iterator[tuple[Any, int]]:
        """Give a file or a download, and the latter's size if it is known."""
        if not files.is_archive_url(name):
            with Path(name).open("rb") as file:
                yield file, 0
            return
        from newsclip.warc.remote import Download  # imports Scrapy

        with closing(Download(self._client, name.strip())) as download:
            if not (opening := download.read(files.OPENING_BYTES)):
                raise OSError(_REFUSALS["empty"])
            yield ReplayableStream(download.read, opening), download.size

    def _read_file(
        self, file: IO[bytes], name: str, url: str | None, key: str | None = None
    ) -> Articles:
        opening = file.read(files.OPENING_BYTES)
        kind = files.kind_of(opening, name)
        if kind in _REFUSALS:
            self._fail(f"{name}: {_REFUSALS[kind]}")
        elif kind != "archive":
            body = opening + file.read(self._max_bytes + 1)
            yield from self._read_pages([_capture(name, url, body)], Pool(0))
        elif file.seekable():
            yield from self._read_archive(file, name, file.seek(0, os.SEEK_END), key)
        else:
            yield from self._read_archive(ReplayableStream(file.read, opening), name, 0)

    def _read_archive(
        self, file: Any, name: str, size: int, key: str | None = None
    ) -> Articles:
        """`key` is its name in the checkpoint. A pipe has none."""
        errors: list[OSError] = []

        def entries() -> Iterator[Entry]:
            try:
                entry = None
                for entry in read_warc(file, self._max_bytes):
                    yield entry
                file.read(1)  # a broken download raises, even if it passed for damage
                if key and not size and entry == DAMAGED:  # the server gave no length
                    raise OSError("the download broke off")
            except OSError as error:  # held back, so that pages in hand are finished
                errors.append(error)

        yield from self._collection.add(
            name, with_progress(entries(), name, size, file.tell)
        )
        if errors:
            raise errors[0]
        if self._collection.tallies[name].is_unreadable:
            self._unfinished += 1
        elif key:
            self._checkpoint.mark_finished(key)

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
        tally = self._collection.tallies[name]
        tally.has_faults = True  # unlike an archive, a folder must hold something
        if archives and not tally.has_pages:
            del self._collection.tallies[name]
        for path in archives:
            yield from self._read_input(str(path))

    def _read_pages(self, captures: Iterable[Capture], pool: Pool) -> Articles:
        for capture, page in self._collection.extract(captures, pool):
            if not isinstance(page, PageResult):
                self._fail(f"{capture.name}: {page.reason.replace('_', ' ')}")
                continue
            if page.metadata.page_kind == "too_large":
                self._fail(files.past_limit(capture.name, page.flaw))
            article = self._collection.admit(Chain(page, self._config.options).merge())
            if isinstance(article, Skipped):
                self._report(f"{capture.name}: passed over: {article.reason}")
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
        self._unfinished += not isinstance(error, FileNotFoundError)


def _identity(name: str) -> str:
    """Return an input's name in the checkpoint. A file that changes is read again."""
    if files.is_archive_url(name):
        return without_userinfo(name.strip())
    status = (path := Path(name)).stat()
    return f"{path.resolve()} {status.st_size} {status.st_mtime_ns}"


def _capture(name: str, url: str | None, body: bytes) -> Capture:
    is_gzipped = body.startswith(files.GZIP_MAGIC)
    return Capture(name, url, body, {"content-encoding": "gzip"} if is_gzipped else {})


def _is_page_file(name: str) -> bool:
    is_other = name == "-" or files.is_paths_list(name)
    return not is_other and _kind_of_file(Path(name)) in ("page", "text")


def _kind_of_file(path: Path) -> str | None:
    with suppress(OSError):
        if path.is_file():  # a pipe cannot be opened twice
            with path.open("rb") as file:
                return files.kind_of(file.read(files.OPENING_BYTES), path.name)
    return None
