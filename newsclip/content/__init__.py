"""The principal content of a page: methods select blocks, and one renderer rewrites them."""

from dataclasses import replace

from newsclip.content import candidates, pathratio
from newsclip.content.body import Body, Part, Picture
from newsclip.content.cleanup import is_caption
from newsclip.content.confidence import plausibility
from newsclip.content.figures import find_figures
from newsclip.content.rendering import render
from newsclip.content.standfirst import find_standfirst
from newsclip.options import Options
from newsclip.page import Headline, Page, Selection

__all__ = ["Body", "Part", "Picture", "select", "write_body"]


def select(
    page: Page, headline: Headline | None, description: str | None, method: str, options: Options
) -> Selection:
    """The blocks of the body by one method, or by the site's own selector where that matches."""
    if not page.blocks:
        return Selection([], [])
    selection = _select_by_override(page, options) or _select_by_method(
        page, headline, description, method, options
    )
    blocks = [
        index
        for index in selection.blocks
        if page.blocks[index].text
        and not page.blocks[index].node.hidden
        and not (headline and index in headline.blocks)
        and not is_caption(page, index)
    ]
    confidence = selection.confidence if blocks and selection.confidence else plausibility(page, blocks)
    return replace(selection, blocks=blocks, confidence=confidence)


def write_body(
    page: Page, selection: Selection, headline: Headline | None, description: str | None, options: Options
) -> Body:
    standfirst = find_standfirst(page, headline, selection.blocks, description)
    blocks = [index for index in selection.blocks if standfirst is None or index != standfirst.index]
    start = headline.blocks.start if headline and headline.blocks else len(page.blocks)
    figures = find_figures(page, blocks, start, options)
    return Body(
        parts=render(page, blocks, figures, options),
        pictures=tuple(Picture(one.url, one.caption, one.alt) for one in figures if not one.is_video),
        standfirst=standfirst.text if standfirst else None,
    )


def _select_by_method(
    page: Page, headline: Headline | None, description: str | None, method: str, options: Options
) -> Selection:
    if method == "candidates":
        return candidates.select(page, headline, options)
    return pathratio.select(page, "setpr" if method == "auto" else method, options)


def _select_by_override(page: Page, options: Options) -> Selection | None:
    selector = options.overrides_for(page.url).body
    chosen = {index for node in page.select(selector) for index in page.blocks_of(node)} if selector else ()
    if not chosen:
        return None
    return Selection(sorted(chosen), [float(block.index in chosen) for block in page.blocks], confidence=1.0)
