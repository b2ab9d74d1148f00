"""From a byline to the names in it."""

import re

from newsclip.extraction.dom import clean_text
from newsclip.text.dates import MONTHS
from newsclip.text.languages import any_word, words

MAX_BYLINE_LENGTH = 300
MAX_NAME_WORDS = 6  # "María del Carmen de la Fuente"
MAX_NAME_LENGTH = 60

OPENING = re.compile(
    rf"(?i)(?:{any_word('byline.before_by')} ){{0,2}}{any_word('byline.by')}(?: ?: ?| )"
    rf"|{any_word('byline.author', 'byline.credit')} ?[:：/／] ?"
)
_SURNAME = re.compile(rf"(?i:{any_word('byline.by_in_surnames')}) [A-Z]\S+")
_MAILBOX = re.compile(r"^[^\s@]+@\S+ \(([^()]+)\)$")  # as feeds write an author
_NOISE = re.compile(
    r"<[^<>]*>|\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|https?://\S+|(?<!\S)[^\s@]*@\S+"
)
_END = re.compile(
    rf" (?:{any_word('byline.after_names')}|(?i:{any_word('byline.other_credits')}))\b"
    r"| [-–—] |(?<![\w-])\d"
)
_BETWEEN = re.compile(rf"[,;|/&+·•、，／｜]| (?:{any_word('byline.and')}|And|AND|UND) ")
# "and" closes a list of names, so an employer or a place may follow the last one.
_AFFILIATION = re.compile(r" (?:and|und|et) [^,|]+, (?!and )([^,|]+?) ?(?:\||$)")
_AFFILIATIONS = frozenset(words("byline.affiliations"))
_NAME_AND_AFFILIATION = re.compile(
    r"(\b[^\Wa-z][\w.'’-]* (?!The )[^\Wa-z][\w'’-]+) "
    rf"(?=(?i:{any_word('byline.affiliations')})$)"
)
_JOINED_ROLE = re.compile(any_word("byline.joined_roles"))
# A common surname and two syllables, the last of which does not name a desk or a paper.
HANGUL_NAME = (
    "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진지엄채원천방]"
    "[가-힣]{2}(?<![부팀보청시군])"
)
_CJK_NAMES = re.compile(
    rf"[\u4e00-\u9fff]{{2,3}}(?: [\u4e00-\u9fff]{{2,3}})+"
    rf"|(?:{HANGUL_NAME} )+[가-힣]{{2,4}}"
)
_ACRONYM = re.compile("[A-Z]{3,4}")
_SUFFIX = re.compile(r", (?=(?:Jr|Sr|Inc|Ltd)\b)")
_SENTENCE_MARK = re.compile("[:：?!。→›©]")
_EDGES = ' :：-–—*"“”«»()[]'
_ROLES = frozenset(words("byline.roles"))
_PARTICLES = frozenset(words("byline.particles"))
_NOT_NAMES = frozenset(words("byline.not_names"))
_ACCOUNTS = frozenset(words("byline.accounts"))
_LABELS = frozenset(
    words("byline.by", "byline.before_by", "byline.author", "byline.credit")
)


def names_in(byline: str, *, shown: bool = False) -> list[str]:
    """Return the names. Text that is `shown` may be anything, so it is tested more."""
    text = clean_text(_NOISE.sub(" ", _MAILBOX.sub(r"\1", byline[:MAX_BYLINE_LENGTH])))
    if not shown and _SURNAME.fullmatch(text):
        return [text]
    text = _END.split(_SUFFIX.sub(" ", _without_opening(text)), maxsplit=1)[0]
    text = _NAME_AND_AFFILIATION.sub(r"\1, ", text)
    parts = [name for part in _BETWEEN.split(text) for name in _trimmed(part)]
    names = [name for name in parts if _is_name(name, shown)]
    tail = _AFFILIATION.search(text)
    if shown and len(names) > 2 and tail and tail[1] == names[-1]:
        names.pop()
    if len(names) < 2 or not text.startswith(f"{names[0]}, {names[1]}"):
        return names
    if " " in names[0]:  # "Anna Weber, Berlin"
        places = [n for n in names if n.istitle() or (shown and n.islower())]
        return [name for name in names if " " in name or name not in places]
    if len(names) == 2 and not shown and all(map(_is_one_name, names)):
        return [f"{names[1]} {names[0]}"]  # "Weber, Anna"
    return names


def is_person(name: str) -> bool:
    """Return whether a name is in full, and is not that of an agency or an account."""
    lower = name.lower()
    if lower in _AFFILIATIONS or not _ACCOUNTS.isdisjoint(re.split(r"[\s_-]", lower)):
        return False
    if lower == name.upper():  # a script without capitals, and perhaps without spaces
        return True
    return " " in name or bool(_ACRONYM.fullmatch(name))


def _is_one_name(text: str) -> bool:
    first, *initials = text.split()
    return first.istitle() and all(len(initial) <= 2 for initial in initials)


def _without_opening(text: str) -> str:
    opening = OPENING.match(text)
    return text[opening.end() :] if opening else text


def _trimmed(part: str) -> list[str]:
    name = _without_opening(_JOINED_ROLE.sub(" ", part).strip(_EDGES))
    if len(name.rpartition(" ")[2]) > 4:  # a full stop ends it, not "Jr."
        name = name.removesuffix(".")
    # Japanese has a space inside a name of four characters, and Chinese between names.
    return name.split() if len(name) > 5 and _CJK_NAMES.fullmatch(name) else [name]


def _is_name(name: str, shown: bool) -> bool:
    lower = name.lower()
    parts = lower.split()
    fits = 0 < len(parts) <= MAX_NAME_WORDS and 1 < len(name) <= MAX_NAME_LENGTH
    is_code = sum(map(str.isdigit, name)) >= sum(map(str.isalpha, name))  # "K_5528"
    if not fits or is_code or "{" in name:
        return False
    if lower in _NOT_NAMES or not _ROLES.isdisjoint(parts):
        return False
    if not shown:
        return True
    if lower in MONTHS or parts[0] in _NOT_NAMES or parts[-1] in _LABELS:
        return False
    small = [word for word in name.split() if word[0].islower()]
    is_capitalised = len(parts) == 1 or _PARTICLES.issuperset(small)
    return is_capitalised and not _SENTENCE_MARK.search(name)
