"""The caption that belongs to a picture."""

import re
from collections.abc import Sequence

from newsclip.extraction.body.cleanup import is_caption
from newsclip.extraction.dom import Block, Node, Page, clean_text

MOST_FRAME_BLOCKS = 4  # a caption, a credit and a button or two
MOST_CAPTION_LENGTH = 600

_FRAME_NAME = re.compile(r"image|img|photo|foto|picture|bild|media-")
_RUN_TOGETHER = re.compile(r"[.!?a-zß-ÿ](?:©|[A-ZÀ-Þ])")


def caption_blocks(page: Page, wrappers: Sequence[Node]) -> list[int]:
    """The blocks that caption a picture, given the picture and its ancestors that hold no body."""
    unnamed: list[int] = []
    for wrapper in wrappers:
        blocks = page.blocks_of(wrapper)
        if len(blocks) > MOST_FRAME_BLOCKS:
            break
        shown = [index for index in blocks if not page.blocks[index].node.hidden]
        if named := [index for index in shown if is_caption(page, index)]:
            return named
        if shown and wrapper.tag == "figure":
            return shown
        if shown and not unnamed and _FRAME_NAME.search(wrapper.label):
            unnamed = [
                index
                for index in shown
                if _is_plain_text_after(page, index, wrappers[0])
            ]
    return unnamed or _loose_caption(page, wrappers)


def caption_text(page: Page, blocks: Sequence[int]) -> str | None:
    # A page may hold a second copy for its enlarged view.
    text = " ".join(
        dict.fromkeys(_spaced(page, page.blocks[index]) for index in blocks)
    )
    return text if 0 < len(text) <= MOST_CAPTION_LENGTH else None


def _is_plain_text_after(page: Page, index: int, picture: Node) -> bool:
    start = page.blocks[index].start
    return start >= picture.start and not page.run_nodes[start].linked


def _loose_caption(page: Page, wrappers: Sequence[Node]) -> list[int]:
    """A `figcaption` that stands beside its picture, with no figure around the two."""
    frame = next(
        (wrapper for wrapper in reversed(wrappers) if wrapper.end == wrapper.start),
        None,
    )
    if frame is None or frame.after == len(page.nodes):
        return []
    following = page.nodes[frame.after]
    beside = (
        following.tag == "figcaption"
        and following.parent is frame.parent
        and not following.hidden
    )
    return list(page.blocks_of(following)) if beside else []


def _spaced(page: Page, block: Block) -> str:
    """A credit is often parted from its caption by a style sheet alone."""
    pieces = page.runs[block.start : block.end]
    for position in range(1, len(pieces)):
        if _RUN_TOGETHER.match(pieces[position - 1][-1:] + pieces[position][:1]):
            pieces[position] = f" {pieces[position]}"
    return clean_text("".join(pieces))
