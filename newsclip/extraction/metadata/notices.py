"""Recognising what a page says of itself: a paywall, an error, a search or a login form."""

import re
from itertools import islice

from newsclip.extraction.dom import Block, Headline, Page, Selection
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.jsonld import as_list
from newsclip.extraction.metadata.titles import pieces_of
from newsclip.extraction.metadata.words import notices

MAX_NOTICE_LENGTH = 300
MAX_HEADING_LENGTH = 120
STUB_LENGTH = 2500  # a paywall lets a few paragraphs through at most
LAST_BLOCKS, BLOCKS_AFTER = 3, 8  # a paywall stands where the text breaks off

_MARKS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.。]")
_PAYWALL_LABEL = re.compile(r"(?<!no-)(?<!non-)(?:pay-?wall|regwall|subscriber-only)")


def _any_of(lines: str) -> re.Pattern[str]:
    return re.compile("|".join(lines.replace("\n    ", "").strip().splitlines()))


_PAYWALL = _any_of(notices.PAYWALL)
_SCRIPT_NEEDED = _any_of(notices.SCRIPT_NEEDED)
_MISSING = _any_of(notices.MISSING)
_KINDS = {
    "error": _any_of(notices.ERROR + notices.MISSING.lstrip()),
    "search": _any_of(notices.SEARCH),
    "login": _any_of(notices.LOGIN),
}


def kind_announced(heading: str) -> str | None:
    """`error`, `search` or `login`, if a heading says that and nothing else."""
    if len(heading) > MAX_HEADING_LENGTH:
        return None
    whole, *pieces = (
        _MARKS.sub(" ", text).strip()
        for text in (heading.lower(), *pieces_of(heading.lower()))
    )
    for kind, pattern in _KINDS.items():
        if pattern.fullmatch(whole) or (
            len(pieces) > 1 and all(map(pattern.fullmatch, pieces))
        ):
            return kind
    return None


def invites_login(heading: str) -> bool:
    """Whether a heading opens like "Log in to Harbour Times". Only a form beside it makes that a login."""
    words = _MARKS.sub(" ", heading[:MAX_HEADING_LENGTH].lower()).split()
    return any(_KINDS["login"].fullmatch(" ".join(words[:count])) for count in (1, 2))


def says_missing(page: Page, headline: Headline | None) -> bool:
    """A soft 404 may have any heading, and a first sentence that gives it away."""
    start = headline.blocks.start if headline else 0
    texts = (
        block.text.lower()
        for block in page.blocks[start : start + 3]
        if not block.node.hidden
    )
    sentences = (_SENTENCE_END.split(text[:MAX_HEADING_LENGTH])[0] for text in texts)
    return any(
        _MISSING.fullmatch(_MARKS.sub(" ", sentence).strip()) for sentence in sentences
    )


def asks_for_scripts(page: Page) -> bool:
    """Whether every line that might be prose only asks the reader to wait or to turn scripts on."""
    texts = [
        block.text.lower()
        for block in page.blocks[:BLOCKS_AFTER]
        if block.node.tag not in HEADINGS
    ]
    asking = [bool(_SCRIPT_NEEDED.search(text[:MAX_NOTICE_LENGTH])) for text in texts]
    return any(asking) and all(
        asks or len(text) < 30 for asks, text in zip(asking, texts, strict=True)
    )


def is_paywalled(
    page: Page, declared: Declared, selection: Selection, text: str
) -> bool:
    things = (*declared.stories, *declared.graph.pages)
    parts = [
        part
        for thing in things
        for part in as_list(thing.get("hasPart"))
        if isinstance(part, dict)
    ]
    free = [
        thing["isAccessibleForFree"]
        for thing in (*things, *parts)
        if "isAccessibleForFree" in thing
    ]
    answers = {
        str(value).lower().rpartition("/")[2]
        for value in (*free, *declared.all_of("isaccessibleforfree"))
    }
    if "false" in answers or (
        declared.first_of("article:content_tier") or ""
    ).lower() in (
        "locked",
        "metered",
    ):
        return True
    if "true" in answers or len(text) > STUB_LENGTH:
        return False
    last = selection.blocks[-1] if selection.blocks else 0
    return any(
        map(
            _is_barrier,
            page.blocks[max(0, last - LAST_BLOCKS) : last + 1 + BLOCKS_AFTER],
        )
    )


def _is_barrier(block: Block) -> bool:
    if block.node.hidden or len(block.text) > MAX_NOTICE_LENGTH:
        return False
    around = list(islice(block.node.lineage(), 3))
    if any(node.tag in ("nav", "aside", "footer") for node in around):
        return False
    labels = " ".join(node.label for node in around if node.tag not in ("body", "html"))
    return bool(_PAYWALL.search(block.text.lower()) or _PAYWALL_LABEL.search(labels))
