"""What kind of page this is. Rules settle clear cases, and a linear model the rest."""

import json
import re
from functools import cache
from importlib.resources import files

from newsclip.extraction.metadata import evidence, meta_tags, notices
from newsclip.extraction.metadata.evidence import Findings
from newsclip.extraction.metadata.layout import STORY_LENGTH, is_larger_than
from newsclip.extraction.metadata.walls import is_wall
from newsclip.text.languages import any_word
from newsclip.urls.hints import looks_like_story

MODEL_FILE = files("newsclip") / "data" / "page_kind_model.json"

# Lengths are in the letters of `Layout`. All were tuned on the development pages.
NOTICE_LENGTH = 500  # an error page explains itself in a few sentences
FORM_LENGTH = 200  # and a login form in one or two
SHELL_LENGTH = 40  # "Loading, please wait"
BODY_LENGTH = 600  # in characters of the extracted text
EXCERPT_LENGTH = 1000
MIN_CARDS = 3
PLAIN_PAGE_ELEMENTS = 250  # a content system's template alone has more
LISTING_LINKS = 10
EVIDENT_SIGNS = 3  # of five
LINK_WEIGHT = 40  # the prose that one link to a story outweighs, on a plain page
SIGN_OF_STORY = 1.6  # each multiplies the prose
SENTENCE_HEADLINE = 22  # in bytes; a section's name is shorter

_SEARCH_URL = re.compile(
    rf"/{any_word('urls.search')}(?:\.\w+)?/?(?:\?|$)|//[^/]*/?\?[sq]="
)


def find_kind(found: Findings) -> str:
    if kind := settled_kind(found):
        return kind
    weights, features = _weights(), evidence.features(found)
    score = sum(weights[name] * value for name, value in features.items())
    return "article" if score > 0 else "listing"


def _is_evident_story(found: Findings) -> bool:
    """Most news pages are dated, long and marked as stories, and need no measuring."""
    declared = found.declared
    if not (found.dated and len(found.text) >= BODY_LENGTH and _has_sentence(found)):
        return False
    if evidence.is_index(declared.url):
        return False
    if declared.stories and found.signed:
        return True
    if not (declared.stories or declared.first_of(meta_tags.PUBLISHED)):
        return False  # the date and the name may be those of a listing's first teaser
    said = evidence.in_declarations(found)
    signs = bool(declared.stories) + said["og_article"] + said["class_of_story"]
    signs += found.signed + looks_like_story(declared.url)
    return signs >= EVIDENT_SIGNS and not said["class_of_listing"]


def settled_kind(found: Findings) -> str | None:
    """Return the kind that a rule gives, or None if the model must decide."""
    if is_wall(found):
        return "wall"
    if _is_evident_story(found):
        return "article"
    declared, layout = found.declared, found.layout
    if kind := _announced_kind(found):
        return kind
    if found.text and not found.body:  # the text is declared, and not shown
        return "article"
    says_story = (declared.stories and found.dated) or found.paywalled
    if not says_story and _has_password_field(found):
        return "login"
    if kind := _blank_kind(found):
        return kind
    if not says_story and (kind := _kind_by_cards(found)):
        return kind
    if is_plain(found):
        return _plain_kind(found)
    urls = (declared.url, declared.canonical_url or declared.url)
    is_home = all(map(evidence.is_home, urls)) and layout.links >= LISTING_LINKS
    return "listing" if is_home and not says_story else None


def _kind_by_cards(found: Findings) -> str | None:
    """A listing's prose is other stories' excerpts, but for an introduction."""
    layout, url = found.layout, found.declared.url
    is_story_url = looks_like_story(url)
    is_topic = evidence.is_index(url) and not (evidence.is_home(url) or is_story_url)
    is_short = layout.longest_stretch <= EXCERPT_LENGTH
    if not is_short or layout.cards < (1 if is_topic else MIN_CARDS):
        return None
    credits = 0 if layout.opens_with_card else found.dated + found.signed
    if is_story_url and (credits or found.declared.first_of(meta_tags.PUBLISHED)):
        return "article" if credits == 2 else None  # a round-up, or a brief with links
    introduction = 0 if credits or is_story_url else FORM_LENGTH
    if layout.prose_outside_cards <= introduction or (is_topic and not credits):
        return "listing"
    return None


