"""What the names of elements and the wording of blocks say about them."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from newsclip.extraction.body import vocabulary
from newsclip.extraction.body.learned import phrases
from newsclip.extraction.dom import Node
from newsclip.extraction.dom.columns import Flags

LONGEST_NAME = 200  # characters of an attribute that are read; the rest is styling
LONGEST_WORDING = 160  # characters of a block that are read for cues
LONGEST_LINE = 250  # a longer block that opens with a set phrase is prose
LONGEST_NOTICE = 500


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, words))})"


def _group_numbers(groups: dict[str, str]) -> dict[str, int]:
    numbered = enumerate(groups.values())
    return {word: number for number, words in numbered for word in words.split()}


_NAME_WORD = re.compile(r"[a-z]{2,30}|[A-Z][a-z]{1,30}")
_NAME_GROUP = _group_numbers(vocabulary.NAME_GROUPS)
_STEM = re.compile(_any_of(vocabulary.NAME_STEMS))
_CUE_GROUP = _group_numbers(vocabulary.CUE_GROUPS)
_UNSPACED_CUE_GROUP = _group_numbers(vocabulary.UNSPACED_CUE_GROUPS)
_UNSPACED_CUE = re.compile(_any_of(_UNSPACED_CUE_GROUP))
_CUE_GROUP |= _UNSPACED_CUE_GROUP

_ORNAMENT = r"[^\w\"'“„«‘]{0,5}"  # an arrow or a bracket, but no quotation mark
_LABEL = re.compile(rf"{_ORNAMENT}{_any_of(phrases.LABELS)}\s?([:：|»>】]|[-–—] |$)")
_APPEAL = re.compile(
    rf"{_ORNAMENT}(?={_any_of(phrases.APPEALS)}[ :,]).*{_any_of(phrases.CHANNELS)}"
)
_NOTICE = re.compile(_ORNAMENT + _any_of(phrases.NOTICES))
_EMBED = re.compile(_any_of(phrases.EMBEDS))
_CONSENT = re.compile(_any_of(phrases.CONSENTS))


def names_of(node: Node) -> bytes:
    """Return a node's tag, class, id and role, without their digits."""
    if not node.attributes:
        return node.tag.encode()
    get = node.attributes.get
    role = get("itemprop") or get("role") or get("data-testid", "")
    names = f"{node.tag} {get('class', '')[:LONGEST_NAME]} {get('id', '')} {role}"
    return names.encode().translate(None, b"0123456789")


def name_groups(styles: list[bytes]) -> Flags:
    """Return a row for each group of names: which styles have one of them."""
    found = np.zeros((len(vocabulary.NAME_GROUPS), len(styles)), bool)
    for style, names in enumerate(styles):
        for word in _NAME_WORD.findall(vocabulary.TAXONOMY.sub("", names.decode())):
            if (group := _name_group(word)) is not None:
                found[group, style] = True
    return found


@lru_cache(maxsize=16384)
def _name_group(word: str) -> int | None:
    word = word.lower()
    stem = None if word in _NAME_GROUP else _STEM.search(word)
    return _NAME_GROUP.get(vocabulary.NAME_STEMS[stem[0]] if stem else word)


def cue_groups(texts: list[str], unspaced: Flags) -> Flags:
    """Return a row for each group of cues: which texts have one of them."""
    found = np.zeros((len(vocabulary.CUE_GROUPS), len(texts)), bool)
    for block, text in enumerate(texts):
        opening = text[:LONGEST_WORDING].lower()
        words = _UNSPACED_CUE.findall(opening) if unspaced[block] else opening.split()
        for cue in _CUE_GROUP.keys() & words:
            found[_CUE_GROUP[cue], block] = True
    return found


def is_named_box(node: Node) -> bool:
    if node.tag in ("aside", "footer"):
        # In a quotation, it is the attribution.
        return not (node.parent and node.parent.tag == "blockquote")
    names = node.label[:LONGEST_NAME].replace("-", "").replace("_", "")
    return not vocabulary.BOXES.isdisjoint(names.split())


def is_notice(text: str) -> bool:
    return _NOTICE.match(text.lower()) is not None


def is_boilerplate(text: str) -> bool:
    """Whether a text is a pointer to another story, a credit, an appeal or a notice."""
    if len(text) > LONGEST_NOTICE:
        return False
    text = text.lower()
    if len(text) <= LONGEST_LINE and (_LABEL.match(text) or _APPEAL.match(text)):
        return True
    return is_notice(text) or bool(_EMBED.search(text) and _CONSENT.search(text))
