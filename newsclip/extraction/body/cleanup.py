"""Clean-up (claim 14): what stands inside the chosen part of a page and is still not the body."""

import re
from collections.abc import Iterable

from newsclip.extraction.body.tally import Tally
from newsclip.extraction.dom import Node, Page

BOX_TAGS = frozenset({"div", "table", "ul", "ol", "section", "aside", "header"})
PANEL_TAGS = frozenset({"nav", "aside", "footer"})
PANEL_ROLES = frozenset({"navigation", "complementary", "contentinfo", "dialog"})

# From Clearly. A box with more plain text than this, or a larger share of the article's, is left alone.
ROOMY_BOX, ROOMY_CJK_BOX = 390, 195
LINK_BOX_MOST_SHARE = 0.5
FLOAT_MOST_SHARE = 0.25
LINK_BOX_DENSITY = 0.5
# Ours: a wrapper named "caption" that holds more blocks than this is a gallery or a whole story.
MOST_CAPTION_BLOCKS = 3

_FLOATED = re.compile(r"float\s*:\s*(?:left|right)", re.IGNORECASE)
_CAPTION_NAME = re.compile(
    r"(?<!no-)(?<!has-)(?<!with-)caption|bildunterschrift|legende|didascalia"
)


def without_boxes(
    page: Page, tally: Tally, scope: Node, blocks: Iterable[int]
) -> list[int]:
    """The visible blocks that lie in no float, link box or navigation panel inside `scope`."""
    article_length = max(tally.plain_length[scope.index], 1)
    dropped = page.columns.node_hidden.astype(float)
    for node in page.nodes[scope.index + 1 : scope.after]:
        if node.end > node.start and (node.tag in BOX_TAGS or node.tag in PANEL_TAGS):
            share = tally.plain_length[node.index] / article_length
            dropped[node.index] += (
                _is_panel(node, share)
                or _is_link_box(node, share, tally)
                or _is_float(node, share, tally)
            )
    in_dropped = page.columns.around(dropped)[page.columns.block_node]
    return [index for index in blocks if not in_dropped[index]]


def is_caption(page: Page, index: int) -> bool:
    block = page.blocks[index]
    # The name may be on the block, on a wrapper, or on a span that holds all its text.
    node: Node | None = page.run_nodes[block.start]
    if node is not None and node.end < block.end:
        node = block.node
    for _ in range(4):
        if node is None or (
            node.tag != "figcaption" and len(page.blocks_of(node)) > MOST_CAPTION_BLOCKS
        ):
            break
        if node.tag == "figcaption" or (
            node.attributes and _CAPTION_NAME.search(node.label)
        ):
            return True
        node = node.parent
    return False


def _is_panel(node: Node, share: float) -> bool:
    return share <= LINK_BOX_MOST_SHARE and (
        node.tag in PANEL_TAGS or node.attributes.get("role") in PANEL_ROLES
    )


def _is_link_box(node: Node, share: float, tally: Tally) -> bool:
    plain, linked = tally.plain_length[node.index], tally.link_length[node.index]
    if (
        _is_roomy(node, tally)
        or tally.links[node.index] <= 1
        or share > LINK_BOX_MOST_SHARE
    ):
        return False
    return bool(linked >= LINK_BOX_DENSITY * (plain + linked))


def _is_float(node: Node, share: float, tally: Tally) -> bool:
    attributes = node.attributes
    aligned = node.tag == "table" and attributes.get("align", "").lower() in (
        "left",
        "right",
    )
    floated = aligned or _FLOATED.search(attributes.get("style", "")) is not None
    return floated and share <= FLOAT_MOST_SHARE and not _is_roomy(node, tally)


def _is_roomy(node: Node, tally: Tally) -> bool:
    return bool(
        tally.plain_length[node.index] > (ROOMY_CJK_BOX if tally.cjk else ROOMY_BOX)
    )
