"""The features that tell an article from a listing.

Counts and lengths are capped and compressed, so that no single one decides.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log1p

from newsclip.extraction.dom import Headline, Page
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.layout import Layout, measure_layout
from newsclip.text.languages import any_word
from newsclip.urls import split_url
from newsclip.urls.hints import is_front_page, looks_like_story

SLUG_HYPHENS = 6  # a slug of this many is made from a headline
BLOCKS_SAMPLED = 100  # from the headline on

_INDEX_PATH = re.compile(
    rf"/{any_word('urls.indexes')}(?:/[^/\d]+)?(?:/page/\d+)?$|^/page/\d+$"
    r"|/(?:news|blogs?|latest|articles|stories|reviews|all|20\d\d(?:/\d\d){0,2})$"
)
_LISTING_CLASS = re.compile(
    r"(?<![\w-])(?:archive|home|category|tag|author)(?![\w-])|collection|listing"
)
_STORY_CLASS = re.compile(r"single|article|postid|story")
_QUOTATION = re.compile('["“„«「]')
_PRICE = re.compile(r"[$€£] ?\d|€$", re.MULTILINE)


@dataclass
class Findings:
    """What has been found on a page by the time its kind is asked."""

    page: Page
    declared: Declared
    headline: Headline | None
    dated: bool
    signed: bool
    paywalled: bool
    body: Sequence[int]  # its blocks
    text: str

    @cached_property
    def layout(self) -> Layout:
        return measure_layout(self.page, self.headline, self.body, len(self.text))


def is_home(url: str) -> bool:
    return bool(url) and is_front_page(url, any_language=True)


def is_index(url: str) -> bool:
    return is_home(url) or bool(_INDEX_PATH.search(split_url(url).path.rstrip("/")))


def features(found: Findings) -> dict[str, float]:
    url = found.declared.url
    steps = split_url(url).path.split("/")
    hyphens = max(step.count("-") + step.count("_") for step in steps)
    has_id = looks_like_story(re.sub("[-_]", " ", url))  # even without its slug
    return {
        "prior": 1,
        "dated": found.dated,
        "signed": found.signed,
        "url_of_index": is_index(url),
        "url_of_story": 1 if has_id else min(hyphens, SLUG_HYPHENS) / SLUG_HYPHENS,
        **in_declarations(found),
        **in_text(found, found.layout),
    }


def in_declarations(found: Findings) -> dict[str, float]:
    declared, body = found.declared, found.page.root.find("body")
    classes = "" if body is None else body.get("class", "").lower()
    return {
        "declares_other": bool(declared.graph.types and not declared.stories),
        "og_article": (declared.first_of("og:type") or "").lower() == "article",
        "class_of_listing": bool(_LISTING_CLASS.search(classes)),
        "class_of_story": bool(_STORY_CLASS.search(classes)),
    }


def in_text(found: Findings, layout: Layout) -> dict[str, float]:
    headline = found.headline or Headline("", range(0))
    blocks = found.page.blocks[headline.blocks.stop :][:BLOCKS_SAMPLED]
    short_lines = "\n".join(block.text for block in blocks if len(block.text) < 40)
    headline_length = len(headline.text.encode()) if headline.blocks else 0
    return {
        "headline_length": min(headline_length, 60) / 60,
        "longest_stretch": log1p(min(layout.longest_stretch, 6000) / 200),
        "opening_stretch": log1p(min(layout.opening_stretch, 1000) / 200),
        "linked_headlines": log1p(min(layout.linked_headlines, 12)),
        "quotations": log1p(min(len(_QUOTATION.findall(found.text[:3000])), 10)),
        "prices": log1p(len(_PRICE.findall(short_lines))),
    }
