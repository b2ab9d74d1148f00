"""The state and the frontier in Redis, shared by workers on many machines.

A worker shows that it lives by listening on a channel of its own, so its death is
known the moment its connection closes.
"""

from newsclip.storage.redis.backend import RedisBackend
from newsclip.storage.redis.connection import Connection
from newsclip.storage.redis.frontier import RedisFrontier

__all__ = ["Connection", "RedisBackend", "RedisFrontier"]
