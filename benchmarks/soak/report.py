"""Prints the figures, and where the faults and the requests lie."""

from collections import Counter, defaultdict

from benchmarks.soak.model import Outlet
from benchmarks.soak.score import Fault, Score
from benchmarks.soak.server import Hit

# The label, and the share of the cases judged that the faults must stay under.
_FIGURES = {
    "lost": ("Stories lost", 0),
    "twice": ("Stories doubled", 0),
    "stale": ("Latest records that differ from a page that has held still", 0),
    "missed": ("Corrections missed", 0),
    "mislabelled": ("First corrections labelled minor", 0),
    "false": ("False corrections", 0.01),
    "withdrawn": ("Withdrawals missed", 0),
    "untrue": ("Stories falsely withdrawn", 0),
    "junk": ("Latest records that hold no whole story, and were not taken back", 0),
    "unflagged": ("Broken outlets not flagged", 0),
    "causeless": ("Flags that do not name their cause", 0),
    "alarms": ("Sound outlets flagged", 0.01),
    "forgotten": ("Stories lost that only a lost state named", None),
    "late": ("Stories written a run late or more", None),
}


def print_faults(score: Score) -> bool:
    """Return whether every goal was met. A figure with a goal lists each fault."""
    all_met = True
    for figure, (label, goal) in _FIGURES.items():
        faults, judged = score.faults[figure], score.judged[figure]
        is_met = goal is None or not faults or len(faults) < goal * judged
        all_met &= is_met
        rate = (
            f", or {100 * len(faults) / judged:.1f} in 100" if goal and judged else ""
        )
        print(
            f"{label}: {len(faults):,} of {judged:,}{rate}{'  MISSED' * (not is_met)}"
        )
        by_kind: defaultdict[str, list[Fault]] = defaultdict(list)
        for fault in faults:
            by_kind[fault.outlet.kind.name].append(fault)
        for kind, some in sorted(by_kind.items(), key=lambda pair: -len(pair[1])):
            print(f"  {len(some):5,} {kind}")
            if goal is not None:
                for outlet, address, detail in some:
                    print(f"          {outlet.name} {address} {detail}")
    return all_met


def print_costs(
    outlets: list[Outlet], hits: list[Hit], revisions: Counter[str], times: list[int]
) -> None:
    """Requests count up to the last run in `times`. `revisions` are counted by kind."""
    requests, others, stories, early, runs = (Counter[str]() for _ in range(5))
    for hit in hits:
        if hit.at <= times[-1]:
            requests[hit.outlet.kind.name] += 1
            others[hit.outlet.kind.name] += not hit.outlet.story(hit.target, hit.at)
    for outlet in outlets:
        kind = outlet.kind.name
        runs[kind] += len(times)
        stories[kind] += len(outlet.stories)
        early[kind] += sum(story.published <= times[-1] for story in outlet.stories)
    print(
        "Requests a story; for listings and robots.txt, an outlet a run; lines a story"
    )
    columns = (requests, early), (others, runs), (revisions, stories)
    print(*(f"{a.total() / b.total():7.2f}" for a, b in columns), "in all")
    for kind in sorted(runs, key=lambda kind: -requests[kind] / early[kind]):
        print(*(f"{a[kind] / b[kind]:7.2f}" for a, b in columns), kind)
