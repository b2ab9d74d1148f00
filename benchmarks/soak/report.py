"""Prints the figures, and where the faults and the requests lie."""

from collections import Counter, defaultdict

from benchmarks.soak.plan import Outlet
from benchmarks.soak.score import Fault, Score
from benchmarks.soak.server import Hit

# The label, and the share of the cases judged that the faults must stay under.
_FIGURES = {
    "lost": ("Stories lost", 0),
    "twice": ("Stories written twice", 0),
    "missed": ("Corrections missed", 0),
    "false": ("False revisions", 0.01),
    "unflagged": ("Broken outlets not flagged", 0),
    "alarms": ("Sound outlets flagged", 0.01),
    "forgotten": ("Stories lost that only the deleted state named", None),
    "withdrawn": ("Withdrawals missed", None),
    "junk": ("Lines that hold no story", None),
    "late": ("Stories written a run late or more", None),
}
_EXAMPLES = 2  # for each kind of outlet


def print_faults(score: Score) -> bool:
    """Return whether every goal was met."""
    all_met = True
    for figure, (label, goal) in _FIGURES.items():
        faults, judged = score.faults[figure], score.judged[figure]
        is_met = goal is None or not faults or len(faults) < goal * judged
        all_met &= is_met
        print(f"{label}: {len(faults):,} of {judged:,}{'' if is_met else '  MISSED'}")
        by_kind: defaultdict[str, list[Fault]] = defaultdict(list)
        for fault in faults:
            by_kind[fault.outlet.kind.name].append(fault)
        for kind, some in sorted(by_kind.items(), key=lambda pair: -len(pair[1])):
            print(f"  {len(some):5,} {kind}")
            for outlet, detail in some[:: -(-len(some) // _EXAMPLES)]:
                print(f"          {outlet.name}, {detail}")
    return all_met


def print_requests(outlets: list[Outlet], hits: list[Hit], times: list[int]) -> None:
    """Of the runs at `times`, and for the stories published up to the last of them."""
    requests, others, stories, runs = (Counter[str]() for _ in range(4))
    for hit in hits:
        if hit.at <= times[-1]:
            requests[hit.outlet.kind.name] += 1
            others[hit.outlet.kind.name] += not hit.outlet.story(hit.target)
    for outlet in outlets:
        runs[outlet.kind.name] += len(times)
        stories[outlet.kind.name] += sum(
            story.published <= times[-1] for story in outlet.stories
        )
    print(
        f"Requests for each new story: {requests.total() / stories.total():.1f} "
        f"({requests.total():,} in all); for listings and robots.txt, "
        f"{others.total() / runs.total():.1f} an outlet a run"
    )
    for kind in sorted(runs, key=lambda kind: -requests[kind] / stories[kind]):
        each, idle = requests[kind] / stories[kind], others[kind] / runs[kind]
        print(f"  {each:5.1f} {idle:5.1f} {kind}")
