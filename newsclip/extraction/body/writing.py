"""From a selection to the body, with its standfirst and pictures."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlsplit

from rapidfuzz.distance import Prefix

from newsclip.extraction.body.body import Body, Picture
from newsclip.extraction.body.figures import find_figures
from newsclip.extraction.body.selecting import matching_blocks
from newsclip.extraction.body.standfirst import find_standfirst
from newsclip.extraction.body.vocabulary import HOUSE_FILE
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.extraction.render import render
from newsclip.options import Options

MIN_STEM_LENGTH = 8  # shorter file names, such as "image", tell no pictures apart
MIN_SHARED_OPENING = 24  # of two file names, before the part that names a crop

_SIZE_SUFFIX = re.compile(r"[-_]\d{2,4}x\d{2,4}$")


def write_body(
    page: Page,
    selection: Selection,
    headline: Headline | None,
    description: str | None,
    options: Options,
) -> Body:
    start = headline.blocks.start if headline and headline.blocks else len(page.blocks)
    figures = find_figures(page, selection.blocks, start, options)
    captions = {index for figure in figures for index in figure.caption_blocks}
    # What `keep` adds neither becomes the standfirst nor hides it.
    kept = matching_blocks(page, options.overrides_for(page.url).keep)
    found = [index for index in selection.blocks if index not in kept]
    standfirst = find_standfirst(page, headline, found, captions | kept, description)
    blocks = [one for one in selection.blocks if page.blocks[one] is not standfirst]
    pictures = (Picture(f.url, f.caption, f.alt) for f in figures if not f.is_video)
    parts = render(page, blocks, figures, options)
    return Body(parts, tuple(pictures), standfirst.text if standfirst else None)


def with_lead_picture(body: Body, declared_url: str | None) -> Body:
    """Put the declared lead picture first, unless the body opens with another."""
    if declared_url is None or HOUSE_FILE.search(_stem(declared_url)):
        return body
    lead = _shown_copy(body.pictures, declared_url)
    if lead is None and body.parts and body.parts[0].kind == "figure":
        return body
    lead = lead or Picture(declared_url)
    return replace(
        body, pictures=(lead, *(one for one in body.pictures if one is not lead))
    )


def _shown_copy(pictures: Sequence[Picture], declared_url: str) -> Picture | None:
    """Find the declared picture on the page, often in another size or crop."""
    stem = _stem(declared_url)
    for one in pictures:
        if one.url == declared_url or (
            len(stem) >= MIN_STEM_LENGTH and stem in one.url
        ):
            return one
    shared = {one: Prefix.similarity(stem, _stem(one.url)) for one in pictures}
    least = max(MIN_SHARED_OPENING, len(stem) / 2, *shared.values())
    return next((one for one in pictures if shared[one] >= least), None)


def _stem(url: str) -> str:
    """What the sizes of one picture have in common."""
    return _SIZE_SUFFIX.sub("", urlsplit(url).path.rpartition("/")[2].partition(".")[0])
