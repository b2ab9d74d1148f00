"""From a byline to the names in it."""

import re

from newsclip.metadata.words import bylines
from newsclip.metadata.words.calendar import MONTHS
from newsclip.page import clean_text

MAX_BYLINE_LENGTH = 300
MAX_NAME_WORDS = 6  # "María del Carmen de la Fuente"
MAX_NAME_LENGTH = 60

_BY = "|".join(sorted(bylines.BY, key=len, reverse=True))
_JOINED_ROLES = "|".join(bylines.JOINED_ROLES)
# "Di Stefano" and "Von der Leyen" are names, but "Di Marco Rossi" and "Von Anna Weber" are bylines.
OPENING = re.compile(
    rf"(?!(?:di|von|av|af) \S+$)(?:{_BY})(?: ?: ?| )|(?:{'|'.join(bylines.AUTHOR)}) ?[:：/／] ?|(?:von|di|av|af) (?=(?-i:[a-z]))",
    re.IGNORECASE,
)
_NOISE = re.compile(r"<[^<>]*>|\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|https?://\S+|(?<!\S)[^\s@]*@\S+")
_END = re.compile(rf" (?:{'|'.join(bylines.AFTER_NAMES)}|Updated|Published|Posted)\b| [-–—] |(?<![^\W\d])\d")
_BETWEEN = re.compile(rf"[,;|/&+·•、，／｜]| (?:{'|'.join(bylines.AND)}|And|AND|UND) ")
_JOINED_ROLE = re.compile(_JOINED_ROLES)
_CJK_NAMES = re.compile(r"[\u4e00-\u9fff]{2,3}(?: [\u4e00-\u9fff]{2,3})+")
_EDGES = ' :：-–—*"“”«»()[]'
_SUFFIX = re.compile(r", (?=(?:Jr|Sr|Inc|Ltd)\b)")


def names_in(byline: str, *, shown: bool = False) -> list[str]:
    """Text that is `shown` on the page may be anything, so more is asked of it than of a declared name."""
    text = clean_text(_NOISE.sub(" ", byline[:MAX_BYLINE_LENGTH]))
    if opening := OPENING.match(text):
        text = text[opening.end() :]
    text = _END.split(_SUFFIX.sub(" ", text), maxsplit=1)[0]
    names = []
    for part in _BETWEEN.split(text):
        name = _JOINED_ROLE.sub(" ", part).strip(_EDGES)
        if names and (opening := OPENING.match(name)):
            name = name[opening.end() :]
        if name.endswith(".") and len(name.rpartition(" ")[2]) > 4:
            name = name[:-1]
        names += name.split() if _is_chinese_list(name) else [name]
    names = [name for name in names if _is_name(name, shown)]
    if len(names) == 2 and text == ", ".join(names) and not shown and " " not in "".join(names):
        return [" ".join(reversed(names))] if all(map(str.istitle, names)) else names  # "Weber, Anna"
    if len(names) > 1 and " " in names[0] and text.startswith(f"{names[0]}, {names[1]}"):
        return [name for name in names if " " in name or not name.istitle()]  # "Anna Weber, Berlin"
    return names


def _is_chinese_list(text: str) -> bool:
    """Japanese puts a space inside a name of four characters; Chinese puts one between names."""
    return len(text) > 5 and _CJK_NAMES.fullmatch(text) is not None


def _is_name(name: str, shown: bool) -> bool:
    words, folded = name.split(), name.lower()
    if not 0 < len(words) <= MAX_NAME_WORDS or not 1 < len(name) <= MAX_NAME_LENGTH:
        return False
    if not any(map(str.isalpha, name)) or folded in bylines.NOT_NAMES or "{" in name:
        return False
    if not bylines.ROLES.isdisjoint(folded.split()):
        return False
    if not shown:
        return True
    if (
        folded in MONTHS
        or folded.split()[0] in bylines.NOT_NAMES - {"the", "min"}
        or re.search("[:：?!。]", name)
    ):
        return False
    return len(words) == 1 or all(not word[0].islower() or word in bylines.PARTICLES for word in words)
