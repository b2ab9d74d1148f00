"""Harvest misbehaving loopback outlets through simulated weeks, and score the result.

The status is 1 if a goal is missed. To trace a fault, run its kind alone with
--kind, and read the output, the logs and requests.tsv in the folder of --keep.
"""

import argparse
import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from tqdm import tqdm

from benchmarks.soak.kinds import KINDS
from benchmarks.soak.launcher import Launcher
from benchmarks.soak.model import DAY, START, Outlet, iso
from benchmarks.soak.plan import plan_outlets
from benchmarks.soak.report import print_costs, print_faults
from benchmarks.soak.runs import Harvester, Line, Run, plan_runs
from benchmarks.soak.score import Score, score_flags, score_outlet
from benchmarks.soak.server import Server

_SIZES = {"small": (None, 6), "medium": (110, 14), "full": (220, 30)}  # outlets, days
_FEWEST_DAYS = 5  # in which every kind's fault can happen


def soak(args: argparse.Namespace, folder: Path) -> bool:
    """Return whether every goal was met."""
    outlets = plan_outlets(args.outlets, args.days, args.seed, args.kind)
    server, end = Server(outlets), START + args.days * DAY
    score, revisions, reasons = Score(), Counter[str](), Counter[str]()
    all_runs, torn, state_sizes = [], 0, []
    with closing(Launcher(args.python)) as launcher:
        for name in dict.fromkeys(outlet.kind.harvest for outlet in outlets):
            own = [outlet for outlet in outlets if outlet.kind.harvest == name]
            runs = plan_runs(name, args.days, args.seed, mishaps=not args.no_mishaps)
            harvester = Harvester(own, server, launcher, folder / name, args.seed)
            for run in tqdm(runs, name, unit="run", disable=None):
                harvester.harvest(run)
            lines = harvester.lines(runs)
            whole = [line for line in lines if line.record]
            for outlet in own:
                written = _lines_of(outlet, whole)
                hits = [hit for hit in server.hits if hit.outlet is outlet]
                score_outlet(score, outlet, runs, written, hits)
                score_flags(score, outlet, [run for run in runs if run.at < end])
                revisions[outlet.kind.name] += len(written)
            reasons.update(line.record["revision_reason"] or "first" for line in whole)
            if stored := len({line.record["id"] for line in whole}):
                state_sizes.append((stored, harvester.state_bytes()))
            all_runs += runs
            torn += len(lines) - len(whole)
    with (folder / "requests.tsv").open("w") as file:
        for at, outlet, target, status, _ in server.hits:
            print(iso(at), outlet.name, target, status, sep="\t", file=file)

    print(f"{len(outlets)} outlets, {args.days} days, seed {args.seed}")
    runs_ended_well = _print_runs(all_runs)
    print(f"Torn lines left in the output: {torn}")
    goals_met = print_faults(score)
    print("Lines:", ", ".join(f"{n:,} {reason}" for reason, n in reasons.most_common()))
    if state_sizes:
        stored, size = max(state_sizes)
        print(f"Bytes of the largest state, compacted: {size / stored:.0f} a story")
    times = sorted({run.at for run in all_runs if run.at < end})
    print_costs(outlets, server.hits, revisions, times)
    print(f"CPU minutes: {sum(os.times()[:4]) / 60:.1f}")
    return runs_ended_well and not torn and goals_met


def _lines_of(outlet: Outlet, lines: list[Line]) -> list[Line]:
    hosts = {urlsplit(origin).netloc for origin in outlet.origins}
    return [line for line in lines if urlsplit(line.record["url"]).netloc in hosts]


def _print_runs(runs: list[Run]) -> bool:
    failed = [run for run in runs if run.status not in (0, 3) and not run.was_killed]
    killed = sum(run.was_killed for run in runs)
    print(f"Runs: {len(runs)}, of which {killed} were killed and {len(failed)} failed")
    for run in failed[:3]:
        print(f"          status {run.status} at {iso(run.at)}")
    return not failed


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.soak", description=__doc__)
    add, kinds = parser.add_argument, [kind.name for kind in KINDS]
    add("--size", choices=_SIZES, default="full", help="small has one outlet a kind")
    add("--outlets", type=int, help="in place of the size's")
    add("--days", type=int, help="in place of the size's")
    add("--seed", type=int, default=0)
    add("--kind", action="append", default=[], choices=kinds, help="only these kinds")
    add("--no-mishaps", action="store_true", help="no kills, and no harm to the state")
    add("--keep", type=Path, metavar="DIR", help="a new folder for the run's files")
    add("--python", default=sys.executable, help="soak the newsclip of this Python")
    args = parser.parse_args()
    outlets, days = _SIZES[args.size]
    args.outlets, args.days = args.outlets or outlets, args.days or days
    if (args.outlets or 1) < 1 or args.days < _FEWEST_DAYS:
        parser.error(f"a soak needs an outlet and {_FEWEST_DAYS} days")
    if args.keep:
        if args.keep.exists():
            parser.error(f"{args.keep} exists already")
        args.keep.mkdir(parents=True)
        return not soak(args, args.keep)
    with TemporaryDirectory() as folder:
        return not soak(args, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
