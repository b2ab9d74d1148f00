"""A label for each block: 1 for body, 0 for the rest, NaN for unknown."""

import re
import unicodedata

import numpy as np

from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom.columns import Floats

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_TOKEN = re.compile(f"[{_UNSPACED}]|[^\\W{_UNSPACED}]+")
RUN = 4  # words compared at a time
MIN_COVERAGE = 0.85  # a label that its page does not show teaches nothing
LONG = 8  # words; a block this long does not match by accident


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold())


def from_text(layout: Layout, text: str) -> Floats:
    """Label the blocks that the text contains, short ones only among the others."""
    gold = tokens(text)
    runs = set(zip(*(gold[start:] for start in range(RUN)), strict=False))
    spaced, lines = (
        f" {' '.join(gold)} ",
        {" ".join(tokens(line)) for line in text.splitlines()},
    )
    blocks = [tokens(block) for block in layout.texts]
    phrases = [" ".join(words) for words in blocks]
    labels = np.zeros(len(blocks))
    for index, words in enumerate(blocks):
        if len(words) >= LONG:
            own = list(zip(*(words[start:] for start in range(RUN)), strict=False))
            labels[index] = sum(run in runs for run in own) / len(own) > 0.6

    # Of a repeated passage, the copy in the body's own style counts.
    standing = np.bincount(layout.class_path, labels * layout.length)[layout.class_path]
    copies: dict[str, list[int]] = {}
    for index in np.flatnonzero(labels):
        copies.setdefault(phrases[index], []).append(index)
    for phrase, indexes in copies.items():
        labels[
            sorted(indexes, key=lambda index: -standing[index])[
                max(1, spaced.count(phrase)) :
            ]
        ] = 0

    found = np.flatnonzero(labels)
    for index in (
        range(max(0, found[0] - 3), min(len(blocks), found[-1] + 12))
        if len(found)
        else ()
    ):
        if 0 < len(blocks[index]) < LONG and f" {phrases[index]} " in spaced:
            before = " ".join(blocks[index - 1][-2:] + blocks[index])
            after = " ".join(blocks[index] + next(iter(blocks[index + 1 :]), [])[:2])
            labels[index] = (
                phrases[index] in lines
                or f" {before} " in spaced
                or f" {after} " in spaced
            )
        elif not blocks[index]:
            labels[index] = np.nan
    return labels


def coverage(layout: Layout, labels: Floats, text: str) -> float:
    """How much of a text the blocks labelled as body account for."""
    return sum(
        len(tokens(layout.texts[index])) for index in np.flatnonzero(labels == 1)
    ) / max(1, len(tokens(text)))


def holding(layout: Layout, passages: list[str]) -> list[int]:
    """The blocks that hold, or are held by, any of the passages."""
    wanted = [" ".join(passage.split()) for passage in passages]
    return [
        index
        for index, text in enumerate(layout.texts)
        if any(
            passage in text or (len(text) > 30 and text in passage)
            for passage in wanted
        )
    ]


def from_snippets(
    layout: Layout, wanted: list[str], unwanted: list[str], headline: int
) -> Floats:
    """Label the passages, and infer that a body is one stretch below its headline."""
    labels = np.full(len(layout.texts), np.nan)
    standing = np.bincount(layout.class_path, layout.length - layout.link_length)[
        layout.class_path
    ]
    found = [
        max(blocks, key=standing.__getitem__)
        for one in wanted
        if (blocks := holding(layout, [one]))
    ]
    refused = [index for index in holding(layout, unwanted) if index not in found]
    if len(found) == len(wanted) > 1:
        first, last = min(found), max(found)
        position = np.arange(len(labels))
        alike = np.isin(layout.class_path, layout.class_path[found])
        labels[
            alike
            & (first < position)
            & (position < last)
            & (2 * layout.link_length < layout.length)
        ] = 1
        labels[: headline if headline <= first else 0] = 0
        labels[
            ~alike
            & (
                position
                > min((index for index in refused if index > last), default=len(labels))
            )
        ] = 0
    labels[refused], labels[found] = 0, 1
    return labels
