"""Selecting the body's blocks, by the site's own selector or else by a method."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from newsclip.extraction.body import candidates, learned, pathratio
from newsclip.extraction.body.captions import is_caption
from newsclip.extraction.body.cleanup import without_boxes
from newsclip.extraction.body.structure import with_whole_structures
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.options import Options

AMPLE_LENGTH = 1000  # characters; a shorter body is more often a wrong one
SCRAP_SHARE = 0.3  # of the text that the method finds
MIN_STORY_LENGTH = 100  # characters
MAX_MISSED_CONFIDENCE = 0.9  # with a `body` selector, 1 means that it was obeyed


def select(
    page: Page,
    headline: Headline | None,
    description: str | None,
    method: str,
    options: Options,
) -> Selection:
    if not page.blocks:
        return Selection([], [])
    overrides = options.overrides_for(page.url)
    if method == "auto":
        selection = learned.select(page, headline, description)
    elif method == "candidates":
        selection = candidates.select(page, headline, options)
    else:
        selection = pathratio.select(page, method, options)
        tally = take_tally(page, options)
        blocks = without_boxes(page, tally, page.nodes[0], selection.blocks)
        selection = replace(selection, blocks=blocks)

    blocks = _text_blocks(page, headline, selection.blocks)
    confidence = (selection.confidence or _plausibility(page, blocks)) if blocks else 0
    if overrides.body:
        chosen = _text_blocks(page, headline, matching_blocks(page, overrides.body))
        if _is_scrap(page, chosen, blocks):
            confidence = min(confidence, MAX_MISSED_CONFIDENCE)
        else:
            scores = np.bincount(chosen, minlength=len(page.blocks)).astype(float)
            selection, blocks, confidence = Selection([], scores.tolist()), chosen, 1
    blocks = sorted({*blocks, *matching_blocks(page, overrides.keep)})
    return replace(selection, blocks=blocks, confidence=float(confidence))


def matching_blocks(page: Page, selector: str | None) -> set[int]:
    """Return the blocks in a selector's elements. Hidden ones must be named."""
    return {
        index
        for node in (page.select(selector) if selector else ())
        for index in page.blocks_of(node)
        if page.blocks[index].text
        and (node.hidden or not page.blocks[index].node.hidden)
    }


def _text_blocks(
    page: Page, headline: Headline | None, blocks: Iterable[int]
) -> list[int]:
    """Complete the tables and lists, and leave out the headline and captions."""
    return [
        index
        for index in with_whole_structures(page, sorted(blocks))
        if page.blocks[index].text
        and not (headline and index in headline.blocks)
        and not is_caption(page, index)
    ]


def _is_scrap(page: Page, chosen: list[int], found: list[int]) -> bool:
    """Whether a selector matched little of the method's body, and no other story."""

    def length(blocks: Iterable[int]) -> int:
        return sum(len(page.blocks[index].text) for index in blocks)

    return not chosen or (
        length(chosen) <= SCRAP_SHARE * length(found)
        and length({*chosen} - {*found}) < MIN_STORY_LENGTH <= length(found)
    )


def _plausibility(page: Page, blocks: list[int]) -> float:
    """A true body is long, has few links, and omits little of the text it spans."""
    columns, length = page.columns, page.counts.length
    plain = columns.per_block(length * ~columns.run_linked)[blocks].sum()
    spanned = max(columns.per_block(length)[blocks[0] : blocks[-1] + 1].sum(), 1)
    return float(plain / spanned * min(1, plain / AMPLE_LENGTH) ** 0.5)
