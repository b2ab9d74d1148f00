"""The two things that a store provides. Any method may raise `StorageError`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from newsclip.storage.values import Address, Story, Task


class StorageError(Exception):
    """The state or the output cannot be read or written. The message is for the user."""


class Busy(StorageError):
    """Another harvest is using the state or the output."""


class State(Protocol):
    """What lasts from run to run."""

    def addresses(self, keys: Sequence[str]) -> dict[str, Address]: ...

    def save_addresses(self, addresses: Iterable[Address]) -> None: ...

    def forget_address(self, address: Address) -> None: ...

    def due(self, outlet: str, now: float, limit: int) -> list[Address]:
        """The most overdue first."""

    def story(self, story_id: str) -> Story | None: ...

    def save_story(self, story: Story) -> None: ...

    def stories_after(self, journal: str, offset: int) -> list[Story]:
        """Those whose lines end past the offset. It may read every story."""

    def note(self, section: str, name: str) -> Any:
        """A JSON value, or None."""

    def notes(self, section: str) -> dict[str, Any]: ...

    def save_note(self, section: str, name: str, value: Any) -> None:
        """None removes the note."""

    def confirm_intact(self) -> None:
        """Raises if the store may have lost something since it was opened."""

    def exclusively(self, site: str) -> AbstractContextManager[bool]:
        """Keeps other workers from a site's stories. Gives True if the last to hold it died doing so."""

    def close(self) -> None: ...


class Frontier(Protocol):
    """What lasts for one run: each outlet's queue and counts, and each site's turn to be asked."""

    started: float
    is_shared: bool

    def push(self, outlet: str, tasks: Mapping[str, Task]) -> None:
        """Queue each task whose name is new in this run."""

    def pop(self, outlet: str) -> Task | None:
        """The task of the highest priority; among equals, the first that was pushed."""

    def done(self, outlet: str, task: Task) -> None: ...

    def abandon(self, outlet: str) -> list[Task]:
        """Empty the queue, and give what it held."""

    def unfinished(self, outlets: Sequence[str]) -> list[str]:
        """Those with tasks that are queued, or are in other workers' hands."""

    def claim(self, outlet: str, key: str, claimant: str) -> bool:
        """True for the first claimant of a key, each time it asks."""

    def meet(self, outlet: str, keys: Sequence[str]) -> int:
        """How many of the keys are met for the first time."""

    def count(self, outlet: str, amounts: Mapping[str, int]) -> None: ...

    def tally(self, outlet: str) -> Counter[str]: ...

    def reserve(self, site: str, delay: float) -> float:
        """Take the site's next turn, `delay` seconds after the last, and tell how long to wait for it."""

    def close(self) -> None: ...
