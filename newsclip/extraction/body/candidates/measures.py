"""Containers, candidates and pieces (claim 5), and the ratios measured on them (claims 7 and 8)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.candidates.formulas import LINE
from newsclip.extraction.body.tally import Tally
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import Integers

CONTAINER_TAGS = frozenset(
    {"body", "div", "td", "li", "article", "section", "main", "dd", "dt"}
)
# The least plain length and words of a candidate, from Clearly.
LEAST_TEXT, LEAST_CJK_TEXT = (LINE / 3, 5), (10, 2)


@dataclass(frozen=True, slots=True)
class Candidates:
    """One value for each candidate, in document order. The first is the whole page."""

    cjk: bool
    nodes: Integers
    after: Integers  # the index of the first node past the candidate
    length: Floats  # of plain text
    words: Floats
    link_length: Floats
    link_words: Floats
    links: Floats
    large_images: Floats
    lesser_images: Floats
    containers: Floats
    candidates: Floats
    pieces: Floats
    length_before: Floats
    words_before: Floats
    closed_before: Integers  # how many candidates end before it starts


def list_candidates(page: Page, tally: Tally) -> Candidates:
    columns = page.columns
    is_container = columns.has_tag(CONTAINER_TAGS) & ~columns.node_hidden
    least_length, least_words = LEAST_CJK_TEXT if tally.cjk else LEAST_TEXT
    is_candidate = (
        is_container
        & (tally.plain_length >= least_length)
        & (tally.plain_words >= least_words)
    )
    if not tally.cjk:
        is_candidate &= 2 * tally.links < tally.plain_words
    candidates_inside = columns.inside(is_candidate)
    is_piece = is_candidate & (candidates_inside == 0)

    # The root stands for the whole page, since broken markup leaves text outside the body.
    nodes = np.concatenate(([0], np.flatnonzero(is_candidate)))
    after = columns.node_after[nodes]
    return Candidates(
        cjk=tally.cjk,
        nodes=nodes,
        after=after,
        length=tally.plain_length[nodes],
        words=tally.plain_words[nodes],
        link_length=tally.link_length[nodes],
        link_words=tally.link_words[nodes],
        links=tally.links[nodes],
        large_images=tally.large_images[nodes],
        lesser_images=tally.lesser_images[nodes],
        containers=columns.inside(is_container)[nodes],
        candidates=candidates_inside[nodes],
        pieces=columns.inside(is_piece)[nodes],
        length_before=tally.length_before[nodes],
        words_before=tally.words_before[nodes],
        closed_before=np.searchsorted(np.sort(after), nodes, side="right"),
    )


def _above(c: Candidates, before: Floats, reference: int) -> Floats:
    """Text from the reference's start to each candidate, damped when it comes in many small candidates."""
    damping = np.maximum(2, np.ceil((c.closed_before - c.closed_before[reference]) / 2))
    return (before - before[reference]) * (1 + 1 / damping) / 2  # type: ignore[no-any-return]


def _over(part: Floats, whole: Floats) -> Floats:
    return part / np.maximum(whole, 1)


def _fewer(counts: Floats, reference: int) -> Floats:
    return 1 - counts / (counts[reference] + 1)  # type: ignore[no-any-return]


def _less_excess(counts: Floats, reference: int) -> Floats:
    return 1 - np.maximum(0, counts - counts[reference] / 4) / (counts[reference] + 1)  # type: ignore[no-any-return]


# Each gives 1 at best, for the candidates `c` against the reference candidate `r`.
MEASURES: dict[str, Callable[[Candidates, int], Floats]] = {
    "length share": lambda c, r: _over(c.length, c.length[r]),
    "word share": lambda c, r: _over(c.words, c.words[r]),
    "length above to reference": lambda c, r: (
        1 - _over(_above(c, c.length_before, r), c.length[r])
    ),
    "words above to reference": lambda c, r: (
        1 - _over(_above(c, c.words_before, r), c.words[r])
    ),
    "length above to own": lambda c, r: (
        1 - _over(_above(c, c.length_before, r), c.length)
    ),
    "words above to own": lambda c, r: 1 - _over(_above(c, c.words_before, r), c.words),
    "link length to reference": lambda c, r: _fewer(c.link_length, r),
    "link words to reference": lambda c, r: _fewer(c.link_words, r),
    "links to reference": lambda c, r: _fewer(c.links, r),
    "link length to own plain": lambda c, r: 1 - _over(c.link_length, c.length),
    "link words to own plain": lambda c, r: 1 - _over(c.link_words, c.words),
    "link length to own text": lambda c, r: (
        1 - _over(c.link_length, c.length + c.link_length)
    ),
    "link words to own text": lambda c, r: (
        1 - _over(c.link_words, c.words + c.link_words)
    ),
    "links to own words": lambda c, r: 1 - _over(2 * c.links, c.words),
    "candidates to reference": lambda c, r: _fewer(c.candidates, r),
    "containers to reference": lambda c, r: _fewer(c.containers, r),
    "pieces to reference": lambda c, r: _fewer(c.pieces, r),
    "excess candidates": lambda c, r: _less_excess(c.candidates, r),
    "excess containers": lambda c, r: _less_excess(c.containers, r),
    "excess pieces": lambda c, r: _less_excess(c.pieces, r),
}
