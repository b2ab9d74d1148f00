"""Compares the output and the flags with what the outlets really did."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.soak.pages import iso
from benchmarks.soak.plan import Outlet, Story
from benchmarks.soak.runs import Run

Record = dict[str, Any]


class Fault(NamedTuple):
    outlet: Outlet
    detail: str


class Score:
    """For each figure, the cases that were judged and those that went wrong."""

    def __init__(self) -> None:
        self.judged: Counter[str] = Counter()
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)

    def judge(self, figure: str, outlet: Outlet, faults: list[str]) -> None:
        self.judged[figure] += 1
        self.faults[figure] += [Fault(outlet, detail) for detail in faults]


def score_stories(
    score: Score, origins: dict[Outlet, str], runs: list[Run], records: list[Record]
) -> None:
    outlets = {urlsplit(origin).netloc: outlet for outlet, origin in origins.items()}
    written: defaultdict[Story | None, list[Record]] = defaultdict(list)
    for record in records:
        url = urlsplit(record["url"])
        outlet = outlets[url.netloc]
        story = outlet.story(url.path)
        is_story = story and _version_in(record, story) is not None
        fault = f"{url.path} at {record['fetched_at']}: {record['title']}"
        score.judge("junk", outlet, [] if is_story else [fault])
        written[story].append(record)
    times = [run.at for run in runs if not run.was_killed]
    for outlet in origins:
        offers = _first_offers(outlet, times)
        forgotten = _only_in_deleted_state(outlet, runs, offers)
        for story in outlet.stories:
            if not written[story] and story in offers and story in forgotten:
                score.judge("forgotten", outlet, [f"story {story.number}"])
            elif story in offers or written[story]:
                _score_story(score, outlet, story, written[story], offers.get(story))


def _first_offers(outlet: Outlet, times: list[int]) -> dict[Story, int]:
    """The first whole run that could have fetched each story that a run saw listed."""
    seen: set[Story] = set()
    offers: dict[Story, int] = {}
    for now in times:
        if outlet.trouble(now) != "block":
            seen.update(outlet.listed(now))
        if outlet.trouble(now) in (None, "redesign"):
            offers |= {one: now for one in seen - offers.keys() if one.is_up(now)}
    return offers


def _only_in_deleted_state(
    outlet: Outlet, runs: list[Run], offers: dict[Story, int]
) -> set[Story]:
    """Stories that could not yet be fetched then, and that were never listed again."""
    deleted = max((run.at for run in runs if run.mishap == "lost state"), default=None)
    if deleted is None:
        return set()
    later = [run.at for run in runs if run.at >= deleted and not run.was_killed]
    waiting = {story for story, offer in offers.items() if offer >= deleted}
    return waiting - _first_offers(outlet, later).keys()


def _version_in(record: Record, story: Story) -> int | None:
    """The latest version whose headline and every paragraph the record holds."""
    held = [
        number
        for number, version in enumerate(story.versions)
        if record["title"] in (version.title, story.other_title)
        and all(paragraph in record["text"] for paragraph in version.paragraphs)
    ]
    return max(held, default=None)


def _score_story(
    score: Score, outlet: Outlet, story: Story, lines: list[Record], offer: int | None
) -> None:
    def judge(figure: str, *faults: str | bool | None) -> None:
        details = [f"story {story.number}: {fault}" for fault in faults if fault]
        score.judge(figure, outlet, details)

    real = [line for line in lines if _version_in(line, story) is not None]
    judge("lost", not real and f"published {iso(story.published)}")
    if not real:
        return
    first = datetime.fromisoformat(real[0]["fetched_at"]).timestamp()
    hours = int(first - offer) // 3600 if offer else 0
    judge("late", hours > 0 and f"by {hours} hours")
    judge("twice", _repetition(lines, real))
    judge("false", *_false_revisions(story, real))
    held = max(_version_in(line, story) or 0 for line in real)
    for number, version in enumerate(story.versions):
        if version.at > first:
            judge("missed", held < number and f"{version.change}, {iso(version.at)}")
    if story.withdrawn:
        is_noted = lines[-1].get("withdrawn_at")
        judge("withdrawn", not is_noted and f"taken down {iso(story.withdrawn)}")


def _repetition(lines: list[Record], real: list[Record]) -> str | None:
    if len(ids := {line["id"] for line in real}) > 1:
        return f"{len(ids)} ids"
    numbers = [line["revision"] for line in lines if line["id"] in ids]
    return f"revisions {numbers}" if numbers != sorted(set(numbers)) else None


def _false_revisions(story: Story, real: list[Record]) -> list[str]:
    """Revisions that bring nothing from the newsroom, whatever reason they give."""
    faults, known = [], set()
    for line in real:
        fetched, withdrawn = line["fetched_at"], line.get("withdrawn_at")
        is_gone = bool(withdrawn and story.withdrawn)
        is_gone = is_gone and withdrawn >= iso(story.withdrawn or 0)
        news = _version_in(line, story), is_gone
        if news in known and line["revision"] > 1:
            reason = line.get("revision_reason")
            faults.append(f"revision {line['revision']} ({reason}) at {fetched}")
        known.add(news)
    return faults


def score_flags(score: Score, outlets: list[Outlet], runs: list[Run]) -> None:
    runs = [run for run in runs if not run.was_killed]
    for outlet in outlets:
        flagged = [run for run in runs if run.flags.get(outlet.name)]
        if any(_shows_trouble(outlet, run.at) for run in runs):
            is_flagged = any(run.at in outlet.broken for run in flagged)
            span = f"{iso(outlet.broken.start)} to {iso(outlet.broken.stop)}"
            score.judge("unflagged", outlet, [] if is_flagged else [span])
        alarms = [
            f"{', '.join(run.flags[outlet.name])} at {iso(run.at)}"
            for run in flagged
            if not _may_be_flagged(outlet, run.at)
        ]
        fault = alarms and [f"{alarms[0]}, in {len(alarms)} runs"]
        score.judge("alarms", outlet, fault)


def _shows_trouble(outlet: Outlet, now: int) -> bool:
    """Trouble with the pages of stories need not show until there is a new one."""
    if outlet.trouble(now) in (None, "block"):
        return now in outlet.broken
    return any(story.published in outlet.broken for story in outlet.listed(now))


def _may_be_flagged(outlet: Outlet, now: int) -> bool:
    """A flag may stay up until a new story shows that the outlet is well again."""
    if not outlet.broken or now < outlet.broken.start:
        return False
    return all(story.published < outlet.broken.stop for story in outlet.listed(now))
