"""The standfirst: the summary shown between the headline and the body. When in doubt it is body."""

import re
from collections.abc import Sequence
from itertools import islice

from newsclip.content.cleanup import is_caption
from newsclip.page import Block, Headline, Page

LENGTHS = range(20, 700)  # characters
FARTHEST_BLOCK = 25  # after the headline; bylines and share bars come between
COMPARED_OPENING = 60  # characters; descriptions are often cut short

# Names that mean a standfirst and nothing else, and names that also serve for an opening paragraph.
_SURE_NAME = re.compile(
    r"stand-?first|sub-?title|sub-?headline|(?<![a-z])(?:dek|deck|chapo|chapeau)(?![a-z])"
    r"|bajada|entradilla|subtitulo|sottotitolo|sommario|unterzeile|vorspann"
)
_LIKELY_NAME = re.compile(r"lead|lede|intro|summary|excerpt|teaser|descri|abstract|ingress|perex|sub-?head")


def find_standfirst(
    page: Page, headline: Headline | None, body: Sequence[int], description: str | None
) -> Block | None:
    if not body or headline is None or not headline.blocks:
        return None
    opening = (description or "")[:COMPARED_OPENING].rstrip(".… ")
    start = headline.blocks.stop
    for block in page.blocks[start : min(body[0] + 1, start + FARTHEST_BLOCK)]:
        if len(block.text) not in LENGTHS or block.node.hidden or page.run_nodes[block.start].linked:
            continue
        names = _names(page, block)
        if block.index == body[0]:
            found = len(body) > 1 and bool(_SURE_NAME.search(names))
        else:
            described = len(opening) >= LENGTHS.start and block.text.startswith(opening)
            found = described or bool(_SURE_NAME.search(names) or _LIKELY_NAME.search(names))
        if found and not is_caption(page, block.index):
            return block
    return None


def _names(page: Page, block: Block) -> str:
    """The names of the elements that hold this block and no other."""
    own = (
        node for node in islice(page.run_nodes[block.start].lineage(), 4) if len(page.blocks_of(node)) == 1
    )
    return " ".join(f"{node.label} {node.attributes.get('itemprop', '')}" for node in own)
