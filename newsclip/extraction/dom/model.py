"""What the one pass over a page leaves behind. Nothing here is changed afterwards."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from lxml import etree

from newsclip.extraction.dom.columns import Columns
from newsclip.extraction.dom.counts import Counts, count_runs
from newsclip.extraction.dom.text import clean_text
from newsclip.options import compile_selector
from newsclip.urls import absolute_url

Element: TypeAlias = etree._Element

MOST_ATTRIBUTES = 256


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """An element that a browser would lay out."""

    element: Element
    tag: str
    attributes: dict[str, str]
    parent: Node | None
    index: int  # in `Page.nodes`
    hidden: bool  # by an attribute or an inline style, its own or an ancestor's
    linked: bool  # a link, or inside one
    start: int  # it holds the runs from `start` up to `end`
    end: int = 0
    after: int = 0  # the index of the first node that is not inside it

    @property
    def label(self) -> str:
        """The names that the page's author gave it, in lower case."""
        return f"{self.attributes.get('class', '')} {self.attributes.get('id', '')}".lower()

    def lineage(self) -> Iterator[Node]:
        """This node, then each ancestor up to the root."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    def contains(self, other: Node) -> bool:
        return self.index <= other.index < self.after


@dataclass(slots=True, eq=False, repr=False)
class Block:
    """A stretch of text that starts on a line of its own: a paragraph, heading, item, cell or line."""

    index: int  # in `Page.blocks`
    node: Node  # the nearest block-level element around it
    start: int  # it holds the runs from `start` up to `end`
    end: int
    text: str
    continues: bool  # only a single <br> parts it from the block before


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    url: str | None
    base_url: str | None
    root: Element  # the whole tree, for the head and for selectors
    nodes: list[Node]  # in document order
    runs: list[str]  # the text nodes of all blocks, as written
    run_nodes: list[Node]  # the parent of each run
    blocks: list[Block]
    links: list[Node]  # every <a href>
    media: list[Node]  # every picture, video and frame
    truncated: bool  # the parser gave up before the end

    @cached_property
    def counts(self) -> Counts:
        return count_runs(self.runs)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self)

    @cached_property
    def _block_at_run(self) -> list[int]:
        runs = np.diff(self.columns.block_start, append=len(self.runs))
        return [*np.arange(len(runs)).repeat(runs).tolist(), len(runs)]

    def position_of(self, node: Node) -> int:
        """The index of the block in which a node opens, or else of the next one."""
        return self._block_at_run[node.start]

    def blocks_of(self, node: Node) -> range:
        """The indexes of the blocks that hold a node's text."""
        first = self._block_at_run[node.start]
        return range(
            first,
            self._block_at_run[node.end - 1] + 1 if node.end > node.start else first,
        )

    def text_of(self, node: Node) -> str:
        """A node's visible text on one line, with a space where a block ends."""
        blocks = (self.blocks[index] for index in self.blocks_of(node))
        spans = (
            (max(block.start, node.start), min(block.end, node.end)) for block in blocks
        )
        return clean_text(
            " ".join("".join(self.runs[start:end]) for start, end in spans)
        )

    def resolve(self, reference: str | None) -> str | None:
        return absolute_url(reference, self.base_url)

    def select(self, selector: str) -> list[Node]:
        """The nodes that a user's selector matches, in document order."""
        matched = matching_elements(self.root, selector)
        return [node for node in self.nodes if node.element in matched]


@dataclass(frozen=True, slots=True)
class Headline:
    text: str
    blocks: range  # where the page shows it; empty if it only declares it


@dataclass(frozen=True, slots=True)
class Selection:
    """What every method returns: the blocks that it takes for the body."""

    blocks: Sequence[int]  # ascending
    scores: Sequence[float]  # one for each block of the page, on the method's own scale
    confidence: float = 0.0
    headline: Headline | None = None  # from a method that isolates the title itself


def attributes_of(element: Element) -> dict[str, str]:
    """lxml takes quadratic time to list the values, so only the first of a great many are read."""
    names: list[str] = element.keys()  # type: ignore[assignment]
    if len(names) < 2:  # as on most elements
        return {names[0]: element.values()[0]} if names else {}  # type: ignore[dict-item]
    if len(names) <= MOST_ATTRIBUTES:
        return dict(element.items())  # type: ignore[arg-type]
    return {name: element.get(name, "") for name in names[:MOST_ATTRIBUTES]}


def matching_elements(root: Element, selector: str) -> set[Element]:
    matches = compile_selector(selector)(root)
    assert isinstance(matches, list)  # compile_selector refuses any other result
    # A selector that ends in an attribute or a text node stands for the element that holds it.
    found = (
        match.getparent() if hasattr(match, "attrname") else match  # type: ignore[union-attr]
        for match in matches
    )
    return {element for element in found if isinstance(element, Element)}
