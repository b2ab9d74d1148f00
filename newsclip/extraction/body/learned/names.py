"""What the names of elements say about the text in them."""

import re
from functools import lru_cache

import numpy as np

from newsclip.extraction.body import vocabulary
from newsclip.extraction.dom import Node
from newsclip.extraction.dom.columns import Flags

MAX_CLASS_LENGTH = 200  # characters that are read; the rest is styling

# The model reads the groups of words. Rules read the others, which are whole names.
GROUPS = (*vocabulary.NAME_GROUPS, "box", "note", "fact box")

_WORD = re.compile(r"[a-z]{2,30}|[A-Z][a-z]{1,30}")
_STEM = re.compile("|".join(vocabulary.NAME_STEMS))
_GROUP_OF_WORD = {
    word: group
    for group, words in vocabulary.NAME_GROUPS.items()
    for word in words.split()
}


def style_of(node: Node) -> bytes:
    """Return a node's tag, class, id and role, without their digits."""
    get = node.attributes.get
    role = get("itemprop") or get("role") or get("data-testid", "")
    names = f"{node.tag} {get('class', '')[:MAX_CLASS_LENGTH]} {get('id', '')} {role}"
    return names.encode().translate(None, b"0123456789")


def find_groups(styles: list[bytes]) -> Flags:
    """Return a row for each of `GROUPS`: which styles have a name in it."""
    found = np.zeros((len(GROUPS), len(styles)), bool)
    for style, names in enumerate(styles):
        for name in names.split():
            for row in _rows_of(name[:MAX_CLASS_LENGTH]):
                found[row, style] = True
    return found


@lru_cache(maxsize=16384)
def _rows_of(encoded: bytes) -> list[int]:
    name = encoded.decode(errors="ignore")
    if vocabulary.TAXONOMY.match(name):
        return []
    groups = {_group_of(word.lower()) for word in _WORD.findall(name)}
    joined = name.lower().replace("-", "").replace("_", "")
    if joined in vocabulary.BOXES:
        groups.add("box")
    if vocabulary.NOTE_NAME.search(joined):
        groups.add("note")
    if vocabulary.FACT_BOX_NAME.search(joined):
        groups.add("fact box")
    return [GROUPS.index(group) for group in groups if group]


def _group_of(word: str) -> str | None:
    stem = None if word in _GROUP_OF_WORD else _STEM.search(word)
    return _GROUP_OF_WORD.get(vocabulary.NAME_STEMS[stem[0]] if stem else word)
