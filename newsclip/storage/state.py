"""What lasts from run to run. Any method may raise `StorageError`."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from math import inf
from time import time
from typing import NamedTuple, Protocol, TypeVar

from newsclip.storage.errors import StorageError
from newsclip.storage.tables import (
    EXPIRING,
    RECENT,
    RETIRED_URLS,
    STORIES,
    URLS,
    Table,
)
from newsclip.storage.values import DAY, StoryState, UrlState
from newsclip.urls.identity import digest

T = TypeVar("T")

BATCH = 1_000
_RESTING = "\t"  # the queue of stories' URLs with no visit due, by first fetch


class Row(NamedTuple):
    name: str
    value: str | None  # None deletes the row
    queue: str = ""
    due: float | None = None  # None takes it out of the queue


class Backend(Protocol):
    """Rows of text by section and name. A row may also wait in a queue until due."""

    def get(self, section: str, names: Sequence[str]) -> dict[str, str]: ...

    def put(self, section: str, rows: Iterable[Row]) -> None: ...

    def scan(self, section: str) -> Iterator[tuple[str, str]]: ...

    def due(self, section: str, queue: str, now: float, limit: int) -> list[str]:
        """Return the names of the rows that are due, the most overdue first."""

    def confirm_intact(self) -> None:
        """Raise if the store may have lost something since it was opened."""

    def transaction(self) -> AbstractContextManager[None]:
        """Store all that the block puts, or nothing. It may not read its own rows."""

    def exclusively(self, name: str) -> AbstractContextManager[bool]:
        """Lock other workers out. Gives True if the last holder died holding it."""

    def damaged(self, cause: object) -> StorageError:
        """Note that a row cannot be read, and return the error to raise."""

    def shrink(self) -> None:
        """Give back the room of deleted rows, if that is much."""

    def close(self) -> None: ...


class State:
    """The rows of `storage.tables`, as values."""

    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        self.transaction, self.exclusively = backend.transaction, backend.exclusively
        self.confirm_intact = backend.confirm_intact
        self.shrink, self.close = backend.shrink, backend.close

    def get(self, table: Table[T], name: str | None) -> T | None:
        return self.get_many(table, [name]).get(name) if name else None

    def get_many(self, table: Table[T], names: Sequence[str]) -> dict[str, T]:
        rows = self.backend.get(table.name, names)
        with self.decoding():
            return {name: table.decode(rows[name]) for name in names if name in rows}

    def scan(self, table: Table[T], holding: str = "") -> Iterator[tuple[str, T]]:
        """Yield each row whose JSON holds a text. The caller may write meanwhile."""
        names = [name for name, row in self.backend.scan(table.name) if holding in row]
        names = list(dict.fromkeys(names))  # Redis may give one twice
        for start in range(0, len(names), BATCH):
            yield from self.get_many(table, names[start : start + BATCH]).items()

    def queued(self, table: Table[T], queue: str, limit: int) -> dict[str, T]:
        """Return the first rows of a queue."""
        return self.get_many(table, self.backend.due(table.name, queue, inf, limit))

    def put(
        self,
        table: Table[T],
        values: Mapping[str, T | None],
        due: float | None = None,
        queue: str = "",
    ) -> None:
        """Store rows. None removes one, and so does `prune` once it has expired."""
        if due is None and table.lasts:
            due = time() + table.lasts
        rows = [
            Row(name, None, queue)
            if value is None
            else Row(name, table.encode(value), queue, due)
            for name, value in values.items()
        ]
        if rows:
            self.backend.put(table.name, rows)

    def urls(self, keys: Sequence[str]) -> dict[str, UrlState]:
        urls = self.get_many(URLS, keys)
        others = {_retired_name(key): key for key in keys if key not in urls}
        for name, url in self.get_many(RETIRED_URLS, list(others)).items():
            urls[others[name]] = url._replace(key=others[name])
        return urls

    def save_urls(self, urls: Iterable[UrlState]) -> None:
        rows, retired = [], {}
        for url in urls:
            if url.is_retired:
                retired[_retired_name(url.key)] = url
                continue
            value = URLS.encode(url)
            rows.append(Row(url.key, value, url.outlet, url.due))
            if url.story and url.due is None:
                rows.append(Row(url.key, value, _RESTING, url.first_fetched or 0))
        if rows:
            self.backend.put(URLS.name, rows)
        self.put(RETIRED_URLS, retired)

    def due_urls(self, outlet: str, limit: int, until: float) -> list[UrlState]:
        keys = self.backend.due(URLS.name, outlet, until, limit)
        urls = self.get_many(URLS, keys).values()
        return [url for url in urls if url.outlet == outlet]

    def story(self, story_id: str | None) -> StoryState | None:
        story = self.get(STORIES, story_id)
        return story._replace(id=story_id) if story and story_id else None

    def retire(self, now: float, after: float) -> None:
        """Keep only what recognises each story whose rechecks are over.

        That waits until `after` seconds from its first fetch, and until a day from its
        last, so that a run with a wrong clock can be made good.
        """
        keys = self.backend.due(URLS.name, _RESTING, now - after, 10**9)
        for start in range(0, len(keys), BATCH):
            with self.exclusively("retirement"):
                for url in self.get_many(URLS, keys[start : start + BATCH]).values():
                    if url.due is None and (url.checked or 0) <= now - DAY:
                        self._retire(url)

    def prune(self) -> None:
        """Delete the rows that have expired."""
        for table in EXPIRING:
            while names := self.backend.due(table.name, "", time(), BATCH):
                self.put(table, dict.fromkeys(names))

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            zlib.error,
        ) as error:
            raise self.backend.damaged("a row cannot be read") from error

    def _retire(self, url: UrlState) -> None:
        if url.story and not url.fate:
            self.save_urls([url._replace(is_retired=True)])
            self.put(URLS, {url.key: None}, queue=_RESTING)
        else:  # one that a filter left out keeps its URL, for when that filter goes
            self.put(URLS, {url.key: url}, queue=_RESTING)
        if (story := self.story(url.story)) and story.home == url.key:
            self.put(STORIES, {story.id: story._replace(written=0)})
            self.put(RECENT, {story.id: None})


def _retired_name(key: str) -> str:
    return digest(key)[:14]
