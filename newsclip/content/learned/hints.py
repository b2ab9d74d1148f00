"""What the names of elements and the wording of blocks hint at."""

import re
from functools import lru_cache

import numpy as np

from newsclip.content.learned.vocabulary import CUE_GROUPS, NAME_GROUPS, NAME_STEMS, UNSPACED_CUE_GROUPS
from newsclip.page import Node
from newsclip.page.counts import Integers

LONGEST_NAME = 200  # characters of class names read; the rest is styling
LONGEST_WORDING = 160  # characters of a block read; furniture shows itself early

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]{2,}(?![a-z])")
# Publishing systems copy a post's tags and categories into its class names.
_TAXONOMY = ("tag-", "category-", "topic-", "has-", "no-", "with-")
_PARTS = ("list", "links", "cloud", "item", "title")
_UNSPACED_CUE = re.compile("|".join(cue for cues in UNSPACED_CUE_GROUPS.values() for cue in cues.split()))


def _bits(groups: dict[str, str]) -> dict[str, int]:
    return {word: 1 << bit for bit, words in enumerate(groups.values()) for word in words.split()}


_NAME_BITS = _bits(NAME_GROUPS)
_CUE_BITS = _bits(CUE_GROUPS) | _bits(UNSPACED_CUE_GROUPS)

_STEMS = re.compile("|".join(NAME_STEMS))

Name = tuple[int, tuple[str, ...]]  # the groups that its words belong to, as bits, and the words


def read_names(nodes: list[Node]) -> list[Name]:
    return [
        _read_name(
            node.tag[:20],
            attributes.get("class", "")[:LONGEST_NAME],
            attributes.get("id", "")[:LONGEST_NAME],
            (attributes.get("itemprop") or attributes.get("role") or attributes.get("data-testid", ""))[
                :LONGEST_NAME
            ],
        )
        if (attributes := node.attributes)
        else _read_name(node.tag[:20], "", "", "")
        for node in nodes
    ]


@lru_cache(maxsize=4096)
def _read_name(tag: str, classes: str, identifier: str, role: str) -> Name:
    bits = _NAME_BITS.get(f"<{tag}>", 0) | _NAME_BITS.get(f"<{role.lower()}>", 0)
    words: tuple[str, ...] = (f"<{tag}>",)
    for piece in f"{identifier} {classes} {role}".split():
        piece_bits, piece_words = _read_piece(piece)
        bits |= piece_bits
        words += piece_words
    return bits, words


@lru_cache(maxsize=8192)
def _read_piece(piece: str) -> Name:
    if piece.startswith(_TAXONOMY) and not piece.endswith(_PARTS):
        return 0, ()
    words = tuple(map(str.lower, _NAME_WORD.findall(piece)))
    bits = 0
    for word in (*words, *_STEMS.findall(piece.lower())):
        bits |= _NAME_BITS.get(NAME_STEMS.get(word, word), 0)
    return bits, words


def wording_of(text: str) -> list[str]:
    return text[:LONGEST_WORDING].lower().split()


def cues_in(text: str, unspaced: bool) -> int:
    bits = 0
    for cue in (
        _UNSPACED_CUE.findall(text, 0, LONGEST_WORDING) if unspaced else _CUE_BITS.keys() & wording_of(text)
    ):
        bits |= _CUE_BITS[cue]
    return bits


def unpack(bits: list[int] | Integers, groups: dict[str, str]) -> Integers:
    """One row of ones and zeros for each group."""
    return (np.asarray(bits) >> np.arange(len(groups))[:, None]) & 1
