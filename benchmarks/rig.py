"""Outlets on loopback, and a measured run of a command against them. Needs /proc."""

import asyncio
import os
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

from tests.loopback import UNTHROTTLED, command
from tests.newsroom import hub, paragraphs, sitemap, story

MENU = hub(f"https://elsewhere.example/section/{n}" for n in range(100)).partition(
    "<body>"
)[2][:-14]


def invented_story(url):
    return story(url.rpartition("-")[2], text=paragraphs(url, 15), aside=MENU).encode()


class Outlets:
    """Each has its own address, robots.txt, front page, tagged sitemap and stories.

    `write_story` gives the page for a URL, which ends in the story's own number.
    """

    def __init__(self, count, stories, write_story=invented_story):
        self.requests, self.first_request, self.stories = 0, None, {}
        self._write_story = write_story
        loop = asyncio.new_event_loop()
        for number in range(count):
            # Scrapy limits concurrency by host, and not by port.
            host = f"127.0.{number // 250}.{number % 250 + 1}"
            server = loop.run_until_complete(asyncio.start_server(self._serve, host, 0))
            site = f"http://{host}:{server.sockets[0].getsockname()[1]}"
            self.stories[site] = [
                f"{site}/news/harbour-report-{number * stories + n}"
                for n in range(stories)
            ]
        self.urls = list(self.stories)
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(self, reader, writer):
        site = "http://{}:{}".format(*writer.get_extra_info("sockname"))
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                self.requests += 1
                self.first_request = self.first_request or monotonic()
                is_unchanged = b'If-None-Match: "1"' in request
                body = (
                    b""
                    if is_unchanged
                    else self._page(site, request.split()[1].decode())
                )
                writer.write(
                    f"HTTP/1.1 {304 if is_unchanged else 200 if body else 404} \r\n"
                    'Content-Type: text/html; charset=utf-8\r\nETag: "1"\r\n'
                    f"Content-Length: {len(body)}\r\n\r\n".encode()
                    + body
                )

    def _page(self, site, path):
        if path == "/robots.txt":
            return f"Sitemap: {site}/sitemap.xml".encode()
        if path == "/sitemap.xml":
            return sitemap(dict.fromkeys(self.stories[site], "2025-01-01")).encode()
        if path == "/":
            return hub(self.stories[site][:20]).encode()
        is_story = path.removeprefix("/news/harbour-report-").isdecimal()
        return self._write_story(site + path) if is_story else b""

    def harvest_command(self, output, *arguments):
        return command("harvest", *self.urls, "-o", output, *UNTHROTTLED, *arguments)


class Run(NamedTuple):
    started: float
    seconds: float
    cpu: float  # seconds, workers included
    main_cpu: float
    megabytes: float  # at the peak, workers included


def measure(line):
    started, peak = monotonic(), 0
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        # Left unreaped, so that /proc still holds its times.
        while not os.waitid(
            os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT
        ):
            peak = max(peak, resident_megabytes(process.pid))
            sleep(0.05)
        seconds = monotonic() - started
        ticks = (
            Path(f"/proc/{process.pid}/stat")
            .read_text()
            .rpartition(") ")[2]
            .split()[11:15]
        )
    if process.returncode:
        sys.exit(f"{' '.join(line[1:4])} ended with status {process.returncode}")
    times = [int(one) / os.sysconf("SC_CLK_TCK") for one in ticks]
    return Run(started, seconds, sum(times), sum(times[:2]), peak)


def resident_megabytes(pid):
    """Of a process and its workers, with shared pages counted in each."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        workers = (int(child) for path in lists for child in path.read_text().split())
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(
            map(resident_megabytes, workers)
        )
    return 0


def count_lines(path):
    with path.open("rb") as file:
        return sum(1 for _ in file)
