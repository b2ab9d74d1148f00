"""Time and peak memory of `export` and `search`, on records of the `publishers` set.

python -m benchmarks.export CORPUS [--records 10000,100000] [--formats parquet,csv]

The input is written under TMPDIR, and takes about 16 GB for a million records.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import newsclip
from newsclip.records.output import to_line
from newsclip.urls.identity import digest
from training.corpus import read_set

_PLACEHOLDER = "the story's id"
_REVISED_ONE_IN = 10
_SEARCHES = (
    ["flood*"],
    ["the"],
    ["=WHO OR title:health OR (police NEAR/5 said)", "--json"],
    ["government", "--count", "day"],
)


def real_lines(corpus: Path) -> list[bytes]:
    pages = read_set(corpus, "publishers")
    articles = (newsclip.extract(page["html"], page["url"]) for page in pages)
    return [to_line(one.to_dict() | {"id": _PLACEHOLDER}) for one in articles]


def write_records(lines: list[bytes], count: int, path: Path) -> None:
    """Repeat the lines under new ids. One in ten revises the story before it."""
    with path.open("wb") as file:
        for number, line in enumerate(islice(cycle(lines), count)):
            story = number - (number % _REVISED_ONE_IN == 1)
            story_id = digest(str(story))
            file.write(line.replace(_PLACEHOLDER.encode(), story_id.encode(), 1))


def measure(*arguments: object) -> str:
    command = [sys.executable, "-m", "newsclip", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    seconds = usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s of CPU, peak {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--records", default="10000,100000")
    parser.add_argument("--formats", default="parquet")
    args = parser.parse_args()
    # A child's peak starts at its parent's size, so the pages are read elsewhere.
    with ProcessPoolExecutor(1) as reader:
        lines = reader.submit(real_lines, args.corpus).result()
    for count in map(int, args.records.split(",")):
        with tempfile.TemporaryDirectory() as folder:
            write_records(lines, count, source := Path(folder, "stories.jsonl"))
            print(f"{count} records, {source.stat().st_size / 1e6:.0f} MB")
            for query, *options in _SEARCHES:
                cost = measure("search", query, source, *options)
                print(f"  search {query} {' '.join(options)}: {cost}", flush=True)
            for suffix in filter(None, args.formats.split(",")):
                cost = measure("export", source, "-o", Path(folder, f"out.{suffix}"))
                print(f"  export to {suffix}: {cost}", flush=True)


if __name__ == "__main__":
    main()
