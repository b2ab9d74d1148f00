"""The sentences in which two readings of a story differ, and who changed them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import regex
from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel, Prefix

from newsclip.harvest.policy.visit import Record
from newsclip.workers.scanning import letters_of, opening_of

_SENTENCE_BREAK = regex.compile(r"(?<=\p{STerm}[\p{Pf}\p{Pe}\"']?) +|(?<=[。！？])")
_ALIKE = 70  # percent; unrelated sentences in one language score up to about 60
_NEARBY = 30  # new lines that an old one is compared with, which keeps the cost linear
_CONTEXT = 10  # letters on each side of a change


class Edit(NamedTuple):
    old: str  # empty if the line is new
    new: str  # empty if the line is gone
    is_alike: bool = False  # one line was changed, and not swapped for another
    is_title: bool = False


def paragraphs_of(record: Record) -> list[str]:
    text = f"{record.get('summary') or ''}\n{record.get('text') or ''}"
    return [line for line in text.split("\n") if line.strip()]


def paragraph_edits(before: Record, after: Record) -> list[Edit]:
    """Return the edits of the headline and paragraphs. A move is no edit."""
    was, now = (str(record.get("title") or "") for record in (before, after))
    edits = [Edit(was, now, fuzz.ratio(was, now) >= _ALIKE, True)] * (was != now)
    return [*edits, *_differences(paragraphs_of(before), paragraphs_of(after))]


def edits_between(before: Record, after: Record) -> list[Edit]:
    """Return the edits, down to the sentence where a paragraph was reworded."""
    edits: list[Edit] = []
    for edit in paragraph_edits(before, after):
        if edit.is_alike and not edit.is_title:
            old, new = map(_SENTENCE_BREAK.split, (edit.old, edit.new))
            edits += _differences(old, new)
        else:
            edits.append(edit)
    return edits


def is_by_newsroom(
    edit: Edit,
    old_page: Collection[str] | None,
    new_page: Collection[str],
    is_upgrade: bool,
    text_nodes: Callable[[], Iterable[str]],
) -> bool:
    """Judge a paragraph of a story that is now read by another extractor or selector.

    The pages are given as the openings of their blocks. A paragraph that comes or goes
    because of us is on both pages.
    """
    old, new = letters_of(edit.old), letters_of(edit.new)
    if old == new:
        return False
    if edit.is_alike:
        # Another extractor adds or removes a hint or a mark, but replaces no word.
        is_replaced = Indel.distance(old, new) > abs(len(old) - len(new))
        is_longer = len(new) > len(old) and not is_upgrade  # no selector does that
        is_inside = not edit.is_title and _is_in_one_node(old, new, text_nodes())
        return is_replaced or is_longer or is_inside
    gone, come = opening_of(edit.old), opening_of(edit.new)
    is_gone = bool(gone) and gone not in new_page
    if old_page is None:
        return is_gone and not edit.is_title
    is_come = bool(come) and come in new_page and come not in old_page
    return (is_gone and gone in old_page) or is_come or (edit.is_title > is_upgrade)


def _is_in_one_node(old: str, new: str, text_nodes: Iterable[str]) -> bool:
    """We add or leave out whole elements, so a change amid bare text is not ours."""
    at = Prefix.similarity(old, new)
    around = new[max(at - _CONTEXT, 0) : at + _CONTEXT]
    return 0 < at < len(new) and any(around in letters_of(one) for one in text_nodes)


def _differences(before: Sequence[str], after: Sequence[str]) -> Iterator[Edit]:
    """Pair the differing lines that are alike, and then the others in their order."""
    was, now = Counter(filter(None, before)), Counter(filter(None, after))
    old, new = list((was - now).elements()), list((now - was).elements())
    swapped, at = [], 0
    for line in old:
        start = max(at - _NEARBY // 2, 0)
        nearby = new[start : start + _NEARBY]
        if best := process.extractOne(
            line, nearby, scorer=fuzz.ratio, score_cutoff=_ALIKE
        ):
            at = start + best[2]
            yield Edit(line, new.pop(at), is_alike=True)
        else:
            swapped.append(line)
    others = iter(new)
    yield from (Edit(line, next(others, "")) for line in swapped)
    yield from (Edit("", line) for line in others)
