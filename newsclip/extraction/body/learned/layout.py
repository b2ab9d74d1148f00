"""The arrays that both stages of the model describe a block with."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.learned.names import GROUPS, find_styles
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Flags, Floats, running_total
from newsclip.extraction.dom.counts import Integers

UNSPACED_WEIGHT = 2.5  # the letters that a Chinese or Thai character is worth
ANCESTORS = 3
MAX_LINK_LENGTH = 1000  # letters; no linked teaser is this long
PROSE_LENGTH = 50  # plain letters in a block before it counts as prose


@dataclass(frozen=True, slots=True)
class Layout:
    # For each block
    texts: list[str]
    node: Integers
    length: Floats  # in letters, or their worth in other scripts
    link_length: Floats
    prose: Floats  # the length outside links, where there is enough of it
    in_table: Flags
    tag_path: Integers
    class_path: Integers
    style: Integers  # the names of its element and of that one's parent
    ancestors: list[Integers]  # each holds more blocks than the one before
    # For each node
    first: Integers  # it holds the blocks from `first` up to `last`
    last: Integers
    node_style: Integers
    named: dict[str, Flags]  # by group of names

    def per_node(self, block_values: Floats | Flags) -> Floats:
        totals = running_total(block_values)
        return totals[self.last] - totals[self.first]

    def holders(self, block: int) -> Flags:
        """The nodes that hold a block."""
        return (self.first <= block) & (block < self.last)

    def blocks_of(self, node: int) -> slice:
        return slice(self.first[node], self.last[node])

    def over_holders(self, nodes: Flags) -> Integers:
        """For each block, how many of these nodes hold it."""
        size = len(self.node) + 1
        opening = np.bincount(self.first[nodes], None, size)
        opening -= np.bincount(self.last[nodes], None, size)
        return np.add.accumulate(opening[:-1])


def lay_out(page: Page) -> Layout:
    columns, counts = page.columns, page.counts
    run_length = counts.length + (UNSPACED_WEIGHT - 1) * counts.unspaced
    # A node holds the blocks that lie wholly inside it, even if it is a span.
    first = np.searchsorted(columns.block_start, columns.node_start)
    block_end = np.append(columns.block_start[1:], len(page.runs))
    last = np.maximum(first, np.searchsorted(block_end, columns.node_end, side="right"))

    holding = np.flatnonzero(last > first)
    style = np.zeros(len(page.nodes), np.int64)
    style[holding], groups = find_styles(map(page.nodes.__getitem__, holding.tolist()))
    own_style = (style * len(style) + style[columns.node_parent])[columns.block_node]
    length = columns.per_block(run_length)
    # A link around a whole story was left open, or leads to the story itself.
    before = running_total(run_length)
    held = before[columns.node_end] - before[columns.node_start]
    is_wrapper = columns.has_tag(("a",)) & (held > MAX_LINK_LENGTH)
    in_wrapper = columns.around(is_wrapper)[columns.run_node] > 0
    link_length = columns.per_block(run_length * (columns.run_linked & ~in_wrapper))
    plain = length - link_length

    return Layout(
        texts=[block.text for block in page.blocks],
        node=columns.block_node,
        length=length,
        link_length=link_length,
        prose=plain * (plain >= PROSE_LENGTH) * (plain > link_length),
        in_table=columns.has_tag(("td", "th"))[columns.block_node],
        tag_path=columns.node_path[columns.block_node],
        class_path=columns.number_paths(style)[columns.block_node],
        style=np.searchsorted(np.sort(own_style), own_style),
        ancestors=_ancestors(columns.block_node, columns.node_parent, last - first),
        first=first,
        last=last,
        node_style=style,
        named=dict(zip(GROUPS, groups[:, style], strict=True)),
    )


def _ancestors(nodes: Integers, parent: Integers, held: Integers) -> list[Integers]:
    """Pass over wrappers that add no text, since sites use any number of them."""
    outermost = np.where(held[parent] == held, parent, np.arange(len(parent)))
    while not np.array_equal(further := outermost[outermost], outermost):
        outermost = further
    wider = parent[outermost]
    ancestors = [np.where(held[nodes] > 1, nodes, wider[nodes])]
    while len(ancestors) < ANCESTORS:
        ancestors.append(wider[ancestors[-1]])
    return ancestors


def group_total(groups: Integers, values: Floats | Flags) -> Floats:
    """For each block, the sum over the blocks of its group."""
    return np.bincount(groups, values)[groups].astype(float, copy=False)


def shifted(values: Floats | Flags | Integers, by: int) -> Floats:
    """For each block, the value of the block `by` places on; -1 past either end."""
    padded = np.full(len(values) + 2 * abs(by), -1.0)
    padded[abs(by) : -abs(by)] = values
    return padded[abs(by) + by :][: len(values)]


def window_total(values: Floats, window: tuple[int, int]) -> Floats:
    """For each block, the sum over a range of blocks relative to it."""
    start, stop = window  # it holds the block, or borders on it
    sums = np.correlate(values, np.ones(stop - start), "full")
    return np.concatenate([[0.0], sums, [0.0]])[stop:][: len(values)]


def share(part: Floats | Flags | Integers, whole: Floats | Integers | float) -> Floats:
    return part / (whole + 1e-9)
