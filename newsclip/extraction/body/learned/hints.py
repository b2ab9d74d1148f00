"""What the names of elements and the wording of blocks hint at."""

import re
from functools import lru_cache

import numpy as np

from newsclip.extraction.body.learned.vocabulary import (
    BOX_ENDINGS,
    BOX_NAMES,
    CUE_GROUPS,
    NAME_GROUPS,
    NAME_STEMS,
    UNSPACED_CUE_GROUPS,
)
from newsclip.extraction.dom import Node
from newsclip.extraction.dom.counts import Integers

LONGEST_NAME = 200  # characters of class names read; the rest is styling
LONGEST_WORDING = 160  # characters of a block read; furniture shows itself early

_NAME_WORD = re.compile(r"[a-z]{2,30}|[A-Z][a-z]{1,30}|\0")
# Publishing systems copy a post's tags and categories into its class names.
_TAXONOMY = re.compile(
    r" (?:tag|category|topic|has|no|with)-(?!list|links|cloud|item|title)[^\s\0]+"
)
_UNSPACED_CUE = re.compile(
    "|".join(cue for cues in UNSPACED_CUE_GROUPS.values() for cue in cues.split())
)


def _bits(groups: dict[str, str]) -> dict[str, int]:
    return {
        word: 1 << bit
        for bit, words in enumerate(groups.values())
        for word in words.split()
    }


_NAME_BITS = _bits(NAME_GROUPS)
_CUE_BITS = _bits(CUE_GROUPS) | _bits(UNSPACED_CUE_GROUPS)

_CUES = frozenset(_CUE_BITS)
_STEMS = re.compile("|".join(NAME_STEMS))

_END_OF_NAME = 1 << len(NAME_GROUPS)

_BOX_TAGS = ("aside", "footer")
_JOINERS = str.maketrans("", "", "-_")
_BOXES = frozenset(
    (name + ending).translate(_JOINERS)
    for name in BOX_NAMES.split()
    for ending in ("", *BOX_ENDINGS.split())
)
# The groups that those names are in, so that few nodes need be asked.
BOX_BITS = sum(
    {_NAME_BITS[name.partition("-")[0]] for name in (*BOX_NAMES.split(), *_BOX_TAGS)}
)


def read_names(nodes: list[Node]) -> tuple[Integers, Integers]:
    """For each node: a number that nodes of one style share, and the groups of its names as bits."""
    names = [
        f"{node.tag} {given.get('class', '')[:LONGEST_NAME]} {given.get('id', '')[:LONGEST_NAME]} "
        f"{(given.get('itemprop') or given.get('role') or given.get('data-testid', ''))[:LONGEST_NAME]}"
        if (given := node.attributes)
        else node.tag
        for node in nodes
    ]
    # Names are read together, since a call for each would cost more than the reading.
    styles = (
        "\0".join(names).encode().translate(None, b"0123456789").decode().split("\0")
    )
    numbers = {style: number for number, style in enumerate(dict.fromkeys(styles))}
    style = np.fromiter(map(numbers.__getitem__, styles), np.int64, len(styles))
    words = _NAME_WORD.findall(_TAXONOMY.sub("", "\0" + "\0".join(numbers)))
    bits = np.fromiter(map(_word_bits, words), np.int64, len(words))
    return style, np.bitwise_or.reduceat(bits, np.flatnonzero(bits == _END_OF_NAME))[
        style
    ]


@lru_cache(maxsize=16384)
def _word_bits(word: str) -> int:
    if word == "\0":
        return _END_OF_NAME
    word = word.lower()
    stem = None if word in _NAME_BITS else _STEMS.search(word)
    return _NAME_BITS.get(NAME_STEMS[stem[0]] if stem else word, 0)


def names_a_box(node: Node) -> bool:
    if node.tag in _BOX_TAGS:
        return not (
            node.parent and node.parent.tag == "blockquote"
        )  # there it is the attribution
    return not _BOXES.isdisjoint(node.label[:LONGEST_NAME].translate(_JOINERS).split())


def cues_in(text: str, unspaced: bool) -> int:
    opening = text[:LONGEST_WORDING]
    bits = 0
    for cue in (
        _UNSPACED_CUE.findall(opening)
        if unspaced
        else _CUES.intersection(opening.lower().split())
    ):
        bits |= _CUE_BITS[cue]
    return bits


def unpack(bits: list[int] | Integers, groups: dict[str, str]) -> Integers:
    """One row of ones and zeros for each group."""
    return (np.asarray(bits, np.int64) >> np.arange(len(groups))[:, None]) & 1
