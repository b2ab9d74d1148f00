"""Rules that correct the model where the corpus has too few examples to teach it."""

import re

import numpy as np

from newsclip.extraction.body.learned import wording
from newsclip.extraction.body.learned.layout import (
    PROSE_LENGTH,
    Layout,
    group_total,
    shifted,
)
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.tags import HEADINGS

# Probabilities. The limits below them are in letters, and all were tuned on the corpus.
POSSIBLE, UNSURE, LIKELY, SURE, CERTAIN = 0.05, 0.25, 0.5, 0.8, 0.99
PENALTY = 0.1  # a factor above 0, so that a page of nothing else still has a body

MAX_NOTICE_BOX_LENGTH = 400
MAX_NAMED_BOX_LENGTH = 800
MAX_BRIEF_LENGTH = 1000
MIN_COPY_LENGTH = 60  # shorter lines repeat by nature
NAMED_BOX_SHARE = 0.5  # of the body; boxes that hold more are the story
INSERT_SHARE = 0.25  # of the body; promotions and teasers hold less
MIN_TITLE_LENGTH = 10
MAX_INLINE_TEASERS = 3
CLOSING_BLOCKS = 3
MIN_HIDDEN_BLOCKS = 3
MIN_TEASERS = 3
FAR_BLOCKS = 8  # the items of a list story begin sooner after its opening
MAX_SOUGHT = 50  # passages; each is sought in the whole body

OWN_WORDS = ("blockquote", "li", "pre")  # a link in these is no teaser
_TRIMMINGS = re.compile(r"^[^:：]{0,12}[:：]\s*|^\W{1,4}|\W{1,6}$")  # of a copy
QUOTATION_MARKS = tuple('"“„«‘「')


def correct(page: Page, layout: Layout, predicted: Floats, start: int) -> Floats:
    """Return corrected probabilities. `start` is the block after the headline, or 0."""
    probabilities = predicted.copy()
    _drop_excerpts(layout, probabilities, start)
    _settle_doubts(page, layout, probabilities)
    _drop_hidden(page, layout, probabilities)
    _drop_boilerplate(layout, probabilities)
    _drop_promotions(layout, probabilities)
    _drop_teasers(page, layout, probabilities)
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


def _drop_excerpts(layout: Layout, probabilities: Floats, start: int) -> None:
    """Drop a row of teasers with linked titles that stands far below a brief story."""
    titles = layout.per_node(layout.link_length >= layout.length.clip(1))
    prose = layout.per_node(layout.prose)
    is_teaser = (layout.named["teaser"] | layout.named["related"]) & (titles > 0)
    is_teaser &= (prose > 0) & (prose < MAX_NOTICE_BOX_LENGTH)
    is_teaser &= group_total(layout.node_style, is_teaser) >= MIN_TEASERS
    in_teaser = layout.over_holders(is_teaser) > 0
    is_likely = (probabilities > LIKELY) & (layout.prose > 0)
    story, teasers = _indexes(is_likely & ~in_teaser), _indexes(is_likely & in_teaser)
    is_brief = 0 < layout.prose[story].sum() < MAX_BRIEF_LENGTH
    if is_brief and teasers and 0 < start <= story[-1] < teasers[0] - FAR_BLOCKS:
        in_teaser[: story[-1]] = False
        probabilities[in_teaser] *= PENALTY


