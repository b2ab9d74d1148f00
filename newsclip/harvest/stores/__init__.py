"""Where a harvest keeps what it knows: in SQLite for one machine, in Redis for many."""

from newsclip.harvest.stores.interfaces import Busy, Frontier, State, StorageError
from newsclip.harvest.stores.values import Address, Story, Task

__all__ = ["Address", "Busy", "Frontier", "State", "StorageError", "Story", "Task"]
