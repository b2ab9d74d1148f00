"""Rules that correct the model where the corpus has too few examples to teach it."""

import numpy as np

from newsclip.extraction.body.learned import wording
from newsclip.extraction.body.learned.layout import PROSE_LENGTH, Layout, group_total
from newsclip.extraction.body.vocabulary import BYLINE_NAME
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.dom.tags import HEADINGS

# Probabilities. The limits below them are in letters, and all were tuned on the corpus.
POSSIBLE, LIKELY, CERTAIN = 0.05, 0.5, 0.99
PENALTY = 0.1  # a factor above 0, so that a page of nothing else still has a body

MAX_BYLINE_LENGTH = 80
MAX_NOTICE_BOX_LENGTH = 400
MAX_NAMED_BOX_LENGTH = 800
MIN_COPY_LENGTH = 60  # shorter lines repeat by nature
NAMED_BOX_SHARE = 0.6  # of the body; a larger box wraps the story, whatever its name
PROMOTION_SHARE = 0.25  # of the body
CAPITALS_SHARE = 0.75  # of a line in capitals; the rest is digits and marks
MIN_CAPITALS_LENGTH = 15  # a shorter one may be an abbreviation
MIN_TITLE_LENGTH = 15
MAX_TEASERS = 3
CLOSING_BLOCKS = 3
MAX_BYLINE_RUNS = 12
MIN_HIDDEN_BLOCKS = 3
MAX_QUOTES = 30  # each is sought in the whole body

OWN_WORDS = ("blockquote", "li", "pre")  # a link in these is no teaser
QUOTATION_MARKS = tuple('"“„«‘「')


def correct(page: Page, layout: Layout, predicted: Floats) -> Floats:
    probabilities = predicted.copy()
    _drop_hidden(page, layout, probabilities)
    _drop_bylines(page, layout, probabilities)
    _drop_pull_quotes(page, layout, probabilities)
    _drop_boilerplate(layout, probabilities)
    _drop_promotions(layout, probabilities)
    _drop_teasers(page, layout, probabilities)
    _drop_capital_links(page, layout, probabilities)
    _drop_named_boxes(page, layout, probabilities)
    _drop_copies(layout, probabilities)
    return probabilities


def without_small_print(page: Page, layout: Layout, kept: Flags) -> Flags:
    """Drop the disclaimers and notices that close a body, and a heading of nothing."""
    kept = kept.copy()
    for block in _indexes(kept)[1:][-CLOSING_BLOCKS:]:
        text = layout.texts[block]
        is_own = layout.in_table[block] or text.startswith(QUOTATION_MARKS)
        if not is_own and (wording.is_small_print(text) or wording.is_notice(text)):
            kept[_with_its_box(layout, block)] = False
    tags = [page.blocks[block].node.tag for block in _indexes(kept)[-2:]]
    if len(tags) == 2 and tags[0] not in HEADINGS and tags[1] in HEADINGS:
        kept[_indexes(kept)[-1]] = False
    return kept


