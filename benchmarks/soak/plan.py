"""What each outlet publishes, corrects and withdraws, and when it is broken."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timezone
from itertools import cycle, islice
from random import Random

from benchmarks.soak import prose
from benchmarks.soak.kinds import KINDS, Kind

HOUR, DAY = 3600, 86400
START = int(datetime(2025, 3, 3, tzinfo=timezone.utc).timestamp())  # a Monday
FIRST_NUMBER = 70100

# After the last day come two pauses, long enough for every recheck to end, and
# between them a few more stories. At the end, every story in the state is old.
PAUSE = 10 * DAY
LATE_STORIES = 3

_CORRECTED, _WITHDRAWN = 0.15, 0.03  # shares of the stories
_LAST_CHANGE = 6.5 * DAY  # of age; the manual has rechecks last seven days
_BURST = 22  # stories that a paged section publishes between two runs, once


@dataclass(frozen=True)
class Version:
    at: int
    title: str
    paragraphs: tuple[str, ...]
    modified: int  # as the outlet declares it: a silent correction leaves it alone
    change: str = ""


@dataclass(eq=False)
class Story:
    number: int
    versions: list[Version]
    other_title: str  # for A/B tests
    withdrawn: int | None = None

    @property
    def published(self) -> int:
        return self.versions[0].at

    def is_up(self, now: int) -> bool:
        return self.published <= now and not (self.withdrawn and self.withdrawn <= now)

    def version(self, now: int) -> Version:
        return [version for version in self.versions if version.at <= now][-1]


@dataclass(eq=False)
class Outlet:
    name: str
    kind: Kind
    variant: int  # picks among the wordings and habits of its kind
    validator: str | None
    stories: list[Story]  # oldest first, numbered from FIRST_NUMBER
    broken: range  # of timestamps

    def story(self, path: str) -> Story | None:
        match = re.search(r"[/-](7\d{4})\b", path)
        index = int(match[1]) - FIRST_NUMBER if match else -1
        return self.stories[index] if 0 <= index < len(self.stories) else None

    def listed(self, now: int) -> list[Story]:
        return [one for one in self.stories[::-1] if one.is_up(now)][: self.kind.holds]

    def trouble(self, now: int) -> str | None:
        return self.kind.trouble if now in self.broken else None

    def last_change(self, now: int) -> int:
        times = [version.at for story in self.stories for version in story.versions]
        times += [story.withdrawn for story in self.stories if story.withdrawn]
        return max(time for time in times if time <= now)


def plan_outlets(count: int, days: int, seed: int, only: list[str]) -> list[Outlet]:
    kinds = [kind for kind in KINDS if not only or kind.name in only]
    kinds += [kind for kind in kinds for _ in range(kind.share - 1)]
    outlets: list[Outlet] = []
    for kind in islice(cycle(kinds), count):
        number = sum(outlet.kind is kind for outlet in outlets)
        outlets.append(_outlet(kind, number, days, seed))
    return outlets


def _outlet(kind: Kind, number: int, days: int, seed: int) -> Outlet:
    """An outlet's plan depends on no other's, so it can be run again alone."""
    name = f"{kind.name}-{number}"
    random, end = Random(f"{seed} {name}"), START + days * DAY
    times = _publication_times(kind, days, random)
    stories = [
        _story(FIRST_NUMBER + index, time, random) for index, time in enumerate(times)
    ]
    for story in stories:
        _plan_changes(story, kind, end, random)
    validator = random.choice(["etag", "etag", "etag", "date", "date", None])
    broken = range(0)
    if kind.trouble:
        first = START + int(random.uniform(0.1, 0.7) * days * DAY)
        if kind.name == "walled_section" and number % 2 == 0:
            first = START  # before anything is known of the outlet
        broken = range(first, min(first + int(random.uniform(2, 5) * DAY), end))
    return Outlet(name, kind, number + seed, validator, stories, broken)


def _publication_times(kind: Kind, days: int, random: Random) -> list[int]:
    times = [
        START + day * DAY + random.randrange(6 * HOUR, 22 * HOUR)
        for day in range(-kind.backlog, days)
        if kind.name != "weekdays_only" or day % 7 < 5
    ]
    if kind.name == "paged_section":
        burst = START + random.randrange(days) * DAY + 8 * HOUR
        times += [burst + 600 * n for n in range(_BURST)]
    late = START + days * DAY + PAUSE
    return sorted(times + [late + HOUR * (n + 1) for n in range(LATE_STORIES)])


def _story(number: int, time: int, random: Random) -> Story:
    paragraphs = tuple(prose.paragraph(random) for _ in range(random.randint(4, 7)))
    first = Version(time, prose.headline(random), paragraphs, modified=time)
    return Story(number, [first], f"Why the {first.title.split()[0]} decision matters")


def _plan_changes(story: Story, kind: Kind, end: int, random: Random) -> None:
    # Most changes come early.
    ages = sorted(HOUR + random.random() ** 2 * (_LAST_CHANGE - HOUR) for _ in "12")
    times = [story.published + int(age) for age in random.sample(ages, 2)]
    fate = random.random()
    if not START < min(times) <= max(times) < end:
        return
    if fate < _WITHDRAWN:
        story.withdrawn = times[0]
    elif fate < _WITHDRAWN + _CORRECTED:
        for time in sorted(times[: random.choice([1, 1, 1, 2])]):
            story.versions.append(_corrected(story.versions[-1], time, kind, random))


def _corrected(old: Version, time: int, kind: Kind, random: Random) -> Version:
    # Nobody could tell a corrected headline from one more arm of an A/B test.
    headlines = [] if kind.name == "ab_headline" else ["headline"]
    change = random.choice(["digit", "digit", "paragraph", *headlines])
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
    if random.random() < 0.5:
        return replace(new, modified=old.modified, change=f"silent {change}")
    return new
