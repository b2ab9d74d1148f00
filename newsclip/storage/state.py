"""What lasts from run to run. Any method may raise `StorageError`."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from time import time
from typing import Any, NamedTuple, Protocol

from newsclip.storage.errors import StorageError
from newsclip.storage.values import Recent, StoryState, UrlState
from newsclip.urls.identity import digest

URLS, STORIES = "addresses", "stories"

_RETIRED, _RECENT = "old", "recent"
_RESTING = "\t"  # the queue, by first fetch, of stories' URLs with no visit due
_AT_A_TIME = 1_000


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

    def exclusively(self, name: str) -> AbstractContextManager[bool]:
        """Lock other workers out. Gives True if the last holder died holding it."""

    def damaged(self, cause: object) -> StorageError:
        """Note that a row cannot be read, and return the error to raise."""

    def shrink(self) -> None:
        """Give back the room of deleted rows, if that is much."""

    def close(self) -> None: ...


class State:
    """URLs, stories, and notes: JSON values that any component may keep."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._expiring: set[str] = set()
        self.exclusively = backend.exclusively
        self.confirm_intact = backend.confirm_intact
        self.shrink, self.close = backend.shrink, backend.close

    def urls(self, keys: Sequence[str]) -> dict[str, UrlState]:
        rows = self._backend.get(URLS, keys)
        others = {_retired_name(key): key for key in keys if key not in rows}
        retired = self._backend.get(_RETIRED, list(others))
        with self._decoding():
            urls = {key: UrlState.decode(row) for key, row in rows.items()}
            for name, row in retired.items():
                urls[others[name]] = UrlState.decode_retired(others[name], row)
        return {key: urls[key] for key in keys if key in urls}

    def save_urls(self, urls: Iterable[UrlState]) -> None:
        rows, retired = [], []
        for url in urls:
            url.is_retired = url.is_retired and url.due is None
            if url.is_retired:
                retired.append(Row(_retired_name(url.key), url.encode_retired()))
                continue
            rows.append(Row(url.key, value := url.encode(), url.outlet, url.due))
            if url.story and url.due is None:
                since = url.first_fetched or url.checked or 0
                rows.append(Row(url.key, value, _RESTING, since))
        self._backend.put(URLS, rows)
        if retired:
            self._backend.put(_RETIRED, retired)

    def retire(self, before: float) -> None:
        """Keep only what recognises a story first fetched before that time.

        That is for those whose rechecks are over. A revision brings it back in full.
        """
        while keys := self._backend.due(URLS, _RESTING, before, _AT_A_TIME):
            with self.exclusively("retirement"):
                urls = list(self.urls(keys).values())
                self._backend.put(URLS, [Row(key, None, _RESTING) for key in keys])
                for url in urls:
                    url.is_retired = bool(url.story)
                self.save_urls(urls)
                ties = {(url.story, url.key) for url in urls if url.story}
                stories = self._stories(list({story_id for story_id, _ in ties}))
                stories = [one for one in stories if (one.id, one.home) in ties]
                self._backend.put(_RECENT, [Row(one.id, None) for one in stories])
                rows = [Row(one.id, one.encode_retired()) for one in stories]
                self._backend.put(STORIES, rows)

    def requeue_urls(self) -> None:
        """Save each story's URLs anew, since version 1 had no queue for `retire`."""
        keys = [key for key, row in self._backend.scan(URLS) if '"story":' in row]
        for start in range(0, len(keys), _AT_A_TIME):
            with self.exclusively("retirement"):
                self.save_urls(self.urls(keys[start : start + _AT_A_TIME]).values())

    def forget_url(self, url: UrlState) -> None:
        self._backend.put(URLS, [Row(url.key, None, url.outlet)])

    def due_urls(self, outlet: str, limit: int, until: float) -> list[UrlState]:
        urls = self.urls(self._backend.due(URLS, outlet, until, limit)).values()
        return [one for one in urls if one.outlet == outlet]

    def story(self, story_id: str | None) -> StoryState | None:
        return next(iter(self._stories([story_id])), None) if story_id else None

    def save_story(self, story: StoryState) -> None:
        value = story.encode_retired() if story.is_retired else story.encode()
        self._backend.put(STORIES, [Row(story.id, value)])

    def stories_after(self, journal: str, offset: int) -> list[StoryState]:
        """Return those whose lines end past the offset. It reads every story."""
        ids = {name for name, row in self._backend.scan(STORIES) if journal in row}
        stories = self._stories(list(ids))
        return [one for one in stories if one.journal == journal and one.end > offset]

    def recent(self, story_id: str) -> Recent | None:
        rows = self._backend.get(_RECENT, [story_id])
        with self._decoding():
            return next(map(Recent.decode, rows.values()), None)

    def save_recent(self, story_id: str, recent: Recent) -> None:
        self._backend.put(_RECENT, [Row(story_id, recent.encode())])

    def note(self, section: str, name: str) -> Any:
        return self.get_notes(section, [name]).get(name)

    def get_notes(self, section: str, names: Sequence[str]) -> dict[str, Any]:
        rows = self._backend.get(section, names)
        with self._decoding():
            return {name: json.loads(value) for name, value in rows.items()}

    def notes(self, section: str) -> dict[str, Any]:
        with self._decoding():
            return {name: json.loads(row) for name, row in self._backend.scan(section)}

    def save_note(self, section: str, name: str, value: Any) -> None:
        self.save_notes(section, {name: value})

    def save_notes(
        self, section: str, notes: Mapping[str, Any], expires: float | None = None
    ) -> None:
        """None removes a note. So does the first `prune` after the time `expires`."""
        if expires is not None and section not in self._expiring:
            self._expiring.add(section)
            self.save_note("expiring", section, True)
        rows = (
            Row(name, None)
            if note is None
            else Row(name, json.dumps(note), "", expires)
            for name, note in notes.items()
        )
        self._backend.put(section, rows)

    def prune(self) -> None:
        for section in self.notes("expiring"):
            while names := self._backend.due(section, "", time(), _AT_A_TIME):
                self.save_notes(section, dict.fromkeys(names))

    def _stories(self, ids: Sequence[str]) -> list[StoryState]:
        rows = self._backend.get(STORIES, ids)
        with self._decoding():
            return [StoryState.decode(*row) for row in rows.items()]

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError, LookupError, zlib.error) as error:
            raise self._backend.damaged("a row cannot be read") from error


def _retired_name(key: str) -> str:
    return digest(key)[:14]
