"""What befalls the stories of particular kinds of outlet.

A plot changes an outlet's plan in place. `end` is the end of the scheduled days.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from random import Random

from benchmarks.soak import prose
from benchmarks.soak.model import (
    BRIEF_OUTAGE,
    DAY,
    HOUR,
    START,
    WATCHED,
    Outlet,
    Story,
    Version,
    iso,
)

_STUB = (
    "This is a breaking news story, and our reporters are on their way to the scene. "
    "More details will be published here as soon as they have been confirmed.",
    "The police and the council have both been asked for comment, and neither had "
    "replied by the time that this report was published.",
)
_SHOW_NOTES = (
    "Each day, two of our reporters sit down to talk through one story from the coast, "
    "how they came upon it and what it means for the people who live there.",
    "The programme is recorded in our newsroom on the quay, and lasts about twenty "
    "minutes. Its music was written and played by the town's silver band.",
    "Earlier episodes have dealt with the fishing fleet, the fight for the cottage "
    "hospital and the long search for a new lighthouse keeper.",
)


def correct(
    story: Story, time: int, change: str, random: Random, is_silent: bool = False
) -> None:
    """Add a version with a new "headline", one more "paragraph" or another "digit"."""
    old = story.versions[-1]
    title, paragraphs = old.title, list(old.paragraphs)
    if change == "headline":
        title = prose.headline(random)
    elif change == "paragraph":
        paragraphs.append(prose.paragraph(random))
    else:
        index = random.randrange(len(paragraphs))
        paragraphs[index] = re.sub(
            r"\d\b", lambda digit: str((int(digit[0]) + 1) % 10), paragraphs[index]
        )
    new = Version(time, title, tuple(paragraphs), time, change)
    if is_silent:
        new = replace(new, modified=old.modified, change=f"silent {change}")
    story.versions.append(new)


def _rewrite(story: Story, **fields: object) -> None:
    story.versions[0] = replace(story.versions[0], **fields)


def _watched(outlet: Outlet, end: int) -> list[Story]:
    """The stories whose first two days lie within the scheduled runs."""
    return [one for one in outlet.stories if START < one.published < end - 2 * DAY]


def _next_day(story: Story, random: Random) -> int:
    """A time by which a run has seen the story."""
    return story.published + random.randrange(13 * HOUR, 36 * HOUR)


def _market_report(outlet: Outlet, end: int, random: Random) -> None:
    for story in outlet.stories:
        first, *rest = story.versions[0].paragraphs
        title, published = story.versions[0].title, story.published
        story.versions = []
        for time in range(published, published + 30 * HOUR, 4 * HOUR):
            points = random.randrange(7000, 8000)
            line = f"The Harbour index of leading shares stood at {points:,} points."
            paragraphs = (first, line, *rest)
            story.versions.append(Version(time, title, paragraphs, time, "figure"))


def _reverted_headline(outlet: Outlet, end: int, random: Random) -> None:
    """Every other headline goes back. The rest are changed once, and stay so."""
    for index, story in enumerate(_watched(outlet, end)):
        is_silent = (outlet.variant + index // 2) % 2 == 0
        time = story.published + 13 * HOUR
        if index % 2:
            correct(story, time, "headline", random, is_silent)
            continue
        title = f"{prose.name(random)} {prose.name(random)} {{}} over harbour fraud"
        _rewrite(story, title=title.format("charged"))
        for verb, at in ("convicted", time), ("charged", time + 30 * HOUR):
            modified = story.published if is_silent else at
            paragraphs = story.versions[0].paragraphs
            version = Version(at, title.format(verb), paragraphs, modified, "headline")
            story.versions.append(version)


def _declared_corrections(outlet: Outlet, end: int, random: Random) -> None:
    for story in _watched(outlet, end):
        correct(story, story.published + 13 * HOUR, "digit", random)


def _silent_corrections(outlet: Outlet, end: int, random: Random) -> None:
    """Only a recheck finds these."""
    for story in _watched(outlet, end):
        time = story.published + random.randrange(36 * HOUR, 48 * HOUR)
        correct(story, time, "digit", random, is_silent=True)


def _renamed(outlet: Outlet, end: int, random: Random) -> None:
    """Rechecks and a retry are pending when the outlet is given its name."""
    _silent_corrections(outlet, end, random)
    early = [one for one in outlet.stories if one.published < outlet.turn - 13 * HOUR]
    early[-1].down, early[-1].error = range(START, outlet.turn + DAY), 500


def _lottery(outlet: Outlet, end: int, random: Random) -> None:
    standing = (
        "The draw was made at the town hall in front of an auditor. Tickets "
        "cost one pound, and half of the takings go to the lifeboat station.",
        "Winners have ninety days in which to claim a prize, and must take the ticket "
        "and proof of their age to the shop where they bought it.",
    )
    for story in outlet.stories:
        numbers = ", ".join(map(str, sorted(random.sample(range(1, 50), 6))))
        line = f"The winning numbers on {iso(story.published)[:10]} were {numbers}."
        _rewrite(story, title="Today's lottery results", paragraphs=(line, *standing))
        story.paths = {story.published: f"/news/view.html?idxno={story.number}"}


def _morning_briefing(outlet: Outlet, end: int, random: Random) -> None:
    for story in outlet.stories:
        story.paths = {story.published: "/morning-briefing"}
    for story, following in pairwise(outlet.stories):
        story.superseded = following.published


def _moved_section(outlet: Outlet, end: int, random: Random) -> None:
    for story in _watched(outlet, end):
        path = f"/news/{prose.slug(story.versions[0].title)}"
        moved = path.replace("/news/", "/politics/")
        story.paths = {story.published: path, _next_day(story, random): moved}


def _rewritten_stub(outlet: Outlet, end: int, random: Random) -> None:
    for story in _watched(outlet, end):
        _rewrite(story, paragraphs=story.versions[0].paragraphs[:2])
        time, title = _next_day(story, random), prose.headline(random)
        story.versions.append(Version(time, title, prose.body(random), time, "rewrite"))
        story.paths = {
            version.at: f"/news/{prose.slug(version.title)}"
            for version in story.versions
        }


def _standing_text(outlet: Outlet, end: int, random: Random) -> None:
    is_podcast = outlet.kind.name == "podcast"
    for story in outlet.stories:
        _rewrite(story, paragraphs=_SHOW_NOTES if is_podcast else _STUB)
        if is_podcast:
            story.paths = {story.published: f"/news/episode-{story.number}"}


def _removals(outlet: Outlet, end: int, random: Random) -> None:
    for story in _watched(outlet, end)[::3]:
        story.withdrawn = _next_day(story, random)


def _brief_404(outlet: Outlet, end: int, random: Random) -> None:
    for story in outlet.stories[::2]:
        story.down = BRIEF_OUTAGE


def _new_403(outlet: Outlet, end: int, random: Random) -> None:
    for story in outlet.stories:
        if story.published in outlet.broken:
            story.down, story.error = outlet.broken, 403


def _quiet_watchlist(outlet: Outlet, end: int, random: Random) -> None:
    """The watched word is in the news until the end of the first day."""
    for story in outlet.stories:
        if story.published < START + DAY:
            _rewrite(story, title=f"{story.versions[0].title} at the {WATCHED}")


def _three_briefs(outlet: Outlet, end: int, random: Random) -> None:
    for story, following in pairwise(outlet.stories):
        if following.published - story.published == 600:
            for brief in story, following:
                _rewrite(brief, paragraphs=brief.versions[0].paragraphs[:1])


PLOTS: dict[str, Callable[[Outlet, int, Random], None]] = {
    "market_report": _market_report,
    "reverted_headline": _reverted_headline,
    "rechecked_headline": _reverted_headline,
    "stale_cache": _declared_corrections,
    "clock_ahead": _silent_corrections,
    "renamed": _renamed,
    "lottery": _lottery,
    "morning_briefing": _morning_briefing,
    "moved_section": _moved_section,
    "rewritten_stub": _rewritten_stub,
    "breaking_stubs": _standing_text,
    "podcast": _standing_text,
    "removal_notice": _removals,
    "removed_to_home": _removals,
    "removed_451": _removals,
    "brief_404": _brief_404,
    "new_403": _new_403,
    "quiet_watchlist": _quiet_watchlist,
    "three_briefs": _three_briefs,
}
