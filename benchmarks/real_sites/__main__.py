"""Harvest a real WordPress and a Hugo site on loopback while their editors work.

The status is 1 if there is a fault. With --keep, each harvest's output, log and
requests stay in that folder.
"""

import argparse
import json
import os
import shutil
import sys
from collections import defaultdict
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.real_sites.newsroom import Newsroom
from benchmarks.real_sites.score import find_faults
from benchmarks.real_sites.static_site import Hugo
from benchmarks.real_sites.wordpress import WordPress
from benchmarks.soak.launcher import Launcher
from benchmarks.soak.model import DAY, START, iso

_SITES = {"wordpress": WordPress, "hugo": Hugo}
_SETTINGS = ["DOWNLOAD_DELAY=0", "AUTOTHROTTLE_ENABLED=False", "NEWSCLIP_WORKERS=0"]
# What a first run with --since may spend beside the pages of its stories.
_SPARE_REQUESTS = 20
_EXAMPLES = 4  # of each kind of fault


@dataclass
class Harvest:
    """One user's harvest of a site, with its own output and state."""

    name: str
    start: str
    days: int | None  # for --since. Without them it takes the whole site, and runs once
    folder: Path
    requests: list[int] = field(default_factory=list)  # of each run
    mishaps: list[tuple[str, str]] = field(default_factory=list)

    @property
    def since(self) -> int:
        return START - self.days * DAY if self.days else 0

    def run(self, site: WordPress | Hugo, launcher: Launcher, now: int) -> None:
        output = self.folder / f"{self.name}.jsonl"
        arguments = [site.origin + self.start, "-o", output]
        arguments += ["--since", f"{self.days}d"] if self.days else []
        arguments += [word for setting in _SETTINGS for word in ("-s", setting)]
        before = len(site.requests())
        if status := launcher.run(
            now, output.with_suffix(".log"), "harvest", *arguments
        ):
            self.mishaps.append(("bad exit status", f"{status} at {iso(now)}"))
        requests = site.requests()[before:]
        self.requests.append(len(requests))
        with output.with_suffix(".requests").open("a") as file:
            print(f"--- {iso(now)}", *requests, sep="\n", file=file)

    def report(self, site: WordPress | Hugo, newsroom: Newsroom) -> bool:
        """Print the figures of the runs so far, and return whether all is well."""
        lines = (self.folder / f"{self.name}.jsonl").read_bytes().splitlines()
        wanted = [post for post in newsroom.posts if post.published >= self.since]
        pages = sum(map(site.page_count, wanted))
        records = list(map(json.loads, lines))
        faults = [*self.mishaps, *find_faults(records, newsroom.posts, self.since)]
        first, *later = self.requests
        if self.days and not later and first > pages + _SPARE_REQUESTS:
            faults.append(("too many requests", f"{first} for {pages} pages"))
        print(
            f"  {self.name}, after run {len(self.requests)}: {len(wanted)} posts of "
            f"{pages} pages, {len(records)} records, {sum(self.requests)} requests, "
            f"{len(faults)} faults"
        )
        by_kind = defaultdict(list)
        for kind, detail in faults:
            by_kind[kind].append(detail)
        for kind, details in by_kind.items():
            print(f"    {len(details)} {kind}", *details[:_EXAMPLES], sep="\n      ")
        return not faults


def follow(site: WordPress | Hugo, launcher: Launcher, folder: Path, seed: int) -> bool:
    """Score the harvests after their first run and their last."""
    newsroom, results = Newsroom(Random(seed)), []
    harvests = [
        Harvest("two-days-from-home", "/", 2, folder),
        Harvest("month-from-feed", site.feed, 30, folder),
        Harvest("all-from-home", "/", None, folder),
    ]
    for _ in newsroom.days():
        site.save(newsroom)
        newsroom.unsaved.clear()
        for harvest in harvests:
            harvest.run(site, launcher, newsroom.now)
        if not results:
            results += [harvest.report(site, newsroom) for harvest in harvests]
            harvests = [harvest for harvest in harvests if harvest.days]
    results += [harvest.report(site, newsroom) for harvest in harvests]
    return all(results)


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.real_sites", description=__doc__)
    add = parser.add_argument
    add("--site", action="append", choices=_SITES, help="only these sites")
    add("--seed", type=int, default=0)
    add("--keep", type=Path, metavar="DIR", help="a new folder for the run's files")
    add("--python", default=sys.executable, help="harvest with this Python's newsclip")
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists already")
    os.environ["PATH"] += ":/usr/sbin"  # for mariadbd
    sites = {name: _SITES[name] for name in args.site or _SITES}
    for site in sites.values():
        if not all([*map(shutil.which, site.programs), *map(Path.exists, site.files)]):
            parser.error(f"first run: apt-get install {' '.join(site.packages)}")
    results = []
    for name, site in sites.items():
        with ExitStack() as stack:
            root = args.keep or Path(stack.enter_context(TemporaryDirectory()))
            folder = root.resolve() / name
            folder.mkdir(parents=True)
            launcher = stack.enter_context(closing(Launcher(args.python)))
            print(name)
            results.append(follow(site(folder, stack), launcher, folder, args.seed))
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
