"""What a crawl keeps: in SQLite for one machine, in Redis for many."""

from newsclip.storage.errors import BrokenPipe, Busy, StorageError
from newsclip.storage.state import State
from newsclip.storage.stores import Storage
from newsclip.storage.values import StoryState, Task, UrlState

__all__ = [
    "BrokenPipe",
    "Busy",
    "State",
    "Storage",
    "StorageError",
    "StoryState",
    "Task",
    "UrlState",
]
