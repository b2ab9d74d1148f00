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
FARTHEST_OPENING = COMPARED_OPENING + 30  # a place name may come first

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
    unnamed = None
    for block in page.blocks[start : min(body[0] + 1, start + FARTHEST_BLOCK)]:
        if (
            len(block.text) not in LENGTHS
            or block.node.hidden
            or block.text in headline.text
            or block.index in taken
            or is_caption(page, block.index)
            or _is_link(page, block)
        ):
            continue
        names = _names(page, block)
        if vocabulary.STANDFIRST_NAME.search(names) and list(body) != [block.index]:
            return block
        if block.index == body[0] and len(body) > 1 and _is_deck(block, opening):
            return block
        if block.index == body[0] or vocabulary.NO_STANDFIRST_NAME.search(names):
            continue
        if vocabulary.INTRODUCTION_NAME.search(names) or (
            len(opening) >= LENGTHS.start and opening in block.text[:FARTHEST_OPENING]
        ):
            return block
        if unnamed is None and _stands_in_header(block, page.blocks[body[0]]):
            unnamed = block
    return unnamed


def _is_deck(block: Block, description: str) -> bool:
    """Whether it is a heading that sums up the story, and heads no section of it."""
    is_described = len(description) >= LENGTHS.start and description in block.text
    return block.node.tag in HEADINGS and (
        is_described or len(block.text) > MAX_SUBHEADING_LENGTH
    )


def _stands_in_header(block: Block, opening: Block) -> bool:
    """Whether it is a sentence in a `header` that ends before the body opens."""
    is_long = len(block.text) >= MIN_UNNAMED_LENGTH
    if block.node.tag == "p" and is_long and _SENTENCE_END.search(block.text):
        for node in islice(block.node.lineage(), 4):
            if node.tag in _LANDMARKS:
                return node.tag == "header" and not node.contains(opening.node)
    return False


def _is_link(page: Page, block: Block) -> bool:
    runs = [run for run in range(block.start, block.end) if page.run_nodes[run].linked]
    return 2 * sum(len(page.runs[run]) for run in runs) > len(block.text)


def _names(page: Page, block: Block) -> str:
    """Return the names of the elements that hold this block and no other."""
    return " ".join(
        f"{node.label} {node.attributes.get('itemprop', '')}"
        for node in islice(page.run_nodes[block.start].lineage(), 4)
        if len(page.blocks_of(node)) == 1
    )
