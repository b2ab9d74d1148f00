"""Live blogs, whose entries look like comments to the model."""

import re
from collections import defaultdict
from itertools import islice, pairwise

import numpy as np

from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.tags import HEADINGS

MOST_FEEDS = 10  # each costs a pass over the page
LONGEST_STAMP = 50  # letters; an author's name may share the line
DEEPEST_STAMP = 6  # ancestors between a time and its entry
LEAST_LINE = 40  # letters; shorter lines of an entry are left to the model
LEAST_KEPT = 0.3  # of the entries' text, and the entries' share of the body

_CLOCK = re.compile(
    r"(?<![\d.:])[012]?\d[:h][0-5]\d(?!\d)|\d\.[0-5]\d ?(?:Uhr|[ap]m|BST|GMT|[A-Z]{2}T)"
)


def with_whole_entries(
    page: Page, layout: Layout, kept: Flags, probabilities: Floats
) -> Flags:
    """Keep each entry with its time, if timed entries are much of the body."""
    stamps, columns = _stamps(page, layout), page.columns
    is_link = 2 * layout.link_length >= layout.length
    is_short = layout.length < LEAST_LINE
    for entries in _feeds(stamps)[:MOST_FEEDS]:
        is_entry = np.bincount(list(entries), minlength=len(page.nodes))
        inside = (layout.over_holders(is_entry) > 0) & ~columns.block_hidden
        prose = inside & ~is_link & ~is_short
        most = max(layout.length[prose].sum(), layout.length[kept].sum())
        # Stories in a row have times too, but the model keeps one, which has the h1.
        if (
            layout.length[prose & kept].sum() > LEAST_KEPT * most
            and np.count_nonzero(layout.per_node(prose & kept) * is_entry) > 1
            and not (columns.inside(columns.has_tag(("h1",))) * is_entry).any()
        ):
            headings = inside & columns.has_tag(HEADINGS)[layout.node]
            kept = kept & ~(inside & is_link & is_short)
            kept |= (prose | headings) & (probabilities > 0)
            kept[[stamp for stamp in stamps if inside[stamp]]] = True
    return kept


def _stamps(page: Page, layout: Layout) -> dict[int, Node]:
    """Find the blocks that give a time, with the node in which each opens."""
    columns = page.columns
    short = (layout.length <= LONGEST_STAMP) & ~columns.block_hidden & ~layout.in_table
    dated = np.flatnonzero(short & (columns.per_block(page.counts.digits) > 0)).tolist()
    return {
        index: node
        for index in dated
        if (node := page.run_nodes[page.blocks[index].start]).tag == "time"
        or _CLOCK.search(layout.texts[index])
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
    ancestors = islice(node.lineage(), DEEPEST_STAMP)
    return next(
        (up for up in ancestors if up.parent and up.parent.contains(other)), None
    )
