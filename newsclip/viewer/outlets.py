"""Each outlet's health, from its stories and from the last harvest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from newsclip.harvest.health import FLAGS, Summary
from newsclip.viewer.records import Story

# Chosen by eye: so many stories with one fault point to the outlet's template.
TROUBLED_SHARE = 0.25


@dataclass(frozen=True, slots=True)
class Outlet:
    name: str
    stories: int
    confidence: float | None  # the median
    length: int  # the median
    doubtful: int
    incomplete: int
    undated: int
    paywalled: int
    newest: str
    warnings: list[str]
    last_run: Summary | None


def list_outlets(
    stories: Sequence[Story], last_runs: Sequence[Summary]
) -> list[Outlet]:
    """Those with warnings come first, and within each group the least confident."""
    by_site: dict[str, list[Story]] = defaultdict(list)
    for story in stories:
        by_site[story.site].append(story)
    sites = {site.removeprefix("www."): site for site in by_site}
    runs: dict[str, Summary] = {}
    for run in last_runs:
        # An outlet with a name of its own, or a shared host, gets its own row.
        site = sites.get(run["outlet"].lower().removeprefix("www.")) or str(
            run["outlet"]
        )
        runs[run["outlet"] if site in runs else site] = run
    outlets = [
        _outlet(name, by_site[name], runs.get(name)) for name in {**by_site, **runs}
    ]
    return sorted(outlets, key=_urgency)


def _outlet(name: str, stories: Sequence[Story], run: Summary | None) -> Outlet:
    confidences = [
        story.confidence for story in stories if story.confidence is not None
    ]
    faults = {
        "have low confidence": sum(story.is_doubtful for story in stories),
        "are incomplete": sum(bool(story.stop_reason) for story in stories),
        "have no date": sum(not story.published for story in stories),
    }
    warnings = [FLAGS.get(flag, flag) for flag in (run["flags"] if run else ())]
    warnings += [
        f"{count / len(stories):.0%} {fault}"
        for fault, count in faults.items()
        if count > TROUBLED_SHARE * len(stories)
    ]
    doubtful, incomplete, undated = faults.values()
    return Outlet(
        name=name,
        stories=len(stories),
        confidence=median(confidences) if confidences else None,
        length=round(median([story.length for story in stories] or [0])),
        doubtful=doubtful,
        incomplete=incomplete,
        undated=undated,
        paywalled=sum(story.paywalled for story in stories),
        newest=max((story.published[:10] for story in stories), default=""),
        warnings=warnings,
        last_run=run,
    )


def _urgency(outlet: Outlet) -> tuple[bool, bool, float, str]:
    has_nothing_to_show = not (outlet.warnings or outlet.stories)
    return not outlet.warnings, has_nothing_to_show, outlet.confidence or 0, outlet.name
