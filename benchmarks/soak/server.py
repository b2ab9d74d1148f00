"""Serves each outlet at a loopback address of its own, and notes every request."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from email.utils import formatdate
from functools import partial
from itertools import count
from typing import NamedTuple

from benchmarks.soak.answers import Answer, answer
from benchmarks.soak.model import START, Outlet, Version
from benchmarks.soak.pages import Pages


class Hit(NamedTuple):
    at: int
    outlet: Outlet
    target: str
    status: int
    shown: Version | None


class Server:
    """The outlets stand still at `now`, which is set before each run."""

    def __init__(self, outlets: list[Outlet]) -> None:
        self.now = START
        self.hits: list[Hit] = []
        self.on_hit: Callable[[], None] = lambda: None
        loop = asyncio.new_event_loop()
        hosts = (f"127.0.{number // 250}.{number % 250 + 1}" for number in count())
        for outlet in outlets:
            for index in range(2 if outlet.kind.name == "moved_host" else 1):
                host = next(hosts)
                opening = asyncio.start_server(
                    partial(self._serve, outlet, index), host, 0
                )
                port = loop.run_until_complete(opening).sockets[0].getsockname()[1]
                outlet.origins.append(f"http://{host}:{port}")
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(
        self,
        outlet: Outlet,
        index: int,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                first, *lines = request.decode().strip().split("\r\n")
                fields = (line.partition(":") for line in lines)
                headers = {name.lower(): value.strip() for name, _, value in fields}
                target = first.split()[1]
                pages = Pages(outlet, self.now)
                reply = answer(pages, outlet.origins[index], target, headers)
                self.hits.append(
                    Hit(self.now, outlet, target, reply.status, reply.shown)
                )
                self.on_hit()
                if reply.status:
                    writer.write(self._encode(reply))
                if reply.is_cut or not reply.status:
                    return

    def _encode(self, reply: Answer) -> bytes:
        body = reply.body.encode()
        headers = {
            "Date": formatdate(self.now, usegmt=True),
            "Content-Type": "text/html; charset=utf-8",
            "Content-Length": len(body),
            **reply.headers,
        }
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        sent = body[: len(body) // 2] if reply.is_cut else body
        return f"HTTP/1.1 {reply.status} \r\n{head}\r\n".encode() + sent
