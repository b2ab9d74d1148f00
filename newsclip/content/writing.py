"""From a selection to the body, with its standfirst and pictures."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from newsclip.content.body import Body, Picture
from newsclip.content.figures import find_figures
from newsclip.content.rendering import render
from newsclip.content.standfirst import find_standfirst
from newsclip.options import Options
from newsclip.page import Headline, Page, Selection

LEAST_STEM = 8  # characters; shorter file names, such as "image", tell no pictures apart

_HOUSE_PICTURE = re.compile(r"logo|default|placeholder|fallback|favicon|blank", re.IGNORECASE)
_SIZE_SUFFIX = re.compile(r"[-_]\d{2,4}x\d{2,4}$")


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


def with_lead_picture(body: Body, declared_url: str | None) -> Body:
    """Put first the picture that the page declares as its lead, unless the body opens with its own."""
    if declared_url is None or _HOUSE_PICTURE.search(_stem(declared_url)):
        return body
    stem = _stem(declared_url)
    same = (
        one
        for one in body.pictures
        if one.url == declared_url or (len(stem) >= LEAST_STEM and stem in one.url)
    )
    lead = next(same, None)
    if lead is None and body.parts and body.parts[0].kind == "figure":
        return body
    lead = lead or Picture(declared_url)
    return replace(body, pictures=(lead, *(one for one in body.pictures if one is not lead)))


def _stem(url: str) -> str:
    """What the sizes of one picture have in common."""
    return _SIZE_SUFFIX.sub("", urlsplit(url).path.rpartition("/")[2].partition(".")[0])
