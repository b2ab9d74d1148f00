"""The state in an SQLite file, and the frontier in a temporary one."""

from newsclip.storage.sqlite.backend import STATE_SUFFIX, SqliteBackend
from newsclip.storage.sqlite.frontier import SqliteFrontier

__all__ = ["STATE_SUFFIX", "SqliteBackend", "SqliteFrontier"]
