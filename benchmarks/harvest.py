"""Scheduled harvesting at size: memory over many outlets, the cost of a quiet rerun, and start-up.

    python benchmarks/harvest.py [--outlets 200] [--stories 100] [--known 1000000]

Linux only, since memory is read from /proc.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep, time

from newsclip.harvest.revisions import story_of
from newsclip.harvest.stores import Address
from newsclip.harvest.stores.opening import default_state_path
from newsclip.harvest.stores.sqlite import SqliteState
from newsclip.identity import address_key, digest

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from loopback import UNTHROTTLED, command
from newsroom import hub, paragraphs, sitemap, story

MENU = hub(f"https://elsewhere.example/section/{n}" for n in range(100)).partition("<body>")[2][:-14]


class Outlets:
    """Each outlet has its own port, a robots.txt, a front page, a sitemap with an ETag, and its stories."""

    def __init__(self, count, stories):
        self.requests, self.first_request, self.urls = 0, None, []
        self._paths = [f"/news/harbour-report-{n}" for n in range(stories)]
        loop = asyncio.new_event_loop()
        for _ in range(count):
            server = loop.run_until_complete(asyncio.start_server(self._serve, "127.0.0.1", 0))
            self.urls.append(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def _serve(self, reader, writer):
        site = f"http://127.0.0.1:{writer.get_extra_info('sockname')[1]}"
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := await reader.readuntil(b"\r\n\r\n"):
                self.requests += 1
                self.first_request = self.first_request or monotonic()
                is_unchanged = b'If-None-Match: "1"' in request
                body = b"" if is_unchanged else self._page(site, request.split()[1].decode()).encode()
                head = f'HTTP/1.1 {304 if is_unchanged else 200} \r\nContent-Type: text/html\r\nETag: "1"\r\n'
                writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body)

    def _page(self, site, path):
        if path == "/robots.txt":
            return f"Sitemap: {site}/sitemap.xml"
        if path == "/sitemap.xml":
            return sitemap({site + one: "2025-01-01" for one in self._paths})
        if path == "/":
            return hub(self._paths[:20])
        return story(path.rpartition("-")[2], text=paragraphs(site + path, 15), aside=MENU)


def resident_megabytes(pid):
    """Of a process and its workers, with shared pages counted in each."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        workers = (int(child) for path in lists for child in path.read_text().split())
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(resident_megabytes, workers))
    return 0


def harvest(label, outlets, output):
    outlets.requests, outlets.first_request = 0, None
    started, peak = monotonic(), 0
    line = command("harvest", *outlets.urls, "-o", output, *UNTHROTTLED)
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_megabytes(process.pid))
            sleep(0.1)
    with output.open("rb") as file:
        records = sum(1 for _ in file)
    print(
        f"{label}: exit {process.returncode}, {records:,} records, {outlets.requests:,} requests, "
        f"first after {outlets.first_request - started:.2f} s, "
        f"{monotonic() - started:.1f} s in all, {peak:.0f} MB",
        flush=True,
    )
    return outlets.requests


def add_known_stories(path, outlets, count):
    """As old stories of the same outlets would stand in the state."""
    record = {
        "id": "",
        "url": "http://a.example/",
        "content_hash": digest(""),
        "text": "\n\n".join(paragraphs(0, 9)),
    }
    known = story_of(record)
    with closing(SqliteState(path)) as state, state.exclusively(""):
        for number in range(count):
            site = outlets.urls[number % len(outlets.urls)]
            url = f"{site}/archive/an-old-harbour-report-{number}"
            known.id, known.home = digest(url), address_key(url)
            state.save_story(known)
            state.save_note("twins", digest(url, ""), known.id)
            name = site.removeprefix("http://")
            state.save_addresses([Address(known.home, url, name, "story", checked=time(), story=known.id)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--outlets", type=int, default=200)
    parser.add_argument("--stories", type=int, default=100)
    parser.add_argument("--known", type=int, default=1_000_000)
    args = parser.parse_args()
    outlets = Outlets(args.outlets, args.stories)
    with TemporaryDirectory() as folder:
        output = Path(folder, "articles.jsonl")
        first = harvest("first run", outlets, output)
        print(f"the quiet rerun made {harvest('quiet rerun', outlets, output) / first:.1%} of the requests")
        add_known_stories(state := default_state_path(output), outlets, args.known)
        harvest(
            f"with {args.known:,} more stories in the state ({state.stat().st_size / 1e6:.0f} MB)",
            outlets,
            output,
        )


if __name__ == "__main__":
    main()
