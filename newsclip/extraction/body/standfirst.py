"""The standfirst: the summary between headline and body. When in doubt it is body."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

from newsclip.extraction.body import vocabulary
from newsclip.extraction.body.captions import is_caption
from newsclip.extraction.dom import Block, Headline, Page
from newsclip.extraction.dom.tags import HEADINGS

LENGTHS = range(20, 700)  # characters
FARTHEST_BLOCK = 25  # after the headline; bylines and share bars come between
MIN_UNNAMED_LENGTH = 60  # a shorter line in the header may be a byline or a date
MAX_SUBHEADING_LENGTH = 100
COMPARED_OPENING = 60  # characters; descriptions are often cut short
OPENING_REACH = COMPARED_OPENING + 30  # a place name may come first

_LANDMARKS = ("header", "aside", "form", "figure", "li")
_SENTENCE_END = re.compile(r"[.!?。！？؟।…][\"'”“’»«]?$")


def find_standfirst(
    page: Page,
    headline: Headline | None,
    body: Sequence[int],
    taken: Collection[int],
    description: str | None,
) -> Block | None:
    if not body or headline is None or not headline.blocks:
        return None
    opening = (description or "")[:COMPARED_OPENING].rstrip(".… ")
    start = headline.blocks.stop
    linked = page.columns.per_block(page.counts.length * page.columns.run_linked)
    unnamed = None
    for block in page.blocks[start : min(body[0] + 1, start + FARTHEST_BLOCK)]:
        if (
            len(block.text) not in LENGTHS
            or block.node.hidden
            or block.text in headline.text
            or block.index in taken
            or is_caption(page, block.index)
            or 2 * linked[block.index] > len(block.text.replace(" ", ""))
        ):
            continue
        names = _names(page, block)
        if vocabulary.STANDFIRST_NAME.search(names) and list(body) != [block.index]:
            return block
        is_described = len(opening) in LENGTHS and opening in block.text[:OPENING_REACH]
        if block.index == body[0] and len(body) > 1:
            sums_up = is_described or len(block.text) > MAX_SUBHEADING_LENGTH
            is_deck = sums_up and block.node.tag in HEADINGS
            if is_deck or _stands_with_headline(page, block, start - 1, body[1]):
                return block
        if block.index == body[0] or vocabulary.NO_STANDFIRST_NAME.search(names):
            continue
        if is_described or vocabulary.INTRODUCTION_NAME.search(names):
            return block
        if unnamed is None and _stands_in_header(block, page.blocks[body[0]]):
            unnamed = block
    return unnamed


def _stands_with_headline(page: Page, block: Block, headline: int, rest: int) -> bool:
    """Whether an element holds it and the headline, and none of the other text."""
    around = map(page.blocks_of, block.node.lineage())
    return rest not in next(blocks for blocks in around if headline in blocks)


def _stands_in_header(block: Block, opening: Block) -> bool:
    """Whether it is a sentence in a `header` that ends before the body opens."""
    near = (node for node in islice(block.node.lineage(), 4) if node.tag in _LANDMARKS)
    around = next(near, opening.node)
    is_apart = around.tag == "header" and not around.contains(opening.node)
    is_long = block.node.tag == "p" and len(block.text) >= MIN_UNNAMED_LENGTH
    return is_apart and is_long and bool(_SENTENCE_END.search(block.text))


def _names(page: Page, block: Block) -> str:
    """Return the names of the elements that hold this block and no other."""
    return " ".join(
        f"{node.label} {node.attributes.get('itemprop', '')}"
        for node in islice(page.run_nodes[block.start].lineage(), 4)
        if len(page.blocks_of(node)) == 1
    )
