"""Whole harvests of the corpus's `publishers` pages, served on loopback.

    python -m benchmarks.scale peers   CORPUS [--pages 2000]  against plain Scrapy
    python -m benchmarks.scale workers CORPUS [--pages 2000]  one worker, and two
    python -m benchmarks.scale memory  CORPUS [--pages 2000 20000]
    python -m benchmarks.scale redis   CORPUS [--pages 2000]  two runs, one killed

Commands are timed from start to end, with no delay and the same concurrency.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from contextlib import closing
from itertools import compress, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

import newsclip
from benchmarks.extraction.tables import print_table
from benchmarks.rig import Outlets, count_lines, measure
from tests.redis_server import RedisServer
from training.corpus import read_set

OUTLETS = 8
CONCURRENCY = ["-sCONCURRENT_REQUESTS=32", "-sCONCURRENT_REQUESTS_PER_DOMAIN=4"]
PEER_SETTINGS = [
    "-sROBOTSTXT_OBEY=1", "-sDOWNLOAD_DELAY=0", "-sLOG_LEVEL=ERROR",
    "-sTELNETCONSOLE_ENABLED=0",
    "-sREMOTE_CONTROL_ENABLED=0",
]  # fmt: skip


class Copies:
    """The pages over and over. Each copy is another story, by its canonical URL."""

    def __init__(self, rows):
        self._pages = [
            re.split(rb"(?i)(?=<meta\b)", row["html"].encode(), maxsplit=1)
            for row in rows
        ]

    def __len__(self):
        return len(self._pages)

    def __call__(self, url):
        opening, *rest = self._pages[int(url.rpartition("-")[2]) % len(self)]
        return b"".join(
            [opening, f'<link rel="canonical" href="{url}">'.encode(), *rest]
        )


def harvest(outlets, output, *arguments):
    return outlets.harvest_command(output, "--limit", 0, *CONCURRENCY, *arguments)


def peer(outlets, output, extract):
    spider = str(Path(__file__).with_name("peer_spider.py"))
    arguments = [
        f"-aurls={','.join(outlets.urls)}",
        f"-aextract={extract}",
        f"-o{output}",
    ]
    return [
        sys.executable,
        "-m",
        "scrapy",
        "runspider",
        spider,
        *arguments,
        *CONCURRENCY,
        *PEER_SETTINGS,
    ]


def figures(outlets, crawl, *arguments):
    pages = sum(map(len, outlets.stories.values()))
    with TemporaryDirectory() as folder:
        run = measure(crawl(outlets, output := Path(folder, "out.jsonl"), *arguments))
        return {
            "records": count_lines(output),
            "seconds": run.seconds,
            "pages/s": pages / run.seconds,
            "CPU ms a page": 1000 * run.cpu / pages,
            "of which main process": 1000 * run.main_cpu / pages,
            "peak MB": run.megabytes,
        }


def compare_with_peers(outlets, _):
    rows = {
        "newsclip harvest": figures(outlets, harvest),
        "Scrapy with trafilatura": figures(outlets, peer, "yes"),
        "Scrapy doing nothing": figures(outlets, peer, ""),
    }
    own = rows["newsclip harvest"]["pages/s"]
    return {
        name: row | {"newsclip's speed over it": own / row["pages/s"]}
        for name, row in rows.items()
    }


def compare_workers(outlets, _):
    return {
        f"NEWSCLIP_WORKERS={n}": figures(outlets, harvest, f"-sNEWSCLIP_WORKERS={n}")
        for n in (1, 2)
    }


def watch_memory(outlets, _):
    return {"newsclip harvest": figures(outlets, harvest)}


def kill_a_redis_worker(outlets, copies):
    """The next run is the killed harvest, started again."""
    urls = [url for stories in outlets.stories.values() for url in stories]
    are_articles = [
        newsclip.extract(copies(url), url).is_article for url in urls[: len(copies)]
    ]
    expected = set(compress(urls, cycle(are_articles)))
    with TemporaryDirectory() as folder, closing(RedisServer(folder)) as redis:
        redis.start()
        outputs = [Path(folder, name) for name in ("killed.jsonl", "survivor.jsonl")]
        lines = [
            harvest(outlets, one, "--redis", redis.url, "-sNEWSCLIP_WORKERS=1")
            for one in outputs
        ]
        doomed, survivor = (
            subprocess.Popen(line, stdout=subprocess.DEVNULL) for line in lines
        )
        with doomed, survivor:
            while (
                not outputs[0].exists() or count_lines(outputs[0]) < len(expected) / 4
            ):
                if doomed.poll() is not None:
                    sys.exit("the harvest ended before the kill; give it more pages")
                sleep(0.2)
            doomed.kill()
        if survivor.returncode:
            sys.exit(f"the surviving harvest ended with status {survivor.returncode}")
        rows = {"after the kill": tally(outputs, expected)}
        measure(lines[0])
        return rows | {"after the next run": tally(outputs, expected)}


def tally(outputs, expected):
    written = Counter()
    for output in outputs:
        with output.open("rb") as lines:
            written.update(
                json.loads(line)["url"] for line in lines if line.endswith(b"\n")
            )
    return {
        "stories": len(expected),
        **{output.stem: count_lines(output) for output in outputs},
        "missing": len(expected - written.keys()),
        "repeated": written.total() - len(written),
    }


PARTS = {
    "peers": (compare_with_peers, [2000]),
    "workers": (compare_workers, [2000]),
    "memory": (watch_memory, [2000, 20_000]),
    "redis": (kill_a_redis_worker, [2000]),
}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--pages", type=int, nargs="+", help=f"shared evenly among {OUTLETS} outlets"
    )
    args = parser.parse_args()
    part, sizes = PARTS[args.part]
    copies = Copies(read_set(args.corpus, "publishers"))
    for size in args.pages or sizes:
        stories = max(size // OUTLETS, 1)
        print_table(
            f"{stories * OUTLETS:,} pages",
            part(Outlets(OUTLETS, stories, copies), copies),
            digits=1,
        )


if __name__ == "__main__":
    main()
