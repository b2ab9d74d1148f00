"""Serves each outlet at a loopback address of its own, and notes every request."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from email.utils import formatdate
from functools import partial
from typing import NamedTuple

from benchmarks.soak.answers import Answer, answer
from benchmarks.soak.pages import Pages
from benchmarks.soak.plan import START, Outlet


class Hit(NamedTuple):
    at: int
    outlet: Outlet
    target: str
    status: int


class Server:
    """The outlets stand still at `now`, which is set before each run."""

    def __init__(self, outlets: list[Outlet]) -> None:
        self.now = START
        self.hits: list[Hit] = []
        self.on_hit: Callable[[], None] = lambda: None
        self.origins: dict[Outlet, str] = {}
        loop = asyncio.new_event_loop()
        for number, outlet in enumerate(outlets):
            host = f"127.0.{number // 250}.{number % 250 + 1}"
            opening = asyncio.start_server(partial(self._serve, outlet), host, 0)
            port = loop.run_until_complete(opening).sockets[0].getsockname()[1]
            self.origins[outlet] = f"http://{host}:{port}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(
        self, outlet: Outlet, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                first, *lines = request.decode().strip().split("\r\n")
                fields = (line.partition(":") for line in lines)
                headers = {name.lower(): value.strip() for name, _, value in fields}
                target = first.split()[1]
                pages = Pages(outlet, self.origins[outlet], self.now)
                reply = answer(pages, target, headers)
                self.hits.append(Hit(self.now, outlet, target, reply.status))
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
