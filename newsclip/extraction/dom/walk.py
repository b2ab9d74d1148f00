"""The one pass over the tree. It is the hottest loop in newsclip, and it never recurses."""

import re

from newsclip.extraction.dom.menus import MENU_TAGS, is_menu, story_holders
from newsclip.extraction.dom.model import Block, Element, Node, attributes_of
from newsclip.extraction.dom.tags import BLOCK_LEVEL, HEADINGS, MEDIA, OPAQUE
from newsclip.extraction.dom.text import clean_text

_HIDING_STYLE = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE
)
_LONGEST_BUTTON_LABEL = 20
_NOT_LAID_OUT = OPAQUE - MEDIA


class Walk:
    """Gathers the nodes, runs and blocks of a tree."""

    def __init__(self, root: Element, dropped: set[Element], skip_menus: bool) -> None:
        self.nodes: list[Node] = []
        self.runs: list[str] = []
        self.run_nodes: list[Node] = []
        self.blocks: list[Block] = []
        self.links: list[Node] = []
        self.media: list[Node] = []
        self._dropped = dropped
        self._menu_tags = MENU_TAGS if skip_menus else frozenset()
        self._story_holders = story_holders(root)
        self._block_start = 0
        self._breaks = (
            0  # <br> tags since the last block, or 0 after any other boundary
        )
        self._walk(root)

    def _walk(self, root: Element) -> None:  # noqa: C901 (a call for each element would cost a third more)
        nodes, runs, run_nodes, dropped = (
            self.nodes,
            self.runs,
            self.run_nodes,
            self._dropped,
        )
        menu_tags, holders = self._menu_tags, self._story_holders
        node = owner = Node(root, "html", attributes_of(root), None, 0, False, False, 0)
        nodes.append(node)
        owners: list[Node] = []
        element = root[0] if len(root) else None  # the next child of `node`
        text, in_block = root.text, False
        while True:
            if text and (in_block or not text.isspace()):
                runs.append(text)
                run_nodes.append(node)
                in_block = True

            if element is None:
                node.end, node.after = len(runs), len(nodes)
                if node is owner:
                    if in_block:
                        self._end_block(owner)
                    in_block, self._breaks = False, 0
                    if not owners:
                        return
                    owner = owners.pop()
                # Only a style sheet parts a time from the name that follows it.
                text = node.element.tail or (" " if node.tag == "time" else None)
                element, node = node.element.getnext(), node.parent or node
                continue

            tag = element.tag
            if (tag in _NOT_LAID_OUT and not self._is_shown(element, tag, owner)) or (
                dropped and element in dropped
            ):
                text, element = element.tail, element.getnext()
                continue
            if tag == "br":
                self._break_line(node, owner)
                text, element, in_block = (
                    element.tail,
                    element.getnext(),
                    len(runs) > self._block_start,
                )
                continue

            attributes = attributes_of(element)
            hidden, is_block = node.hidden, tag in BLOCK_LEVEL
            if ("style" in attributes or "hidden" in attributes) and not hidden:
                hidden = tag != "body" and _hides(attributes)
                # A hidden wrapper gets blocks of its own, so that no block is partly hidden.
                if hidden and not is_block:
                    if not any(inner.tag in BLOCK_LEVEL for inner in element.iter()):
                        text, element = element.tail, element.getnext()
                        continue
                    is_block = True
            if is_block:
                if in_block:
                    self._end_block(owner)
                in_block, self._breaks = False, 0
                if (
                    tag in menu_tags
                    and element not in holders
                    and is_menu(element, tag, attributes)
                ):
                    text, element = element.tail, element.getnext()
                    continue

            is_link = tag == "a" and "href" in attributes
            node = Node(
                element,
                tag,
                attributes,
                node,
                len(nodes),
                hidden,
                is_link or node.linked,
                len(runs),
            )
            nodes.append(node)
            text, element = element.text, element[0] if len(element) else None
            if is_block:
                owners.append(owner)
                owner = node
            elif is_link:
                self.links.append(node)
            elif tag in MEDIA:
                self.media.append(node)
                if tag in OPAQUE:
                    text = element = None

    def _break_line(self, node: Node, owner: Node) -> None:
        if owner.tag == "pre":
            self.runs.append("\n")
            self.run_nodes.append(node)
        elif len(self.runs) > self._block_start:
            self._end_block(owner)
            self._breaks = 1
        elif self._breaks:
            self._breaks += 1

    def _end_block(self, owner: Node) -> None:
        start, end = self._block_start, len(self.runs)
        text = clean_text("".join(self.runs[start:]))
        self.blocks.append(
            Block(len(self.blocks), owner, start, end, text, self._breaks == 1)
        )
        self._block_start = end

    def _is_shown(self, element: Element, tag: str, owner: Node) -> bool:
        """A control shows text of the page if it is a heading that folds its section, or is unclosed."""
        if tag == "button" and owner.tag in HEADINGS:
            return (
                len("".join(map(str, element.itertext())).strip())
                > _LONGEST_BUTTON_LABEL
            )
        return element in self._story_holders and tag not in ("template", "noscript")


def _hides(attributes: dict[str, str]) -> bool:
    if attributes.get("hidden", "until-found") != "until-found":
        return True
    return _HIDING_STYLE.search(attributes.get("style", "")) is not None
