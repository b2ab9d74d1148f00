"""What a page says of itself: that it is paywalled, an error, a search or a login."""

import re
from itertools import islice

from newsclip.extraction.dom import Block, Headline, Page, Selection
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.jsonld import as_list
from newsclip.extraction.metadata.titles import pieces_of
from newsclip.text.languages import any_pattern

MAX_NOTICE_LENGTH = 300
MAX_HEADING_LENGTH = 120
STUB_LENGTH = 2500  # a paywall lets a few paragraphs through at most
LAST_BLOCKS, BLOCKS_AFTER = 3, 8  # a paywall stands where the text breaks off

_MARKS = re.compile(r"[\W_]+")
_SENTENCE_END = re.compile(r"[.。]")
_PAYWALL_LABEL = re.compile(r"(?<!no-)(?<!non-)(?:pay-?wall|regwall|subscriber-only)")
_PAYWALL = any_pattern("patterns.paywall", "patterns.rest_withheld")
_SCRIPT_NEEDED = any_pattern("patterns.script_needed")
_NOT_FOUND = any_pattern("patterns.not_found")
_KINDS = {
    "error": any_pattern("patterns.error", "patterns.not_found"),
    "search": any_pattern("patterns.search"),
    "login": any_pattern("patterns.login"),
}


def kind_announced(heading: str) -> str | None:
    """Return `error`, `search` or `login` if a heading says that and nothing else."""
    return next((k for k in _KINDS if is_heading_of(_KINDS[k], heading)), None)


def is_heading_of(pattern: re.Pattern[str], heading: str) -> bool:
    """Return whether a pattern matches a whole heading, or each of its parts."""
    if len(heading) > MAX_HEADING_LENGTH:
        return False
    pieces = map(_words, pieces_of(heading))
    return bool(
        pattern.fullmatch(_words(heading)) or all(map(pattern.fullmatch, pieces))
    )


def invites_login(heading: str) -> bool:
    """Return whether a heading opens like "Log in to Harbour Times"."""
    words = _words(heading).split()
    return any(_KINDS["login"].fullmatch(" ".join(words[:count])) for count in (1, 2))


def says_missing(page: Page, headline: Headline | None) -> bool:
    """A soft 404 may have any heading, and a first sentence that gives it away."""
    start = headline.blocks.start if headline else 0
    shown = (block for block in page.blocks[start : start + 3] if not block.node.hidden)
    sentences = (_SENTENCE_END.split(block.text, maxsplit=1)[0] for block in shown)
    return any(_NOT_FOUND.fullmatch(_words(sentence)) for sentence in sentences)


def asks_for_scripts(page: Page) -> bool:
    """Return whether the page's only prose asks to wait or to turn scripts on."""
    blocks = (b for b in page.blocks[:BLOCKS_AFTER] if b.node.tag not in HEADINGS)
    texts = {block.text[:MAX_NOTICE_LENGTH].lower() for block in blocks}
    asking = set(filter(_SCRIPT_NEEDED.search, texts))
    return bool(asking) and all(len(text) < 30 for text in texts - asking)


def is_paywalled(
    page: Page, declared: Declared, selection: Selection, text: str
) -> bool:
    things = [*declared.stories, *declared.graph.pages]
    things += [part for thing in things for part in as_list(thing.get("hasPart"))]
    free = [one.get("isAccessibleForFree") for one in things if isinstance(one, dict)]
    free += declared.all_of("isaccessibleforfree")
    answers = {str(value).lower().rpartition("/")[2] for value in free}
    tier = (declared.first_of("article:content_tier") or "").lower()
    if "false" in answers or tier in ("locked", "metered"):
        return True
    if "true" in answers or len(text) > STUB_LENGTH:
        return False
    last = selection.blocks[-1] if selection.blocks else 0
    ending = page.blocks[max(0, last - LAST_BLOCKS) : last + 1 + BLOCKS_AFTER]
    return any(map(_is_barrier, ending))


def _words(text: str) -> str:
    return _MARKS.sub(" ", text[:MAX_HEADING_LENGTH].lower()).strip()


def _is_barrier(block: Block) -> bool:
    if block.node.hidden or len(block.text) > MAX_NOTICE_LENGTH:
        return False
    around = list(islice(block.node.lineage(), 3))
    if any(node.tag in ("nav", "aside", "footer") for node in around):
        return False
    labels = " ".join(node.label for node in around if node.tag not in ("body", "html"))
    return bool(_PAYWALL.search(block.text.lower()) or _PAYWALL_LABEL.search(labels))
