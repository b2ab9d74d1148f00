"""The state and the frontier in Redis, shared by workers on many machines.

A worker shows that it lives by listening on a channel of its own, so its death is known the moment its
connection closes. A run lasts as long as any of its workers lives.
"""

from newsclip.storage.redis.connection import Connection
from newsclip.storage.redis.frontier import RedisFrontier
from newsclip.storage.redis.state import RedisState

__all__ = ["Connection", "RedisFrontier", "RedisState"]
