"""Live blogs. Their entries look like comments, so the model's choice among them is made whole by rule."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np

from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.counts import Integers
from newsclip.extraction.dom.tags import HEADINGS

LEAST_ENTRIES = 2
MOST_FEEDS = 10  # each costs a pass over the page
LONGEST_STAMP = 50  # letters; an author's name may share the line
DEEPEST_STAMP = 6  # ancestors between a time and its entry
LEAST_LINE = 40  # letters; shorter lines of an entry are left to the model
LEAST_KEPT = 0.3  # of the entries' text, and the entries' share of the body

_CLOCK = re.compile(
    r"(?<![\d.:])[012]?\d[:h][0-5]\d(?!\d)|\d\.[0-5]\d ?(?:Uhr|[ap]m|BST|GMT|[A-Z]{2}T)"
)


def with_whole_entries(
    page: Page, layout: Layout, kept: Flags, chances: Floats
) -> Flags:
    """Where timed entries are much of the body, each is kept with its time."""
    stamps = _stamps(page, layout)
    for entries in _feeds(page, stamps):
        is_entry = np.bincount(
            [entry.index for entry in entries], minlength=len(page.nodes)
        )
        inside = (layout.over_holders(is_entry) > 0) & ~page.columns.block_hidden
        is_link, is_short = (
            2 * layout.link_length >= layout.length,
            layout.length < LEAST_LINE,
        )
        prose = inside & ~is_link & ~is_short
        if not _is_live(page, layout, is_entry, prose, kept):
            continue
        headings = inside & page.columns.has_tag(HEADINGS)[layout.node]
        kept = (kept & ~(inside & is_link & is_short)) | (
            (prose | headings) & (chances > 0)
        )
        kept[[stamp for stamp in stamps if inside[stamp]]] = True
    return kept


def _is_live(
    page: Page, layout: Layout, is_entry: Integers, prose: Flags, kept: Flags
) -> bool:
    """Stories in a row have times too. But the model keeps only one of those, and it holds the headline."""
    taken = layout.length[prose & kept].sum()
    return bool(
        taken > LEAST_KEPT * max(layout.length[prose].sum(), layout.length[kept].sum())
        and np.count_nonzero(layout.per_node(prose & kept) * is_entry) >= LEAST_ENTRIES
        and not (page.columns.inside(page.columns.has_tag(("h1",))) * is_entry).any()
    )


def _stamps(page: Page, layout: Layout) -> list[int]:
    columns = page.columns
    short = (layout.length <= LONGEST_STAMP) & ~columns.block_hidden & ~layout.in_table
    dated = np.flatnonzero(short & (columns.per_block(page.counts.digits) > 0)).tolist()
    return [
        index
        for index in dated
        if page.run_nodes[page.blocks[index].start].tag == "time"
        or _CLOCK.search(layout.texts[index])
    ]


def _feeds(page: Page, stamps: list[int]) -> Iterator[set[Node]]:
    """Siblings of one tag, each with a time of its own."""
    if len(stamps) < LEAST_ENTRIES:
        return
    feeds: dict[tuple[Node | None, str], set[Node]] = defaultdict(set)
    for one, other in pairwise(
        page.run_nodes[page.blocks[stamp].start] for stamp in stamps
    ):
        first, second = _widest_without(one, other), _widest_without(other, one)
        if (
            first
            and second
            and (first.parent, first.tag) == (second.parent, second.tag)
        ):
            feeds[first.parent, first.tag] |= {first, second}
    yield from islice(
        (entries for entries in feeds.values() if len(entries) >= LEAST_ENTRIES),
        MOST_FEEDS,
    )


def _widest_without(node: Node, other: Node) -> Node | None:
    ancestors = islice(node.lineage(), DEEPEST_STAMP)
    return next(
        (one for one in ancestors if one.parent and one.parent.contains(other)), None
    )
