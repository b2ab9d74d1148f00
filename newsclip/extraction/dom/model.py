"""The parts of a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lxml import etree

from newsclip.options import compile_selector

Element = etree._Element

MAX_ATTRIBUTES = 256  # lxml takes quadratic time to list their values


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """An element that a browser would lay out."""

    element: Element
    tag: str
    attributes: dict[str, str]
    parent: Node | None
    index: int  # in `Page.nodes`
    hidden: bool  # itself, or by an ancestor
    linked: bool  # a link, or inside one
    start: int  # it holds `Page.runs[start:end]`
    end: int = 0
    after: int = 0  # the index of the first node past it

    @property
    def label(self) -> str:
        """Its class and id, in lower case."""
        get = self.attributes.get
        return f"{get('class', '')} {get('id', '')}".lower()

    def lineage(self) -> Iterator[Node]:
        """Yield this node, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def contains(self, other: Node) -> bool:
        return self.index <= other.index < self.after


@dataclass(slots=True, eq=False, repr=False)
class Block:
    """A paragraph, heading, list item, cell or line."""

    index: int  # in `Page.blocks`
    node: Node  # the nearest block-level element around it
    start: int  # it holds `Page.runs[start:end]`
    end: int
    text: str
    continues: bool  # one <br> parts it from the block before


def attributes_of(element: Any) -> dict[str, str]:
    names = element.keys()
    if len(names) < 2:  # as on most elements, where this takes half the time
        return {names[0]: element.values()[0]} if names else {}
    if len(names) <= MAX_ATTRIBUTES:
        return dict(element.items())
    return {name: element.get(name, "") for name in names[:MAX_ATTRIBUTES]}


def matching_elements(root: Element, selector: str) -> set[Element]:
    """Return what a selector matches, or the elements that hold such text."""
    matches: Any = compile_selector(selector)(root)
    found = (one.getparent() if hasattr(one, "attrname") else one for one in matches)
    return {one for one in found if isinstance(one, Element)}
