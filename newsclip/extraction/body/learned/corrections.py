"""Rules that correct the model's chances where the corpus has too few examples to teach it."""

import re

import numpy as np

from newsclip.extraction.body.learned.formulaic import (
    REPLY_LINKS,
    is_formulaic,
    is_notice,
)
from newsclip.extraction.body.learned.hints import BOX_BITS, names_a_box
from newsclip.extraction.body.learned.layout import Layout, group_total, shifted
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import STOPS

LEAST_UNCLOSED = 20  # no page nests so many paragraphs by design
LONGEST_BYLINE = 80  # letters
MOST_BYLINE_RUNS = 12
LONGEST_NOTICE_BOX = 400  # letters
LONGEST_NAMED_BOX = 800
NAMED_BOX_SHARE = 0.6  # of the body; a larger box wraps the story, whatever its name
MOST_COMMENT_BLOCKS = 12
ALL_BUT_OUT = 0.1  # so that a page of nothing else still has a body
LEAST_HIDDEN_BLOCKS = 3
LEAST_COPY = 60  # letters; shorter lines repeat by nature
MOST_QUOTES = 30  # each is sought in the whole body
CONTENDER = 0.05  # the chance below which a block cannot be kept anyway
BEYOND_DOUBT = 0.99  # the chance above which no wording counts against a block

_BYLINE_NAME = re.compile(
    "byline|author|(?<![a-z])(?:pub|post)?date|timestamp|published"
)
_SENTENCE_ENDS = tuple(STOPS)
_AROUND_QUOTE = "\"'“”„‘’«»「」.,… "


def corrected(page: Page, layout: Layout, chances: Floats) -> Floats:
    chances = _with_code(page, layout, chances)
    chances = _with_unclosed(page, layout, chances)
    chances = _without_hidden(page, layout, chances)
    chances = _without_bylines(page, layout, chances)
    chances = _without_pull_quotes(page, layout, chances)
    chances = _without_formulas(layout, chances)
    chances = _without_named_boxes(page, layout, chances)
    chances = _without_comments(layout, chances)
    return _without_copies(layout, chances)


def _with_code(page: Page, layout: Layout, chances: Floats) -> Floats:
    """A listing belongs to the paragraph that introduces it."""
    if "pre" not in page.columns.tags:
        return chances
    is_code = page.columns.has_tag(("pre",))[layout.node]
    follows = is_code & (layout.ancestors[0] == shifted(layout.ancestors[0], -1))
    return np.where(follows, np.maximum(chances, shifted(chances, -1)), chances)


def _with_unclosed(page: Page, layout: Layout, chances: Floats) -> Floats:
    """Paragraphs that each lie a step deeper than the last are siblings whose tags were never closed."""
    depth = page.columns.node_depth[layout.node]
    if depth.max() - depth.min() < LEAST_UNCLOSED:
        return chances
    tag = page.columns.node_tag[layout.node]
    descends = (
        (depth > shifted(depth, -1))
        & (tag == shifted(tag, -1))
        & (layout.link_length < layout.length)
    )
    stair = np.cumsum(~descends)
    steps = np.bincount(stair)[stair]
    shared = (steps >= LEAST_UNCLOSED) * group_total(stair, chances) / steps
    return np.where(shared > chances, shared, chances)


def _without_hidden(page: Page, layout: Layout, chances: Floats) -> Floats:
    """Hidden text counts only where it is most of the story, which a script would then reveal."""
    hidden = page.columns.block_hidden
    if not hidden.any():
        return chances
    likely = layout.length * (chances > 0.5)
    revealed = (
        np.count_nonzero(likely[hidden]) >= LEAST_HIDDEN_BLOCKS
        and likely[hidden].sum() > likely[~hidden].sum()
    )
    return chances if revealed else np.where(hidden, 0, chances)