def _settle_doubts(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Where the model is unsure, keep code, headings and lines set like the story.

    A byline above the story is dropped.
    """
    columns, is_sure = page.columns, probabilities >= SURE
    unsure = (probabilities > UNSURE) & ~is_sure
    heads = columns.has_tag(HEADINGS)[layout.node] & (shifted(is_sure, 1) > 0)
    heads &= group_total(layout.tag_path, probabilities) - probabilities > LIKELY
    pairs = layout.class_path * len(layout.first) + layout.ancestors[0]
    siblings = np.searchsorted(np.sort(pairs), pairs)  # of one style, in one box
    is_alike = group_total(siblings, is_sure & (layout.prose > 0)) > 1
    is_alike &= layout.link_length == 0
    is_code = columns.has_tag(("pre",))[layout.node]
    probabilities[unsure & (heads | is_alike | is_code)] = SURE
    is_dated = columns.per_block(columns.has_tag(("time",))[columns.run_node]) > 0
    probabilities[is_dated & (layout.prose == 0) & (is_sure.cumsum() == 0)] *= PENALTY


def _drop_hidden(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop hidden text, unless it is most of the story, which a script would reveal."""
    hidden = page.columns.block_hidden
    likely = layout.length * (probabilities > LIKELY)
    is_little = np.count_nonzero(likely[hidden]) < MIN_HIDDEN_BLOCKS
    if is_little or likely[hidden].sum() <= likely[~hidden].sum():
        probabilities[hidden] = 0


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
    is_small &= held < INSERT_SHARE * held[0]
    boxes = np.unique(layout.ancestors[0][probabilities > POSSIBLE])
    for box in map(layout.blocks_of, boxes[is_small[boxes]].tolist()):
        if any(map(wording.is_call, layout.texts[box])):
            probabilities[box] = 0


def _drop_teasers(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop small boxes of a linked headline and its summary, unless sure of them."""
    is_title = layout.link_length >= layout.length.clip(MIN_TITLE_LENGTH)
    is_title &= ~page.columns.has_tag(("tr", "tbody", "table"))[layout.ancestors[0]]
    boxes = np.unique(layout.ancestors[0][is_title])
    held = layout.per_node(layout.length * probabilities)
    boxes = boxes[
        (held[boxes] > LIKELY * PROSE_LENGTH)
        & (layout.per_node(layout.length)[boxes] <= MAX_NOTICE_BOX_LENGTH)
    ]
    # Many of them are the story itself: a list of products, or of the week's links.
    if len(boxes) > MAX_INLINE_TEASERS or held[boxes].sum() >= INSERT_SHARE * held[0]:
        return
    for node in boxes.tolist():
        box = layout.blocks_of(node)
        title = is_title[box].argmax()
        is_own = any(
            up.tag in OWN_WORDS for up in page.blocks[box.start].node.lineage()
        )
        if not (is_own or layout.prose[box][:title].any()):
            probabilities[box] *= probabilities[box] >= SURE


def _drop_named_boxes(page: Page, layout: Layout, probabilities: Floats) -> None:
    """Drop small boxes that are named as adverts, appeals and the like."""
    held = layout.per_node(layout.length * probabilities)
    is_small = (held > 1) & (held < MAX_NAMED_BOX_LENGTH)
    is_small &= group_total(layout.node_style, held) < NAMED_BOX_SHARE * held[0]
    for node in _indexes(layout.named["box"] & is_small):
        # In a quotation, a `footer` is the attribution.
        if page.nodes[page.columns.node_parent[node]].tag != "blockquote":
            probabilities[layout.blocks_of(node)] *= PENALTY


def _drop_copies(layout: Layout, probabilities: Floats) -> None:
    """Drop passages set again in a lesser style: pull quotes, abstracts, variants."""
    is_long = (layout.length >= MIN_COPY_LENGTH) & ~layout.in_table
    blocks, style = _indexes(is_long & (probabilities > POSSIBLE)), layout.class_path
    body_in_style = group_total(style, layout.length * probabilities)
    blocks.sort(key=lambda block: -body_in_style[block])
    main = [one for one in blocks if style[one] == style[blocks[0]]]
    body = "".join(layout.texts[one] for one in main if probabilities[one] > LIKELY)
    styles: dict[str, int] = {}
    for block in blocks:
        if styles.setdefault(layout.texts[block], style[block]) != style[block]:
            probabilities[block] = 0
    for block in [one for one in blocks if style[one] != style[main[0]]][:MAX_SOUGHT]:
        if len(main) > 1 and _TRIMMINGS.sub("", layout.texts[block]) in body:
            probabilities[block] = 0


def _indexes(flags: Flags) -> list[int]:
    return flags.nonzero()[0].tolist()
