"""How close an answer is to a page's labels."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from statistics import fmean

from rapidfuzz.distance import LCSseq

from benchmarks.extraction.systems import Answer
from training.corpus import Row

RUN = 4  # words compared at a time
_ONE_A_WORD = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
_WORD = re.compile(f"[{_ONE_A_WORD}]|[^\\W{_ONE_A_WORD}]+")


@dataclass(frozen=True)
class Match:
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def words(text: str | None) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text or ""))


def body_f1(rows: list[Row], answers: list[Answer], subsequence: bool = False) -> float:
    """Average precision and recall over pages, or count passages over the set."""
    pairs = list(zip(rows, answers, strict=True))
    if "with" in rows[0]:
        right, wrong = (
            sum(_passages(row.get(key, []), answer) for row, answer in pairs)
            for key in ("with", "without")
        )
        return Match(
            right / (right + wrong or 1), right / sum(len(row["with"]) for row in rows)
        ).f1
    matches = [match_body(row, answer, subsequence) for row, answer in pairs]
    return Match(
        fmean(one.precision for one in matches), fmean(one.recall for one in matches)
    ).f1


def match_body(row: Row, answer: Answer, subsequence: bool = False) -> Match:
    found = f" {' '.join(words(answer.text))} "
    for optional in row.get("optional", []):
        found = found.replace(f" {' '.join(words(optional))} ", " ", 1)
    # Some labels open with the headline or the standfirst. The best reading counts.
    title, summary = words(answer.title), words(answer.summary)
    openings = (
        [[], title, summary, title + summary]
        if row.get("title_in_text") and answer.text
        else [[]]
    )
    label = words(row["text"])
    return max(
        (_match(opening + found.split(), label, subsequence) for opening in openings),
        key=lambda one: one.f1,
    )


def field_scores(rows: list[Row], answers: list[Answer]) -> dict[str, float]:
    """The share of right answers, among the pages that have each label."""
    marks: dict[str, list[bool]] = {"title": [], "authors": [], "day": [], "minute": []}
    for row, answer in zip(rows, answers, strict=True):
        if row.get("title"):
            marks["title"].append(
                _names([answer.title or ""]) == _names([row["title"]])
            )
        if row.get("authors"):
            marks["authors"].append(_names(answer.authors) == _names(row["authors"]))
        if label := _time(row.get("published")):
            time = _time(answer.published)
            same_minute = bool(
                time
                and time.tzinfo
                and label.tzinfo
                and abs(time - label).total_seconds() < 60
            )
            marks["day"].append(
                same_minute or bool(time and time.date() == label.date())
            )
            marks["minute"] += [same_minute] if label.tzinfo else []
    return {name: fmean(values) for name, values in marks.items() if values}


def _match(found: list[str], label: list[str], subsequence: bool) -> Match:
    if subsequence:
        shared, sizes = LCSseq.similarity(found, label), (len(found), len(label))
    else:
        ours, theirs = _runs(found), _runs(label)
        shared, sizes = (ours & theirs).total(), (ours.total(), theirs.total())
    return Match(shared / sizes[0], shared / sizes[1]) if shared else Match(0, 0)


def _runs(sequence: list[str]) -> Counter[tuple[str, ...]]:
    if len(sequence) < RUN:
        return Counter([tuple(sequence)] if sequence else [])
    return Counter(zip(*(sequence[start:] for start in range(RUN)), strict=False))


def _passages(passages: list[str], answer: Answer) -> int:
    text = " ".join(f"{answer.summary or ''} {answer.text}".split())
    return sum(" ".join(passage.split()) in text for passage in passages)


def _names(names: list[str]) -> set[str]:
    return {" ".join(words(name.casefold())) for name in names}


def _time(value: object) -> datetime | None:
    try:
        return datetime.fromisoformat(str(value))
    except ValueError:
        return None
