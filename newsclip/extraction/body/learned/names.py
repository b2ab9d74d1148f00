"""What the names of elements say about the text in them."""

import re
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from newsclip.extraction.body import vocabulary
from newsclip.extraction.dom import Node
from newsclip.extraction.dom.columns import Flags

MAX_CLASS_LENGTH, MAX_STYLE_LENGTH = (
    200,
    400,
)  # characters that are read; the rest is styling

# The model reads the groups of words. Rules read the others, which are whole names.
GROUPS = (*vocabulary.NAME_GROUPS, "box", "note", "fact box")

_WORD = re.compile(r"[a-z]{2,30}|[A-Z][a-z]{1,30}")
_STEM = re.compile("|".join(vocabulary.NAME_STEMS))
_GROUP_OF_WORD = {
    word: group
    for group, words in vocabulary.NAME_GROUPS.items()
    for word in words.split()
}


def find_styles(nodes: Iterable[Node]) -> tuple[list[int], Flags]:
    """Return the number of each node's style, and which styles are in each of `GROUPS`.

    A style is a tag, class, id and role, without their digits. Number 0 has none.
    """
    names = [
        f"{node.tag} {get('class', '')[:MAX_CLASS_LENGTH]} {get('id', '')} "
        f"{get('itemprop') or get('role') or get('data-testid', '')}"
        for node in nodes
        for get in [node.attributes.get]
    ]
    lines = "\0".join(names).encode().translate(None, b"0123456789").split(b"\0")
    styles = {b"": 0}
    numbers = [styles.setdefault(line, len(styles)) for line in lines[: len(names)]]
    bits = np.array([_groups_of_style(one[:MAX_STYLE_LENGTH]) for one in styles])
    return numbers, bits >> np.arange(len(GROUPS))[:, None] & 1 > 0


@lru_cache(maxsize=4096)
def _groups_of_style(style: bytes) -> int:
    return reduce(or_, map(_groups_of_name, style.split()), 0)


@lru_cache(maxsize=16384)
def _groups_of_name(encoded: bytes) -> int:
    """Return a bit for each of `GROUPS`."""
    name = encoded.decode(errors="ignore")
    if vocabulary.TAXONOMY.match(name):
        return 0
    groups = {_group_of(word.lower()) for word in _WORD.findall(name)}
    joined = name.lower().replace("-", "").replace("_", "")
    if joined in vocabulary.BOXES:
        groups.add("box")
    if vocabulary.NOTE_NAME.search(joined):
        groups.add("note")
    if vocabulary.FACT_BOX_NAME.search(joined):
        groups.add("fact box")
    return sum(1 << GROUPS.index(group) for group in groups if group)


def _group_of(word: str) -> str | None:
    stem = None if word in _GROUP_OF_WORD else _STEM.search(word)
    return _GROUP_OF_WORD.get(vocabulary.NAME_STEMS[stem[0]] if stem else word)
