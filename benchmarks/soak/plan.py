"""What each outlet publishes, corrects and withdraws, and when it is broken."""

from itertools import cycle, islice
from random import Random
from time import gmtime

from benchmarks.soak import prose
from benchmarks.soak.kinds import KINDS, Kind
from benchmarks.soak.model import (
    DAY,
    FIRST_NUMBER,
    HOUR,
    LATE_STORIES,
    NEVER,
    PAUSE,
    START,
    Outlet,
    Story,
    Version,
)
from benchmarks.soak.plots import PLOTS, correct

_LAST_CHANGE = 6.5 * DAY  # of age; the manual has rechecks last seven days
_BURSTS = {"paged_section": 22, "three_briefs": 3}  # stories between two runs, once


def plan_outlets(
    count: int | None, days: int, seed: int, only: list[str]
) -> list[Outlet]:
    """With no `count`, one outlet of each kind."""
    kinds = [kind for kind in KINDS if not only or kind.name in only]
    count = count or len(kinds)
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
    if kind.name in ("cut_page", "stale_cache"):  # a 304 would hide the fault
        validator = None
    turn = START + int(random.uniform(1.5, min(0.7 * days, days - 3)) * DAY)
    broken = _broken(kind, number, turn, end, random)
    outlet = Outlet(name, kind, number + seed, validator, stories, broken, turn)
    if plot := PLOTS.get(kind.name):
        plot(outlet, end, random)
    return outlet


def _broken(kind: Kind, number: int, turn: int, end: int, random: Random) -> range:
    if not kind.trouble:
        return range(0)
    if kind.name == "frozen_feed":
        return range(START, NEVER)
    if kind.name == "lasting_wall":
        return range(turn, NEVER)
    if kind.name == "walled_section" and number % 2 == 0:
        turn = START  # before anything is known of the outlet
    return range(turn, min(turn + int(random.uniform(2, 5) * DAY), end))


def _publication_times(kind: Kind, days: int, random: Random) -> list[int]:
    if kind.name == "frozen_feed":
        return [START - (375 - day) * DAY + 9 * HOUR for day in range(10)]
    # The day is cut into equal parts, each with one story. A busy outlet's day runs
    # from one morning's run to the next, so that each run finds as many.
    first_hour, hours = (8, 14) if kind.per_day == 1 else (7, 24)
    part = hours * HOUR // kind.per_day
    times = [
        START + day * DAY + first_hour * HOUR + n * part + random.randrange(part)
        for day in range(-kind.backlog, days)
        for n in range(kind.per_day)
        if kind.weekends or gmtime(START + day * DAY).tm_wday < 5
    ]
    if size := _BURSTS.get(kind.name):
        burst = START + random.randrange(days // 2, days) * DAY + 8 * HOUR
        if kind.name == "three_briefs":  # and nothing else
            times = [time for time in times if not -HOUR <= time - burst < 11 * HOUR]
        times += [burst + 600 * n for n in range(size)]
    late = START + days * DAY + PAUSE
    return sorted(times + [late + HOUR * (n + 1) for n in range(LATE_STORIES)])


def _story(number: int, time: int, random: Random) -> Story:
    first = Version(time, prose.headline(random), prose.body(random), modified=time)
    path = f"/news/{prose.slug(first.title)}-{number}"
    other_title = f"Why the {first.title.split()[0]} decision matters"
    return Story(number, [first], {time: path}, other_title)


def _plan_changes(story: Story, kind: Kind, end: int, random: Random) -> None:
    # Most changes come early.
    ages = (HOUR + random.random() ** 2 * (_LAST_CHANGE - HOUR) for _ in "12")
    times = [story.published + int(age) for age in ages]
    times = [time for time in times if START < time < end]
    fate = random.random()
    if times and fate < kind.withdrawn:
        story.withdrawn = times[0]
    elif fate < kind.withdrawn + kind.corrected:
        # Nobody could tell a corrected headline from one more arm of an A/B test.
        headlines = [] if kind.name == "ab_headline" else ["headline"]
        for time in sorted(times[: random.choice([1, 1, 1, 2])]):
            change = random.choice(["digit", "digit", "paragraph", *headlines])
            correct(story, time, change, random, is_silent=random.random() < 0.5)
