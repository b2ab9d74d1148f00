"""From a byline to the names in it."""

import re

from newsclip.extraction.dom import clean_text
from newsclip.extraction.metadata.words import bylines
from newsclip.extraction.metadata.words.calendar import MONTHS

MAX_BYLINE_LENGTH = 300
MAX_NAME_WORDS = 6  # "María del Carmen de la Fuente"
MAX_NAME_LENGTH = 60


def _any_word(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


OPENING = re.compile(
    rf"(?:{_any_word(bylines.BEFORE_BY)} ){{0,2}}{_any_word(bylines.BY)}(?: ?: ?| )"
    rf"|{_any_word(bylines.AUTHOR)} ?[:：/／] ?",
    re.IGNORECASE,
)
_SURNAME = re.compile(
    rf"(?i:{_any_word(bylines.AMBIGUOUS_BY)}) [A-Z]\S+"
)  # "Di Stefano"
_MAILBOX = re.compile(r"^[^\s@]+@\S+ \(([^()]+)\)$")  # as feeds write an author
_NOISE = re.compile(
    r"<[^<>]*>|\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|https?://\S+|(?<!\S)[^\s@]*@\S+"
)
_END = re.compile(rf" {_any_word(bylines.AFTER_NAMES)}\b| [-–—] |(?<![\w-])\d")
_BETWEEN = re.compile(rf"[,;|/&+·•、，／｜]| (?:{_any_word(bylines.AND)}|And|AND|UND) ")
# "and" closes a list of names, so what follows the last one is their employer or their place.
_AFFILIATION = re.compile(r" (?:and|und|et) [^,|]+, (?!and )([^,|]+?) ?(?:\||$)")
_JOINED_ROLE = re.compile(_any_word(bylines.JOINED_ROLES))
_CJK_NAMES = re.compile(r"[\u4e00-\u9fff]{2,3}(?: [\u4e00-\u9fff]{2,3})+")
_SUFFIX = re.compile(r", (?=(?:Jr|Sr|Inc|Ltd)\b)")
_SENTENCE_MARK = re.compile("[:：?!。→›]")
_EDGES = ' :：-–—*"“”«»()[]'
_ROLES, _PARTICLES = (
    frozenset(bylines.ROLES.split()),
    frozenset(bylines.PARTICLES.split()),
)
_NOT_NAMES = frozenset(bylines.NOT_NAMES.split())
_LABELS = frozenset(f"{bylines.BY} {bylines.BEFORE_BY} {bylines.AUTHOR}".split())


def names_in(byline: str, *, shown: bool = False) -> list[str]:
    """Text that is `shown` on the page may be anything, so more is asked of it than of a declared name."""
    text = clean_text(_NOISE.sub(" ", _MAILBOX.sub(r"\1", byline[:MAX_BYLINE_LENGTH])))
    if not shown and _SURNAME.fullmatch(text):
        return [text]
    text = _without_opening(text)
    text = _END.split(_SUFFIX.sub(" ", text), maxsplit=1)[0]
    names = [
        name
        for part in _BETWEEN.split(text)
        for name in _trimmed(part)
        if _is_name(name, shown)
    ]
    if (
        shown
        and len(names) > 2
        and (tail := _AFFILIATION.search(text))
        and tail[1] == names[-1]
    ):
        names.pop()
    if len(names) < 2 or not text.startswith(f"{names[0]}, {names[1]}"):
        return names
    if " " in names[0]:  # "Anna Weber, Berlin"
        return [
            name
            for name in names
            if " " in name or not (name.istitle() or (shown and name.islower()))
        ]
    is_inverted = (
        len(names) == 2 and not shown and all(map(_is_one_name, names))
    )  # "Weber, Anna"
    return [f"{names[1]} {names[0]}"] if is_inverted else names


def _is_one_name(text: str) -> bool:
    first, *initials = text.split()
    return first.istitle() and all(len(initial) <= 2 for initial in initials)


def _without_opening(text: str) -> str:
    opening = OPENING.match(text)
    return text[opening.end() :] if opening else text


def _trimmed(part: str) -> list[str]:
    name = _without_opening(_JOINED_ROLE.sub(" ", part).strip(_EDGES))
    if (
        name.endswith(".") and len(name.rpartition(" ")[2]) > 4
    ):  # a full stop, not "Jr."
        name = name[:-1]
    # Japanese puts a space inside a name of four characters; Chinese puts one between names.
    return name.split() if len(name) > 5 and _CJK_NAMES.fullmatch(name) else [name]


def _is_name(name: str, shown: bool) -> bool:
    words = name.lower().split()
    if (
        not 0 < len(words) <= MAX_NAME_WORDS
        or not 1 < len(name) <= MAX_NAME_LENGTH
        or "{" in name
    ):
        return False
    if (
        not any(map(str.isalpha, name))
        or name.lower() in _NOT_NAMES
        or not _ROLES.isdisjoint(words)
    ):
        return False
    if not shown:
        return True
    if (
        name.lower() in MONTHS
        or words[0] in _NOT_NAMES
        or words[-1] in _LABELS
        or _SENTENCE_MARK.search(name)
    ):
        return False
    return len(words) == 1 or all(
        not word[0].islower() or word in _PARTICLES for word in name.split()
    )
