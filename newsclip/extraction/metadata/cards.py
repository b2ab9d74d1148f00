"""Section pages whose teasers are as long as stories, known by how they are built.

A card is some prose with a link to the story that it comes from.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from rapidfuzz import fuzz

from newsclip.extraction.dom import Node, Page
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata.evidence import Findings, is_home, is_index
from newsclip.extraction.metadata.layout import is_inward, own_domain
from newsclip.extraction.metadata.titles import letters_of
from newsclip.urls.hints import looks_like_story

MIN_CARDS = 3
MAX_LINKS = 200  # from the headline on
MORE_LENGTH = 30  # "Continue reading"
PROSE_BYTES = 70  # a shorter line is a heading, a date or a byline
INTRODUCTION_BYTES = 300
BODY_SHARE = 0.8
SAME_TITLE = 70  # in per cent


def kind_by_cards(found: Findings) -> str | None:
    """Return `listing`, or `article` for a round-up, if a page is made of cards."""
    if found.layout.teasers >= MIN_CARDS and _is_led_by_another_story(found):
        return "listing"
    if found.paywalled or (found.declared.stories and found.dated):
        return None
    page, url = found.page, found.declared.url
    start = found.headline.blocks.stop if found.headline else 0
    cards = _cards(page, start)
    if len(cards) < MIN_CARDS:
        return None
    if is_index(url) and not (is_home(url) or found.dated or found.signed):
        return "listing"  # a topic's page may have a long introduction
    above = range(start or min([*found.body, cards[0].start]), cards[0].start)
    held = {index for card in cards for index in card}
    in_cards = _prose(page, [index for index in found.body if index in held])
    if _prose(page, above) > INTRODUCTION_BYTES or not in_cards:
        return None
    if in_cards < BODY_SHARE * _prose(page, found.body):
        return None
    has_byline = start and above and found.dated and found.signed
    if not has_byline or is_index(url) or not looks_like_story(url):
        return "listing"
    # Teasers have dates and bylines of their own, and a round-up's parts have none.
    rest = (page.blocks[index] for index in held)
    lines = [
        x for x in rest if x.node.tag not in HEADINGS and not _prose(page, [x.index])
    ]
    return "article" if len(lines) < MIN_CARDS else None


def _is_led_by_another_story(found: Findings) -> bool:
    """A story's headline may link to itself, but then the page has it as its title."""
    page, headline, declared = found.page, found.headline, found.declared
    if not (headline and headline.blocks and declared.title and declared.url):
        return False
    node = page.run_nodes[page.blocks[headline.blocks.start].start]
    link = next((one for one in node.lineage() if one.tag == "a"), None)
    if not link or looks_like_story(declared.url) or not _target(page, link):
        return False
    title = letters_of(declared.site.strip_from(declared.title))
    return fuzz.partial_ratio(letters_of(headline.text), title) < SAME_TITLE


def _cards(page: Page, start: int) -> list[range]:
    """Return the blocks of each card from a block on."""
    leads = _leads(page, start)
    cards = []
    for before, lead, after in zip(
        [None, *leads], leads, [*leads[1:], None], strict=False
    ):
        card = lead
        while (parent := card.parent) and page.position_of(parent) >= start:
            if any(other and parent.contains(other) for other in (before, after)):
                break
            card = parent
        blocks = page.blocks_of(card)
        if len(blocks) == 1 and page.blocks[blocks.start].node.tag in HEADINGS:
            blocks = _section_under(page, card)
        if _prose(page, blocks[1:]):
            cards.append(blocks)
    return cards


def _leads(page: Page, start: int) -> list[Node]:
    """Return the first link to each story: a heading, an overlay or a "Read more"."""
    shown = (x for x in page.links if not x.hidden and page.position_of(x) >= start)
    domain, marked = own_domain(page), []
    for link in islice(shown, MAX_LINKS):
        if is_inward(link, domain) and (mark := _mark_of(page, link)):
            # Cards come from one template, so their links are nested alike.
            marked.append((link, (mark, page.columns.node_path[link.index])))
    counts = Counter(form for _, form in marked)
    leads: dict[str, Node] = {}
    for link, form in marked:
        if counts[form] >= MIN_CARDS and (target := _target(page, link)):
            leads.setdefault(target, link)
    return [*leads.values()]


def _mark_of(page: Page, link: Node) -> str | None:
    """Return what a link would have in common with those of the other cards."""
    if link.end == link.start:
        return None if len(link.element) else "an overlay"
    block = page.blocks[page.position_of(link)]
    if block.node.tag in HEADINGS:
        return "a heading"
    is_alone = block.start == link.start and len(block.text) <= MORE_LENGTH
    return block.text if is_alone else None


def _target(page: Page, link: Node) -> str | None:
    """Return the story that a link leads to, unless that is a part of this page."""
    href = link.attributes.get("href", "")
    url = page.resolve(href) or href
    is_own = "#" in url and not url.partition("#")[2].startswith("more")
    if is_own or url.partition("?")[0] == page.url or not looks_like_story(url):
        return None
    return url.partition("#")[0]


def _section_under(page: Page, heading: Node) -> range:
    first, last = page.position_of(heading), page.blocks_of(heading.parent or heading)
    later = range(first + 1, last.stop)
    ends = (index for index in later if page.blocks[index].node.tag in HEADINGS)
    return range(first, next(ends, last.stop))


def _prose(page: Page, blocks: Iterable[int]) -> int:
    lengths = (len(page.blocks[index].text.encode()) for index in blocks)
    return sum(length for length in lengths if length >= PROSE_BYTES)
