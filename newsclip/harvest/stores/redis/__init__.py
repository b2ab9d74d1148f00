"""The state and the frontier in Redis, shared by workers on many machines.

A worker shows that it lives by listening on a channel of its own, so its death is known the moment its
connection closes. A run lasts as long as any of its workers lives.
"""

from newsclip.harvest.stores.redis.connection import Connection
from newsclip.harvest.stores.redis.frontier import RedisFrontier
from newsclip.harvest.stores.redis.state import RedisState

__all__ = ["Connection", "RedisFrontier", "RedisState"]
