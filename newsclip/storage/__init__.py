"""Where a harvest keeps what it knows: in SQLite for one machine, in Redis for many."""

from newsclip.storage.interfaces import Busy, Frontier, State, StorageError
from newsclip.storage.values import Address, Kind, PageKind, Story, Task

__all__ = [
    "Address",
    "Busy",
    "Frontier",
    "Kind",
    "PageKind",
    "State",
    "StorageError",
    "Story",
    "Task",
]
