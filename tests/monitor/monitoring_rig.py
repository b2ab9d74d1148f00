"""Outlets whose stories a test can edit, and a receiver of alerts, on loopback."""

import json
import random
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from forking import run_forked
from loopback import UNTHROTTLED, read_records
from newsroom import paragraphs, rss, story

from newsclip.monitoring.digests import Alert

WORDS = " ".join(paragraphs("vocabulary", 20)).lower().replace(".", "").split()


def prose(seed, count=6, words=40):
    """Return paragraphs that share hardly a phrase with those of another seed."""
    rng, vocabulary = random.Random(str(seed)), [w for w in WORDS if w.isalpha()]
    sentences = (
        " ".join(rng.sample(sorted(set(vocabulary)), words)) for _ in range(count)
    )
    return [f"{sentence.capitalize()}." for sentence in sentences]


def match(name, **fields):
    defaults = {
        "kind": "match",
        "at": 0,
        "title": name,
        "url": f"https://a.example/{name}",
        "source": name,
        "matches": [{"name": "Mayor", "snippet": "Müller spoke"}],
    }
    return Alert(**defaults | fields)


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
    """Takes the JSON that Apprise posts, and answers with `status`.

    That may be a function of what was posted. A redirect leads to `location`.
    """

    def __init__(self):
        self.status, self.location, self._messages = 200, "", defaultdict(list)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.receiver = self
        self.host = f"127.0.0.1:{self._server.server_port}"
        self.url = f"json://desk:hunter2@{self.host}/s3cret"
        threading.Thread(target=self._server.serve_forever, args=(0.02,)).start()

    def take(self, topic=None):
        """Return the messages since the last call."""
        return self._messages.pop(topic, [])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server.receiver
        posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        posted = posted.get("params", posted)  # Kodi's
        status = receiver.status
        if (status := status(posted) if callable(status) else status) == 200:
            message = f"{posted['title']}\n{posted['message']}"
            receiver._messages[posted.get("topic")].append(message)
        self.send_response(status)
        self.send_header("Location", receiver.location)
        self.end_headers()

    def log_message(self, *_):
        pass
