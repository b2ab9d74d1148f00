"""The standfirst: the summary shown between the headline and the body. When in doubt it is body."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

from newsclip.extraction.body.cleanup import is_caption
from newsclip.extraction.dom import Block, Headline, Page

LENGTHS = range(20, 700)  # characters
FARTHEST_BLOCK = 25  # after the headline; bylines and share bars come between
LEAST_UNNAMED = (
    60  # characters; a shorter line in the story's header may be a byline or a date
)
COMPARED_OPENING = 60  # characters; descriptions are often cut short
FARTHEST_OPENING = COMPARED_OPENING + 30  # a place name may come first

# Names that mean a standfirst and nothing else, and names that also serve for an opening paragraph.
_SURE_NAME = re.compile(
    r"stand-?first|sub-?title|sub-?headline|(?<![a-z])(?:dek|deck|chapo|chapeau)(?![a-z])"
    r"|bajada|entradilla|subtitulo|sottotitolo|sommario|unterzeile|vorspann"
)
_LIKELY_NAME = re.compile(
    r"lead|lede|intro|summary|excerpt|teaser|descri|abstract|ingress|perex|sub-?head"
)
_OTHER_NAME = re.compile(
    r"author|byline|avatar|paywall|gallery|img|image|photo|media-|shar(?:e|ing)|newsletter"
)
_LANDMARKS = ("header", "aside", "form", "figure", "li")
_SENTENCE_END = re.compile(r"[.!?。！？؟।…][\"'”“’»«]?$")


def find_standfirst(
    page: Page,
    headline: Headline | None,
    body: Sequence[int],
    captions: Collection[int],
    description: str | None,
) -> Block | None:
    if not body or headline is None or not headline.blocks:
        return None
    opening = (description or "")[:COMPARED_OPENING].rstrip(".… ")
    start = headline.blocks.stop
    unnamed = None
    for block in page.blocks[start : min(body[0] + 1, start + FARTHEST_BLOCK)]:
        if len(block.text) not in LENGTHS or block.node.hidden or _is_link(page, block):
            continue
        if (
            block.text in headline.text
            or block.index in captions
            or is_caption(page, block.index)
        ):
            continue
        names = _names(page, block)
        if _SURE_NAME.search(names) and (block.index != body[0] or len(body) > 1):
            return block
        if block.index == body[0] or _OTHER_NAME.search(names):
            continue
        if _LIKELY_NAME.search(names) or (
            len(opening) >= LENGTHS.start and opening in block.text[:FARTHEST_OPENING]
        ):
            return block
        if unnamed is None and _stands_in_header(block, page.blocks[body[0]]):
            unnamed = block
    return unnamed


def _stands_in_header(block: Block, opening: Block) -> bool:
    """Whether it is a sentence in a `header` that ends before the body opens."""
    if (
        block.node.tag != "p"
        or len(block.text) < LEAST_UNNAMED
        or not _SENTENCE_END.search(block.text)
    ):
        return False
    landmark = next(
        (node for node in islice(block.node.lineage(), 4) if node.tag in _LANDMARKS),
        None,
    )
    return (
        landmark is not None
        and landmark.tag == "header"
        and not landmark.contains(opening.node)
    )


def _is_link(page: Page, block: Block) -> bool:
    runs = range(block.start, block.end)
    return 2 * sum(
        len(page.runs[run]) for run in runs if page.run_nodes[run].linked
    ) > len(block.text)


def _names(page: Page, block: Block) -> str:
    """The names of the elements that hold this block and no other."""
    own = (
        node
        for node in islice(page.run_nodes[block.start].lineage(), 4)
        if len(page.blocks_of(node)) == 1
    )
    return " ".join(
        f"{node.label} {node.attributes.get('itemprop', '')}" for node in own
    )
