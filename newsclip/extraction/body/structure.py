"""Tables, lists, quotations and code, as opposed to markup that is mere layout."""

from collections.abc import Sequence
from itertools import islice, takewhile

from newsclip.extraction.body.cleanup import PANEL_TAGS
from newsclip.extraction.body.vocabulary import POST_NAME
from newsclip.extraction.dom import Block, Node, Page
from newsclip.extraction.dom.tags import HEADINGS

LIST_TAGS = frozenset({"ul", "ol"})
CELL_TAGS = frozenset({"td", "th"})

# Ours. Longer cells and items, in characters, hold stories and not data.
MAX_CELL_LENGTH = 600
MAX_ITEM_BLOCKS = 3
DEEPEST_NESTING = 8  # of tables and lists; anything nested deeper is layout
MAX_POST_BLOCKS = 20  # an embedded post with more lines was never closed
FARTHEST_PANEL = 6  # ancestors of a post

_STORY_TAGS = HEADINGS | {"table", "pre", "article", "blockquote"}
_MEMBER_TAGS = CELL_TAGS | {"li", "pre"}
_STRUCTURE_TAGS = LIST_TAGS | {"table", "pre", "blockquote"}


class Structures:
    def __init__(self, page: Page, body: Sequence[int]) -> None:
        self._page = page
        self._first, self._last = page.blocks[body[0]].node, page.blocks[body[-1]].node
        self._known: dict[Node | None, tuple[Node | None, int]] = {None: (None, 0)}

    def around(self, block: Block) -> Node | None:
        unknown = [*takewhile(lambda up: up not in self._known, block.node.lineage())]
        structure, nesting = self._known[unknown[-1].parent if unknown else block.node]
        for node in reversed(unknown):
            is_open = structure is None or structure.tag == "blockquote"
            if is_open and node.tag in _STRUCTURE_TAGS:
                nesting += 1
                if node.tag == "pre" or (
                    nesting <= DEEPEST_NESTING and self._is_structure(node)
                ):
                    structure = node
            self._known[node] = structure, nesting
        return structure

    def _is_structure(self, node: Node) -> bool:
        if node.tag == "blockquote":
            # Old pages indent a whole story this way.
            return self._first is self._last or not (
                node.contains(self._first) and node.contains(self._last)
            )
        inner = self._page.nodes[node.index + 1 : node.after]
        return (
            self._holds_data(inner) if node.tag == "table" else self._holds_items(inner)
        )

    def _holds_data(self, inner: list[Node]) -> bool:
        cells = [
            node for node in inner if node.tag in CELL_TAGS and node.end > node.start
        ]
        if len(cells) < 2 or any(node.tag in ("table", "h1", "pre") for node in inner):
            return False
        if any(cell.tag == "th" for cell in cells):
            return True
        rows = {cell.parent for cell in cells}
        lengths = self._page.counts.length
        return 1 < len(rows) < len(cells) and all(
            lengths[c.start : c.end].sum() <= MAX_CELL_LENGTH for c in cells
        )

    def _holds_items(self, inner: list[Node]) -> bool:
        if any(node.tag in _STORY_TAGS or node.tag == "time" for node in inner):
            return False
        paragraphs = [node.parent for node in inner if node.tag == "p"]
        return len(paragraphs) <= MAX_ITEM_BLOCKS * len(set(paragraphs))


def with_whole_structures(page: Page, body: list[int]) -> list[int]:
    """Keep all of a table or list of which half is body: gaps would misinform."""
    blocks = [page.blocks[index] for index in body]
    members = [block for block in blocks if block.node.tag in _MEMBER_TAGS]
    if not members:
        return body
    chosen = set(body)
    for structure in set(map(Structures(page, body).around, members)):
        if structure is None or structure.tag == "blockquote":
            continue
        blocks = [page.blocks[index] for index in page.blocks_of(structure)]
        blocks = [block for block in blocks if block.node.hidden == structure.hidden]
        kept = sum(len(block.text) for block in blocks if block.index in chosen)
        if 2 * kept >= sum(len(block.text) for block in blocks):
            chosen.update(block.index for block in blocks)
    return sorted(chosen)


def with_whole_quotations(page: Page, body: list[int]) -> list[int]:
    """Add the posts embedded in the body, and the attribution of each quotation."""
    if not body or "blockquote" not in page.columns.tags:
        return body
    chosen = set(body)
    for quote in page.nodes[page.blocks[body[0]].node.index :]:
        if quote.tag != "blockquote" or quote.hidden:
            continue
        blocks = page.blocks_of(quote)
        if len(blocks) < 2 or blocks.start > body[-1] + 1:
            continue
        if POST_NAME.search(quote.label):
            around = {node.tag for node in islice(quote.lineage(), FARTHEST_PANEL)}
            if around.isdisjoint(PANEL_TAGS) and len(blocks) <= MAX_POST_BLOCKS:
                chosen.update(one for one in blocks if not page.blocks[one].node.hidden)
        elif blocks[-2] in chosen and _is_attribution(page, page.blocks[blocks[-1]]):
            chosen.add(blocks[-1])
    return sorted(chosen)


def _is_attribution(page: Page, block: Block) -> bool:
    return not block.node.hidden and (
        block.node.tag == "footer"
        or page.run_nodes[block.start].tag == "cite"
        or block.text.startswith(("—", "–"))
    )
