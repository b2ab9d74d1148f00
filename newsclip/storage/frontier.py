"""What lasts while a crawl runs. Any method may raise `StorageError`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Protocol

from newsclip.storage.values import Task


class Queue(Protocol):
    """The tasks and counts of one outlet in one poll."""

    started: float

    def push(self, tasks: Mapping[str, Task]) -> None:
        """Queue each task whose name is new in this poll."""

    def pop(self) -> Task | None:
        """Return the task of the highest priority; among equals, the oldest."""

    def done(self, task: Task) -> None: ...

    def abandon(self) -> list[Task]:
        """Empty the queue, and return what it held."""

    def is_drained(self) -> bool:
        """Whether no task is queued, or in another worker's hands."""

    def mark_seen(self, keys: Sequence[str]) -> int:
        """Return how many of the keys are seen for the first time."""

    def count(self, amounts: Mapping[str, int]) -> None: ...

    def counts(self) -> Counter[str]: ...


class Frontier(Protocol):
    is_shared: bool

    def open_queue(self, outlet: str, after: float) -> Queue:
        """Join a poll that another worker began after this time, or else begin one."""

    def reserve(self, site: str, delay: float) -> float:
        """Take the site's next turn, and return the seconds to wait for it."""

    def close(self) -> None: ...
