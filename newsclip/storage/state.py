"""What lasts from run to run. Any method may raise `StorageError`."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from time import time
from typing import Any, NamedTuple, Protocol

from newsclip.storage.values import StoryState, UrlState

URLS, STORIES = "addresses", "stories"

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

    def close(self) -> None: ...


class State:
    """URLs, stories, and notes: JSON values that any component may keep."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._expiring: set[str] = set()
        self.exclusively = backend.exclusively
        self.confirm_intact = backend.confirm_intact
        self.close = backend.close

    def urls(self, keys: Sequence[str]) -> dict[str, UrlState]:
        rows = self._backend.get(URLS, keys)
        return {key: UrlState.decode(rows[key]) for key in keys if key in rows}

    def save_urls(self, urls: Iterable[UrlState]) -> None:
        rows = (Row(one.key, one.encode(), one.outlet, one.due) for one in urls)
        self._backend.put(URLS, rows)

    def forget_url(self, url: UrlState) -> None:
        self._backend.put(URLS, [Row(url.key, None, url.outlet)])

    def due_urls(self, outlet: str, limit: int) -> list[UrlState]:
        urls = self.urls(self._backend.due(URLS, outlet, time(), limit)).values()
        return [one for one in urls if one.outlet == outlet]

    def story(self, story_id: str | None) -> StoryState | None:
        rows = self._backend.get(STORIES, [story_id] if story_id else [])
        return next(map(StoryState.decode, rows.values()), None)

    def save_story(self, story: StoryState) -> None:
        self._backend.put(STORIES, [Row(story.id, story.encode())])

    def stories_after(self, journal: str, offset: int) -> list[StoryState]:
        """Return those whose lines end past the offset. It reads every story."""
        rows = (row for _, row in self._backend.scan(STORIES) if journal in row)
        stories = {one.id: one for one in map(StoryState.decode, rows)}.values()
        return [one for one in stories if one.journal == journal and one.end > offset]

    def note(self, section: str, name: str) -> Any:
        return self.get_notes(section, [name]).get(name)

    def get_notes(self, section: str, names: Sequence[str]) -> dict[str, Any]:
        return {k: json.loads(v) for k, v in self._backend.get(section, names).items()}

    def notes(self, section: str) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self._backend.scan(section)}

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