def _has_sentence(found: Findings) -> bool:
    text = found.headline.text if found.headline else ""
    return len(text.encode()) >= SENTENCE_HEADLINE


def is_plain(found: Findings) -> bool:
    """True of a page with little markup, or with no script and little else but text."""
    if not is_larger_than(found.page, PLAIN_PAGE_ELEMENTS):
        return True
    is_unlinked = all(x.attributes["href"].startswith("#") for x in found.page.links)
    is_bare = is_unlinked or found.layout.length <= NOTICE_LENGTH
    return is_bare and not found.declared.has_scripts


def _announced_kind(found: Findings) -> str | None:
    declared, layout, dated = found.declared, found.layout, found.dated
    if layout.longest_stretch > STORY_LENGTH and dated:
        return None
    kind = notices.kind_announced(found.headline.text if found.headline else "")
    if kind is None and not (dated and found.signed):
        kind = notices.kind_announced(declared.site.strip_from(declared.title or ""))
    if kind:
        return kind if layout.own_prose < NOTICE_LENGTH or not dated else None
    is_search = not dated and _SEARCH_URL.search(declared.url)
    if is_search or "searchresultspage" in declared.graph.types:
        return "search"
    is_bare = layout.opening_prose < FORM_LENGTH and not dated
    is_missing = is_bare and notices.says_missing(found.page, found.headline)
    return "error" if is_missing else None


def _blank_kind(found: Findings) -> str | None:
    length = found.layout.length
    if found.layout.links > 1 or length > FORM_LENGTH:
        return None
    if found.dated and len(found.text) >= BODY_LENGTH:
        return "article"  # hidden until a script runs, or set in an aside
    has_headline = found.headline and found.headline.blocks
    if has_headline and (found.paywalled or found.dated) and length:
        return None
    is_blank = not length or (length < SHELL_LENGTH and not has_headline)
    if found.declared.has_scripts and (
        is_blank or notices.asks_for_scripts(found.page)
    ):
        return "script_shell"
    if length:
        return None
    return "listing" if found.page.links else "empty"


def _has_password_field(found: Findings) -> bool:
    """Many sites have a login form on every page, so there must be little else."""
    layout = found.layout
    invites = found.headline and notices.invites_login(found.headline.text)
    is_bare = layout.own_prose <= FORM_LENGTH and layout.own_paragraphs <= 1
    is_form = is_bare or (invites and layout.own_prose < NOTICE_LENGTH)
    if layout.linked_headlines > 3 or not is_form:
        return False
    fields = [n for n in found.page.nodes if n.tag == "input" and not n.hidden]
    return any(
        field.attributes.get("type", "").lower() == "password"
        and all(
            n.tag not in ("header", "nav", "aside", "footer") for n in field.lineage()
        )
        for field in fields[:LISTING_LINKS]
    )


def _plain_kind(found: Findings) -> str:
    """A small page says too little for the model: set its prose against its links."""
    layout, url = found.layout, found.declared.url
    signs = (found.dated or found.signed or found.paywalled) + _has_sentence(found)
    signs += looks_like_story(url)
    signs += 1 if layout.own_paragraphs > 1 else -evidence.is_index(url)
    if layout.links <= 1 and not layout.teasers and layout.own_prose:
        # A section may have only one story so far.
        return "listing" if layout.links and signs < 0 else "article"
    rivals = LINK_WEIGHT * min(layout.links + layout.teasers, LISTING_LINKS)
    return "article" if layout.own_prose * SIGN_OF_STORY**signs >= rivals else "listing"


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(MODEL_FILE.read_text("utf-8")))
