"""Peak memory and time of a harvest of the tests' hostile site, at the default limits.

    python benchmarks/hostile.py [--crowded]

Each bomb unpacks to a gigabyte, and one page has over a million elements. `--crowded`
adds a story just within the limit on elements, which costs more memory than any page
that is refused.

Memory is the sum of the resident sets of the crawler and its workers, sampled every 20
ms; a process's own high-water mark covers a peak between samples. Needs Linux.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

TESTS = Path(__file__).parent.parent / "tests"
sys.path += [str(TESTS), str(TESTS / "safety")]

from hostile_site import build, page  # noqa: E402
from loopback import UNTHROTTLED, command, read_records  # noqa: E402
from newsroom import story  # noqa: E402
from wire import Server, clean_environment  # noqa: E402

TARGET_MB = 400


def family(pid: int) -> list[int]:
    children = " ".join(
        path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")
    )
    return [
        pid,
        *(member for child in children.split() for member in family(int(child))),
    ]


def megabytes(pid: int, field: str) -> float:
    match = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) * 1024 / 1e6 if match else 0


def peak_memory(process: subprocess.Popen[bytes]) -> float:
    peak = 0.0
    while process.poll() is None:
        with suppress(OSError):  # a process may end while it is being read
            pids = family(process.pid)
            together = sum(megabytes(pid, "VmRSS") for pid in pids)
            peak = max(peak, together, *(megabytes(pid, "VmHWM") for pid in pids))
        time.sleep(0.02)
    return peak


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--crowded", action="store_true")
    is_crowded = parser.parse_args().crowded
    with tempfile.TemporaryDirectory() as folder, Server() as site, Server() as inside:
        good = build(site, inside.url, Path(folder, "secret.html"), megabytes=1000)
        if is_crowded:
            site.routes["/news/plain-0"] = page(story(0, aside="<p>x</p>" * 99_000))
        output = Path(folder, "out.jsonl")
        started = time.monotonic()
        line = command("harvest", site.url, "-o", output, *UNTHROTTLED)
        peak = peak_memory(subprocess.Popen(line, env=clean_environment()))
        seconds = time.monotonic() - started
        urls = [record["url"] for record in read_records(output)]
    arrived = len(good.keys() & urls)
    print(f"{arrived} of {len(good)} good stories, {len(urls) - arrived} other records")
    print(
        f"{len(site.requests)} requests, {inside.connections} connections to the inside"
    )
    print(f"{peak:.0f} MB at the peak (target: under {TARGET_MB}), {seconds:.0f} s")
    return int(
        sorted(urls) != sorted(good) or inside.connections > 0 or peak >= TARGET_MB
    )


if __name__ == "__main__":
    sys.exit(main())
