"""What anchor text says of its link (claims 34 and 35), and which text is a pager's."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from newsclip.extraction.dom import Node, Page
from newsclip.extraction.pagination import patterns
from newsclip.text.languages import any_word, words

Says = Literal[
    "next page", "next", "rest", "previous", "number", "single page", "other", "nothing"
]

MAX_LEAD_LENGTH = 40  # "Lesen Sie auf der nächsten Seite" fits; a headline seldom does
MAX_PAGER_LENGTH = 250  # some fifty page numbers and the words around them
_MAX_WORDS_WITH_NEXT = 3  # in more words than these, "next" is part of a sentence

_FORWARD_ARROWS = ">›»→⇒⟩〉≫▶►▸❯➔➜➡"
_BACKWARD_ARROWS = "<‹«←⇐⟨〈≪◀◄◂❮⬅"
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = r"\s!-/:-@\[-`{-~\xa1-\xbf\u2010-\u2bff\u3000-\u303f\ue000-\uf8ff\ufe0f"
_TOKEN = re.compile(rf"\d+|[^\d{_MARKS}]+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LEAD_END = re.compile(f"[:|「【】{_FORWARD_ARROWS}]| [-–—] ")
_COUNTER = re.compile(
    rf"(\d(?<![\d/].)\d{{0,2}}) ?(?:/|{any_word('pager.of')})"
    r" ?(\d{1,3})(?![\d/]| \d\d?:)"
)
# In any words: "Síða 1 af 3", "1. oldal / 3", "3ページ中1ページ目".
_WORD = r"[^\d\s.,:;()/|–—-]{1,12}"
_COUNTER_SHAPE = re.compile(
    rf"\W?(?:{_WORD} ?){{0,2}}(\d{{1,3}})\.? ?"
    rf"((?:{_WORD} ?){{1,2}}[/|]?|[/|]) ?(\d{{1,3}}) ?(?:{_WORD})?\W?"
)
_MAX_COUNTER_LENGTH = 32
_CONTENTS_ENTRY = re.compile(r"([0-9]{1,2})[.)] \D")  # "2. What it will cost"


def tokens_of(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).replace("İ", "i")
    return _TOKEN.findall(text.casefold())


class _Vocabulary:
    """Whole words and phrases; in scripts without spaces, any stretch of text."""

    def __init__(self, *names: str) -> None:
        entries = [" ".join(tokens_of(entry)) for entry in words(*names)]
        self.words = frozenset(" ".join(entries).split())
        self._single = self.words.intersection(entries)
        self._phrases = [f" {entry} " for entry in entries if " " in entry]
        self.unspaced = sorted(filter(_IS_UNSPACED.search, entries), key=len)[::-1]

    def is_in(self, tokens: list[str]) -> bool:
        if not self._single.isdisjoint(tokens):
            return True
        text = f" {' '.join(tokens)} "
        pieces = self._phrases if text.isascii() else self._phrases + self.unspaced
        return any(piece in text for piece in pieces)


_NEXT = _Vocabulary("pager.next")
_CONTINUE = _Vocabulary("pager.continue")
_PREVIOUS = _Vocabulary("pager.previous")
_PAGE = _Vocabulary("pager.page")
_SINGLE_PAGE = _Vocabulary("pager.single_page")
_COMMENTS = _Vocabulary("comments.heading")
_OTHER_THINGS = _Vocabulary("pager.other_things", "comments.heading")
_PAGER = _Vocabulary(
    "pager.next", "pager.continue", "pager.previous", "pager.page", "pager.single_page"
)
_BESIDE_PAGER = _Vocabulary("pager.first_or_last", "pager.fillers", "pager.of")
_UNSPACED_PAGER = re.compile("|".join(_PAGER.unspaced + _BESIDE_PAGER.unspaced))


@dataclass(frozen=True, slots=True)
class Anchor:
    text: str
    says: Says
    number: int | None = None
    hints: Says = "nothing"  # what an arrow, a class or `rel` suggests

    @property
    def is_mute(self) -> bool:
        return self.says == self.hints == "nothing"


def read_anchor(page: Page, link: Node) -> Anchor:
    """Read a link's text or, where that says nothing, its tooltip or its picture's."""
    text = page.text_of(link) if link.end - link.start < MAX_LEAD_LENGTH else ""
    inner = page.nodes[link.index : min(link.after, link.index + 4)]
    names = ("aria-label", "title", "alt")
    stand_ins = (node.attributes.get(name) for node in inner for name in names)
    hints = _hint(text, link, inner)
    for wording in filter(None, (text, *stand_ins)):
        says, number = read_wording(wording[: 2 * MAX_LEAD_LENGTH])
        if says != "nothing":
            return Anchor(text or wording, says, number, hints)
    return Anchor(text, "nothing", None, hints)


@lru_cache(maxsize=1024)  # a site's pages repeat their links
def read_wording(text: str) -> tuple[Says, int | None]:
    """Return what the words on a link or a button say, and their page number."""
    if entry := _CONTENTS_ENTRY.match(text):
        return "number", int(entry[1])
    lead = _LEAD_END.split(text.lstrip(f"|【{_FORWARD_ARROWS} "), maxsplit=1)[0]
    tokens = tokens_of(lead)
    of_pages, of_comments = _PAGE.is_in(tokens), _COMMENTS.is_in(tokens)
    if len(lead) > MAX_LEAD_LENGTH and not of_pages:
        return "nothing", None
    if _SINGLE_PAGE.is_in(tokens):
        return "other" if of_comments else "single page", None
    is_brief = of_pages or len(tokens) <= _MAX_WORDS_WITH_NEXT
    if is_brief and _PREVIOUS.is_in(tokens):
        return "other" if _OTHER_THINGS.is_in(tokens) else "previous", None
    if _CONTINUE.is_in(tokens) and not of_comments:
        return "next page" if of_pages else "rest", None
    if is_brief and (of_comments if of_pages else _OTHER_THINGS.is_in(tokens)):
        return "other", None
    if is_brief and _NEXT.is_in(tokens):
        return "next page" if of_pages else "next", None
    numbers = [token for token in tokens if token.isdecimal()]
    if len(numbers) == 1 and len(numbers[0]) <= 3 and (of_pages or len(tokens) == 1):
        return "number", int(numbers[0])
    return "nothing", None


def _hint(text: str, link: Node, inner: list[Node]) -> Says:
    names = [link.attributes.get("rel", ""), *map(short_label, inner)]
    names += (node.attributes.get("src", "").rpartition("/")[2][:80] for node in inner)
    if link.parent and link.parent.after - link.parent.index < 6:
        names.append(short_label(link.parent))
    labels = " ".join(names).lower()
    forward = bool(patterns.NEXT_LABEL.search(labels))
    if forward != bool(patterns.PREVIOUS_LABEL.search(labels)):
        return "next" if forward else "previous"
    if text and (text[0] in _FORWARD_ARROWS or text[-1] in _FORWARD_ARROWS):
        return "next"
    return "previous" if text and text[0] in _BACKWARD_ARROWS else "nothing"


def short_label(node: Node) -> str:
    """Hundreds of links may share an ancestor whose class is as long as the page."""
    get = node.attributes.get
    return f"{get('class', '')[:200]} {get('id', '')[:100]}".lower()


def read_counter(text: str) -> tuple[int, int] | None:
    """Return the numbers of "Page 2 of 5" or "2/5", in a text that is all pager."""
    found = _COUNTER.search(" ".join(text.split()))
    number, last = map(int, found.groups()) if found else (0, 0)
    fits = 0 < number <= last and _is_all_pager(tokens_of(text))
    return (number, last) if fits else None


def read_counter_by_shape(text: str) -> tuple[int, int] | None:
    """Return the numbers of a line that is shaped like a counter, in any words."""
    text = " ".join(text.split())
    found = len(text) <= _MAX_COUNTER_LENGTH and _COUNTER_SHAPE.fullmatch(text)
    # A capital between the numbers makes them a score, as in "Bray 1 Cork 3".
    if (
        not found
        or found[2] != found[2].lower()
        or _OTHER_THINGS.is_in(tokens_of(text))
    ):
        return None
    number, last = int(found[1]), int(found[3])
    if _IS_UNSPACED.search(found[2]):  # these languages may put the total first
        number, last = sorted((number, last))
    return (number, last) if 0 < number <= last else None


def names_page(text: str) -> bool:
    return _PAGE.is_in(tokens_of(text))


def is_pager_text(text: str) -> bool:
    """True of "Page 1 of 3", "« Previous 1 2 3 Next »" and their like."""
    tokens = tokens_of(text) if len(text) <= MAX_PAGER_LENGTH else []
    if not tokens or not _is_all_pager(tokens):
        return False
    return _PAGER.is_in(tokens) or tokens[:2] == ["1", "2"] or bool(read_counter(text))


def is_prose(text: str) -> bool:
    return any(map(str.isalpha, text)) and not has_pager_word(text)


def names_comments(heading: str) -> bool:
    """True of "12 comments" and "45 responses to…", but not of a sentence."""
    return _COMMENTS.is_in(tokens_of(heading[:MAX_LEAD_LENGTH])[:3])


def has_pager_word(text: str) -> bool:
    return _PAGER.is_in(tokens_of(text))


def ends_in_ellipsis(text: str) -> bool:
    return text.rstrip(" ])").endswith(("…", "...", "‥"))


def _is_all_pager(tokens: list[str]) -> bool:
    return all(
        (token.isdecimal() and len(token) <= 3)
        or token in _PAGER.words
        or token in _BESIDE_PAGER.words
        or not _UNSPACED_PAGER.sub("", token)
        for token in tokens
    )
