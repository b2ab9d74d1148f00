"""Each outlet's health, from the harvest's state and from its stories."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from statistics import median
from typing import Any

from newsclip.harvest.report import troubles
from newsclip.viewer.stories import Entry, Story

OutletReport = Mapping[str, Any]  # as `storage.stores.outlet_reports` gives it

STATUSES = ("broken", "needs a look", "unknown", "sound")  # the most urgent first
# All chosen by eye.
TROUBLED_SHARE = 0.25  # so many stories with one fault point to the outlet's template
MAX_CHECK_AGE = timedelta(days=2)  # an older check says nothing about today
CHART_DAYS = 30
_FAULTS = {
    "low confidence": "have low confidence",
    "incomplete": "are incomplete",
    "no date": "have no date",
}


class Outlet:
    def __init__(
        self, name: str, stories: Sequence[Entry], report: OutletReport
    ) -> None:
        """`report` is empty if the state says nothing of the outlet."""
        self.name, self.stories, self.report = name, stories, report
        self.troubles = troubles(report)
        rated = [one.confidence for one in stories if one.confidence is not None]
        self.confidence = median(rated) if rated else None
        self.stories_by_day = Counter(story.time[:10] for story in stories)
        kinds = Counter(kind for story in stories for kind in story.kinds)
        self.warnings = [
            f"{kinds[kind] / len(stories):.0%} of its stories {fault}."
            for kind, fault in _FAULTS.items()
            if kinds[kind] > TROUBLED_SHARE * len(stories)
        ]

    def stories_on(self, days: Sequence[str]) -> list[int]:
        return [self.stories_by_day[day] for day in days]

    @property
    def is_checked(self) -> bool:
        """Whether its last poll ran to the end, not long ago."""
        checked = None if self.report.get("stopped") else self.report.get("checked")
        oldest = datetime.now(timezone.utc) - MAX_CHECK_AGE
        return checked is not None and datetime.fromisoformat(checked) > oldest

    @property
    def status(self) -> str:
        if self.report.get("is_abandoned"):
            return "unknown"
        if self.troubles:
            return "broken"
        if self.warnings:
            return "needs a look"
        return "sound" if self.is_checked else "unknown"


class OutletNames:
    """Gives a story the name that the harvest's state has for its outlet."""

    def __init__(self, reports: Sequence[OutletReport]) -> None:
        self._names = {report["outlet"] for report in reports}
        self._at_host: dict[str, set[str]] = defaultdict(set)
        for report in reports:
            for host in (report["outlet"], *report.get("hosts", ())):
                self._at_host[host.removeprefix("www.")].add(report["outlet"])

    def of(self, story: Story) -> str:
        site = story.site.removeprefix("www.")
        names = self._at_host[site] or self._at_host[re.sub(r":\d+$", "", site)]
        # A harvest writes the user's name into each story, unless the user gave none.
        names = names & {site} or names
        if len(names) == 1 and story.outlet not in self._names:
            return next(iter(names))
        return story.outlet or story.site or "No address"


def list_outlets(
    stories: Sequence[Entry], reports: Sequence[OutletReport]
) -> list[Outlet]:
    """Return the outlets, the most urgent first and then the least confident."""
    by_name = {report["outlet"]: report for report in reports}
    grouped: dict[str, list[Entry]] = {name: [] for name in by_name}
    for story in stories:
        grouped.setdefault(story.outlet, []).append(story)
    return sorted(
        (Outlet(name, own, by_name.get(name, {})) for name, own in grouped.items()),
        key=lambda one: (STATUSES.index(one.status), one.confidence or 0, one.name),
    )


def chart_days(outlets: Sequence[Outlet]) -> list[str]:
    """Return the days of the charts, which end with the harvest's newest story."""
    tomorrow = date.today() + timedelta(days=1)  # as it is today further east
    for day in sorted({day for one in outlets for day in one.stories_by_day})[::-1]:
        with suppress(ValueError, OverflowError):
            if (last := date.fromisoformat(day)) <= tomorrow:
                return [str(last - timedelta(ago)) for ago in range(CHART_DAYS)][::-1]
    return []
