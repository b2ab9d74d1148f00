"""The arrays that both stages of the model describe a block with."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.learned.hints import read_names
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Flags, Floats, running_total
from newsclip.extraction.dom.counts import Integers

UNSPACED_WEIGHT = (
    2.5  # a Chinese or Thai character says about as much as this many letters
)
ANCESTORS = 3


@dataclass(frozen=True, slots=True)
class Layout:
    # For each block
    texts: list[str]
    node: Integers
    length: Floats  # in letters, or their worth in other scripts
    link_length: Floats
    in_table: Flags
    tag_path: Integers
    class_path: Integers
    style: Integers  # the names of its element and of that one's parent, wherever they stand
    ancestors: list[Integers]  # each holds more blocks than the one before
    # For each node
    parent: Integers
    first: Integers  # it holds the blocks from `first` up to `last`
    last: Integers
    name_bits: Integers

    def per_node(self, block_values: Floats | Flags) -> Floats:
        totals = running_total(block_values)
        return totals[self.last] - totals[self.first]

    def holders(self, block: int) -> Flags:
        """The nodes that hold a block."""
        return (self.first <= block) & (block < self.last)

    def blocks_around(self, block: int) -> slice:
        """The blocks of its nearest ancestor."""
        ancestor = self.ancestors[0][block]
        return slice(int(self.first[ancestor]), int(self.last[ancestor]))

    def over_holders(self, node_values: Floats | Flags | Integers) -> Floats:
        """For each block, the sum over the nodes that hold it."""
        size = len(self.node) + 1
        steps = np.bincount(self.first, node_values, size) - np.bincount(
            self.last, node_values, size
        )
        return np.add.accumulate(steps[:-1])

    def count_holders(self, rows: Integers) -> Integers:
        """`over_holders` for many rows of ones and zeros at once."""
        row, node = rows.nonzero()
        size = len(self.node) + 1
        opening, closing = (
            np.bincount(row * size + edge[node], minlength=len(rows) * size)
            for edge in (self.first, self.last)
        )
        return (opening - closing).reshape(-1, size).cumsum(axis=1)[:, :-1]


def lay_out(page: Page) -> Layout:
    columns, counts = page.columns, page.counts
    run_length = counts.length + (UNSPACED_WEIGHT - 1) * counts.unspaced
    # A node holds the blocks that lie wholly inside it, so a span around a whole line counts too.
    first = np.searchsorted(columns.block_start, columns.node_start)
    block_end = np.append(columns.block_start[1:], len(page.runs))
    last = np.maximum(first, np.searchsorted(block_end, columns.node_end, side="right"))

    holding = np.flatnonzero(last > first)
    style, name_bits = np.zeros((2, len(page.nodes)), np.int64)
    style[holding], name_bits[holding] = read_names(
        [page.nodes[index] for index in holding.tolist()]
    )
    own_style = (style * len(style) + style[columns.node_parent])[columns.block_node]

    return Layout(
        texts=[block.text for block in page.blocks],
        node=columns.block_node,
        length=columns.per_block(run_length),
        link_length=columns.per_block(run_length * columns.run_linked),
        in_table=columns.has_tag(("td", "th"))[columns.block_node],
        tag_path=columns.node_path[columns.block_node],
        class_path=columns.number_paths(style)[columns.block_node],
        style=np.searchsorted(np.sort(own_style), own_style),
        ancestors=_ancestors(columns.block_node, columns.node_parent, last - first),
        parent=columns.node_parent,
        first=first,
        last=last,
        name_bits=name_bits,
    )


def _ancestors(
    block_node: Integers, parent: Integers, held: Integers
) -> list[Integers]:
    """Wrappers that add no text are passed over, since sites use any number of them."""
    outermost = np.where(held[parent] == held, parent, np.arange(len(parent)))
    while not np.array_equal(further := outermost[outermost], outermost):
        outermost = further
    wider = parent[outermost]
    ancestors = [np.where(held[block_node] > 1, block_node, wider[block_node])]
    while len(ancestors) < ANCESTORS:
        ancestors.append(wider[ancestors[-1]])
    return ancestors


def group_total(groups: Integers, values: Floats | Flags) -> Floats:
    """For each block, the sum over the blocks of its group."""
    return np.bincount(groups, values)[groups].astype(float, copy=False)


def shifted(values: Floats | Flags | Integers, by: int) -> Floats:
    """For each block, the value of the block `by` places on; -1 past either end."""
    moved = np.empty(len(values))
    if by > 0:
        moved[:-by], moved[-by:] = values[by:], -1
    else:
        moved[-by:], moved[:-by] = values[:by], -1
    return moved


def window_totals(rows: list[Floats], windows: tuple[tuple[int, int], ...]) -> Floats:
    """For each window, row and block: the sum over the blocks from the window's start up to its stop."""
    totals = np.array([running_total(row) for row in rows])
    ends = totals.take(
        np.add.outer(windows, np.arange(len(rows[0]))), axis=1, mode="clip"
    )
    return (ends[:, :, 1] - ends[:, :, 0]).swapaxes(0, 1)


def share(part: Floats | Flags | Integers, whole: Floats | Integers | float) -> Floats:
    return part / (whole + 1e-9)
