"""The named evidence that tells an article from a listing. `kind_weights.json` has a weight for each name.

Counts and lengths are capped and compressed, so that no single one decides.
"""

import re
from math import log1p
from urllib.parse import SplitResult

from newsclip.extraction.dom import Headline, Page
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.layout import Layout

SLUG_HYPHENS = 6  # a slug of this many is made from a headline
BLOCKS_SAMPLED = 100  # from the headline on

_LISTING_TYPES = frozenset(
    {"collectionpage", "itemlist", "profilepage", "offercatalog"}
)
_INDEX_WORDS = (
    "tags?|topics?|them(?:a|en)|temas?|categor(?:y|ies|ia|ie)|kategorie?|sections?|rubri(?:k|que)|ressort"
    "|authors?|autor(?:en)?|auteur|collections?|archives?|shop|browse"
)
_INDEX_PATH = re.compile(
    rf"/(?:{_INDEX_WORDS})(?:/[^/\d]+)?(?:/page/\d+)?$|^/page/\d+$"
    r"|/(?:news|blogs?|latest|articles|stories|reviews|all|20\d\d(?:/\d\d){0,2})$"
)
_HOME_PATH = re.compile(
    r"(?:/[a-z]{2}(?:-[a-z]{2})?)?(?:/(?:index|default|home)(?:\.\w+)?)?"
)
_SEARCH_ADDRESS = re.compile(
    r"/(?:search|suche|recherche|buscar|busca|szukaj)(?:\.\w+)?/?\?|^/?\?[sq]="
)
_STORY_NUMBER = re.compile(
    r"\d{5}|\d[a-f]+\d+[a-f]+\d|/20\d\d/\d\d?/.*[a-z]|\d\.s?html?|[?&](?:p|\w*id)=\d"
)
_LISTING_CLASS = re.compile(
    r"(?<![\w-])(?:archive|home|category|tag|author)(?![\w-])|collection|listing"
)
_STORY_CLASS = re.compile(r"single|article|postid|story")
_PRICE = re.compile(r"[$€£] ?\d|€$", re.MULTILINE)


def is_home(address: SplitResult) -> bool:
    return bool(
        address.netloc
        and not address.query
        and _HOME_PATH.fullmatch(address.path.rstrip("/"))
    )


def is_index(address: SplitResult) -> bool:
    return is_home(address) or _INDEX_PATH.search(address.path.rstrip("/")) is not None


def is_search(address: SplitResult) -> bool:
    return _SEARCH_ADDRESS.search(f"{address.path}?{address.query}") is not None


def names_story(address: SplitResult) -> float:
    """From 0 to 1, for an address with a story's number or a slug as long as a headline."""
    path = address.path.rstrip("/")
    if _STORY_NUMBER.search(f"{path}?{address.query}"):
        return 1
    return (
        min(
            max(step.count("-") + step.count("_") for step in path.split("/")),
            SLUG_HYPHENS,
        )
        / SLUG_HYPHENS
    )


def in_address(address: SplitResult) -> dict[str, float]:
    return {
        "address_is_index": is_index(address),
        "address_names_story": names_story(address),
    }


def in_declarations(page: Page, declared: Declared) -> dict[str, float]:
    og_type = (declared.first_of("og:type") or "").lower()
    body = page.root.find("body")
    classes = "" if body is None else body.get("class", "").lower()
    return {
        "declares_article": bool(declared.stories),
        "declares_other": bool(declared.graph.types) and not declared.stories,
        "declares_listing": not _LISTING_TYPES.isdisjoint(declared.graph.types)
        and not declared.stories,
        "og_article": og_type == "article",
        "class_of_listing": _LISTING_CLASS.search(classes) is not None,
        "class_of_story": _STORY_CLASS.search(classes) is not None,
    }


def in_text(page: Page, layout: Layout, headline: Headline | None) -> dict[str, float]:
    start = headline.blocks.stop if headline else 0
    texts = [block.text for block in page.blocks[start : start + BLOCKS_SAMPLED]]
    return {
        "headline_length": min(len(headline.text.encode()), 60) / 60
        if headline and headline.blocks
        else 0,
        "longest_stretch": log1p(min(layout.longest_stretch, 6000) / 200),
        "opening_prose": log1p(min(layout.opening_prose, 3000) / 200),
        "opening_stretch": log1p(min(layout.opening_stretch, 1000) / 200),
        "teasers": log1p(layout.teasers),
        "linked_headlines": log1p(min(layout.linked_headlines, 30)),
        "subheadings": min(layout.subheadings / (layout.body_paragraphs + 3), 3),
        "prices": log1p(
            len(_PRICE.findall("\n".join([text for text in texts if len(text) < 40])))
        ),
        "repeated_lines": 1 - len(set(texts)) / len(texts) if texts else 0,
    }
