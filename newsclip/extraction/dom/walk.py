"""One pass over the tree gathers its nodes, runs and blocks."""

import re

from lxml import etree

from newsclip.extraction.dom.menus import MENU_TAGS, is_menu, story_ancestors
from newsclip.extraction.dom.model import Block, Element, Node, attributes_of
from newsclip.extraction.dom.tags import BLOCK_LEVEL, HEADINGS, MEDIA, OPAQUE
from newsclip.extraction.dom.text import clean_text

MAX_BUTTON_LABEL = 20  # characters

_HIDING = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")


class Walk:
    def __init__(self, root: Element, dropped: set[Element], skip_menus: bool) -> None:
        self._node = Node(root, "html", attributes_of(root), None, 0, False, False, 0)
        self.nodes = [self._node]
        self.runs: list[str] = []
        self.run_nodes: list[Node] = []
        self.blocks: list[Block] = []
        self.links: list[Node] = []
        self.media: list[Node] = []
        self._dropped = dropped
        self._menus = MENU_TAGS if skip_menus else ()
        self._around_story = story_ancestors(root)
        self._owners = [self._node]  # the open block-level nodes
        self._start = 0  # the first run of the open block
        self._breaks = 0  # the <br> tags that part it from the last block

        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            if event == "end":
                text = element.tail
                if element is self._node.element:
                    # Only a style sheet parts a time from the name after it.
                    text = text or (" " if self._node.tag == "time" else None)
                    self._close(self._node)
            elif element is root or self._open(element):
                text = element.text
            else:
                events.skip_subtree()
                continue
            if text and (len(self.runs) > self._start or not text.isspace()):
                self.runs.append(text)
                self.run_nodes.append(self._node)

    def _open(self, element: Element) -> bool:
        """Add the element's node, if any, and return whether to read its content."""
        tag, parent = element.tag, self._node
        if element in self._dropped or (tag in OPAQUE and not self._is_shown(element)):
            return False
        if tag == "br":
            self._break_line()
            return False
        attributes = attributes_of(element)
        hidden, is_block = parent.hidden, tag in BLOCK_LEVEL
        if not hidden and tag != "body" and _hides(attributes):
            # A hidden wrapper gets its own blocks, so that none is partly hidden.
            hidden = is_block = any(one.tag in BLOCK_LEVEL for one in element.iter())
            if not hidden:
                return False
        if is_block:
            self._end_block()
            may_be_menu = tag in self._menus and element not in self._around_story
            if may_be_menu and is_menu(element):
                return False

        is_link = tag == "a" and "href" in attributes
        linked, index, run = is_link or parent.linked, len(self.nodes), len(self.runs)
        self._node = Node(element, tag, attributes, parent, index, hidden, linked, run)
        self.nodes.append(self._node)
        if is_block:
            self._owners.append(self._node)
        elif is_link:
            self.links.append(self._node)
        elif tag in MEDIA:
            self.media.append(self._node)
            return tag not in OPAQUE
        return True

    def _close(self, node: Node) -> None:
        node.end, node.after = len(self.runs), len(self.nodes)
        self._node = node.parent or node
        if node is self._owners[-1]:
            self._end_block()
            self._owners.pop()

    def _break_line(self) -> None:
        if self._owners[-1].tag == "pre":
            self.runs.append("\n")
            self.run_nodes.append(self._node)
        elif len(self.runs) > self._start:
            self._end_block()
            self._breaks = 1
        elif self._breaks:
            self._breaks += 1

    def _end_block(self) -> None:
        start, end = self._start, len(self.runs)
        if end > start:
            text, owner = clean_text("".join(self.runs[start:])), self._owners[-1]
            block = Block(len(self.blocks), owner, start, end, text, self._breaks == 1)
            self.blocks.append(block)
        self._start, self._breaks = end, 0

    def _is_shown(self, element: Element) -> bool:
        """Media are, and so is a control that is unclosed or is a folding heading."""
        tag = element.tag
        if tag == "button" and self._owners[-1].tag in HEADINGS:
            return len("".join(map(str, element.itertext())).strip()) > MAX_BUTTON_LABEL
        is_unclosed = element in self._around_story
        return tag in MEDIA or (is_unclosed and tag not in ("template", "noscript"))


def _hides(attributes: dict[str, str]) -> bool:
    if attributes.get("hidden", "until-found") != "until-found":
        return True
    return "style" in attributes and bool(_HIDING.search(attributes["style"].lower()))
