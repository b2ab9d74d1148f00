"""The lines in which two records of a story differ, and who changed them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel, Prefix

from newsclip.workers.scanning import letters_of, opening_of

Author = Literal["newsroom", "extractor", "unclear"]

_ALIKE = 70  # percent; unrelated paragraphs in one language score up to about 60
_CONTEXT = 10  # letters on each side of a change


class Edit(NamedTuple):
    old: str  # empty if the line is new
    new: str  # empty if the line is gone
    is_alike: bool = False  # one line was changed, and not swapped for another
    is_title: bool = False


def edits_between(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Edit]:
    titles = [str(record.get("title") or "") for record in (before, after)]
    edits = [Edit(titles[0], titles[1], is_title=True)] * (titles[0] != titles[1])
    old, new = lines_of(before), lines_of(after)
    for kind, a, b, c, d in SequenceMatcher(None, old, new, False).get_opcodes():
        if kind != "equal":
            edits += _paired(old[a:b], new[c:d])
    return edits


def author_of(
    edit: Edit,
    old_page: Collection[str] | None,
    new_page: Collection[str],
    is_upgrade: bool,
    text_nodes: Callable[[], Iterable[str]],
) -> Author:
    """For a story that we now read in another way. The pages are given as openings.

    A line that merely comes or goes was on both pages, if it is our doing.
    """
    old, new = letters_of(edit.old), letters_of(edit.new)
    if old == new:
        return "extractor"
    if edit.is_alike:
        # Another extractor adds or removes a hint or a mark, but replaces no word.
        is_replaced = Indel.distance(old, new) > abs(len(old) - len(new))
        is_longer = len(new) > len(old) and not is_upgrade  # no selector does that
        is_theirs = is_replaced or is_longer or _is_in_one_node(old, new, text_nodes())
        return "newsroom" if is_theirs else "unclear"
    gone, come = opening_of(edit.old), opening_of(edit.new)
    is_gone = bool(gone) and gone not in new_page
    if old_page is None:
        return "newsroom" if is_gone and not edit.is_title else "extractor"
    is_gone = is_gone and gone in old_page
    is_come = bool(come) and come in new_page and come not in old_page
    is_reworded = edit.is_title and not is_upgrade
    return "newsroom" if is_gone or is_come or is_reworded else "extractor"


def _is_in_one_node(old: str, new: str, text_nodes: Iterable[str]) -> bool:
    """We add or leave out whole elements, so a change amid bare text is not ours."""
    at = Prefix.similarity(old, new)
    around = new[max(at - _CONTEXT, 0) : at + _CONTEXT]
    return 0 < at < len(new) and any(around in letters_of(one) for one in text_nodes)


def lines_of(record: Mapping[str, Any]) -> list[str]:
    text = f"{record.get('summary') or ''}\n{record.get('text') or ''}"
    return [line for line in text.split("\n") if line.strip()]


def _paired(old: list[str], new: list[str]) -> Iterator[Edit]:
    """Pair the lines that are alike, and then the others in their order."""
    swapped = []
    for line in old:
        if best := process.extractOne(
            line, new, scorer=fuzz.ratio, score_cutoff=_ALIKE
        ):
            yield Edit(line, new.pop(best[2]), is_alike=True)
        else:
            swapped.append(line)
    yield from (Edit(line, new.pop(0) if new else "") for line in swapped)
    yield from (Edit("", line) for line in new)
