"""The patent's first step: what each element of the page holds, with its items classified."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.images import PICTURE_TAGS, ImageClass, classify
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Floats
from newsclip.options import Options

# Ours: one quoted name must not make a page CJK, as a single mark would in Clearly.
CJK_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Tally:
    """One value for each node, over what is visible inside it. Plain text is text outside links."""

    cjk: bool
    plain_length: Floats
    plain_words: Floats
    link_length: Floats
    link_words: Floats
    links: Floats
    large_images: Floats
    lesser_images: Floats  # small and skipped, which claim 4 weighs alike
    length_before: Floats  # of the plain text that precedes the node
    words_before: Floats


def take_tally(page: Page, options: Options) -> Tally:
    counts, columns = page.counts, page.columns
    cjk = bool(counts.unspaced.sum() > CJK_SHARE * counts.length.sum())
    words = counts.words + counts.cjk_words if cjk else counts.words
    plain, linked = (
        ~columns.run_hidden & ~columns.run_linked,
        ~columns.run_hidden & columns.run_linked,
    )

    links, large, lesser = np.zeros((3, len(page.nodes)))
    links[columns.link_node] = ~columns.node_hidden[columns.link_node]
    for image in page.media:
        if image.tag in PICTURE_TAGS and not image.hidden:
            (
                large
                if classify(image, options.blocked_hosts) is ImageClass.LARGE
                else lesser
            )[image.index] = 1

    return Tally(
        cjk=cjk,
        plain_length=columns.per_node(counts.length * plain),
        plain_words=columns.per_node(words * plain),
        link_length=columns.per_node(counts.length * linked),
        link_words=columns.per_node(words * linked),
        links=columns.inside(links),
        large_images=columns.inside(large),
        lesser_images=columns.inside(lesser),
        length_before=columns.before(counts.length * plain),
        words_before=columns.before(words * plain),
    )
