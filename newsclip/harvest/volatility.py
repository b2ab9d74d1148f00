"""Tells a correction from text that changes by itself, in any language.

A counter, "updated 5 minutes ago", a rotating promotion and an A/B headline all keep
changing in one place. The more often a place has changed, the more fetches in a row
must agree before its change is news. So a correction may be late, but is not lost.
A line that another of the site's stories has too is doubted, and one that has proved
volatile in two is ignored in all of them.
"""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from time import time

import regex
from rapidfuzz.distance import Levenshtein

from newsclip.harvest.edits import Edit, lines_of
from newsclip.harvest.revisions import neighbours_of
from newsclip.harvest.schedule import DAY
from newsclip.storage import State, StoryState
from newsclip.storage.values import Slot
from newsclip.urls.identity import digest

_NUMBER = regex.compile(r"\d(?:[\d.,:\s]*\d)?")
_QUANTITY = regex.compile(_NUMBER.pattern + r"(?: ?\p{L}{1,10}\b)?")  # with its unit
_SENTENCE_END = regex.compile(r"\p{STerm}\W*$")
_TITLE = "title"
_WATCHED = "watched"  # the lesson that names the story whose headline changed last

_LABEL_LENGTH = 60  # characters, as in "1,204 views"
_PROSE_LENGTH = 200
_STORIES_TO_LEARN = 2
_DOUBTED_SIGHTINGS = 4  # for a new value where the site is known to vary its text
_TESTED_SIGHTINGS = 8  # one arm of an A/B test lasts so long once in 128 times
_LOOKS_AT_A_HEADLINE = 3  # after it has changed, to see whether it changes back
_LOOKS_AT_A_COUNTER = 4  # changes, after which a place is left to the usual rechecks
_LESSONS_KEPT, _LESSONS_LAST = 500, 30 * DAY
_VALUES_KEPT = 8


