"""The caption that belongs to a picture."""

import re
from collections.abc import Sequence
from itertools import islice

from newsclip.extraction.body.vocabulary import CAPTION_NAME, FRAME_NAME
from newsclip.extraction.dom import Block, Node, Page, clean_text

MAX_FRAME_BLOCKS = 4  # a caption, a credit and a button or two
MAX_CAPTION_BLOCKS = 3  # a larger "caption" is a gallery or a whole story
MAX_CAPTION_LENGTH = 600

_RUN_TOGETHER = re.compile(r"[.!?a-zß-ÿ](?:©|[A-ZÀ-Þ])")


def is_caption(page: Page, index: int) -> bool:
    block = page.blocks[index]
    # The name may be on the block, on a wrapper, or on a span that holds all its text.
    span = page.run_nodes[block.start]
    for node in islice((block.node if span.end < block.end else span).lineage(), 4):
        if node.tag == "figcaption":
            return True
        if len(page.blocks_of(node)) > MAX_CAPTION_BLOCKS:
            break
        if node.attributes and CAPTION_NAME.search(node.label):
            return True
    return False


def caption_blocks(page: Page, wrappers: Sequence[Node]) -> list[int]:
    """Return a caption's blocks, given the picture and its bodiless ancestors."""
    unnamed: list[int] = []
    for wrapper in wrappers:
        blocks = page.blocks_of(wrapper)
        if len(blocks) > MAX_FRAME_BLOCKS:
            break
        shown = [index for index in blocks if not page.blocks[index].node.hidden]
        if named := [index for index in shown if is_caption(page, index)]:
            return named
        if shown and wrapper.tag == "figure":
            return shown
        if shown and not unnamed and FRAME_NAME.search(wrapper.label):
            unnamed = [one for one in shown if _is_text_after(page, one, wrappers[0])]
    return unnamed or _loose_caption(page, wrappers)


def caption_text(page: Page, blocks: Sequence[int]) -> str | None:
    # A page may hold a second copy for its enlarged view.
    text = " ".join(dict.fromkeys(_spaced(page, page.blocks[one]) for one in blocks))
    return text if 0 < len(text) <= MAX_CAPTION_LENGTH else None


def _is_text_after(page: Page, index: int, picture: Node) -> bool:
    start = page.blocks[index].start
    return start >= picture.start and not page.run_nodes[start].linked


def _loose_caption(page: Page, wrappers: Sequence[Node]) -> list[int]:
    """Find a `figcaption` beside its picture, with no figure around the two."""
    for frame in [wrapper for wrapper in wrappers if wrapper.end == wrapper.start][-1:]:
        for node in page.nodes[frame.after : frame.after + 1]:
            beside = node.parent is frame.parent and not node.hidden
            if node.tag == "figcaption" and beside:
                return list(page.blocks_of(node))
    return []


def _spaced(page: Page, block: Block) -> str:
    """A credit is often parted from its caption by a style sheet alone."""
    pieces = page.runs[block.start : block.end]
    for position in range(1, len(pieces)):
        if _RUN_TOGETHER.match(pieces[position - 1][-1:] + pieces[position][:1]):
            pieces[position] = f" {pieces[position]}"
    return clean_text("".join(pieces))
