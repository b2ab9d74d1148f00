"""Outlets and their stories, as they stand at any moment."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timezone

from benchmarks.soak.kinds import Kind

HOUR, DAY = 3600, 86400
START = int(datetime(2025, 3, 6, tzinfo=timezone.utc).timestamp())  # a Thursday
NEVER = START + 9999 * DAY
FIRST_NUMBER = 70100

# After the last day come two pauses, long enough for every recheck to end, and
# between them a few more stories. At the end, every story in the state is old.
PAUSE = 10 * DAY
LATE_STORIES = 3

# The third morning's run, when the user's options and clock change, and a second
# run follows within the same short outage.
THIRD_MORNING = START + 2 * DAY + 7 * HOUR
BRIEF_OUTAGE = range(THIRD_MORNING, THIRD_MORNING + 121)

WATCHED = "regatta"  # the one word of the watchlist

_NEWS_SITEMAP_AGE = 2 * DAY  # as Google asks of a news sitemap


def iso(timestamp: int) -> str:
    return datetime.fromtimestamp(timestamp, timezone.utc).isoformat()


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
    paths: dict[int, str]  # by the time from which each holds, in order
    other_title: str  # for A/B tests
    withdrawn: int | None = None
    superseded: int = NEVER  # another story takes its address
    down: range = range(0)  # while its page answers with `error`
    error: int = 404

    @property
    def published(self) -> int:
        return self.versions[0].at

    def is_up(self, now: int) -> bool:
        return self.published <= now < (self.withdrawn or self.superseded)

    def version(self, now: int) -> Version:
        return [version for version in self.versions if version.at <= now][-1]

    def path(self, now: int) -> str:
        return [path for since, path in self.paths.items() if since <= now][-1]


@dataclass(eq=False)
class Outlet:
    name: str
    kind: Kind
    variant: int  # picks among the wordings and habits of its kind
    validator: str | None
    stories: list[Story]  # oldest first, numbered from FIRST_NUMBER
    broken: range  # of timestamps
    turn: int  # when it changes its template, host or name, if its kind does
    origins: list[str] = field(default_factory=list)  # two if it moves

    def origin(self, now: int) -> str:
        return self.origins[-1 if now >= self.turn else 0]

    def has_turned(self, kind: str, now: int) -> bool:
        return self.kind.name == kind and now >= self.turn

    def story(self, target: str, now: int) -> Story | None:
        """The story that has, or last had, this path and query."""
        if match := re.search(r"[/=-](7\d{4})\b", target):
            index = int(match[1]) - FIRST_NUMBER
            return self.stories[index] if 0 <= index < len(self.stories) else None
        for story in reversed(self.stories):
            if story.published <= now and target in story.paths.values():
                return story
        return None

    def listed(self, now: int) -> list[Story]:
        stories = [story for story in self.stories[::-1] if story.is_up(now)]
        if self.kind.name == "empty_on_monday":
            return [one for one in stories if now - one.published < _NEWS_SITEMAP_AGE]
        return stories[: self.kind.holds]

    def trouble(self, now: int) -> str | None:
        return self.kind.trouble if now in self.broken else None

    def serves(self, story: Story, now: int) -> bool:
        is_hidden = self.trouble(now) in ("block", "wall", "ban", "gone")
        return story.is_up(now) and now not in story.down and not is_hidden

    def last_change(self, now: int) -> int:
        times = [version.at for story in self.stories for version in story.versions]
        times += [story.withdrawn for story in self.stories if story.withdrawn]
        return max(time for time in times if time <= now)
