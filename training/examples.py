"""Labelled pages as features, labels and weights for each block."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, starmap
from pathlib import Path

import numpy as np

from newsclip import Options
from newsclip.extraction import metadata
from newsclip.extraction.body.learned.features import block_features
from newsclip.extraction.body.learned.forest import Matrix
from newsclip.extraction.body.learned.layout import Layout, lay_out
from newsclip.extraction.body.learned.model import to_matrix
from newsclip.extraction.dom import Headline, Page, parse
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import STOPS
from training import labels
from training.composed import compose
from training.corpus import Row, fold_of, read_set
from training.seeding import seed

# The sets whose licences allow it. `publishers` is closest to our idea of a body.
SET_WEIGHTS = {"publishers": 3.0, "us-news": 2.0, "wcxb": 1.0, "snippets": 1.0}
BLOCK_WORTH = 30  # letters added to each block, since even a short stray line annoys
COMPOSED_BLOCK_WORTH = 150  # there, the labels of short lines are certain
SNIPPET_WORTH = 0.04  # of a page
MIN_CUT_REST = 2500  # letters; no closing appeal is this long
POINTER_SHARE = 0.7  # of a paragraph, in links
AGED_WEIGHT = 0.3
COMPOSED_WEIGHT = 0.18
SEEDED_WEIGHT = 0.25

_NAMES = re.compile(r"""\s(?:class|id|role|itemprop|data-testid)=(?:"[^"]*"|'[^']*')""")
_LANDMARKS = re.compile(r"<(/?)(?:article|main|aside|nav|section|header|footer)\b")
_PARAGRAPHS = re.compile(r"</?p(?:\s[^>]*)?>")

Sets = dict[str, list[Row]]
Versions = Iterator[tuple[Row, float]]  # of pages, each with its weight


@dataclass(frozen=True, slots=True)
class Example:
    id: str
    site: str
    layout: Layout
    matrix: Matrix
    labels: Floats
    weights: Floats  # 0 where the label says nothing


def read_examples(folder: Path) -> Iterator[Example]:
    sets = {name: read_set(folder, name) for name in SET_WEIGHTS}
    versions = chain(real_pages(sets), composed_pages(sets), seeded_pages(sets))
    return filter(None, starmap(make_example, versions))


def real_pages(sets: Sets) -> Versions:
    for name, rows in sets.items():
        for row in rows:
            yield row, SET_WEIGHTS[name]
            yield {**row, "html": _aged(row)}, SET_WEIGHTS[name] * AGED_WEIGHT


def composed_pages(sets: Sets) -> Versions:
    rows = compose(sets["publishers"] + sets["us-news"] + sets["wcxb"])
    return ((row, COMPOSED_WEIGHT) for row in rows)


def seeded_pages(sets: Sets) -> Versions:
    rows = seed(5 * (sets["publishers"] + sets["us-news"]) + sets["wcxb"])
    return ((row, SEEDED_WEIGHT) for row in rows)


def _aged(row: Row) -> str:
    """Strip a page of its names, so that the model does not lean on them alone."""
    html = _LANDMARKS.sub(r"<\1div", _NAMES.sub("", row["html"]))
    return _PARAGRAPHS.sub("<br>", html) if fold_of(row["id"], 3) == 0 else html


def make_example(row: Row, weight: float) -> Example | None:
    page = parse(row["html"], row["url"], Options(), skip_menus=True)
    if not page.blocks:
        return None
    declared = metadata.read_declared(page)
    headline = metadata.find_headline(page, declared)
    layout = lay_out(page)
    if not (labelled := label(row, page, layout, headline, declared.article_body)):
        return None
    marks, weights = labelled
    features = block_features(page, layout, headline, declared.description)
    matrix = to_matrix(features, layout)
    return Example(row["id"], row["site"], layout, matrix, marks, weight * weights)


def label(
    row: Row,
    page: Page,
    layout: Layout,
    headline: Headline | None,
    declared: str | None,
) -> tuple[Floats, Floats] | None:
    """Return each block's label and weight, or None if the page lacks its text."""
    shown = headline.blocks if headline else range(0)
    if "composed" in row:
        marks = np.array(
            [float(block.text in row["composed"]) for block in page.blocks]
        )
        weights = _by_length(layout, marks, COMPOSED_BLOCK_WORTH)
    elif "text" in row:
        marks = labels.from_text(layout, row["text"])
        if labels.coverage(layout, marks, row["text"]) < labels.MIN_COVERAGE:
            return None
        marks[labels.holding(layout, row.get("optional", []))] = np.nan
        _doubt_omissions(page, layout, marks)
        weights = _by_length(layout, marks)
    else:
        marks = labels.from_snippets(
            layout, row["with"], row.get("without", []), shown.start
        )
        _add_declared_body(layout, marks, declared, row["with"])
        weights = _by_length(layout, marks) / 2
        weights[labels.holding(layout, [*row["with"], *row.get("without", [])])] += (
            SNIPPET_WORTH
        )
    marks[shown.start : shown.stop] = 0
    return np.nan_to_num(marks), weights * ~np.isnan(marks)


def _add_declared_body(
    layout: Layout, marks: Floats, body: str | None, wanted: list[str]
) -> None:
    """Label the rest by JSON-LD's `articleBody`, if it agrees with the passages."""
    if body and all(
        " ".join(labels.tokens(passage)) in " ".join(labels.tokens(body))
        for passage in wanted
    ):
        declared = labels.from_text(layout, body)
        if labels.coverage(layout, declared, body) >= labels.MIN_COVERAGE:
            np.copyto(marks, declared, where=np.isnan(marks))


def _doubt_omissions(page: Page, layout: Layout, marks: Floats) -> None:
    """Many labels leave out code, tables, lists and subheadings, which we keep."""
    found = np.flatnonzero(marks == 1)
    if not len(found):
        return
    columns = page.columns
    beside_body = (layout.per_node(marks == 1) >= 2)[columns.node_parent]
    structure = layout.over_holders(
        columns.has_tag(("table", "ul", "ol", "h2", "h3"))
        & beside_body
        & (layout.per_node(marks == 1) == 0)
    )
    code = layout.over_holders(columns.has_tag(("pre",)))
    position = np.arange(len(marks))
    inside = (
        (found[0] < position)
        & (position < found[-1])
        & (marks == 0)
        & ~columns.block_hidden
    )
    plain = layout.link_length == 0
    marks[inside & (structure > 0) & plain] = np.nan
    marks[inside & (code > 0)] = 1
    # Some keep a paragraph that only points to another story.
    is_pointer = (layout.link_length > POINTER_SHARE * layout.length) & (marks == 1)
    is_pointer &= np.array([text[-1:] not in STOPS for text in layout.texts])
    marks[is_pointer & columns.has_tag(("p",))[layout.node]] = np.nan
    # Some labels stop short of the end of a long story.
    rest = (position > found[-1]) & (
        layout.ancestors[0] == layout.ancestors[0][found[-1]]
    )
    if layout.length[rest].sum() > MIN_CUT_REST:
        marks[rest] = np.nan


def _by_length(layout: Layout, marks: Floats, extra: int = BLOCK_WORTH) -> Floats:
    """A page's body weighs about 1 in all, as each page counts once in the score."""
    worth = np.minimum(layout.length, 600) + extra
    return np.minimum(worth / np.clip(worth[marks == 1].sum(), 1500, 20_000), 0.1)
