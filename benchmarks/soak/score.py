"""Compares the output and the flags with what the outlets really did."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from benchmarks.soak.model import DAY, HOUR, Outlet, Story, Version, iso
from benchmarks.soak.noise import CLOSING_LINE
from benchmarks.soak.pages import Pages
from benchmarks.soak.runs import Line, Run
from benchmarks.soak.server import Hit

Record = dict[str, Any]

# By the manual, two rechecks are still to come at this age.
_STILL_WATCHED = 5 * DAY


class Fault(NamedTuple):
    outlet: Outlet
    address: str
    detail: str


class Score:
    """For each figure, the cases that were judged and those that went wrong."""

    def __init__(self) -> None:
        self.judged: Counter[str] = Counter()
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)

    def judge(self, figure: str, outlet: Outlet, address: str, *faults: object) -> None:
        """Count one case. Those of `faults` that are false are no faults."""
        self.judged[figure] += 1
        self.faults[figure] += [Fault(outlet, address, str(f)) for f in faults if f]


class Written(NamedTuple):
    at: int
    record: Record
    version: int | None  # the latest of the story's that it holds in full

    @property
    def reason(self) -> str | None:
        return self.record.get("revision_reason")

    def __str__(self) -> str:
        return f"revision {self.record['revision']} ({self.reason}) at {iso(self.at)}"


@dataclass
class History:
    """All that was served and written of one story."""

    outlet: Outlet
    story: Story
    lines: list[Written] = field(default_factory=list)
    fetches: dict[int, Version | None] = field(default_factory=dict)  # by run

    @property
    def real(self) -> list[Written]:
        return [line for line in self.lines if line.version is not None]


def score_outlet(
    score: Score, outlet: Outlet, runs: list[Run], lines: list[Line], hits: list[Hit]
) -> None:
    histories = {story: History(outlet, story) for story in outlet.stories}
    latest: dict[str, tuple[Story | None, Written]] = {}  # by id
    for line in lines:
        story, written = _attribute(outlet, line)
        latest[line.record["id"]] = story, written
        if story:
            histories[story].lines.append(written)
    for hit in hits:
        if story := outlet.story(hit.target, hit.at):
            fetches = histories[story].fetches
            fetches[hit.at] = hit.shown or fetches.get(hit.at)

    # The stories that `newsclip export` would give.
    exported = [pair for pair in latest.values() if pair[1].record["is_article"]]
    for _, line in exported:
        fault = line.version is None and f"{line}: {line.record['title']}"
        score.judge("junk", outlet, line.record["url"], fault)

    standing = {story for story, _ in exported}
    offers = _first_offers(outlet, runs)
    forgotten = _only_in_deleted_state(outlet, runs, offers)
    keeps_closing_line = any(CLOSING_LINE in line.record["text"] for line in lines)
    for story, history in histories.items():
        if story not in offers and not history.real:
            continue
        address = Pages(outlet, runs[-1].at).link(story)
        if not history.real and story in forgotten:
            score.judge("forgotten", outlet, address, "never written")
            continue
        loss = "never written"
        if history.real:
            loss = story not in standing and "taken back, or its id went to another"
        score.judge("lost", outlet, address, loss)
        if history.real:
            stale = next(_stale_records(history, runs, keeps_closing_line), None)
            score.judge("stale", outlet, address, stale)
            for figure, *faults in _cases(history, offers.get(story)):
                score.judge(figure, outlet, address, *faults)


def _attribute(outlet: Outlet, line: Line) -> tuple[Story | None, Written]:
    """Find a line's story by its words, or else by its address."""
    url = urlsplit(line.record["url"])
    addressed = outlet.story(url.path + f"?{url.query}" * bool(url.query), line.at)
    for story in filter(None, [addressed, *outlet.stories]):
        held = [
            number
            for number, version in enumerate(story.versions)
            if version.at <= line.at and _holds(line.record, story, version)
        ]
        if held:
            return story, Written(*line, held[-1])
    return addressed, Written(*line, None)


def _text(record: Record) -> str:
    return f"{record['summary']}\n{record['text']}"


def _holds(record: Record, story: Story, version: Version) -> bool:
    """Whether the record has the version's words, in any typography."""
    if record["title"] not in (version.title, story.other_title):
        return False
    text = _text(record).replace("’", "'")
    return all(paragraph in text for paragraph in version.paragraphs)


def _first_offers(outlet: Outlet, runs: list[Run]) -> dict[Story, int]:
    """The first whole run that could have fetched each story that a run saw listed."""
    seen: set[Story] = set()
    offers: dict[Story, int] = {}
    for run in runs:
        if run.was_killed:
            continue
        if outlet.trouble(run.at) != "block":
            seen.update(filter(run.wants, outlet.listed(run.at)))
        waiting = seen - offers.keys()
        offers |= {story: run.at for story in waiting if outlet.serves(story, run.at)}
    return offers


def _only_in_deleted_state(
    outlet: Outlet, runs: list[Run], offers: dict[Story, int]
) -> set[Story]:
    """Stories that could not yet be fetched then, and that were never listed again."""
    forgotten = set()
    for loss in runs:
        if loss.mishap in ("lost state", "damaged state"):
            waiting = {story for story, offer in offers.items() if offer >= loss.at}
            later = [run for run in runs if run.at >= loss.at]
            forgotten |= waiting - _first_offers(outlet, later).keys()
    return forgotten


def _difference(record: Record, shown: Version, keeps_closing_line: bool) -> str | None:
    """An extractor may rightly take the closing line for no part of any story."""
    if record["title"] != shown.title:
        return f"it has the headline {record['title']!r}"
    for paragraph in shown.paragraphs:
        is_wanted = paragraph != CLOSING_LINE or keeps_closing_line
        if is_wanted and paragraph not in _text(record):
            return f"it lacks {paragraph[:60]!r}"
    return None