def _without_bylines(page: Page, layout: Layout, chances: Floats) -> Floats:
    """A short line above the first paragraph, marked up as a signature or a date."""
    opening = int(((chances > 0.5) & (layout.length > LONGEST_BYLINE)).argmax())
    chances = chances.copy()
    for index in np.flatnonzero(chances[:opening] > CONTENDER).tolist():
        block = page.blocks[index]
        is_line = layout.length[index] <= LONGEST_BYLINE and not block.text.endswith(
            _SENTENCE_ENDS
        )
        if is_line and any(
            map(_marks_byline, {block.node, *page.run_nodes[block.start : block.end]})
        ):
            chances[index] *= ALL_BUT_OUT
    return chances


def _marks_byline(node: Node) -> bool:
    is_small = node.end - node.start <= MOST_BYLINE_RUNS
    return is_small and (
        node.tag == "time" or _BYLINE_NAME.search(node.label) is not None
    )


def _without_formulas(layout: Layout, chances: Floats) -> Floats:
    """A notice takes its whole box with it, if that is small."""
    doubted = np.flatnonzero(
        (chances > CONTENDER) & (chances < BEYOND_DOUBT) & ~layout.in_table
    )
    chances = chances.copy()
    for block in doubted.tolist():
        if is_formulaic(layout.texts[block]):
            box = layout.blocks_around(block)
            opens_box = block == box.start > 0 and is_notice(layout.texts[block])
            chances[
                box
                if opens_box and layout.length[box].sum() <= LONGEST_NOTICE_BOX
                else block
            ] = 0
    return chances


def _without_named_boxes(page: Page, layout: Layout, chances: Floats) -> Floats:
    """A small box that calls itself an advert, an appeal or the like, however much it reads like prose."""
    held = layout.per_node(layout.length * chances)
    is_small = (held > 1) & (held < min(LONGEST_NAMED_BOX, NAMED_BOX_SHARE * held[0]))
    chances = chances.copy()
    for node in np.flatnonzero(is_small & (layout.name_bits & BOX_BITS > 0)).tolist():
        if names_a_box(page.nodes[node]):
            chances[layout.first[node] : layout.last[node]] *= ALL_BUT_OUT
    return chances


def _without_comments(layout: Layout, chances: Floats) -> Floats:
    """Small boxes that each offer a link to reply."""
    replies = [block for block, text in enumerate(layout.texts) if text in REPLY_LINKS]
    boxes = {box.start: box for box in map(layout.blocks_around, replies)}
    chances = chances.copy()
    for box in boxes.values() if len(boxes) > 1 else ():
        if box.stop - box.start <= MOST_COMMENT_BLOCKS:
            chances[box] *= ALL_BUT_OUT
    return chances


def _without_copies(layout: Layout, chances: Floats) -> Floats:
    """A passage set again in another style is a copy for another screen size."""
    contending = np.flatnonzero((chances > CONTENDER) & (layout.length >= LEAST_COPY))
    standing = np.bincount(layout.class_path, layout.length * chances)[
        layout.class_path
    ]
    style_of: dict[str, int] = {}
    chances = chances.copy()
    for block in contending[np.argsort(-standing[contending], kind="stable")].tolist():
        style = layout.class_path[block]
        if (
            style_of.setdefault(layout.texts[block], style) != style
            and not layout.in_table[block]
        ):
            chances[block] = 0
    return chances


def _without_pull_quotes(page: Page, layout: Layout, chances: Floats) -> Floats:
    """Words of a paragraph, set again as a quotation."""
    if "blockquote" not in page.columns.tags:
        return chances
    quoted = layout.over_holders(page.columns.has_tag(("blockquote",))) > 0
    quotes = np.flatnonzero(
        quoted & (chances > CONTENDER) & (layout.length >= LEAST_COPY)
    )
    body = "\n".join(
        [
            layout.texts[block]
            for block in np.flatnonzero(~quoted & (chances > 0.5)).tolist()
        ]
    )
    chances = chances.copy()
    for block in quotes[:MOST_QUOTES].tolist():
        if layout.texts[block].strip(_AROUND_QUOTE) in body:
            chances[block] = 0
    return chances
