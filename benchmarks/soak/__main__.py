"""Harvest misbehaving loopback outlets through simulated weeks, and score the result.

The status is 1 if a goal is missed. To trace a fault, run its kind alone with
--kind, and read the output, the logs and requests.tsv in the folder of --keep.
"""

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from benchmarks.soak.kinds import KINDS
from benchmarks.soak.pages import iso
from benchmarks.soak.plan import DAY, START, plan_outlets
from benchmarks.soak.report import print_faults, print_requests
from benchmarks.soak.runs import Harvester, Run, plan_runs
from benchmarks.soak.score import Score, score_flags, score_stories
from benchmarks.soak.server import Server

_STATE_GOAL = 400  # bytes for each old story


def soak(args: argparse.Namespace, folder: Path) -> bool:
    """Return whether every goal was met."""
    outlets = plan_outlets(args.outlets, args.days, args.seed, args.kind)
    runs = plan_runs(args.days, args.seed, mishaps=not args.no_mishaps)
    server, end = Server(outlets), START + args.days * DAY
    with closing(Harvester(server, folder, args.seed)) as harvester:
        for run in tqdm(runs, unit="run", disable=None):
            harvester.harvest(run)
    with (folder / "requests.tsv").open("w") as file:
        for at, outlet, target, status in server.hits:
            print(iso(at), outlet.name, target, status, sep="\t", file=file)

    score, records = Score(), harvester.records()
    scheduled = [run for run in runs if run.at < end]
    score_stories(score, server.origins, runs, list(filter(None, records)))
    score_flags(score, outlets, scheduled)
    print(f"{len(outlets)} outlets, {args.days} days, seed {args.seed}")
    runs_ended_well = _print_runs(runs)
    print(f"Torn lines left in the output: {records.count({})}")
    goals_met = print_faults(score)
    whole, own = (size / score.judged["lost"] for size in harvester.state_bytes())
    print(
        f"State bytes for each old story: {own:.0f}"
        f"{'' if own < _STATE_GOAL else '  MISSED'} "
        f"(the whole state: {whole:.0f} a story)"
    )
    print_requests(outlets, server.hits, [run.at for run in scheduled])
    print(f"CPU minutes: {sum(os.times()[:4]) / 60:.1f}")
    return runs_ended_well and all(records) and goals_met and own < _STATE_GOAL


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
    add("--outlets", type=int, default=200)
    add("--days", type=int, default=30)
    add("--seed", type=int, default=0)
    add("--kind", action="append", default=[], choices=kinds, help="only these kinds")
    add("--no-mishaps", action="store_true", help="no kills, and no harm to the state")
    add("--keep", type=Path, metavar="DIR", help="a new folder for the run's files")
    args = parser.parse_args()
    if args.outlets < 1 or args.days < 2:
        parser.error("a soak needs an outlet and two days")
    if args.keep:
        if args.keep.exists():
            parser.error(f"{args.keep} exists already")
        args.keep.mkdir(parents=True)
        return not soak(args, args.keep)
    with TemporaryDirectory() as folder:
        return not soak(args, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
