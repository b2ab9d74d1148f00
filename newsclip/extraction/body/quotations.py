"""The parts of quotations that methods take for furniture: embedded posts, and who said the words."""

import re
from itertools import islice

from newsclip.extraction.body.cleanup import PANEL_TAGS
from newsclip.extraction.dom import Block, Page

FARTHEST_PANEL = 6  # ancestors
MOST_POST_BLOCKS = 20  # a post with more lines was never closed

# Only these carry the post's words. The others hold a stand-in, such as "View this post".
_POST_NAME = re.compile(r"twitter-(?:tweet|video)|bluesky-embed")


def with_whole_quotations(page: Page, body: list[int]) -> list[int]:
    if not body or "blockquote" not in page.columns.tags:
        return body
    chosen = set(body)
    first, last = (
        page.blocks[body[0]].node,
        page.blocks[min(body[-1] + 1, len(page.blocks) - 1)].node,
    )
    for quotation in [
        node
        for node in page.nodes[first.index : last.after]
        if node.tag == "blockquote"
    ]:
        blocks = page.blocks_of(quotation)
        if blocks.start > body[-1] + 1:
            break
        if len(blocks) < 2 or quotation.hidden:
            continue
        if _POST_NAME.search(quotation.label):
            in_panel = any(
                node.tag in PANEL_TAGS
                for node in islice(quotation.lineage(), FARTHEST_PANEL)
            )
            if not in_panel and len(blocks) <= MOST_POST_BLOCKS:
                chosen.update(
                    index for index in blocks if not page.blocks[index].node.hidden
                )
        elif blocks[-2] in chosen and _is_attribution(page, page.blocks[blocks[-1]]):
            chosen.add(blocks[-1])
    return sorted(chosen)


def _is_attribution(page: Page, block: Block) -> bool:
    return not block.node.hidden and (
        block.node.tag == "footer"
        or page.run_nodes[block.start].tag == "cite"
        or block.text.startswith(("—", "–"))
    )
