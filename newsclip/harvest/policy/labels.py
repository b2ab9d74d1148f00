"""Whether a revision is `minor`. What is learned about a site decides nothing else."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import regex
from rapidfuzz.distance import Postfix, Prefix

from newsclip.harvest.policy import fates
from newsclip.harvest.policy.edits import Edit, edits_between, paragraphs_of
from newsclip.harvest.policy.visit import Effects, Knowledge, Record, Visit
from newsclip.storage.values import DAY
from newsclip.urls.identity import digest

_KEEPS_CHANGING = 3  # changes of one place, with no later `modified` date
_SAMPLE = 2  # other stories that must show an edit too
_COMPARED = 20  # other stories in which a line is sought
_MOST_EDITS = 20  # a template changes less
_KEPT, _KEPT_FOR = 500, 30 * DAY

_QUANTITY = regex.compile(r"\d(?:[\d.,:\s]*\d)?(?: ?\p{L}{1,10}\b)?")  # with its unit
_LABEL = regex.compile(r"[^:：]{3,30}[:：]")  # as in "Read more: …"
_TYPOGRAPHY = (
    (regex.compile(r"[\s\p{Default_Ignorable_Code_Point}]"), ""),
    (regex.compile(r"[\p{Quotation_Mark}`´′″ʼ]+"), "'"),
    (regex.compile(r"\p{Dash}+"), "-"),
)


def plain(text: str) -> str:
    """Return a text without what differs between two typesettings of it."""
    for pattern, replacement in _TYPOGRAPHY:
        text = pattern.sub(replacement, text)
    return unicodedata.normalize("NFKC", text).casefold()


def keeps_changing(edit: Edit, changes: int) -> bool:
    """A headline that goes back to a wholly different wording is being tested."""
    is_tested = edit.is_title and not edit.is_alike and changes > 1
    return is_tested or changes >= _KEEPS_CHANGING


def is_minor(
    story_id: str, edits: Sequence[Edit], is_dated: bool, visit: Visit, known: Knowledge
) -> tuple[bool, Effects]:
    """Return whether the edits all run through the outlet's stories, and the lesson.

    `is_dated` says that they came with a later `modified` date.
    """
    usual = {one for one, at in known.volatile().items() if known.now - at < _KEPT_FOR}
    # An outlet that tests its headlines does not date that as a change.
    marked = [marks for edit in edits for marks in _marks(edit, not is_dated)]
    loose = [edit for edit in edits if not (edit.is_alike or edit.is_title)]
    # What takes a promotion's place, or gives way to one, is a promotion.
    swapped = (
        marks_of(loose) if len(loose) == 1 and loose[0].old and loose[0].new else set()
    )
    marked = [swapped if marks & swapped else marks for marks in marked]
    open_marks = [marks for marks in marked if usual.isdisjoint(marks)]
    if not open_marks or len(open_marks) > _MOST_EDITS:
        return not open_marks, Effects()
    siblings = fates.siblings(story_id, visit, known)[:_COMPARED]
    records = {u.url: r.record for u in siblings if (r := known.recent(u.story))}
    shown = {url: _line_marks(record) for url, record in records.items()}

    def shown_by(stories: int) -> set[str]:
        counts = Counter(mark for marks in shown.values() for mark in marks)
        return {m for m, count in counts.items() if count >= stories or m in swapped}

    def explains(marks: set[str]) -> bool:
        return not any(map(marks.isdisjoint, open_marks))

    asked = 0
    for url in list(records)[: 2 * _SAMPLE]:  # one may have gone, or fail
        if explains(shown_by(_SAMPLE)) or (asked and not explains(shown_by(asked))):
            break
        if (page := known.page(url)).kind == "article":
            theirs = edits_between(records[url], page._asdict())
            shown[url] |= marks_of(theirs, with_titles=False)
            asked += 1
    evidence = shown_by(_SAMPLE)
    learned = {mark for marks in open_marks for mark in marks} & evidence
    return explains(evidence), learn(learned, visit.outlet.key, known)


def learn(marks: Iterable[str], outlet: str, known: Knowledge) -> Effects:
    if not (learned := dict.fromkeys(marks, known.now)):
        return Effects()
    latest = sorted({**known.volatile(), **learned}.items(), key=lambda one: one[1])
    volatile: Mapping[str, float] = dict(latest[-_KEPT:])
    return Effects(volatile={outlet: volatile})


def marks_of(edits: Iterable[Edit], with_titles: bool = True) -> set[str]:
    return {m for edit in edits for marks in _marks(edit, with_titles) for m in marks}


def mark(*texts: str) -> str:
    return digest(*texts)[:8]


def _marks(edit: Edit, with_titles: bool) -> list[set[str]]:
    """Return a set of digests for each part of an edit. Any one of a set knows it."""
    old, new = edit.old, edit.new
    label = _LABEL.match(old)
    has_label = label and new.startswith(label[0]) and not edit.is_title
    is_figure = (shape := _QUANTITY.sub("#", old)) == _QUANTITY.sub("#", new)
    if not (edit.is_alike or edit.is_title or has_label or is_figure):
        return [{mark("line", line)} for line in (old, new) if line]
    was, now = old.split(), new.split()
    start = Prefix.similarity(was, now)
    end = Postfix.similarity(was[start:], now[start:])
    marks = (
        set()
        if is_figure
        else {
            mark(
                "change",
                *was[start : len(was) - end],
                ">",
                *now[start : len(now) - end],
            )
        }
    )
    if is_figure:
        marks.add(mark("figure", shape))
    if label and has_label:
        marks.add(mark("label", label[0]))
    if edit.is_title and with_titles:
        marks.add(mark("title", str(edit.is_alike)))
    return [marks]


def _line_marks(record: Record) -> set[str]:
    return {mark("line", line) for line in paragraphs_of(record)}