class Volatility:
    """Judges the edits of one fetch. `slots` is what the story's state becomes."""

    def __init__(
        self, state: State, site: str, story: StoryState, is_forced: bool = False
    ) -> None:
        self._state, self._site, self._story = state, site, story
        self._is_forced = is_forced  # by --recheck, which asks to be told at once
        self._lessons: dict[str, list[str]] = state.note("volatile", site) or {}
        self._has_learned = False
        self.slots = deepcopy(story.slots)
        self.is_news = False
        self.is_held = False  # a change awaits another look

    def judge(self, edits: Sequence[Edit]) -> None:
        changed = {_slot_name(edit, edit.old or edit.new): edit for edit in edits}
        untouched = {k: v for k, v in self.slots.items() if k not in changed}
        slots = {name: self._judge(name, edit) for name, edit in changed.items()}
        if self.is_news:  # the lines on record change, and the slots' names with them
            slots = {
                _slot_name(edit, edit.new or edit.old): _on_record(slots[name])
                for name, edit in changed.items()
            }
        if self.is_news and list(slots) == [_TITLE]:
            slots[_TITLE].looks = _LOOKS_AT_A_HEADLINE
            self._lessons[_WATCHED], self._has_learned = [self._story.id], True
        self.slots = after_no_change(untouched) | slots
        if self._has_learned:
            lessons = dict(list(self._lessons.items())[-_LESSONS_KEPT:])
            expires = time() + _LESSONS_LAST
            self._state.save_notes("volatile", {self._site: lessons}, expires)

    def _judge(self, name: str, edit: Edit) -> Slot:
        slot = self.slots.get(name) or Slot(_mark(edit.old), [])
        slot.is_edit = edit.is_alike and not _is_label(edit)
        if (value := _mark(edit.new)) != slot.value:
            slot.past = [*slot.past[-_VALUES_KEPT:], slot.value]
            slot.value, slot.changes, slot.sightings = value, slot.changes + 1, 0
        slot.sightings, slot.looks = slot.sightings + 1, 0
        needed = self._for_title(slot) if edit.is_title else self._for_line(slot, edit)
        if needed and slot.sightings >= needed:
            self.is_news = True
        elif needed and (slot.sightings > 1 or slot.changes <= _LOOKS_AT_A_COUNTER):
            self.is_held = True
        return slot

    def _for_title(self, slot: Slot) -> int | None:
        """Return how many fetches in a row must agree, or None if none would do."""
        if slot.value in slot.past:
            self._learn(_TITLE)
            return None
        if len(set(slot.past)) > 1:  # a test has two arms
            return 1
        if self._has_met(_TITLE):
            return _TESTED_SIGHTINGS
        is_doubted = not self._is_forced and self._is_watching_another()
        return _DOUBTED_SIGHTINGS if is_doubted else 1

    def _is_watching_another(self) -> bool:
        """Whether it is too early to say if another story's new headline will stay."""
        others = (
            one for one in self._lessons.get(_WATCHED, ()) if one != self._story.id
        )
        other = self._state.story(next(others, None))
        return bool(other and _TITLE in other.slots and other.slots[_TITLE].looks)

    def _for_line(self, slot: Slot, edit: Edit) -> int | None:
        is_label, lines = _is_label(edit), list(filter(None, (edit.old, edit.new)))
        shapes = list(map(_shape, lines))
        is_counter = is_label or (len(lines) == 2 and shapes[0] == shapes[1])
        names = [_mark(text) for text in (shapes if is_counter else lines)]
        is_swap = len(lines) == 2 and not edit.is_alike and not is_label
        is_doubted = any(map(self._knows, names))
        patience = (
            0 if is_label else 1 + (edit.is_alike and len(edit.new) > _PROSE_LENGTH)
        )
        if is_doubted or slot.changes > (1 if is_swap else patience + 1):
            self._learn(*names)
        is_sentence = is_counter and not is_label
        if all(map(self._knows, names)):
            # A toll may rise in two stories, but furniture stands in most of them.
            has_it = self._neighbours_with(shapes)
            if not is_sentence or 2 * sum(has_it) >= len(has_it):
                return None
        is_trusted = is_sentence and (self._is_forced or _reads_as_correction(edit))
        if is_swap or (is_counter and not is_trusted):
            # That proves nothing yet: two stories may need the same correction.
            is_doubted = is_doubted or any(self._neighbours_with(shapes))
        needed = 1 + max(slot.changes - patience, 0)
        needed += is_swap and slot.changes > 1  # a promotion may come twice by chance
        return max(needed, _DOUBTED_SIGHTINGS) if is_doubted else needed

    def _neighbours_with(self, shapes: Sequence[str]) -> list[bool]:
        return [not lines.isdisjoint(shapes) for lines in self._shapes_elsewhere]

    @cached_property
    def _shapes_elsewhere(self) -> list[set[str]]:
        neighbours = neighbours_of(self._state, self._site, self._story)
        return [set(map(_shape, lines_of(one.record))) for one in neighbours]

    def _knows(self, name: str) -> bool:
        return len(self._lessons.get(name, ())) >= _STORIES_TO_LEARN

    def _has_met(self, name: str) -> bool:
        """Whether another story has taught it."""
        return any(one != self._story.id[:8] for one in self._lessons.get(name, ()))

    def _learn(self, *names: str) -> None:
        for name in names:
            stories = {*self._lessons.pop(name, ()), self._story.id[:8]}
            self._lessons[name] = sorted(stories)[:_STORIES_TO_LEARN]
            self._has_learned = True


def after_no_change(slots: dict[str, Slot]) -> dict[str, Slot]:
    """Return the slots after a fetch that has their lines as they are on record."""
    kept = {}
    for name, slot in slots.items():
        if slot.sightings:  # the value that awaited a second look has gone again
            past = [*slot.past[-_VALUES_KEPT:], slot.value]
            kept[name] = Slot(name, past, slot.changes + 1, 0, slot.is_edit)
        elif not slot.is_edit or slot.changes > 2:  # a correction stays, and is let go
            kept[name] = replace(slot, looks=max(slot.looks - 1, 0))
    return kept


def _on_record(slot: Slot) -> Slot:
    slot.sightings = 0
    return slot


def _slot_name(edit: Edit, line: str) -> str:
    return _TITLE if edit.is_title else _mark(line)


def _shape(line: str) -> str:
    return _QUANTITY.sub("#", line)


def _mark(line: str) -> str:
    return digest(line)[:8]


def _reads_as_correction(edit: Edit) -> bool:
    """One digit differs, or the line is too long for a counter."""
    is_long = len(edit.new) > 2 * _LABEL_LENGTH
    return is_long or Levenshtein.distance(edit.old, edit.new) == 1


def _is_label(edit: Edit) -> bool:
    """Both lines are a few words with a number, and no sentence."""
    return all(
        len(line) <= _LABEL_LENGTH
        and _NUMBER.search(line)
        and any(map(str.isalpha, line))
        and not _SENTENCE_END.search(line)
        for line in (edit.old, edit.new)
    )
