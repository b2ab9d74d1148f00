"""The page as arrays, so that methods work on all nodes, runs or blocks at once."""

from __future__ import annotations

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from newsclip.extraction.dom.counts import Integers

if TYPE_CHECKING:
    from newsclip.extraction.dom.model import Page

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def running_total(values: NDArray[Any]) -> Floats:
    """`result[end] - result[start]` is the sum of `values[start:end]`."""
    totals = np.zeros(len(values) + 1)
    np.add.accumulate(values, dtype=float, out=totals[1:])
    return totals


def _column(values: list[int]) -> Integers:
    return np.fromiter(values, np.int64, len(values))


class Columns:
    """Each array is named for what it has one value for: `node_`, `run_` or `block_`."""

    def __init__(self, page: Page) -> None:
        self._nodes = page.nodes
        self._tags = [node.tag for node in page.nodes]
        self.tags = {
            tag: number for number, tag in enumerate(dict.fromkeys(self._tags))
        }
        self.node_start = _column([node.start for node in page.nodes])
        self.node_end = _column([node.end for node in page.nodes])
        self.node_after = _column([node.after for node in page.nodes])
        self.node_hidden = np.array([node.hidden for node in page.nodes])
        self.link_node = _column([link.index for link in page.links])
        self.run_node = _column([node.index for node in page.run_nodes])
        self.run_linked = (
            self.around(np.bincount(self.link_node, minlength=len(page.nodes)))[
                self.run_node
            ]
            > 0
        )
        self.run_hidden = self.node_hidden[self.run_node]
        self.block_start = _column([block.start for block in page.blocks])
        self.block_node = _column([block.node.index for block in page.blocks])
        self.block_hidden = self.node_hidden[self.block_node]

    @cached_property
    def node_parent(self) -> Integers:
        """The root is its own parent."""
        return _column(
            [node.parent.index if node.parent else 0 for node in self._nodes]
        )

    @cached_property
    def node_tag(self) -> Integers:
        """An index in `tags`."""
        return np.fromiter(
            map(self.tags.__getitem__, self._tags), np.int64, len(self._tags)
        )

    @cached_property
    def node_depth(self) -> Floats:
        return self.around(np.ones(len(self._tags)))

    @cached_property
    def node_path(self) -> Integers:
        """Nodes with one tag path have one number."""
        return self.number_paths(self.node_tag)

    def number_paths(self, steps: Integers) -> Integers:
        """Number the paths from the root, given a number for each node's own step."""
        # A path is the sum of a 40-bit hash of each step and its depth, which floats hold exactly.
        mixed = (steps * 4096 + self.node_depth).astype(np.uint64) * _MIXER
        mixed = (mixed ^ (mixed >> np.uint64(32))) * _MIXER
        sums = self.around((mixed >> np.uint64(24)).astype(float))
        return np.searchsorted(np.sort(sums), sums)

    def has_tag(self, tags: Collection[str]) -> Flags:
        return np.array([tag in tags for tag in self.tags])[self.node_tag]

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
        return np.add.accumulate(node_values - closing)
