"""A page as arrays, with a value for each `node_`, `run_` or `block_`."""

from collections.abc import Collection
from functools import cache, cached_property
from hashlib import shake_128
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsclip.extraction.dom.counts import Integers
from newsclip.extraction.dom.model import Block, Node

Nodes = list[Node]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def running_total(values: NDArray[Any]) -> Floats:
    """`result[end] - result[start]` is the sum of `values[start:end]`."""
    totals = np.zeros(len(values) + 1)
    np.add.accumulate(values, dtype=float, out=totals[1:])
    return totals


def _column(values: list[int]) -> Integers:
    return np.fromiter(values, np.int64, len(values))


@cache
def _random_weights(count: int) -> Integers:
    """They are of 40 bits, so that floats hold their sums exactly."""
    noise = shake_128().digest(8 * count)  # `np.random` would take 3 MB to import
    return np.frombuffer(noise, "<u8").astype(np.int64) & (2**40 - 1)


class Columns:
    def __init__(
        self, nodes: Nodes, run_nodes: Nodes, links: Nodes, blocks: list[Block]
    ) -> None:
        tags = [node.tag for node in nodes]
        self.tags = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
        self.node_tag = _column([self.tags[tag] for tag in tags])
        # The root is its own parent.
        self.node_parent = _column([(node.parent or node).index for node in nodes])
        self.node_start = _column([node.start for node in nodes])
        self.node_end = _column([node.end for node in nodes])
        self.node_after = _column([node.after for node in nodes])
        self.node_hidden = np.array([node.hidden for node in nodes])
        self.node_depth = self.around(np.ones(len(nodes)))
        self.link_node = _column([node.index for node in links])
        self.run_node = _column([node.index for node in run_nodes])
        self.run_linked = np.array([node.linked for node in run_nodes], bool)
        self.run_hidden = self.node_hidden[self.run_node]
        self.block_start = _column([block.start for block in blocks])
        self.block_node = _column([block.node.index for block in blocks])
        self.block_hidden = self.node_hidden[self.block_node]

    @cached_property
    def node_path(self) -> Integers:
        return self.number_paths(self.node_tag)

    def number_paths(self, steps: Integers) -> Integers:
        """Give one number to the nodes that the same steps lead to from the root.

        Each pair of a step and a depth gets a random weight, and a path is known by
        the sum of its weights. That takes a quarter of the time of a loop with a dict.
        """
        pairs = steps * len(steps) + self.node_depth.astype(np.int64)
        weights = _random_weights(2 ** len(steps).bit_length())  # so that few are kept
        sums = self.around(weights[np.searchsorted(np.sort(pairs), pairs)])
        return np.searchsorted(np.sort(sums), sums)

    def has_tag(self, tags: Collection[str]) -> Flags:
        return np.array([tag in tags for tag in self.tags])[self.node_tag]

    def per_block(self, run_values: NDArray[Any]) -> Floats:
        return np.add.reduceat(run_values, self.block_start, dtype=np.float64)

    def per_node(self, run_values: NDArray[Any]) -> Floats:
        totals = running_total(run_values)
        return totals[self.node_end] - totals[self.node_start]

    def before(self, run_values: NDArray[Any]) -> Floats:
        """Sum over the runs before each node."""
        return running_total(run_values)[self.node_start]

    def inside(self, node_values: NDArray[Any]) -> Floats:
        """Sum over each node's descendants."""
        totals = running_total(node_values)
        return totals[self.node_after] - totals[1:]

    def around(self, node_values: NDArray[Any]) -> Floats:
        """Sum over each node and its ancestors."""
        closing = np.bincount(self.node_after, node_values, len(node_values) + 1)[:-1]
        return np.add.accumulate(node_values - closing)
