"""The patent's first step: what each element holds, and which are candidates."""

from dataclasses import dataclass, replace

import numpy as np

from newsclip.extraction.body.images import PICTURE_TAGS, ImageClass, classify
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.counts import Integers
from newsclip.options import Options

# Claim 5. The least plain length and words of a candidate are Clearly's.
CONTAINER_TAGS = {"body", "div", "td", "li", "article", "section", "main", "dd", "dt"}
MIN_TEXT, MIN_CJK_TEXT = (22, 5), (10, 2)
# Ours: one quoted name must not make a page CJK, as a single mark would in Clearly.
CJK_SHARE = 0.1


@dataclass(frozen=True)
class Tally:
    """For each of some nodes, the counts of what is visible inside it."""

    cjk: bool
    nodes: Integers
    after: Integers  # the index of the first node past it
    is_candidate: Flags
    length: Floats  # of plain text, which is text outside links
    words: Floats
    link_length: Floats
    link_words: Floats
    length_before: Floats  # of the plain text that precedes it
    words_before: Floats
    links: Floats
    large_images: Floats
    lesser_images: Floats  # small and skipped, which claim 4 weighs alike
    containers: Floats
    candidates: Floats
    pieces: Floats

    def of_candidates(self) -> "Tally":
        """Keep the root, which stands for the whole page, and the candidates."""
        nodes = np.append(0, np.flatnonzero(self.is_candidate))
        columns = {
            name: one[nodes] for name, one in vars(self).items() if name != "cjk"
        }
        return replace(self, **columns)


def take_tally(page: Page, options: Options) -> Tally:
    counts, columns = page.counts, page.columns
    cjk = bool(counts.unspaced.sum() > CJK_SHARE * counts.length.sum())
    run_words = counts.words + cjk * counts.cjk_words
    plain = ~columns.run_hidden & ~columns.run_linked
    linked = ~columns.run_hidden & columns.run_linked

    is_link, large, lesser = np.zeros((3, len(page.nodes)))
    is_link[columns.link_node] = ~columns.node_hidden[columns.link_node]
    for image in page.media:
        if image.tag in PICTURE_TAGS and not image.hidden:
            is_large = classify(image, options.blocked_hosts) is ImageClass.LARGE
            large[image.index], lesser[image.index] = is_large, not is_large

    length = columns.per_node(counts.length * plain)
    words, links = columns.per_node(run_words * plain), columns.inside(is_link)
    least_length, least_words = MIN_CJK_TEXT if cjk else MIN_TEXT
    is_container = columns.has_tag(CONTAINER_TAGS) & ~columns.node_hidden
    is_candidate = is_container & (length >= least_length) & (words >= least_words)
    is_candidate &= cjk | (2 * links < words)
    candidates = columns.inside(is_candidate)
    return Tally(
        cjk=cjk,
        nodes=np.arange(len(page.nodes)),
        after=columns.node_after,
        is_candidate=is_candidate,
        length=length,
        words=words,
        link_length=columns.per_node(counts.length * linked),
        link_words=columns.per_node(run_words * linked),
        length_before=columns.before(counts.length * plain),
        words_before=columns.before(run_words * plain),
        links=links,
        large_images=columns.inside(large),
        lesser_images=columns.inside(lesser),
        containers=columns.inside(is_container),
        candidates=candidates,
        pieces=columns.inside(is_candidate & (candidates == 0)),
    )
