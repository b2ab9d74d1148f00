"""What a long watchlist, and the search for reprints, add to a harvest's CPU time.

python -m benchmarks.watchlist CORPUS [--pages 1000] [--queries 1000] [--rounds 3]
"""

import argparse
import random
import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.rig import Outlets, measure
from benchmarks.scale import OUTLETS, Copies, harvest
from tests.loopback import read_records
from training.corpus import read_set

FORMS = (
    "{0}",
    '"{0} {1}"',
    "{0}*",
    "{0} AND ({1} OR said OR government)",
    "({0} OR {1}) NOT {2}",
)


def watchlist(rows, count):
    """Return queries for capitalised words of the pages, so that many match."""
    rng, text = random.Random(0), " ".join(row["text"] for row in rows)
    names = sorted(set(re.findall(r"\b[A-Z][a-z]{4,}\b", text)))
    queries = (rng.choice(FORMS).format(*rng.sample(names, 3)) for _ in range(count))
    return "\n".join(f"query {n} = {query}" for n, query in enumerate(queries))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=1000)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    rows = read_set(args.corpus, "publishers")
    outlets = Outlets(OUTLETS, args.pages // OUTLETS, Copies(rows))
    with TemporaryDirectory() as folder:
        (queries := Path(folder, "watchlist.txt")).write_text(
            watchlist(rows, args.queries)
        )
        runs = {
            "no reprints": ["-sNEWSCLIP_REPRINT_DAYS=0"],
            "default": [],
            "watchlist": ["--watchlist", queries],
        }
        seconds = {name: [] for name in runs}
        for number in range(args.rounds):
            for name, options in runs.items():
                output = Path(folder, f"{name}-{number}.jsonl")
                seconds[name].append(measure(harvest(outlets, output, *options)).cpu)
        records = read_records(output)
    for name, times in seconds.items():
        change = median(times) / median(seconds["default"]) - 1
        each = ", ".join(f"{one:.1f}" for one in times)
        print(f"{name}: {each} s of CPU; the median is {change:+.1%} on the default")
    matches = sum(len(record["matches"]) for record in records)
    print(f"{len(records):,} records, with {matches / len(records):.1f} matches each")


if __name__ == "__main__":
    main()
