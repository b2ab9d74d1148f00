"""What kind of page this is. Clear cases are settled by rule, and the rest by weighing the evidence."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from newsclip.extraction.dom import Headline, Page
from newsclip.extraction.metadata import evidence
from newsclip.extraction.metadata.declared import Declared, split_address
from newsclip.extraction.metadata.layout import (
    STORY_LENGTH,
    Layout,
    is_larger_than,
    measure_layout,
)
from newsclip.extraction.metadata.notices import (
    asks_for_scripts,
    invites_login,
    kind_announced,
    says_missing,
)
from newsclip.extraction.metadata.words import meta_tags

WEIGHTS_FILE = "kind_weights.json"

# Lengths are in the letters of `Layout`, and were tuned on the development pages.
NOTICE_LENGTH = 500  # an error page explains itself in a few sentences
FORM_LENGTH = 200  # and a login form in one or two
SHELL_LENGTH = 40  # "Loading, please wait"
BODY_LENGTH = 600  # in characters of the extracted text
PLAIN_PAGE_BLOCKS = 10
PLAIN_PAGE_ELEMENTS = 250  # a content system's template alone has more
LISTING_LEADS = 10
EVIDENT_SIGNS = 3  # of five
# On a plain page, each lead outweighs this much prose, and each sign of a story multiplies the prose.
LEAD_WEIGHT = 40
LEADS_COUNTED = 10
SIGN_OF_STORY = 1.6
SENTENCE_HEADLINE = 22  # in bytes; a section's name is shorter


@dataclass(frozen=True, slots=True)
class Findings:
    """What has been found on a page by the time its kind is asked."""

    headline: Headline | None
    dated: bool
    signed: bool
    paywalled: bool
    body: Sequence[int]  # its blocks
    body_length: int


def find_kind(page: Page, declared: Declared, findings: Findings) -> str:
    if is_evident_story(page, declared, findings):
        return "article"
    layout = measure_layout(
        page, findings.headline, findings.body, findings.body_length
    )
    if kind := settled_kind(page, declared, findings, layout):
        return kind
    weights = _weights()
    facts = gather_evidence(page, declared, findings, layout)
    return (
        "article"
        if sum(weights[name] * value for name, value in facts.items()) > 0
        else "listing"
    )


def is_evident_story(page: Page, declared: Declared, findings: Findings) -> bool:
    """Most news pages are: dated, long and marked as stories. They are spared the cost of measuring."""
    if not (
        findings.dated
        and findings.body_length >= BODY_LENGTH
        and _is_sentence(findings.headline)
    ):
        return False
    if evidence.is_index(declared.address) or not is_larger_than(
        page, PLAIN_PAGE_ELEMENTS
    ):
        return False
    if declared.stories and findings.signed:
        return True
    if not (declared.stories or declared.first_of(meta_tags.PUBLISHED)):
        return False  # the date and the name may be those of a listing's first teaser
    said = evidence.in_declarations(page, declared)
    signs = (
        findings.signed,
        said["declares_article"],
        said["og_article"],
        said["class_of_story"],
        evidence.names_story(declared.address) > 0.5,
    )
    return sum(signs) >= EVIDENT_SIGNS and not (
        said["declares_listing"] or said["class_of_listing"]
    )


def _is_sentence(headline: Headline | None) -> bool:
    return headline is not None and len(headline.text.encode()) >= SENTENCE_HEADLINE


def gather_evidence(
    page: Page, declared: Declared, findings: Findings, layout: Layout
) -> dict[str, float]:
    return {
        "prior": 1,
        "dated": findings.dated,
        "signed": findings.signed,
        **evidence.in_address(declared.address),
        **evidence.in_declarations(page, declared),
        **evidence.in_text(page, layout, findings.headline),
    }


def settled_kind(
    page: Page, declared: Declared, findings: Findings, layout: Layout
) -> str | None:
    if kind := _announced_kind(page, declared, findings, layout):
        return kind
    if (
        findings.body_length and not findings.body
    ):  # the text is declared, and none of it shown
        return "article"
    declares_story = bool(declared.stories) and findings.dated
    if _has_password_field(page, findings.headline, layout) and not (
        declares_story or findings.paywalled
    ):
        return "login"
    if kind := _blank_kind(page, declared, findings, layout):
        return kind
    if not is_larger_than(page, PLAIN_PAGE_ELEMENTS) or _is_brief(
        page, declared, findings, layout
    ):
        return _plain_kind(declared, findings, layout)
    if layout.leads >= LISTING_LEADS and not declares_story and not findings.paywalled:
        is_home = evidence.is_home(declared.address) and (
            not declared.canonical_url
            or evidence.is_home(split_address(declared.canonical_url))
        )
        lacks_prose = (
            layout.own_prose < FORM_LENGTH and layout.longest_stretch < NOTICE_LENGTH
        )
        if is_home or (lacks_prose and not (findings.dated and findings.signed)):
            return "listing"
    return None


def _is_brief(
    page: Page, declared: Declared, findings: Findings, layout: Layout
) -> bool:
    """A few lines of prose in a large template. A catalogue that scripts fill in may look the same."""
    if layout.blocks > PLAIN_PAGE_BLOCKS or not layout.own_prose:
        return False
    said = evidence.in_declarations(page, declared)
    return findings.dated or not (said["declares_other"] or said["class_of_listing"])


def _announced_kind(
    page: Page, declared: Declared, findings: Findings, layout: Layout
) -> str | None:
    if layout.longest_stretch > STORY_LENGTH and (
        findings.dated or layout.opening_prose > STORY_LENGTH
    ):
        return None
    headline = findings.headline.text if findings.headline else ""
    kind = kind_announced(headline)
    if kind is None and not (findings.dated and findings.signed):
        title = declared.site.strip_from(declared.title or "")
        kind = kind_announced(title) if title != headline else None
    if kind:
        return kind if layout.own_prose < NOTICE_LENGTH or not findings.dated else None
    if "searchresultspage" in declared.graph.types or (
        evidence.is_search(declared.address) and not findings.dated
    ):
        return "search"
    if (
        layout.opening_prose < FORM_LENGTH
        and not findings.dated
        and says_missing(page, findings.headline)
    ):
        return "error"
    return None


def _blank_kind(
    page: Page, declared: Declared, findings: Findings, layout: Layout
) -> str | None:
    if layout.leads > 1 or layout.length > FORM_LENGTH:
        return None
    if findings.dated and findings.body_length >= BODY_LENGTH:
        return "article"  # hidden until a script runs, or set in an aside
    has_headline = bool(findings.headline and findings.headline.blocks)
    if has_headline and (findings.paywalled or findings.dated) and layout.length:
        return None
    if declared.has_scripts and (
        asks_for_scripts(page) or layout.length < SHELL_LENGTH * (not has_headline)
    ):
        return "script_shell"
    if not layout.length:
        return (
            "script_shell"
            if declared.has_scripts
            else "listing"
            if page.links
            else "empty"
        )
    return None


def _has_password_field(page: Page, headline: Headline | None, layout: Layout) -> bool:
    """Many sites have a login form on every page, so it counts only where there is little else."""
    invites = headline is not None and invites_login(headline.text)
    is_bare = layout.own_prose <= FORM_LENGTH and layout.own_paragraphs <= 1
    if layout.linked_headlines > 3 or not (
        is_bare or (invites and layout.own_prose < NOTICE_LENGTH)
    ):
        return False
    fields = [node for node in page.nodes if node.tag == "input" and not node.hidden]
    return any(
        field.attributes.get("type", "").lower() == "password"
        and not any(
            node.tag in ("header", "nav", "aside", "footer") for node in field.lineage()
        )
        for field in fields[:LEADS_COUNTED]
    )


def _plain_kind(declared: Declared, findings: Findings, layout: Layout) -> str:
    """A small page says too little for the weights: its own prose is set against its leads."""
    address = evidence.in_address(declared.address)
    signs = (
        (findings.dated or findings.signed or findings.paywalled)
        + (layout.own_paragraphs > 1)
        + _is_sentence(findings.headline)
        + (address["address_names_story"] >= 0.5)
        - (address["address_is_index"] and layout.own_paragraphs < 2)
    )
    rivals = LEAD_WEIGHT * min(layout.leads + layout.teasers, LEADS_COUNTED)
    if layout.leads <= 1 and not layout.teasers and layout.own_prose:
        return (
            "listing" if layout.leads and signs < 0 else "article"
        )  # a section that has one story so far
    return "article" if layout.own_prose * SIGN_OF_STORY**signs >= rivals else "listing"


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(
        files(__package__).joinpath(WEIGHTS_FILE).read_text("utf-8")
    )
    return weights
