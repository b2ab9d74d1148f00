"""One pass over the tree gathers its nodes, runs and blocks."""

from collections.abc import Collection

from newsclip.extraction.dom.menus import MENU_TAGS, is_menu
from newsclip.extraction.dom.model import Block, Element, Node, attributes_of
from newsclip.extraction.dom.tags import BLOCK_LEVEL, HEADINGS, MEDIA, OPAQUE
from newsclip.extraction.dom.text import clean_text, raised
from newsclip.extraction.dom.tree import opening_text
from newsclip.extraction.dom.visibility import Visibility

MAX_BUTTON_LABEL = 20  # characters

_SPECIAL_TAGS = (OPAQUE - MEDIA) | {"br", "div", "source"}
_CODE_TAGS = {"link", "meta", "script", "style"}  # a third of all that is met
_PLAYERS = OPAQUE & MEDIA


class Walk:
    def __init__(
        self,
        root: Element,
        visibility: Visibility,
        skip_menus: bool = False,
        dropped: Collection[Element] = (),
        kept: Collection[Element] = (),
    ) -> None:
        top = Node(root, "html", attributes_of(root), None, 0, False, False, 0)
        self.nodes = [top]
        self.runs: list[str] = []
        self.run_nodes: list[Node] = []
        self.blocks: list[Block] = []
        self.links: list[Node] = []
        self.media: list[Node] = []
        self.root, self.visibility = root, visibility
        self.buttons: list[Element] = []  # which have no nodes
        self.toggles: list[Element] = []  # buttons that open a line and fold something
        self.concealed: list[tuple[Element, int]] = []  # with the blocks before each
        self._dropped = dropped
        self._kept = {*kept, *(up for one in kept for up in one.iterancestors())}
        self._menus = MENU_TAGS if skip_menus else ()
        self._owners = [top]  # the open block-level nodes
        self._in_block = False  # whether a block has begun
        self._start = 0  # its first run
        self._breaks = 0  # the <br> tags that part it from the last block
        self._raised: list[Node] = []  # the <sup> tags in it
        self._walk(top)

    def text_of(self, node: Node) -> str:
        """Return the text of an inline node."""
        return clean_text("".join(self.runs[node.start : node.end]))

    def _walk(self, node: Node) -> None:
        """Step from sibling to sibling, which takes a fifth less time than iterwalk."""
        runs, run_nodes, owners = self.runs, self.run_nodes, self._owners
        text, child = node.element.text, next(iter(node.element), None)
        while True:
            if text and (self._in_block or not text.isspace()):
                runs.append(text)
                run_nodes.append(node)
                self._in_block = True
            if child is None:
                node.end, node.after = len(runs), len(self.nodes)
                if node is owners[-1]:
                    if self._in_block or self._breaks:
                        self._end_block()
                    owners.pop()
                if node.parent is None:
                    return
                # Only a style sheet parts a time from the name after it.
                text = node.element.tail or (" " if node.tag == "time" else None)
                node, child = node.parent, node.element.getnext()
            elif (tag := child.tag) in _CODE_TAGS or not (
                opened := self._open(child, tag, node)
            ):
                text, child = child.tail, child.getnext()
            elif tag in _PLAYERS:
                node, text, child = opened, None, None
            else:
                node, text, child = opened, child.text, child[0] if len(child) else None

    def _open(self, element: Element, tag: str, parent: Node) -> Node | None:
        """Add and return an element's node, unless the element is to be skipped."""
        if self._dropped and element in self._dropped:
            return None
        is_special = tag in _SPECIAL_TAGS and not (tag == "div" and len(element))
        if is_special and not self._needs_node(element, tag, parent):
            return None
        attributes = attributes_of(element)
        hidden, is_block = parent.hidden, tag in BLOCK_LEVEL
        if attributes and not hidden and self.visibility.hides(element, attributes):
            self.concealed.append((element, len(self.blocks)))
            if not self._holds_blocks(element, parent):
                return None
            hidden = is_block = True  # so that no block is partly hidden
        if is_block:
            if self._in_block or self._breaks:
                self._end_block()
            if (
                tag in self._menus
                and (attributes or tag != "div")
                and is_menu(element, tag, attributes)
                and element not in self.visibility.around_story
                and element not in self._kept
            ):
                return None

        is_link = tag == "a" and "href" in attributes
        linked, index, run = is_link or parent.linked, len(self.nodes), len(self.runs)
        node = Node(element, tag, attributes, parent, index, hidden, linked, run)
        self.nodes.append(node)
        if is_block:
            self._owners.append(node)
        elif is_link:
            self.links.append(node)
        elif tag in MEDIA:
            self.media.append(node)
        elif tag == "sup":
            self._raised.append(node)
        return node

    def _needs_node(self, element: Element, tag: str, parent: Node) -> bool:
        if tag in ("div", "source"):
            # Empty ones are a tenth of a page. Only the patent's scores count them.
            if len(element) or element.text or not self._menus:
                return True
            if parent.linked or element.get("itemprop"):
                return True
            if tag == "div":
                self._end_block()
            return False
        if tag == "br":
            self._break_line(parent)
            return False
        if tag == "button":
            if element.get("aria-expanded") and not (self._in_block or parent.hidden):
                self.toggles.append(element)
            if self._owners[-1].tag in HEADINGS:  # it folds a section
                return len(opening_text(element)) > MAX_BUTTON_LABEL
            if self._in_block or element.tail or parent.tag not in BLOCK_LEVEL:
                self.buttons.append(element)
        is_unclosed = element in self.visibility.around_story
        return is_unclosed and tag not in ("template", "noscript")

    def _holds_blocks(self, hidden: Element, parent: Node) -> bool:
        if parent.tag not in BLOCK_LEVEL and self._owners[-1].tag == "p":
            return False  # it would cut a sentence in two
        return any(one.tag in BLOCK_LEVEL for one in hidden.iter())

    def _break_line(self, parent: Node) -> None:
        if self._owners[-1].tag == "pre":
            self.runs.append("\n")
            self.run_nodes.append(parent)
            self._in_block = True
        elif self._in_block:
            self._end_block()
            self._breaks = 1
        elif self._breaks:
            self._breaks += 1

    def _end_block(self) -> None:
        if self._in_block:
            start, runs = self._start, self.runs[self._start :]
            while self._raised:
                sup = self._raised.pop()
                if sup.start >= start and len(runs) > 1:
                    inside = slice(sup.start - start, max(sup.end - start, 0))
                    runs[inside] = map(raised, runs[inside])
            index, owner, end = len(self.blocks), self._owners[-1], len(self.runs)
            text = clean_text("".join(runs))
            self.blocks.append(Block(index, owner, start, end, text, self._breaks == 1))
            self._start, self._in_block = end, False
        self._breaks = 0
