"""Outlets whose stories a test can edit, and a receiver of alerts, on loopback."""

import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from forking import run_forked
from loopback import UNTHROTTLED, read_records
from newsroom import paragraphs, rss, story

WORDS = " ".join(paragraphs("vocabulary", 20)).lower().replace(".", "").split()


def prose(seed, count=6, words=40):
    """Return paragraphs that share hardly a phrase with those of another seed."""
    rng, vocabulary = random.Random(str(seed)), [w for w in WORDS if w.isalpha()]
    sentences = (
        " ".join(rng.sample(sorted(set(vocabulary)), words)) for _ in range(count)
    )
    return [f"{sentence.capitalize()}." for sentence in sentences]


class Outlet:
    def __init__(self, website):
        self.website, self.feed, self._urls = website, website.url("/feed.xml"), {}

    def publish(self, name, lead=None, *, text=None, title=None):
        """Put a story up, or replace it. Return its URL."""
        text = [*filter(None, [lead]), *(text or prose(name))]
        page = story(name, text=text, title=title, published="2025-03-01T09:00:00Z")
        url = self.replace(name, page)
        self._urls[url] = None
        self.website.pages["/feed.xml"] = rss(self._urls)
        return url

    def replace(self, name, reply):
        self.website.pages[f"/news/report-{name}"] = reply
        return self.website.url(f"/news/report-{name}")


class Monitor:
    """Runs `newsclip harvest` in a folder, with a watchlist for Müller."""

    def __init__(self, folder):
        self.output, self.watchlist = folder / "news.jsonl", folder / "watchlist.txt"
        self.watchlist.write_text("Mayor = muller\n")

    def arguments(self, *more):
        return (
            "harvest",
            "-o",
            self.output,
            "--watchlist",
            self.watchlist,
            *UNTHROTTLED,
            "-sNEWSCLIP_WORKERS=0",
            *more,
        )

    def harvest(self, *more, statuses=(0,), hours_ahead=0):
        """Return the records that the run added."""
        before = len(read_records(self.output)) if self.output.exists() else 0
        self.result = run_forked(self.arguments(*more), hours_ahead * 3600)
        assert self.result.returncode in statuses, self.result.stderr
        assert "Traceback" not in self.result.stderr, self.result.stderr
        return read_records(self.output)[before:] if self.output.exists() else []


class Receiver:
    """Takes what Apprise posts to a `json://` URL, and answers with `status`."""

    def __init__(self):
        self.status, self._messages = 200, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.receiver = self
        self.url = f"json://desk:hunter2@127.0.0.1:{self._server.server_port}/s3cret"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def take(self):
        """Return the messages since the last call."""
        messages, self._messages = self._messages, []
        return messages

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server.receiver
        posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if receiver.status == 200:
            receiver._messages.append(f"{posted['title']}\n{posted['message']}")
        self.send_response(receiver.status)
        self.end_headers()

    def log_message(self, *_):
        pass
