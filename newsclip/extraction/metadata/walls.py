"""Pages that stand in a story's way: consent walls, challenges, blocks and outages.

A wall speaks to its reader, and of nothing but itself. A story under a cookie banner
has other prose too, and a story about captchas has a headline and credits of its own.
"""

import re

from rapidfuzz import fuzz

from newsclip.extraction.dom import Block, Page
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata.evidence import Findings
from newsclip.extraction.metadata.notices import is_heading_of
from newsclip.extraction.metadata.titles import letters_of
from newsclip.text.languages import any_pattern, any_word
from newsclip.urls import split_url
from newsclip.urls.hints import exact_day_in

PARAGRAPH_BYTES = 30  # a shorter line is a button or a label
SAMPLE_LENGTH = 500  # of each paragraph
MAX_OTHER_BYTES = 300  # on other subjects: a wall may greet the reader, or name a price
MAX_PARAGRAPHS = 60
MAX_STORY_LINKS = 15  # a wall links to its terms and its help pages
SAME_TITLE = 80  # in per cent

_SUBJECT = re.compile(any_word("walls.subjects"))
_HEADING = any_pattern("patterns.wall_heading")
_NOTICE = any_pattern("patterns.wall_notice")
_QUOTATION = re.compile(r'"[^"]{25,}"|[“„«‘「][^”“»」]{15,}[”“»’」]')


def is_wall(found: Findings) -> bool:
    if _has_own_headline(found) or not _reads_as_wall(found):
        return False
    # A front page's only unlinked prose may be its cookie banner.
    return found.layout.linked_headlines <= MAX_STORY_LINKS


def _reads_as_wall(found: Findings) -> bool:
    paragraphs = _prose_if_all_on_subject(found)
    if paragraphs is None:
        return False
    title = found.declared.site.strip_from(found.declared.title or "")
    headings = (found.headline.text if found.headline else "", title)
    if any(is_heading_of(_HEADING, heading) for heading in headings):
        return True
    # A banner beside a short story is not in its body, and not under its headline.
    texts = [text for index, text in paragraphs.items() if index in found.body]
    texts = texts or [*paragraphs.values()]
    is_notice = [bool(_NOTICE.search(_QUOTATION.sub("", text))) for text in texts]
    opens_on_subject = is_notice[:1] == [True] or any(map(_SUBJECT.search, texts[:1]))
    return opens_on_subject and (any(is_notice[:2]) or sum(is_notice) > 1)


def _prose_if_all_on_subject(found: Findings) -> dict[int, str] | None:
    """Return the paragraphs by block, or None once too many are on other things."""
    page, paragraphs, other_bytes = found.page, {}, 0
    # The body comes first, so that a story is known by its first paragraph or two.
    for index in (*found.body, *range(len(page.blocks))):
        if index not in paragraphs and _is_prose(page, block := page.blocks[index]):
            text = paragraphs[index] = block.text[:SAMPLE_LENGTH].lower()
            if not _SUBJECT.search(text):
                other_bytes += len(text.encode())
            if other_bytes > MAX_OTHER_BYTES:
                return None
            if len(paragraphs) == MAX_PARAGRAPHS:
                break
    return dict(sorted(paragraphs.items()))


def _is_prose(page: Page, block: Block) -> bool:
    if block.node.hidden or block.node.tag in HEADINGS:
        return False
    is_link = all(node.linked for node in page.run_nodes[block.start : block.end])
    return not is_link and len(block.text.encode()) >= PARAGRAPH_BYTES


def _has_own_headline(found: Findings) -> bool:
    """A wall may keep the story's URL and meta tags, but shows a heading of its own."""
    if not (found.headline and found.headline.blocks):
        return False
    shown, declared = letters_of(found.headline.text), found.declared
    title = declared.first_linked("headline") or declared.first_of("og:title")
    # A day in the URL is the story's, whatever page is served there.
    is_dated = found.dated and (declared.stories or not exact_day_in(declared.url))
    if (is_dated or found.signed) and (not title or _is_like(shown, title)):
        return True
    steps = split_url(declared.url).path.split("/")
    return any(_is_like(shown, step) for step in steps if step.count("-") > 1)


def _is_like(shown: str, title: str) -> bool:
    return fuzz.partial_ratio(shown, letters_of(title), score_cutoff=SAME_TITLE) > 0
