"""A parsed page, and what is found in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from newsclip.extraction.dom.browser.footnotes import Footnote
from newsclip.extraction.dom.columns import Columns
from newsclip.extraction.dom.counts import Counts
from newsclip.extraction.dom.model import Block, Element, Node, matching_elements
from newsclip.extraction.dom.text import clean_text
from newsclip.urls import absolute_url


@dataclass(frozen=True, eq=False, repr=False)
class Page:
    url: str | None
    base_url: str | None
    root: Element
    nodes: list[Node]  # in document order
    runs: list[str]  # the text nodes of all blocks
    run_nodes: list[Node]  # the parent of each run
    blocks: list[Block]
    links: list[Node]
    media: list[Node]  # pictures, videos and frames
    truncated: bool  # it breaks off, or the parser gave up before the end
    footnotes: list[Footnote]
    scrambled: bool  # a paywall had scrambled some blocks, which are left blank

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.runs)

    @cached_property
    def columns(self) -> Columns:
        return Columns(self.nodes, self.run_nodes, self.links, self.blocks)

    @cached_property
    def _run_block(self) -> list[int]:
        indexes = [one.index for one in self.blocks for _ in range(one.start, one.end)]
        return [*indexes, len(self.blocks)]

    def position_of(self, node: Node) -> int:
        """Return the index of the block in which a node opens, or of the next."""
        return self._run_block[node.start]

    def blocks_of(self, node: Node) -> range:
        """Return the indexes of the blocks that hold a node's text."""
        first = self._run_block[node.start]
        last = self._run_block[node.end - 1] if node.end > node.start else first - 1
        return range(first, last + 1)

    def text_of(self, node: Node) -> str:
        """Return a node's text on one line."""
        lines = (
            "".join(self.runs[max(block.start, node.start) : min(block.end, node.end)])
            for block in map(self.blocks.__getitem__, self.blocks_of(node))
        )
        return clean_text("\n".join(lines))

    def resolve(self, reference: str | None) -> str | None:
        return absolute_url(reference, self.base_url)

    def select(self, selector: str) -> list[Node]:
        matched = matching_elements(self.root, selector)
        return [node for node in self.nodes if node.element in matched]


@dataclass(frozen=True, slots=True)
class Headline:
    text: str
    blocks: range  # empty if the page only declares it


@dataclass(frozen=True, slots=True)
class Selection:
    """The blocks that a method takes for the body."""

    blocks: Sequence[int]  # ascending
    scores: Sequence[float]  # of every block, on the method's own scale
    confidence: float = 0.0
    headline: Headline | None = None  # if the method finds one itself


def with_footnotes(page: Page, selection: Selection) -> Selection:
    """Add the notes whose marks are in the selection."""
    if not page.footnotes:
        return selection
    nodes = {node.element: node for node in page.nodes}
    blocks = set(selection.blocks)
    for footnote in page.footnotes:
        mark, note = nodes.get(footnote.mark), nodes.get(footnote.note)
        if mark and note and page.position_of(mark) in blocks:
            lines = (page.blocks[index] for index in page.blocks_of(note))
            blocks.update(
                one.index for one in lines if one.text and not one.node.hidden
            )
    return replace(selection, blocks=sorted(blocks))
