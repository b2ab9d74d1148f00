"""Rules that correct the model's chances where the corpus has too few examples to teach it."""

import re

import numpy as np

from newsclip.content.learned.formulaic import REPLY_LINKS, is_formulaic, is_notice
from newsclip.content.learned.layout import Layout, shifted
from newsclip.page import Node, Page
from newsclip.page.columns import Flags, Floats
from newsclip.page.counts import STOPS

LONGEST_BYLINE = 80  # letters
MOST_BYLINE_RUNS = 12
LONGEST_NOTICE_BOX = 400  # letters
MOST_COMMENT_BLOCKS = 12
ALL_BUT_OUT = 0.1  # so that a page of nothing else still has a body
LEAST_HIDDEN_BLOCKS = 3
LEAST_COPY = 60  # letters; shorter lines repeat by nature
MOST_EXCERPTS = 30  # each is sought in the whole body
CONTENDER = 0.05  # the chance below which a block cannot be kept anyway
BEYOND_DOUBT = 0.99  # the chance above which no wording counts against a block

_BYLINE_NAME = re.compile("byline|author|(?<![a-z])(?:pub|post)?date|timestamp|published")
_SENTENCE_ENDS = tuple(STOPS)
_AROUND_EXCERPT = "\"'“”„‘’«»「」.,… "


def corrected(page: Page, layout: Layout, chances: Floats) -> Floats:
    chances = _with_code(layout, chances, page.columns.has_tag(("pre",))[layout.node])
    chances = _without_hidden(layout, chances, page.columns.block_hidden)
    chances = _without_bylines(page, layout, chances)
    for rule in (_without_formulas, _without_comments, _without_copies):
        chances = rule(layout, chances)
    return chances


def _with_code(layout: Layout, chances: Floats, is_code: Flags) -> Floats:
    """A listing belongs to the paragraph that introduces it."""
    if not is_code.any():
        return chances
    follows = is_code & (layout.ancestors[0] == shifted(layout.ancestors[0], -1))
    return np.where(follows, np.maximum(chances, shifted(chances, -1)), chances)


def _without_hidden(layout: Layout, chances: Floats, hidden: Flags) -> Floats:
    """Hidden text counts only where it is most of the story, which a script would then reveal."""
    likely = layout.length * (chances > 0.5)
    revealed = (
        np.count_nonzero(likely[hidden]) >= LEAST_HIDDEN_BLOCKS
        and likely[hidden].sum() > likely[~hidden].sum()
    )
    return chances * (revealed | ~hidden)


def _without_bylines(page: Page, layout: Layout, chances: Floats) -> Floats:
    """A short line above the first paragraph, marked up as a signature or a date."""
    opening = int(((chances > 0.5) & (layout.length > LONGEST_BYLINE)).argmax())
    chances = chances.copy()
    for index in np.flatnonzero(chances[:opening] > CONTENDER).tolist():
        block = page.blocks[index]
        own = (
            {block.node, *page.run_nodes[block.start : block.end]}
            if layout.length[index] <= LONGEST_BYLINE
            else ()
        )
        if not block.text.endswith(_SENTENCE_ENDS) and any(map(_marks_byline, own)):
            chances[index] *= ALL_BUT_OUT
    return chances


def _marks_byline(node: Node) -> bool:
    is_small = node.end - node.start <= MOST_BYLINE_RUNS
    return is_small and (node.tag == "time" or _BYLINE_NAME.search(node.label) is not None)


def _without_formulas(layout: Layout, chances: Floats) -> Floats:
    """A notice takes its whole box with it, if that is small."""
    doubted = np.flatnonzero((chances > CONTENDER) & (chances < BEYOND_DOUBT) & ~layout.in_table)
    chances = chances.copy()
    for block in doubted.tolist():
        if is_formulaic(layout.texts[block]):
            box = layout.blocks_around(block)
            opens_box = block == box.start > 0 and is_notice(layout.texts[block])
            chances[box if opens_box and layout.length[box].sum() <= LONGEST_NOTICE_BOX else block] = 0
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
    """A passage set again in another style is a pull quote, or a copy for another screen size."""
    contending = np.flatnonzero((chances > CONTENDER) & (layout.length >= LEAST_COPY))
    standing = np.bincount(layout.class_path, layout.length * chances)[layout.class_path]
    style_of: dict[str, int] = {}
    chances = chances.copy()
    for block in contending[np.argsort(-standing[contending], kind="stable")].tolist():
        style = layout.class_path[block]
        if style_of.setdefault(layout.texts[block], style) != style and not layout.in_table[block]:
            chances[block] = 0
    in_main_style = standing[contending] == standing.max()
    body = "\n".join([layout.texts[block] for block in contending[in_main_style].tolist()])
    for block in contending[~in_main_style & ~layout.in_table[contending]][:MOST_EXCERPTS].tolist():
        if layout.texts[block].strip(_AROUND_EXCERPT) in body:
            chances[block] = 0
    return chances
