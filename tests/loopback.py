"""Real web sites on loopback, and the commands run as a user runs them."""

import json
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parent.parent
TDMREP = "/.well-known/tdmrep.json"
_PLAIN_HEADERS = {"Host", "Accept", "Accept-Encoding", "Accept-Language", "User-Agent"}
UNTHROTTLED = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=False"]


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=301):
    return Reply(status=status, headers={"Location": location})


@dataclass
class Hit:
    path: str
    headers: object
    status: int | None = None


class Website:
    """Serves `pages`, which a test may change at any time, and notes requests in `hits`.

    A path, with its query, maps to a body, a `Reply`, or a function of the request handler. The function
    returns either of those, or None if it has written the response itself.
    """

    def __init__(self, pages=None):
        self.pages = dict(pages or {})
        self.hits = []
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.website = self
        self.port = self._server.server_address[1]
        threading.Thread(
            target=self._server.serve_forever, args=(0.02,), daemon=True
        ).start()

    def url(self, path="/"):
        return f"http://127.0.0.1:{self.port}{path}"

    @property
    def paths(self):
        return [hit.path for hit in self.hits]

    def is_routine(self, hit):
        """Whether this is the request for a missing TDMRep file that comes with every story.

        It is left out of `hits`, unless it is the first request or has a header that may be a secret.
        """
        is_missing = hit.path == TDMREP and TDMREP not in self.pages
        return is_missing and bool(self.hits) and set(hit.headers) <= _PLAIN_HEADERS

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class SparePort:
    """A port at which nothing listens. On Linux it is held, so that no other test's server is given it."""

    def __init__(self):
        self._holder = socket.socket()
        self._holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._holder.bind(("127.0.0.1", 0))
        self.number = self._holder.getsockname()[1]
        if sys.platform != "linux":
            self.close()

    def close(self):
        self._holder.close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        website = self.server.website
        hit = Hit(self.path, self.headers)
        if not website.is_routine(hit):
            website.hits.append(hit)
        reply = website.pages.get(self.path, Reply("Not found", 404))
        if callable(reply) and (reply := reply(self)) is None:
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        etag = reply.headers.get("ETag")
        hit.status = (
            304 if etag and etag == self.headers["If-None-Match"] else reply.status
        )
        body = b"" if hit.status == 304 else body
        kind = (
            "text/html; charset=utf-8" if isinstance(reply.body, str) else "text/html"
        )
        self.send_response(hit.status)
        for name, value in {
            "Content-Type": kind,
            "Content-Length": len(body),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def command(*arguments, module="newsclip"):
    return [sys.executable, "-m", module, *map(str, arguments)]


def newsclip(*arguments, **options):
    """Run the `newsclip` command to its end."""
    return subprocess.run(
        command(*arguments),
        capture_output=True,
        encoding="utf-8",
        timeout=180,
        **options,
    )


def scrapy(*arguments, cwd=ROOT):
    line = command(*arguments, module="scrapy")
    return subprocess.run(
        line, capture_output=True, encoding="utf-8", timeout=180, cwd=cwd
    )


def read_records(path):
    """Splits as strictly as any reader would: at U+2028 and its kin too."""
    return [
        json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()
    ]
