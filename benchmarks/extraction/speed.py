"""CPU time beside trafilatura and a bare parse, growth with size, and memory."""

import resource
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

from parsel import Selector

from benchmarks.extraction.systems import run_newsclip, run_trafilatura
from benchmarks.extraction.tables import print_table
from training.corpus import Row, read_set

SETS = ("recent", "world", "us-news", "publishers", "wcxb", "snippets", "daniel")
SCALES = (1, 2, 5, 10)
MEMORY_MARKS = (1000, 5000, 10_000)


def measure(folder: Path) -> None:
    _print_memory(
        read_set(folder, "publishers")
    )  # first, while the peak is this loop's own
    sets = {name: read_set(folder, name) for name in SETS}
    times = {name: _times(rows) for name, rows in sets.items()}
    pages = sum(map(len, sets.values()))
    times["all pages"] = {
        key: sum(times[name][key] * len(sets[name]) for name in SETS) / pages
        for key in times[SETS[0]]
    }
    for row in times.values():
        row["times as fast"] = row["trafilatura"] / row["newsclip"]
    print_table("CPU ms a page", times, digits=2)
    _print_growth(sets["publishers"][:40])


def _times(rows: list[Row]) -> dict[str, float]:
    systems = {
        "newsclip": run_newsclip,
        "trafilatura": run_trafilatura,
        "bare parse": lambda row: Selector(row["html"], "html"),
    }
    seconds: Counter[str] = Counter()
    for run in systems.values():  # each loads data when a page first needs it
        for row in rows:
            run(row)
    for row in rows:  # in turn, so that a slow spell of the machine falls on all
        for name, run in systems.items():
            began = time.process_time()
            run(row)
            seconds[name] += time.process_time() - began
    return {name: 1000 * seconds[name] / len(rows) for name in systems}


def _print_growth(rows: list[Row]) -> None:
    growth = {}
    for scale in SCALES:
        began = time.process_time()
        for row in rows:
            run_newsclip({**row, "html": row["html"].replace("</html>", "") * scale})
        growth[f"{scale}×"] = 1000 * (time.process_time() - began) / len(rows)
    print_table("Page size", {"CPU ms a page": growth}, digits=1)


def _print_memory(rows: list[Row]) -> None:
    peaks = {}
    for done, row in enumerate(islice(cycle(rows), MEMORY_MARKS[-1]), 1):
        run_newsclip(row)
        if done in MEMORY_MARKS:
            peaks[f"{done:,}"] = (
                resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            )
    print_table(
        "Pages extracted",
        {"Peak memory, MB, with the pages themselves": peaks},
        digits=0,
    )