def _stale_records(
    history: History, runs: list[Run], keeps_closing_line: bool
) -> Iterator[str]:
    """Each moment at which the latest record should have had the page's words."""
    story = history.story

    def lacks(shown: Version, at: int) -> str | None:
        lines = [line for line in history.lines if line.at <= at]
        fault = lines and _difference(lines[-1].record, shown, keeps_closing_line)
        return f"at {iso(at)} {fault}" if fault else None

    previous = None
    for run in runs:
        if run.mishap:
            previous = None
        if run.was_killed or run.at not in history.fetches:
            continue
        shown, earlier = history.fetches[run.at], previous
        previous = shown
        if not shown or not (fault := lacks(shown, run.at)):
            continue
        if shown == earlier:
            yield f"{fault}, after two fetches agreed"
        elif earlier and shown.modified > earlier.modified:
            yield f"{fault}, despite a later modified date"
        elif "--recheck" in run.options:
            yield f"{fault}, despite --recheck"

    end = runs[-1].at
    if story.withdrawn:
        return
    final = story.versions[-1]
    if history.outlet.turn < story.published + _STILL_WATCHED:
        final = Pages(history.outlet, end).shown(story)
    elif history.outlet.kind.name == "curly_apostrophes":  # either spelling will do
        return
    titles = story.versions[-1].title, story.other_title
    if all(faults := [lacks(replace(final, title=title), end) for title in titles]):
        yield f"{faults[0]}, in the end"


def _cases(history: History, offer: int | None) -> Iterator[tuple[object, ...]]:
    """The figure and the faults of each case in a story that was written."""
    story, real = history.story, history.real
    hours = (real[0].at - offer) // HOUR if offer else 0
    yield "late", hours > 0 and f"by {hours} hours"
    yield "twice", _repetition(history)
    yield "false", *_false_corrections(history)
    for number, version in enumerate(story.versions):
        if version.at <= real[0].at:
            continue
        # A version may bring back the words of a line that was written before it.
        later = [line for line in real if line.at >= version.at] or real[-1:]
        caught = [
            line
            for line in later
            if any(_holds(line.record, story, one) for one in story.versions[number:])
        ]
        change = f"{version.change} at {iso(version.at)}"
        yield "missed", not caught and change
        # A line that changes again, or does so in every story, may be minor.
        if (
            caught
            and number == 1
            and caught[0].version == 1
            and version.change != "figure"
        ):
            yield "mislabelled", caught[0].reason == "minor" and change
    withdrawals = [line for line in history.lines if line.record.get("withdrawn_at")]
    untrue = [one for one in withdrawals if one.at < (story.withdrawn or one.at + 1)]
    yield "untrue", untrue and untrue[0]
    if story.withdrawn:
        is_noted = history.lines[-1].record.get("withdrawn_at")
        yield "withdrawn", not is_noted and f"taken down {iso(story.withdrawn)}"


def _repetition(history: History) -> str | None:
    if len(ids := {line.record["id"] for line in history.real}) > 1:
        return f"{len(ids)} ids"
    numbers = [
        one.record["revision"] for one in history.lines if one.record["id"] in ids
    ]
    return f"revisions {numbers}" if numbers != sorted(set(numbers)) else None


def _false_corrections(history: History) -> Iterator[Written]:
    """The `corrected` revisions that bring no newer version from the newsroom."""
    newest = history.lines[0].version or 0
    for line in history.lines:
        if line.reason == "corrected" and (line.version or 0) <= newest:
            yield line
        newest = max(line.version or 0, newest)


def score_flags(score: Score, outlet: Outlet, runs: list[Run]) -> None:
    # By a clock that is a year ahead, every outlet has gone quiet.
    runs = [run for run in runs if not run.was_killed and run.mishap != "clock"]
    address = outlet.origins[0] + outlet.kind.start
    flagged = {run.at: run.flagged[outlet] for run in runs if outlet in run.flagged}
    timely = {at: entry for at, entry in flagged.items() if at in outlet.broken}
    if any(_shows_trouble(outlet, run.at) for run in runs):
        fault = not timely and f"broken from {iso(outlet.broken.start)}"
        score.judge("unflagged", outlet, address, fault)
    if timely and (cause := outlet.kind.cause):
        mute = [at for at, entry in timely.items() if cause not in json.dumps(entry)]
        fault = mute and f"no {cause!r} at {iso(mute[0])}, in {len(mute)} runs"
        score.judge("causeless", outlet, address, fault)
    alarms = [at for at in flagged if not _may_be_flagged(outlet, at)]
    fault = alarms and (
        f"{flagged[alarms[0]]['flags']} at {iso(alarms[0])}, in {len(alarms)} runs"
    )
    score.judge("alarms", outlet, address, fault)


def _shows_trouble(outlet: Outlet, now: int) -> bool:
    """Trouble with the pages of stories need not show until there is a new one."""
    if outlet.trouble(now) in (None, "block", "frozen"):
        return now in outlet.broken
    return any(story.published in outlet.broken for story in outlet.listed(now))


def _may_be_flagged(outlet: Outlet, now: int) -> bool:
    """A flag may stay up until a new story shows that the outlet is well again."""
    listed = outlet.listed(now)
    if outlet.kind.name == "renamed":  # all that it lists may be failing
        return all(now in story.down for story in listed)
    if not outlet.broken or now < outlet.broken.start:
        return False
    return all(story.published < outlet.broken.stop for story in listed)
