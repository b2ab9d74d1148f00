"""A site that Hugo builds, with its own feeds, sitemap, aliases and meta tags."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from benchmarks.real_sites.newsroom import Newsroom, Post
from benchmarks.soak.model import iso

_THEMES = ["plain", "magazine", "plain"]


class Hugo:
    feed = "/index.xml"
    programs = packages = ("hugo",)
    files = ()

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        """The server runs until `stack` closes."""
        self._source, self._public = folder / "source", folder / "public"
        self._requests: list[str] = []
        self._now = 0
        shutil.copytree(Path(__file__).with_name("hugo"), self._source)
        site = self

        class Handler(SimpleHTTPRequestHandler):
            def __init__(self, *args: object) -> None:
                super().__init__(*args, directory=site._public)

            def date_time_string(self, timestamp: float | None = None) -> str:
                return super().date_time_string(timestamp or site._now)

            def log_request(self, *args: object) -> None:
                site._requests.append(self.path)

            def log_error(self, *args: object) -> None:
                pass

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        self.origin = "http://{}:{}".format(*server.server_address)

    def save(self, newsroom: Newsroom) -> None:
        """Build the whole site anew, so that every file gets a new time."""
        self._now = newsroom.now
        for post in newsroom.unsaved:
            path = self._source / f"content/{post.category.lower()}/{post.number}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(_markdown(post))
        shutil.rmtree(self._public, ignore_errors=True)
        command = ["hugo", "--quiet", "-s", self._source, "-d", self._public]
        command += ["-b", self.origin, "-t", _THEMES[newsroom.theme]]
        subprocess.run(command, check=True)
        for path in self._public.rglob("*"):
            os.utime(path, (self._now, self._now))

    def requests(self) -> list[str]:
        return list(self._requests)

    def page_count(self, post: Post) -> int:
        return 1  # Hugo does not split a post


def _markdown(post: Post) -> str:
    front_matter = {
        "title": post.title,
        "slug": post.slugs[-1],
        "aliases": [f"/{post.category.lower()}/{slug}/" for slug in post.slugs[:-1]],
        "date": iso(post.published),
        "lastmod": iso(post.modified),
        "tags": post.tags,
        "draft": post.is_trashed,
    }
    return "\n\n".join([json.dumps(front_matter), *post.paragraphs])
