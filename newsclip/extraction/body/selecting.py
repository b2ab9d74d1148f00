"""Choosing the body's blocks: by the site's own selector where it matches, or else by a method."""

from dataclasses import replace

from newsclip.extraction.body import candidates, learned, pathratio
from newsclip.extraction.body.cleanup import is_caption, without_boxes
from newsclip.extraction.body.confidence import plausibility
from newsclip.extraction.body.quotations import with_whole_quotations
from newsclip.extraction.body.structure import with_whole_structures
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.options import Options


def select(
    page: Page,
    headline: Headline | None,
    description: str | None,
    method: str,
    options: Options,
) -> Selection:
    if not page.blocks:
        return Selection([], [])
    selection = _by_override(page, options) or _by_method(
        page, headline, description, method, options
    )
    shown_headline = headline.blocks if headline else ()
    blocks = [
        index
        for index in with_whole_structures(page, list(selection.blocks))
        if page.blocks[index].text
        and index not in shown_headline
        and not is_caption(page, index)
    ]
    confidence = (
        selection.confidence
        if blocks and selection.confidence
        else plausibility(page, blocks)
    )
    return replace(selection, blocks=blocks, confidence=confidence)


def _by_method(
    page: Page,
    headline: Headline | None,
    description: str | None,
    method: str,
    options: Options,
) -> Selection:
    if method == "auto":
        selection = learned.select(page, headline, description, options)
        return replace(
            selection, blocks=with_whole_quotations(page, list(selection.blocks))
        )
    if method == "candidates":
        return candidates.select(page, headline, options)
    selection = pathratio.select(page, method, options)
    return replace(
        selection,
        blocks=without_boxes(
            page, take_tally(page, options), page.nodes[0], selection.blocks
        ),
    )


def _by_override(page: Page, options: Options) -> Selection | None:
    selector = options.overrides_for(page.url).body
    chosen = {
        index
        for node in (page.select(selector) if selector else ())
        for index in page.blocks_of(node)
        if node.hidden or not page.blocks[index].node.hidden
    }
    if not chosen:
        return None
    return Selection(
        sorted(chosen),
        [float(block.index in chosen) for block in page.blocks],
        confidence=1.0,
    )
