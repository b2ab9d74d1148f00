"""Two small invented news sites, served on loopback, and a watchlist."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

WATCHLIST = Path(__file__).with_name("watchlist.txt")


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextmanager
def serve_demo_site(folder: str = "site") -> Iterator[str]:
    """Serve one of the sites, and give the URL of its front page."""
    handler = partial(_QuietHandler, directory=str(Path(__file__).with_name(folder)))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
