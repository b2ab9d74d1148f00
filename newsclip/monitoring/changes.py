"""What a newsroom changed between two revisions of a story."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, Literal, NamedTuple

import regex
from rapidfuzz.distance import LCSseq, Levenshtein

from newsclip.records.queries import story_text
from newsclip.text.tokens import WORD

# A number such as 1,200 and a word such as "didn't" change as a whole.
_TOKEN = regex.compile(
    rf"(?:{WORD.pattern})(?:(?:(?<=\d)[.,:](?=\d)|['’])(?:{WORD.pattern}))*|\s+|."
)

Event = Literal["corrected", "minor", "withdrawn"]


class Span(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


class _Edit(NamedTuple):
    """Tokens of the old and the new text that stand in each other's place."""

    old: list[str]
    new: list[str]

    @property
    def size(self) -> int:
        return max(len(self.old), len(self.new))


def event_of(before: Mapping[str, Any], after: Mapping[str, Any]) -> Event | None:
    """Return what the newsroom did between two revisions, or None if it did nothing."""
    if after.get("withdrawn_at"):
        return None if before.get("withdrawn_at") else "withdrawn"
    if (reason := after.get("revision_reason")) == "minor":
        return "minor"
    if story_text(before) == story_text(after):
        return None
    if reason in (None, "restored"):
        return None if _was_read_differently(before, after) else "corrected"
    return "corrected" if reason == "corrected" else None


def _was_read_differently(before: Mapping[str, Any], after: Mapping[str, Any]) -> bool:
    """For a record that gives no reason: did we change, or get more of the story?"""
    if any(before.get(name) != after.get(name) for name in ("extractor", "method")):
        return True
    if before.get("is_article") is False and after.get("is_article"):
        return True
    has_more_pages = len(after.get("pages") or ()) > len(before.get("pages") or ())
    if before.get("complete") is False and (after.get("complete") or has_more_pages):
        return True
    is_unlocked = before.get("paywalled") and not after.get("paywalled")
    if is_unlocked and len(after["text"]) > len(before["text"]):
        return True
    return has_more_pages and story_text(after).startswith(story_text(before))


def word_diff(old: str, new: str) -> list[Span]:
    """Return both texts as one: without the "added" spans it is `old`, and so on."""
    spans = []
    for edit in _joined(_edits(old, new)):
        if edit.old == edit.new:
            spans.append(Span("same", "".join(edit.new)))
        else:
            spans.append(Span("removed", "".join(edit.old)))
            spans.append(Span("added", "".join(edit.new)))
    return [span for span in spans if span.text]


def passages(spans: list[Span], kind: Literal["removed", "added"]) -> list[str]:
    """Return the texts of one kind, with a passage for each paragraph."""
    texts = (span.text for span in spans if span.kind == kind)
    lines = (line.strip() for text in texts for line in text.split("\n"))
    return list(filter(None, lines))


def _edits(old: str, new: str) -> Iterator[_Edit]:
    """Align paragraphs first, and then the words of those that differ."""
    olds, news = (regex.findall(r"[^\n]+\n*|\n+", text) for text in (old, new))
    for is_same, run in groupby(
        LCSseq.opcodes(olds, news), lambda one: one.tag == "equal"
    ):
        first, *_, last = [*run] * 2
        before = _TOKEN.findall("".join(olds[first.src_start : last.src_end]))
        if is_same:
            yield _Edit(before, before)
            continue
        after = _TOKEN.findall("".join(news[first.dest_start : last.dest_end]))
        for step in Levenshtein.opcodes(before, after):
            yield _Edit(
                before[step.src_start : step.src_end],
                after[step.dest_start : step.dest_end],
            )


def _joined(edits: Iterator[_Edit]) -> list[_Edit]:
    """Join changes across any shared run that is no longer than they are.

    A rewritten sentence then reads as one change, though it kept a "the".
    """
    joined: list[_Edit] = []
    for is_same, run in groupby(edits, lambda edit: edit.old == edit.new):
        joined.append(_concatenated(list(run)))
        while not is_same and len(joined) >= 3:
            left, shared, right = joined[-3:]
            if shared.size > min(left.size, right.size):
                break
            left.old.extend(shared.old + right.old)  # in place, or it is quadratic
            left.new.extend(shared.new + right.new)
            del joined[-2:]
    return joined


def _concatenated(edits: list[_Edit]) -> _Edit:
    return _Edit(
        [token for edit in edits for token in edit.old],
        [token for edit in edits for token in edit.new],
    )
