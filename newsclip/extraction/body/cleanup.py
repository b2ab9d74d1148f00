"""Clean-up (claim 14): floats, link boxes and navigation panels."""

import re
from collections.abc import Iterable

from newsclip.extraction.body.tally import Tally
from newsclip.extraction.dom import Node, Page

BOX_TAGS = frozenset({"div", "table", "ul", "ol", "section", "aside", "header"})
PANEL_TAGS = frozenset({"nav", "aside", "footer"})
PANEL_ROLES = frozenset({"navigation", "complementary", "contentinfo", "dialog"})

# From Clearly. A box with more plain text, or a larger share of the article's, stays.
ROOMY_BOX, ROOMY_CJK_BOX = 390, 195
LINK_BOX_MAX_SHARE = 0.5
FLOAT_MAX_SHARE = 0.25
LINK_BOX_DENSITY = 0.5

_FLOAT = re.compile(r"float\s*:\s*(?:left|right)", re.IGNORECASE)


def without_boxes(
    page: Page, tally: Tally, scope: Node, blocks: Iterable[int]
) -> list[int]:
    """Return the visible blocks that lie in no such box inside `scope`."""
    article_length = max(tally.length[scope.index], 1)
    dropped = page.columns.node_hidden.astype(float)
    for node in page.nodes[scope.index + 1 : scope.after]:
        if node.tag in BOX_TAGS or node.tag in PANEL_TAGS:
            dropped[node.index] += _is_box(node, tally, article_length)
    in_dropped = page.columns.around(dropped)[page.columns.block_node]
    return [index for index in blocks if not in_dropped[index]]


def _is_box(node: Node, tally: Tally, article_length: float) -> bool:
    plain, linked = tally.length[node.index], tally.link_length[node.index]
    if plain > LINK_BOX_MAX_SHARE * article_length:
        return False
    if node.tag in PANEL_TAGS or node.attributes.get("role") in PANEL_ROLES:
        return True
    if plain > (ROOMY_CJK_BOX if tally.cjk else ROOMY_BOX):
        return False
    if tally.links[node.index] > 1 and linked >= LINK_BOX_DENSITY * (plain + linked):
        return True
    align = node.attributes.get("align", "").lower() if node.tag == "table" else ""
    floats = align in ("left", "right") or _FLOAT.search(
        node.attributes.get("style", "")
    )
    return bool(floats and plain <= FLOAT_MAX_SHARE * article_length)
