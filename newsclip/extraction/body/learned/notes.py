"""Corrections, editors' notes and fact boxes, which the newsroom sets apart."""

import numpy as np

from newsclip.extraction.body.learned import wording
from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Flags

# Blocks between a note and the body: a byline, tags or a row of buttons.
REACH_BEFORE, REACH_AFTER = 6, 12
MIN_NOTE_LENGTH = 20  # letters; a shorter line is a heading, or a button
MIN_BARE_NOTE_LENGTH = 60  # of a note that has no full stop or brackets
MAX_NOTE_BLOCKS = 6
MAX_FACT_BOX_SHARE = 1.0  # of the rest of the body

# What stands in these is written by readers, or is about another story.
_FOREIGN = ("comments", "related", "navigation")


def with_notes(page: Page, layout: Layout, kept: Flags, start: int) -> Flags:
    """Add the notes in or beside the body. `start` is the block after the headline."""
    body = np.flatnonzero(kept)
    first = min(body[0], max(start, body[0] - REACH_BEFORE))
    is_own = _is_own_text(page, layout, kept)
    is_own[:first] = is_own[body[-1] + 1 + REACH_AFTER :] = False

    is_small = layout.last - layout.first <= MAX_NOTE_BLOCKS
    is_named = layout.over_holders(layout.named["note"] & is_small) > 0
    kept = kept.copy()
    for block in np.flatnonzero(is_own & ~kept).tolist():
        text = layout.texts[block]
        if not (is_named[block] or wording.is_editors_note(text)):
            continue
        # Under a heading such as "Correction", the note is the next block.
        note = block + (layout.length[block] < MIN_NOTE_LENGTH)
        if note < len(kept) and is_own[note] and _is_statement(page, layout, note):
            kept[[block, note]] = True
    return kept


def with_fact_boxes(page: Page, layout: Layout, kept: Flags) -> Flags:
    """Keep the whole of each fact box that stands in the body or straight after it."""
    if not layout.named["fact box"].any():
        return kept
    body, is_own = np.flatnonzero(kept), _is_own_text(page, layout, kept)
    length, linked = map(layout.per_node, (layout.length, layout.link_length))
    is_box = layout.named["fact box"] & (2 * linked < length)
    is_box &= (layout.last > body[0]) & (layout.first <= body[-1] + 1)
    is_box &= length <= MAX_FACT_BOX_SHARE * layout.length[kept].sum()
    kept = kept.copy()
    for box in map(layout.blocks_of, np.flatnonzero(is_box).tolist()):
        texts = layout.texts[box]
        if not any(wording.is_pointer(one) or wording.is_notice(one) for one in texts):
            kept[box] |= is_own[box]
    return kept


def _is_own_text(page: Page, layout: Layout, kept: Flags) -> Flags:
    """Find the blocks that are shown, are no links, and lie in nothing foreign."""
    is_foreign = np.any([layout.named[group] for group in _FOREIGN], axis=0)
    in_foreign = layout.over_holders(is_foreign & (layout.per_node(kept) == 0)) > 0
    is_plain = 2 * layout.link_length < layout.length
    return np.asarray(is_plain & ~in_foreign & ~page.columns.block_hidden)


def _is_statement(page: Page, layout: Layout, block: int) -> bool:
    """Tell a note from a date, a button, and an invitation to report errors."""
    text, runs = layout.texts[block], page.blocks[block]
    has_stop = page.counts.stops[runs.start : runs.end].any()
    is_bracketed = text.startswith("(") and text.endswith(")")  # as agencies write
    least = MIN_NOTE_LENGTH if has_stop or is_bracketed else MIN_BARE_NOTE_LENGTH
    return layout.length[block] >= least and not (
        wording.is_invitation(text) or wording.is_small_print(text)
    )
