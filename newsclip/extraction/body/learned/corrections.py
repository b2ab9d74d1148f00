"""Rules that correct the model where the corpus has too few examples to teach it."""

import numpy as np

from newsclip.extraction.body.learned import hints
from newsclip.extraction.body.learned.layout import Layout, group_total
from newsclip.extraction.body.vocabulary import BYLINE_NAME
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.counts import STOPS

# Probabilities. The limits below them are in letters, and all were tuned on the corpus.
POSSIBLE, LIKELY, CERTAIN = 0.05, 0.5, 0.99
PENALTY = 0.1  # a factor above 0, so that a page of nothing else still has a body

LONGEST_BYLINE = 80
LONGEST_NOTICE_BOX = 400
LONGEST_NAMED_BOX = 800
LEAST_COPY = 60  # shorter lines repeat by nature
NAMED_BOX_SHARE = 0.6  # of the body; a larger box wraps the story, whatever its name
MOST_BYLINE_RUNS = 12
LEAST_HIDDEN_BLOCKS = 3
MOST_QUOTES = 30  # each is sought in the whole body


def correct(page: Page, layout: Layout, predicted: Floats) -> Floats:
    probabilities = predicted.copy()
    _drop_hidden(page, layout, probabilities)
    _drop_bylines(page, layout, probabilities)
    _drop_pull_quotes(page, layout, probabilities)
    _drop_boilerplate(layout, probabilities)
    _drop_named_boxes(page, layout, probabilities)
    _drop_copies(layout, probabilities)
    return probabilities


def _drop_hidden(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop hidden text, unless it is most of the story, which a script would reveal."""
    hidden = page.columns.block_hidden
    likely = layout.length * (probabilities > LIKELY)
    is_little = np.count_nonzero(likely[hidden]) < LEAST_HIDDEN_BLOCKS
    if is_little or likely[hidden].sum() <= likely[~hidden].sum():
        probabilities[hidden] = 0


def _drop_bylines(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop short lines above the first paragraph that are marked as author or date."""
    is_line = layout.length <= LONGEST_BYLINE
    opening = ((probabilities > LIKELY) & ~is_line).argmax()
    for index in _indexes((is_line & (probabilities > POSSIBLE))[:opening]):
        block = page.blocks[index]
        nodes = {block.node, *page.run_nodes[block.start : block.end]}
        if block.text[-1:] not in STOPS and any(map(_marks_byline, nodes)):
            probabilities[index] *= PENALTY


def _marks_byline(node: Node) -> bool:
    is_small = node.end - node.start <= MOST_BYLINE_RUNS
    return is_small and bool(node.tag == "time" or BYLINE_NAME.search(node.label))


def _drop_pull_quotes(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop quotations that repeat the words of a paragraph."""
    quoted = layout.over_holders(page.columns.has_tag(("blockquote",))) > 0
    quotes = quoted & (probabilities > POSSIBLE) & (layout.length >= LEAST_COPY)
    paragraphs = _indexes(~quoted & (probabilities > LIKELY))
    body = "\n".join(layout.texts[block] for block in paragraphs)
    for block in _indexes(quotes)[:MOST_QUOTES]:
        if layout.texts[block].strip("\"'“”„‘’«»「」.,… ") in body:
            probabilities[block] = 0


def _drop_boilerplate(layout: Layout, probabilities: Floats) -> None:
    """Drop set phrases, and small boxes that open with a notice."""
    doubted = (probabilities > POSSIBLE) & (probabilities < CERTAIN) & ~layout.in_table
    for block in _indexes(doubted):
        if hints.is_boilerplate(layout.texts[block]):
            probabilities[block] = 0
            box = layout.blocks_of(layout.ancestors[0][block])
            opens_box = block == box.start > 0 and hints.is_notice(layout.texts[block])
            if opens_box and layout.length[box].sum() <= LONGEST_NOTICE_BOX:
                probabilities[box] = 0


def _drop_named_boxes(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop small boxes that are named as adverts, appeals and the like."""
    held = layout.per_node(layout.length * probabilities)
    most = min(LONGEST_NAMED_BOX, NAMED_BOX_SHARE * held[0])
    for node in _indexes((held > 1) & (held < most)):
        if hints.is_named_box(page.nodes[node]):
            probabilities[layout.blocks_of(node)] *= PENALTY


def _drop_copies(layout: Layout, probabilities: Floats) -> None:
    """Drop passages that are set again in another style, as for another screen size."""
    blocks = _indexes((probabilities > POSSIBLE) & (layout.length >= LEAST_COPY))
    body_in_style = group_total(layout.class_path, layout.length * probabilities)
    styles: dict[str, int] = {}
    for block in sorted(blocks, key=lambda block: -body_in_style[block]):
        style = styles.setdefault(layout.texts[block], layout.class_path[block])
        if style != layout.class_path[block] and not layout.in_table[block]:
            probabilities[block] = 0


def _indexes(flags: Flags) -> list[int]:
    return np.flatnonzero(flags).tolist()
