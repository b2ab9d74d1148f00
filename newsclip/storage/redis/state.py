"""What lasts from run to run, in hashes of JSON values."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from newsclip.storage.redis.connection import BATCH, Connection
from newsclip.storage.values import Address, Story, decode, encode


class RedisState:
    """A note or an address can vouch for earlier writes, as a feed's ETag does for its pending entries. So
    they are saved `as_member`, and never reach a server that has lost those. A story vouches for nothing."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._prefix = connection.prefix
        self._addresses, self._stories = (
            f"{self._prefix}:addresses",
            f"{self._prefix}:stories",
        )

    def addresses(self, keys: Sequence[str]) -> dict[str, Address]:
        with self._connection.explained() as server:
            batches = (
                keys[start : start + BATCH] for start in range(0, len(keys), BATCH)
            )
            values = [
                value
                for batch in batches
                for value in server.hmget(self._addresses, batch)
            ]
        return {
            key: decode(Address, value)
            for key, value in zip(keys, values, strict=True)
            if value
        }

    def save_addresses(self, addresses: Iterable[Address]) -> None:
        commands: list[Sequence[str | float]] = []
        for one in addresses:
            due = self._due(one.outlet)
            commands.append(("HSET", self._addresses, one.key, encode(one)))
            commands.append(
                ("ZREM", due, one.key)
                if one.due is None
                else ("ZADD", due, one.due, one.key)
            )
        if commands:
            self._connection.as_member(*commands)

    def forget_address(self, address: Address) -> None:
        self._connection.as_member(
            ("HDEL", self._addresses, address.key),
            ("ZREM", self._due(address.outlet), address.key),
        )

    def due(self, outlet: str, now: float, limit: int) -> list[Address]:
        with self._connection.explained() as server:
            keys = server.zrangebyscore(
                self._due(outlet), "-inf", now, start=0, num=limit
            )
            due = {
                key: one
                for key, one in self.addresses(keys).items()
                if one.outlet == outlet
            }
            if moved := [key for key in keys if key not in due]:
                server.zrem(self._due(outlet), *moved)
        return list(due.values())

    def story(self, story_id: str) -> Story | None:
        with self._connection.explained() as server:
            value = server.hget(self._stories, story_id)
        return decode(Story, value) if value else None

    def save_story(self, story: Story) -> None:
        with self._connection.explained() as server:
            server.hset(self._stories, story.id, encode(story))

    def stories_after(self, journal: str, offset: int) -> list[Story]:
        with self._connection.explained() as server:
            stories = (
                decode(Story, value)
                for _, value in server.hscan_iter(self._stories, count=BATCH)
            )
            return list(
                {
                    one.id: one
                    for one in stories
                    if one.journal == journal and one.end > offset
                }.values()
            )

    def note(self, section: str, name: str) -> Any:
        with self._connection.explained() as server:
            return json.loads(
                server.hget(f"{self._prefix}:notes:{section}", name) or "null"
            )

    def notes(self, section: str) -> dict[str, Any]:
        with self._connection.explained() as server:
            return {
                k: json.loads(v)
                for k, v in server.hgetall(f"{self._prefix}:notes:{section}").items()
            }

    def save_note(self, section: str, name: str, value: Any) -> None:
        key = f"{self._prefix}:notes:{section}"
        self._connection.as_member(
            ("HDEL", key, name)
            if value is None
            else ("HSET", key, name, json.dumps(value))
        )

    def confirm_intact(self) -> None:
        self._connection.as_member()

    @contextmanager
    def exclusively(self, site: str) -> Iterator[bool]:
        with self._connection.locked(f"site:{site}") as holder_died:
            yield holder_died

    def close(self) -> None:
        self._connection.close()

    def _due(self, outlet: str) -> str:
        return f"{self._prefix}:due:{outlet}"
