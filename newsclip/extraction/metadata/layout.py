"""How a page's text is laid out: as one story, or as leads to others."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from newsclip.extraction.dom import Block, Headline, Node, Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata.words.notices import WAYFINDING
from newsclip.urls import host_of

# Lengths are in letters, without spaces, and were set on the development pages.
UNSPACED_WEIGHT = (
    2.5  # a Chinese or Japanese character says as much as this many letters
)
SENTENCE_LENGTH = 12  # with a full stop
PARAGRAPH_LENGTH = 70  # with or without
LINKED_HEADLINE_LENGTH = 18
LINK_SHARE = 0.7
TEASER_PARAGRAPHS = 2
TEASER_LENGTH = 500  # about a hundred words
STORY_LENGTH = 1500  # in one stretch; no teaser is this long
MIN_TEASERS = 2
OPENING_BLOCKS = 20
SMALL_PAGE_ELEMENTS = (
    400  # reading every class of a larger page costs more than it tells
)

_WAYFINDING = re.compile(rf"[\W\d]+$|\W*(?:{'|'.join(WAYFINDING.split())})\b")
_FURNITURE_TAGS = frozenset({"nav", "aside", "footer"})
_FURNITURE_LABEL = re.compile(
    r"related|sidebar|menu|\bnav|footer|pagina|pager|share|cookie|comment|most-?read"
)


@dataclass(frozen=True, slots=True)
class Layout:
    """Menus, sidebars and footers are left out. A lead is a block that links to another page of the site."""

    blocks: int
    length: float
    leads: int  # below the headline
    linked_headlines: int
    teasers: int  # short stretches of prose between leads
    own_prose: float  # what is left without them
    own_paragraphs: int
    subheadings: int  # among the paragraphs of the extracted body; a portal has many more around it
    body_paragraphs: int
    longest_stretch: float  # of prose with no lead in it
    opening_prose: float  # in the blocks that follow the headline
    opening_stretch: float  # the longest stretch that starts among those blocks


def is_larger_than(page: Page, elements: int) -> bool:
    """By all of its markup: `page.nodes` may leave out menus and scripts."""
    return (
        len(page.nodes) > elements
        or next(islice(page.root.iter(), elements, None), None) is not None
    )


def measure_layout(
    page: Page, headline: Headline | None, body: Sequence[int], body_length: int
) -> Layout:
    if not page.blocks:
        return Layout(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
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

    opens_with_link = columns.run_linked[columns.block_start] & (
        linked >= LINKED_HEADLINE_LENGTH
    )
    lead = _within_site(
        page, main & ((linked >= LINK_SHARE * length) | opens_with_link), is_small
    )
    unlinked = length - linked
    is_sentence = (columns.per_block(counts.stops) > 0) & (unlinked >= SENTENCE_LENGTH)
    prose = unlinked * (
        main
        & (linked < LINK_SHARE * length)
        & (is_sentence | (unlinked >= PARAGRAPH_LENGTH))
    )

    stretch = np.cumsum(lead)
    lengths, paragraphs = np.bincount(stretch, prose), np.bincount(stretch, prose > 0)
    teaser = (
        (paragraphs > 0)
        & (paragraphs <= TEASER_PARAGRAPHS)
        & (lengths <= TEASER_LENGTH)
    )
    if shown and _prose_follows(page, shown, prose):
        teaser[stretch[shown.start]] = False
    if teaser[stretch[shown.start] :].sum() < MIN_TEASERS:
        teaser[:] = False
    own = (prose * ~teaser[stretch])[shown.stop :]
    opening = shown.stop + np.flatnonzero(main[shown.stop :])[:OPENING_BLOCKS]
    span = slice(body[0], body[-1] + 1) if body else slice(None)
    return Layout(
        blocks=int(main.sum()),
        length=float(length[main].sum()),
        leads=int(lead[shown.stop :].sum()),
        linked_headlines=int((lead & (linked >= LINKED_HEADLINE_LENGTH)).sum()),
        teasers=int(teaser.sum()),
        own_prose=float(own.sum()),
        own_paragraphs=int(np.count_nonzero(own)),
        subheadings=int(columns.has_tag(HEADINGS)[columns.block_node[span]].sum()),
        body_paragraphs=int(np.count_nonzero(unlinked[[*body]] >= PARAGRAPH_LENGTH)),
        longest_stretch=float(lengths.max()),
        opening_prose=float(prose[opening].sum()),
        opening_stretch=float(lengths[stretch[opening]].max(initial=0)),
    )


def _core_of(page: Page, body: Sequence[int]) -> Block | None:
    """A paragraph from the middle of a long body. Whatever holds it is no sidebar, and not hidden."""
    later = (page.blocks[at] for at in body[len(body) // 2 :])
    return next((block for block in later if len(block.text) >= PARAGRAPH_LENGTH), None)


def _furniture(page: Page, kept: list[Block], is_small: bool) -> Flags:
    columns = page.columns
    marked = columns.has_tag(_FURNITURE_TAGS)
    if is_small:
        labelled = (
            node for node in page.nodes[2:] if node.end > node.start and node.attributes
        )
        marked[
            [node.index for node in labelled if _FURNITURE_LABEL.search(node.label)]
        ] = True
    for block in kept:
        marked &= (columns.node_start > block.start) | (columns.node_end <= block.start)
    return columns.around(marked.astype(float))[columns.block_node] > 0


def _within_site(page: Page, blocks: Flags, is_small: bool) -> Flags:
    """A list article's linked subheadings lead off the site, and a live blog's times stay on the page."""
    columns, domain = page.columns, _own_domain(page)
    starts, ends = (
        columns.node_start[columns.link_node],
        columns.node_end[columns.link_node],
    )
    at = np.searchsorted(columns.block_start, starts, side="right") - 1
    asked = np.flatnonzero(blocks[at] & (ends > starts))
    targets = (
        (index, page.links[index].attributes["href"]) for index in asked.tolist()
    )
    inward = [
        index
        for index, to in targets
        if to[:1] != "#" and (":" not in to[:11] or domain in to)
    ]
    if is_small:
        inward = [
            index for index in inward if not _shows_the_way(page, page.links[index])
        ]
    result = np.zeros(len(blocks), bool)
    result[at[inward]] = True
    return result & blocks


def _own_domain(page: Page) -> str:
    """A saved page with no address belongs to the host that it links to most."""
    host = host_of(page.base_url)
    if not host:
        hosts = Counter(
            host_of(link.attributes["href"])
            for link in page.links[:SMALL_PAGE_ELEMENTS]
        )
        host = next((name for name, _ in hosts.most_common(2) if name), "")
    return ".".join(host.split(".")[-2:])


def _shows_the_way(page: Page, link: Node) -> bool:
    """Whether a link is part of a pager, or leads home."""
    text = page.runs[link.start].strip().lower()
    if link.attributes["href"] == "/" or link.attributes.get("rel") in ("next", "prev"):
        return True
    return len(text) < LINKED_HEADLINE_LENGTH and _WAYFINDING.match(text) is not None


def _prose_follows(page: Page, shown: range, prose: Floats) -> bool:
    """Whether prose comes straight after the headline, and not under a subheading of its own."""
    for block in page.blocks[shown.stop : shown.stop + 5]:
        if prose[block.index]:
            return True
        if block.node.tag in HEADINGS:
            return False
    return False
