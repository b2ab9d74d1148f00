"""What the names of elements and the wording of blocks hint at."""

import re
from functools import lru_cache

import numpy as np

from newsclip.content.learned.vocabulary import CUE_GROUPS, NAME_GROUPS, UNSPACED_CUE_GROUPS
from newsclip.page import Node
from newsclip.page.counts import Integers

LONGEST_NAME = 200  # characters of class names read; the rest is styling
LONGEST_WORDING = 160  # characters of a block read; furniture shows itself early

_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]{2,}(?![a-z])")
# Publishing systems copy a post's tags and categories into its class names.
_TAXONOMY = re.compile(r"(?<!\S)(?:tag|category|author|topic|has|no|with)-\S+")
_UNSPACED_CUE = re.compile("|".join(cue for cues in UNSPACED_CUE_GROUPS.values() for cue in cues.split()))


def _bits(groups: dict[str, str]) -> dict[str, int]:
    return {word: 1 << bit for bit, words in enumerate(groups.values()) for word in words.split()}


_NAME_BITS = _bits(NAME_GROUPS)
_CUE_BITS = _bits(CUE_GROUPS) | _bits(UNSPACED_CUE_GROUPS)

Name = tuple[str, str | None, str | None, str | None]


def name_of(node: Node) -> Name:
    get = node.attributes.get
    return node.tag, get("class"), get("id"), get("itemprop") or get("role") or get("data-testid")


def read_name(name: Name) -> tuple[int, tuple[str, ...]]:
    """The groups that a name's words belong to, as bits, and the words."""
    tag, classes, identifier, role = name
    return _read_name(
        tag[:20], f"{identifier or ''} {classes or ''}"[:LONGEST_NAME], (role or "")[:LONGEST_NAME]
    )


@lru_cache(maxsize=4096)
def _read_name(tag: str, names: str, role: str) -> tuple[int, tuple[str, ...]]:
    if len(names) > 40:
        names = _TAXONOMY.sub("", names)
    words = " ".join(_NAME_WORD.findall(f"{names} {role}")).lower().split()
    words += (f"<{tag}>", f"<{role.lower()}>") if role else (f"<{tag}>",)
    bits = 0
    for word in _NAME_BITS.keys() & words:
        bits |= _NAME_BITS[word]
    return bits, tuple(words)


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
