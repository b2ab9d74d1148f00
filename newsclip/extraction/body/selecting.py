"""Selecting the body's blocks, by the site's own selector or else by a method."""

from dataclasses import replace

from newsclip.extraction.body import candidates, learned, pathratio
from newsclip.extraction.body.captions import is_caption
from newsclip.extraction.body.cleanup import without_boxes
from newsclip.extraction.body.structure import with_whole_structures
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.options import Options

AMPLE_LENGTH = 1000  # characters; a shorter body is more often a wrong one


def select(
    page: Page,
    headline: Headline | None,
    description: str | None,
    method: str,
    options: Options,
) -> Selection:
    if not page.blocks:
        return Selection([], [])
    if chosen := _by_override(page, options):
        scores = [float(block.index in chosen) for block in page.blocks]
        selection = Selection(sorted(chosen), scores, confidence=1.0)
    elif method == "auto":
        selection = learned.select(page, headline, description)
    elif method == "candidates":
        selection = candidates.select(page, headline, options)
    else:
        selection = pathratio.select(page, method, options)
        tally = take_tally(page, options)
        blocks = without_boxes(page, tally, page.nodes[0], selection.blocks)
        selection = replace(selection, blocks=blocks)

    blocks = [
        index
        for index in with_whole_structures(page, list(selection.blocks))
        if page.blocks[index].text
        and not (headline and index in headline.blocks)
        and not is_caption(page, index)
    ]
    confidence = (selection.confidence or _plausibility(page, blocks)) if blocks else 0
    return replace(selection, blocks=blocks, confidence=float(confidence))


def _by_override(page: Page, options: Options) -> set[int]:
    selector = options.overrides_for(page.url).body
    return {
        index
        for node in (page.select(selector) if selector else ())
        for index in page.blocks_of(node)
        if node.hidden or not page.blocks[index].node.hidden
    }


def _plausibility(page: Page, blocks: list[int]) -> float:
    """A true body is long, has few links, and omits little of the text it spans."""
    columns, length = page.columns, page.counts.length
    plain = columns.per_block(length * ~columns.run_linked)[blocks].sum()
    spanned = max(columns.per_block(length)[blocks[0] : blocks[-1] + 1].sum(), 1)
    return float(plain / spanned * min(1, plain / AMPLE_LENGTH) ** 0.5)
