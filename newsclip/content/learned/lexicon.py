"""Learned weights of single words, in names and in text, which correct the first stage."""

from collections.abc import Iterator, Mapping
from itertools import repeat

import numpy as np

from newsclip.content.learned.features import Features
from newsclip.content.learned.hints import wording_of
from newsclip.content.learned.layout import Layout, shifted
from newsclip.page.columns import Floats
from newsclip.page.counts import Integers

Lexicon = Mapping[str, Mapping[str, float]]  # "names" and "words"

LARGEST_SHARE = 0.5  # a node that holds more of the body than this is a wrapper, whatever its name


def named_parts(layout: Layout, chances: Floats, blocks: Integers) -> Integers:
    """The nodes whose names bear on some of the given blocks."""
    mass, chosen = layout.per_node(layout.length * chances), np.zeros(len(chances))
    chosen[blocks] = 1
    return np.flatnonzero((layout.per_node(chosen) > 0) & (mass <= LARGEST_SHARE * mass[0]))


def words_of(layout: Layout, blocks: Integers) -> Iterator[list[str]]:
    for block in blocks.tolist():
        words = wording_of(layout.texts[block])
        yield [*words, f"^{words[0]}", f"^{' '.join(words[:2])} "] if words else []


def describe_wording(layout: Layout, chances: Floats, blocks: Integers, lexicon: Lexicon) -> Features:
    nodes = named_parts(layout, chances, blocks)
    by_name, names = np.zeros((2, len(layout.name_words))), np.zeros((2, len(layout.first)))
    for name in set(layout.name[nodes].tolist()):
        weights = [*map(lexicon["names"].get, layout.name_words[name], repeat(0.0))]
        by_name[0, name], by_name[1, name] = min(weights), max(weights)
    names[:, nodes] = by_name[:, layout.name[nodes]]
    yield "names against", layout.over_holders(np.minimum(names[0], 0))
    yield "names for", layout.over_holders(np.maximum(names[1], 0))

    known = [[*filter(None, map(lexicon["words"].get, wording)), 0.0] for wording in words_of(layout, blocks)]
    words = np.zeros((2, len(chances)))
    words[:, blocks] = [*map(sum, known)], [*map(min, known)]
    yield "words", words[0]
    yield "worst word", words[1]
    yield "words -1", shifted(words[0], -1)
    yield (
        "ancestor words",
        layout.per_node(words[1])[layout.ancestors[0]] / (layout.last - layout.first)[layout.ancestors[0]],
    )
