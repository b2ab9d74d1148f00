"""Loopback servers that can misbehave byte by byte, and a way to crawl them."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace


class Server(ThreadingHTTPServer):
    """`routes` maps a path to the bytes of a whole response, or to a function that yields them."""

    request_queue_size = 128
    tunnel_tls = None

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        self.routes = {}
        self.requests = []
        self.connections = 0
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def headers_of(self, path):
        return [headers for asked, headers in self.requests if asked == path]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def handle(self):
        with suppress(OSError):  # the crawler is meant to hang up
            super().handle()

    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        route = self.server.routes.get(self.path) or reply(b"", status=404)
        self.close_connection = callable(route)
        for chunk in route() if callable(route) else [route]:
            self.wfile.write(chunk)

    def do_CONNECT(self):
        """With `tunnel_tls`, the server plays the far end of the tunnel too."""
        if not self.server.tunnel_tls:
            return self.do_GET()
        self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        self.request = self.server.tunnel_tls.wrap_socket(
            self.request, server_side=True
        )
        self.setup()
        self.close_connection = False
        return None

    def log_message(self, *arguments):
        pass


def head(content_type="text/html", status=200, **headers):
    lines = [f"HTTP/1.1 {status} X", f"Content-Type: {content_type}"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode()


def reply(body=b"<p>news</p>", content_type="text/html", status=200, **headers):
    return head(content_type, status, Content_Length=len(body), **headers) + body


def redirect(url, **headers):
    return reply(b"", status=302, Location=url, **headers)


def endless(opening, chunk, pause=0):
    def stream():
        yield opening
        while not threading.Event().wait(pause):
            yield chunk

    return stream


def clean_environment():
    return {
        name: value
        for name, value in os.environ.items()
        if not name.lower().endswith("_proxy")
    }


def probe(urls, *, typed=(), names=None, settings=None, env=None):
    job = {
        "urls": list(urls),
        "typed": list(typed),
        "names": names or {},
        "settings": settings or {},
    }
    run = subprocess.run(
        [sys.executable, Path(__file__).with_name("probe.py")],
        input=json.dumps(job),
        env=clean_environment() | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stderr
    result = json.loads(run.stdout)
    return SimpleNamespace(
        outcomes={url: one["outcome"] for url, one in result["outcomes"].items()},
        details=result["outcomes"],
        stats=result["stats"],
        log=run.stderr,
    )
