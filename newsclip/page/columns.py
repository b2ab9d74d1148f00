"""The page as arrays, so that methods work on all nodes, runs or blocks at once."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from newsclip.page.counts import Integers

if TYPE_CHECKING:
    from newsclip.page.model import Page

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def running_total(values: NDArray[Any]) -> Floats:
    """`result[end] - result[start]` is the sum of `values[start:end]`."""
    totals = np.zeros(len(values) + 1)
    np.cumsum(values, out=totals[1:])
    return totals


def _column(items: list[Any], name: str) -> Integers:
    return np.fromiter(map(attrgetter(name), items), np.int64, len(items))


class Columns:
    """Each array is named for what it has one value for: `node_`, `run_` or `block_`."""

    def __init__(self, page: Page) -> None:
        self._nodes = page.nodes
        self.node_start = _column(page.nodes, "start")
        self.node_end = _column(page.nodes, "end")
        self.node_after = _column(page.nodes, "after")
        self.node_hidden = _column(page.nodes, "hidden") > 0
        self.run_node = _column(page.run_nodes, "index")
        self.run_linked = _column(page.run_nodes, "linked") > 0
        self.run_hidden = self.node_hidden[self.run_node]
        self.block_start = _column(page.blocks, "start")
        self.block_node = _column(page.blocks, "node.index")
        self.block_hidden = self.node_hidden[self.block_node]
        self.link_node = _column(page.links, "index")

    @cached_property
    def node_parent(self) -> Integers:
        """The root is its own parent."""
        return np.concatenate(([0], _column(self._nodes[1:], "parent.index")))

    @cached_property
    def node_path(self) -> Integers:
        """Nodes with one tag path have one number."""
        return self.number_paths(map(attrgetter("tag"), self._nodes[1:]))

    def number_paths(self, steps: Iterable[Hashable]) -> Integers:
        """Number the paths from the root, given the step to each node but the root."""
        numbers: dict[tuple[int, Hashable], int] = {}
        paths = [0]
        for parent, step in zip(self.node_parent[1:].tolist(), steps, strict=True):
            paths.append(numbers.setdefault((paths[parent], step), len(paths)))
        return np.array(paths)

    def per_block(self, run_values: NDArray[Any]) -> Floats:
        return np.add.reduceat(run_values, self.block_start, dtype=np.float64)

    def per_node(self, run_values: NDArray[Any]) -> Floats:
        totals = running_total(run_values)
        return totals[self.node_end] - totals[self.node_start]

    def before(self, run_values: NDArray[Any]) -> Floats:
        """For each node, the sum over the runs that precede it."""
        return running_total(run_values)[self.node_start]

    def inside(self, node_values: NDArray[Any]) -> Floats:
        """For each node, the sum over its descendants."""
        totals = running_total(node_values)
        return totals[self.node_after] - totals[1:]

    def around(self, node_values: NDArray[Any]) -> Floats:
        """For each node, the sum over itself and its ancestors."""
        closing = np.bincount(self.node_after, node_values, len(node_values) + 1)[:-1]
        return np.cumsum(node_values - closing)
