"""How a page's text is laid out: as one story, or as links to others."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from newsclip.extraction.dom import Block, Headline, Node, Page
from newsclip.extraction.dom.columns import Flags
from newsclip.extraction.dom.counts import Integers
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.text.languages import any_word
from newsclip.urls import host_of
from newsclip.urls.hints import looks_like_story

# Lengths are in letters, without spaces, and were set on the development pages.
UNSPACED_WEIGHT = 2.5  # the letters that a Chinese or Japanese character is worth
SENTENCE_LENGTH = 12  # with a full stop
PARAGRAPH_LENGTH = 70  # with or without
LINKED_HEADLINE_LENGTH = 18
LINK_SHARE = 0.7
TEASER_PARAGRAPHS = 2
TEASER_LENGTH = 500  # about a hundred words
STORY_LENGTH = 1500  # in one stretch; no teaser is this long
MIN_TEASERS = 2
LEADS_IN_CARD = 2  # its heading and a "Read more"
OPENING_BLOCKS = 20
SMALL_PAGE_ELEMENTS = 400  # reading every class of a larger page costs too much

_MORE = re.compile(rf"\W*{any_word('pager.continue')}")
_FURNITURE_TAGS = frozenset({"nav", "aside", "footer"})
_FURNITURE_LABEL = re.compile(
    r"related|sidebar|menu|\bnav|footer|pagina|pager|share|cookie|comment|most-?read"
)


@dataclass(frozen=True, slots=True)
class Layout:
    """Measures of a page without its menus, sidebars and footer."""

    length: float = 0
    links: int = 0  # blocks below the headline that link to another page of the site
    linked_headlines: int = 0
    teasers: int = 0  # short stretches of prose between such links
    own_prose: float = 0  # what is left without them
    own_paragraphs: int = 0
    cards: int = 0  # the stories that linked headings, overlays or "Read more" lead to
    opens_with_card: bool = False  # whose date and name are not the page's
    prose_outside_cards: float = 0
    longest_stretch: float = 0  # of prose between such links
    opening_prose: float = 0  # in the blocks that follow the headline
    opening_stretch: float = 0  # the longest stretch that starts among those blocks


def is_larger_than(page: Page, elements: int) -> bool:
    """Count all of the markup, since `page.nodes` may leave out menus and scripts."""
    if len(page.nodes) > elements:
        return True
    return next(islice(page.root.iter(), elements, None), None) is not None


def measure_layout(
    page: Page, headline: Headline | None, body: Sequence[int], body_length: int
) -> Layout:
    if not page.blocks:
        return Layout()
    core = _core_of(page, body) if body_length >= STORY_LENGTH else None
    columns, counts = page.columns, page.counts
    run_length = counts.length + (UNSPACED_WEIGHT - 1) * counts.unspaced
    length = columns.per_block(run_length)
    linked = columns.per_block(run_length * columns.run_linked)
    shown = headline.blocks if headline else range(0)
    is_small = not is_larger_than(page, SMALL_PAGE_ELEMENTS)
    kept = [*page.blocks[shown.start : shown.stop][:1], *filter(None, [core])]
    main = ~_furniture(page, kept, is_small) & (length > 0)
    if core is None or not core.node.hidden:
        main &= ~columns.block_hidden
    main[shown.start : shown.stop] = False

    is_link = linked >= LINK_SHARE * length
    is_long_link = linked >= LINKED_HEADLINE_LENGTH
    opens_with_link = columns.run_linked[columns.block_start] & is_long_link
    domain, link = _own_domain(page), np.zeros_like(main)
    inward = [one for one in page.links if _is_inward(one, domain)]
    worded = (x for x in inward if x.end > x.start and not page.runs[x.start].isdigit())
    link[[*map(page.position_of, worded)]] = True  # numbers are those of a pager
    link &= main & (is_link | opens_with_link)
    leads = [one for one in inward if _is_lead(page, one, shown.stop, main)]
    link[[page.position_of(lead) - (lead.start == lead.end) for lead in leads]] = True
    unlinked = length - linked
    is_sentence = (columns.per_block(counts.stops) > 0) & (unlinked >= SENTENCE_LENGTH)
    is_prose = main & ~is_link & (is_sentence | (unlinked >= PARAGRAPH_LENGTH))
    prose = unlinked * is_prose

    stretch = np.cumsum(link, dtype=np.int64)
    lengths, paragraphs = np.bincount(stretch, prose), np.bincount(stretch, is_prose)
    is_short = (paragraphs <= TEASER_PARAGRAPHS) & (lengths <= TEASER_LENGTH)
    teaser = is_short & (paragraphs > 0)
    if shown:
        teaser[stretch[shown.start]] = False
    if teaser[stretch[shown.start] :].sum() < MIN_TEASERS:
        teaser[:] = False
    own = (prose * ~teaser[stretch])[shown.stop :]
    opening = shown.stop + np.flatnonzero(main[shown.stop :])[:OPENING_BLOCKS]
    in_card = _in_cards(page, leads, shown.stop, stretch)
    return Layout(
        length=float(length[main].sum()),
        links=int(link[shown.stop :].sum()),
        linked_headlines=int((link & is_long_link).sum()),
        teasers=int(teaser.sum()),
        own_prose=float(own.sum()),
        own_paragraphs=int(np.count_nonzero(own)),
        cards=len({lead.attributes["href"].partition("#")[0] for lead in leads}),
        opens_with_card=bool(in_card[opening[:1]].any()),
        prose_outside_cards=float((prose * ~in_card)[shown.stop :].sum()),
        longest_stretch=float(lengths.max()),
        opening_prose=float(prose[opening].sum()),
        opening_stretch=float(lengths[stretch[opening]].max(initial=0)),
    )


def _is_lead(page: Page, link: Node, start: int, main: Flags) -> bool:
    """Return whether a link is one by which a teaser leads to its story."""
    is_empty = link.start == link.end
    at = page.position_of(link) - is_empty
    if at < start or not main[at] or link.hidden:
        return False
    if is_empty:
        is_marked = not len(link.element)  # it is laid over the whole teaser
    else:
        is_heading = page.blocks[at].node.tag in HEADINGS
        is_marked = is_heading or bool(_MORE.match(page.runs[link.start].lower()))
    return is_marked and looks_like_story(link.attributes["href"])


def _in_cards(page: Page, leads: list[Node], start: int, stretch: Integers) -> Flags:
    """Return the blocks that share an element with a lead, or follow its heading."""
    columns, is_lead = page.columns, np.zeros(len(page.nodes))
    is_lead[[lead.index for lead in leads]] = 1
    held = columns.inside(is_lead)
    below = page.blocks[start - 1].end if start else 0
    is_card = (held > 0) & (held <= LEADS_IN_CARD) & (columns.node_start >= below)
    places = (page.position_of(lead) for lead in leads if lead.end > lead.start)
    headings = [at for at in places if page.blocks[at].node.tag in HEADINGS]
    is_inside = columns.around(is_card.astype(float))[columns.block_node] > 0
    return is_inside | np.isin(stretch, stretch[headings])


def _core_of(page: Page, body: Sequence[int]) -> Block | None:
    """Return a paragraph from the middle of a body. What holds it is no sidebar."""
    later = (page.blocks[at] for at in body[len(body) // 2 :])
    return next((block for block in later if len(block.text) >= PARAGRAPH_LENGTH), None)


def _furniture(page: Page, kept: list[Block], is_small: bool) -> Flags:
    columns = page.columns
    marked = columns.has_tag(_FURNITURE_TAGS)
    if is_small:
        for node in page.nodes[2:]:
            if node.end > node.start and _FURNITURE_LABEL.search(node.label):
                marked[node.index] = True
    for block in kept:
        marked &= (columns.node_start > block.start) | (columns.node_end <= block.start)
    return columns.around(marked.astype(float))[columns.block_node] > 0


def _is_inward(link: Node, domain: str) -> bool:
    href = link.attributes["href"]
    return href[:1] != "#" and (":" not in href[:11] or domain in href)


def _own_domain(page: Page) -> str:
    """A saved page with no address belongs to the host that it links to most."""
    host = host_of(page.base_url)
    if not host:
        links = page.links[:SMALL_PAGE_ELEMENTS]
        hosts = Counter(host_of(link.attributes["href"]) for link in links)
        host = next((name for name, _ in hosts.most_common(2) if name), "")
    return ".".join(host.split(".")[-2:])