def _drop_hidden(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop hidden text, unless it is most of the story, which a script would reveal."""
    hidden = page.columns.block_hidden
    likely = layout.length * (probabilities > LIKELY)
    is_little = np.count_nonzero(likely[hidden]) < MIN_HIDDEN_BLOCKS
    if is_little or likely[hidden].sum() <= likely[~hidden].sum():
        probabilities[hidden] = 0


def _drop_bylines(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop short lines above the first paragraph that are marked as author or date."""
    is_line = layout.length <= MAX_BYLINE_LENGTH
    opening = ((probabilities > LIKELY) & ~is_line).argmax()
    for index in _indexes((is_line & (probabilities > POSSIBLE))[:opening]):
        block = page.blocks[index]
        nodes = {block.node, *page.run_nodes[block.start : block.end]}
        if block.text[-1:] not in STOPS and any(map(_marks_byline, nodes)):
            probabilities[index] *= PENALTY


def _marks_byline(node: Node) -> bool:
    is_small = node.end - node.start <= MAX_BYLINE_RUNS
    return is_small and bool(node.tag == "time" or BYLINE_NAME.search(node.label))


def _drop_pull_quotes(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop quotations that repeat the words of a paragraph."""
    quoted = layout.over_holders(page.columns.has_tag(("blockquote",))) > 0
    quotes = quoted & (probabilities > POSSIBLE) & (layout.length >= MIN_COPY_LENGTH)
    paragraphs = _indexes(~quoted & (probabilities > LIKELY))
    body = "\n".join(layout.texts[block] for block in paragraphs)
    for block in _indexes(quotes)[:MAX_QUOTES]:
        if layout.texts[block].strip("\"'“”„‘’«»「」.,… ") in body:
            probabilities[block] = 0


def _drop_boilerplate(layout: Layout, probabilities: Floats) -> None:
    """Drop set phrases, and small boxes that open with a notice."""
    doubted = (probabilities < CERTAIN) | (layout.link_length > 0)
    for block in _indexes(doubted & (probabilities > POSSIBLE) & ~layout.in_table):
        if wording.is_pointer(layout.texts[block]):
            probabilities[block] = 0
        elif wording.is_notice(layout.texts[block]):
            probabilities[_with_its_box(layout, block)] = 0


def _with_its_box(layout: Layout, notice: int) -> slice | int:
    """A notice that opens a small box speaks for the rest of it."""
    box = layout.blocks_of(layout.ancestors[0][notice])
    is_small = layout.length[box].sum() <= MAX_NOTICE_BOX_LENGTH
    return box if notice == box.start > 0 and is_small else notice


def _drop_promotions(layout: Layout, probabilities: Floats) -> None:
    """Drop small boxes with a call to action, unless they hold much of the body."""
    held = layout.per_node(layout.length * probabilities)
    is_small = layout.per_node(layout.length) <= MAX_NOTICE_BOX_LENGTH
    is_small &= held < PROMOTION_SHARE * held[0]
    boxes = np.unique(layout.ancestors[0][probabilities > POSSIBLE])
    for box in map(layout.blocks_of, boxes[is_small[boxes]].tolist()):
        if any(map(wording.is_call, layout.texts[box])):
            probabilities[box] = 0


def _drop_teasers(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop small boxes of a linked headline and its summary, set among paragraphs."""
    is_title = (layout.link_length == layout.length) & (
        layout.length >= MIN_TITLE_LENGTH
    )
    boxes = np.unique(layout.ancestors[0][is_title])
    held = layout.per_node(layout.length * probabilities)
    boxes = boxes[
        (held[boxes] > LIKELY * PROSE_LENGTH)
        & (layout.per_node(layout.length)[boxes] <= MAX_NOTICE_BOX_LENGTH)
    ]
    # Many of them are the story itself: a list of products, or of the week's links.
    if held[boxes].sum() >= PROMOTION_SHARE * held[0] or len(boxes) > MAX_TEASERS:
        return
    for node in boxes.tolist():
        box = layout.blocks_of(node)
        title = is_title[box].argmax()
        is_own = any(
            up.tag in OWN_WORDS for up in page.blocks[box.start].node.lineage()
        )
        if not (is_own or layout.prose[box][:title].any()):
            probabilities[box] = 0


def _drop_capital_links(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop paragraphs that are a link in capitals: the headline of another story."""
    capitals = page.columns.per_block(page.counts.capitals)
    is_headline = (
        np.minimum(capitals, layout.link_length) >= CAPITALS_SHARE * layout.length
    )
    is_paragraph = page.columns.has_tag(("p", "div"))[layout.node]
    probabilities[
        is_headline & is_paragraph & (layout.length >= MIN_CAPITALS_LENGTH)
    ] = 0


def _drop_named_boxes(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop small boxes that are named as adverts, appeals and the like."""
    held = layout.per_node(layout.length * probabilities)
    most = min(MAX_NAMED_BOX_LENGTH, NAMED_BOX_SHARE * held[0])
    for node in _indexes(layout.named["box"] & (held > 1) & (held < most)):
        # In a quotation, a `footer` is the attribution.
        if page.nodes[page.columns.node_parent[node]].tag != "blockquote":
            probabilities[layout.blocks_of(node)] *= PENALTY


def _drop_copies(layout: Layout, probabilities: Floats) -> None:
    """Drop passages that are set again in another style, as for another screen size."""
    blocks = _indexes((probabilities > POSSIBLE) & (layout.length >= MIN_COPY_LENGTH))
    body_in_style = group_total(layout.class_path, layout.length * probabilities)
    styles: dict[str, int] = {}
    for block in sorted(blocks, key=lambda block: -body_in_style[block]):
        style = styles.setdefault(layout.texts[block], layout.class_path[block])
        if style != layout.class_path[block] and not layout.in_table[block]:
            probabilities[block] = 0


def _indexes(flags: Flags) -> list[int]:
    return np.flatnonzero(flags).tolist()
