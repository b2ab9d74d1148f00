"""Live blogs, whose entries look like comments to the model."""

from collections import defaultdict
from itertools import islice, pairwise

import numpy as np

from newsclip.extraction.body.entry_times import (
    CLOCK,
    MAX_STAMP_DEPTH,
    MAX_STAMP_LENGTH,
    is_stamp,
)
from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.tags import HEADINGS

MAX_FEEDS = 10  # each costs a pass over the page
MIN_LINE_LENGTH = 40  # letters; shorter lines of an entry are left to the model
MIN_KEPT = 0.3  # of the entries' text, and the entries' share of the body


def with_whole_entries(
    page: Page, layout: Layout, kept: Flags, probabilities: Floats
) -> Flags:
    """Keep each entry with its time, if timed entries are much of the body."""
    stamps, columns = _stamps(page, layout, kept), page.columns
    is_link = 2 * layout.link_length >= layout.length
    is_short = layout.length < MIN_LINE_LENGTH
    for entries in _feeds(stamps)[:MAX_FEEDS]:
        is_entry = np.bincount(list(entries), minlength=len(page.nodes)) > 0
        inside = (layout.over_holders(is_entry) > 0) & ~columns.block_hidden
        prose = inside & ~is_link & ~is_short
        most = max(layout.length[prose].sum(), layout.length[kept].sum())
        # Stories in a row have times too, but the model keeps one, which has the h1.
        if (
            layout.length[prose & kept].sum() > MIN_KEPT * most
            and np.count_nonzero(layout.per_node(prose & kept) * is_entry) > 1
            and not (columns.inside(columns.has_tag(("h1",))) * is_entry).any()
        ):
            headings = inside & columns.has_tag(HEADINGS)[layout.node]
            kept = kept & ~(inside & is_link & is_short)
            kept |= (prose | headings) & (probabilities > 0)
            kept[[stamp for stamp in stamps if inside[stamp]]] = True
    return kept


def _stamps(page: Page, layout: Layout, kept: Flags) -> dict[int, Node]:
    """Find the blocks that give a time, with the node in which each opens."""
    columns = page.columns
    short = (layout.length <= MAX_STAMP_LENGTH) & ~columns.block_hidden
    short &= ~layout.in_table
    has_digits = columns.per_block(page.counts.digits) > 0
    is_time = columns.has_tag(("time",))
    opener = columns.run_node[columns.block_start]
    opener = np.where(is_time[parent := columns.node_parent[opener]], parent, opener)
    short &= has_digits | is_time[opener]
    if not short[kept.argmax() : len(kept) - kept[::-1].argmax()].any():
        return {}  # between any two entries that are kept, there is a time
    return {
        index: node
        for index in np.flatnonzero(short).tolist()
        if is_stamp(node := page.nodes[opener[index]])
        or CLOCK.search(layout.texts[index])
    }


def _feeds(stamps: dict[int, Node]) -> list[set[int]]:
    """Find sets of siblings of one tag, each with a time of its own."""
    feeds = defaultdict[object, set[int]](set)
    for earlier, later in pairwise(stamps.values()):
        one, other = _widest_without(earlier, later), _widest_without(later, earlier)
        if one and other and (one.parent, one.tag) == (other.parent, other.tag):
            feeds[one.parent, one.tag] |= {one.index, other.index}
    return [entries for entries in feeds.values() if len(entries) > 1]


def _widest_without(node: Node, other: Node) -> Node | None:
    near = islice(node.lineage(), MAX_STAMP_DEPTH)
    return next((up for up in near if up.parent and up.parent.contains(other)), None)
