"""What a link says about where it leads (claims 34 and 35), and which text is a pager's."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from newsclip.extraction.dom import Node, Page
from newsclip.extraction.pagination import words

Says = Literal[
    "next page", "next", "previous", "number", "single page", "other", "nothing"
]

MAX_LEAD_LENGTH = 40  # "Lesen Sie auf der nächsten Seite" fits; a headline seldom does
MAX_PAGER_LENGTH = 250  # some fifty page numbers and the words around them
_MAX_CAPTION_LENGTH = 2 * MAX_LEAD_LENGTH
_MAX_LABEL_RUNS = 6
_MAX_WORDS_WITH_NEXT = 3  # in more words than these, "next" is part of a sentence

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_MARKS = r"\s!-/:-@\[-`{-~\xa1-\xbf\u2010-\u2bff\u3000-\u303f\ue000-\uf8ff\ufe0f"
_TOKEN = re.compile(rf"\d+|[^\d{_MARKS}]+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_LEAD_END = re.compile(f"[:|「【】{words.FORWARD_ARROWS}]| [-–—] ")
_COUNTER = re.compile(
    rf"([0-9](?<![\d/].)[0-9]{{0,2}}) ?(?:{words.COUNTER_JOINS}) ?(\d{{1,3}})(?![\d/])"
)
_CONTENTS_ENTRY = re.compile(r"([0-9]{1,2})[.)] \D")  # "2. What it will cost"
_NUMERALS = {
    word: n for line in words.NUMERALS for n, word in enumerate(line.split(), start=2)
}
_PAGE_SIGN = re.compile("[页頁]|ページ")
_NEXT_NAME = re.compile(r"next|forward|(?:arrow|chevron|angle)[-_]?right")
_PREVIOUS_NAME = re.compile(r"prev(?!iew)|(?:arrow|chevron|angle)[-_]?left")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(
        unicodedata.normalize("NFKC", text).replace("İ", "i").casefold()
    )


class _Vocabulary:
    """Whole words and phrases; in scripts without spaces, any stretch of text."""

    def __init__(self, *lists: str) -> None:
        entries = [" ".join(_tokens(entry)) for entry in " ".join(lists).split()]
        self.words = frozenset(word for entry in entries for word in entry.split())
        self._single = frozenset(entry for entry in entries if " " not in entry)
        self._phrases = [f" {entry} " for entry in entries if " " in entry]
        self.unspaced = sorted(
            filter(_IS_UNSPACED.search, entries), key=len, reverse=True
        )

    def is_in(self, tokens: list[str]) -> bool:
        if not self._single.isdisjoint(tokens):
            return True
        text = f" {' '.join(tokens)} "
        return any(
            map(
                text.__contains__,
                self._phrases if text.isascii() else self._phrases + self.unspaced,
            )
        )


_NEXT = _Vocabulary(words.NEXT)
_CONTINUE = _Vocabulary(words.CONTINUE)
_PREVIOUS = _Vocabulary(words.PREVIOUS)
_ENDS = _Vocabulary(words.ENDS)
_PAGE = _Vocabulary(words.PAGE)
_SINGLE_PAGE = _Vocabulary(words.SINGLE_PAGE)
_COMMENTS = _Vocabulary(words.COMMENTS)
_OTHER_THINGS = _Vocabulary(words.OTHER_THINGS, words.COMMENTS)
_REPLY = _Vocabulary(words.REPLY)
_PAGER = _Vocabulary(
    words.NEXT, words.CONTINUE, words.PREVIOUS, words.PAGE, words.SINGLE_PAGE
)
_BESIDE_PAGER = _Vocabulary(words.ENDS, words.FILLERS)
_UNSPACED_PAGER = re.compile("|".join(_PAGER.unspaced + _BESIDE_PAGER.unspaced))


@dataclass(frozen=True, slots=True)
class Caption:
    text: str
    says: Says
    number: int | None = None
    hints: Says = "nothing"  # what an arrow, a class or `rel` suggests


def read_caption(page: Page, link: Node) -> Caption:
    """The link's text or, where that says nothing, its tooltip or the text of its picture."""
    text = page.text_of(link) if link.end - link.start < MAX_LEAD_LENGTH else ""
    inner = page.nodes[link.index : min(link.after, link.index + 4)]
    stand_ins = (
        node.attributes.get(name)
        for node in inner
        for name in ("aria-label", "title", "alt")
    )
    hints = _hint(text, link, inner)
    for wording in filter(None, (text, *stand_ins)):
        says, number = _meaning(wording[:_MAX_CAPTION_LENGTH])
        if says != "nothing":
            return Caption(text or wording, says, number, hints)
    # A label in an element of its own often runs straight on into the next page's heading.
    runs = [
        run for run in page.runs[link.start : link.end][:_MAX_LABEL_RUNS] if run.strip()
    ]
    if len(runs) > 1 and (
        says := _meaning(runs[0].strip()[:_MAX_CAPTION_LENGTH])[0]
    ) in (
        "next",
        "next page",
        "previous",
        "other",
    ):
        return Caption(text, says, None, hints)
    return Caption(text, "nothing", None, hints)


@lru_cache(maxsize=1024)  # a site's pages repeat their links
def _meaning(text: str) -> tuple[Says, int | None]:
    lead = _LEAD_END.split(text.lstrip(f"|【{words.FORWARD_ARROWS} "), maxsplit=1)[0]
    tokens = (
        _tokens(lead) if len(lead) <= MAX_LEAD_LENGTH or may_be_pager_text(lead) else []
    )
    if entry := _CONTENTS_ENTRY.match(text):
        return "number", int(entry[1])
    if not tokens:
        return "nothing", None
    if len(lead) > MAX_LEAD_LENGTH:
        invites = (
            _PAGE.is_in(tokens) and _NEXT.is_in(tokens) and not _COMMENTS.is_in(tokens)
        )
        return "next page" if invites else "nothing", None
    if _SINGLE_PAGE.is_in(tokens) or tokens == ["all"]:
        return "other" if _COMMENTS.is_in(tokens) else "single page", None
    names_page = _PAGE.is_in(tokens)
    is_brief = names_page or len(tokens) <= _MAX_WORDS_WITH_NEXT
    if is_brief and _PREVIOUS.is_in(tokens):
        return "other" if _OTHER_THINGS.is_in(tokens) else "previous", None
    if _CONTINUE.is_in(tokens) and not _COMMENTS.is_in(tokens):
        return "next page" if names_page else "next", None
    if is_brief and (_COMMENTS if names_page else _OTHER_THINGS).is_in(tokens):
        return "other", None
    if is_brief and _NEXT.is_in(tokens):
        return "next page" if names_page else "next", None
    numbers = [token for token in tokens if token.isdecimal()]
    if len(numbers) == 1 and len(numbers[0]) <= 3 and (names_page or len(tokens) == 1):
        return "number", int(numbers[0])
    if names_page and (spelled := _NUMERALS.get(tokens[-1].strip("第页頁"))):
        return "number", spelled
    return "previous" if tokens == ["first"] or (
        names_page and _ENDS.is_in(tokens)
    ) else "nothing", None


def _hint(text: str, link: Node, inner: list[Node]) -> Says:
    parent = (
        link.parent
        if link.parent and link.parent.after - link.parent.index < 6
        else link
    )
    pictures = (
        node.attributes.get("src", "").rpartition("/")[2][:80] for node in inner
    )
    names = " ".join(
        (link.attributes.get("rel", ""), *map(short_label, (parent, *inner)), *pictures)
    )
    forward, backward = (
        _NEXT_NAME.search(names.lower()),
        _PREVIOUS_NAME.search(names.lower()),
    )
    if bool(forward) != bool(backward):
        return "next" if forward else "previous"
    if text and (text[0] in words.FORWARD_ARROWS or text[-1] in words.FORWARD_ARROWS):
        return "next"
    return "previous" if text and text[0] in words.BACKWARD_ARROWS else "nothing"


def short_label(node: Node) -> str:
    """Hundreds of links may share an ancestor, and its class may be as long as the page."""
    return f"{node.attributes.get('class', '')[:200]} {node.attributes.get('id', '')[:100]}".lower()


def may_be_pager_text(text: str) -> bool:
    """A quick test, for use on every page: is there a word for "page", or one for it in CJK?"""
    if not _PAGE.words.isdisjoint(text.lower().replace(":", " ").split()):
        return True
    return not text.isascii() and _PAGE_SIGN.search(text) is not None


def read_counter(text: str) -> tuple[int, int] | None:
    """The two numbers of "Page 2 of 5" or "2/5", in a text that is all pager."""
    found = _COUNTER.search(text) if len(text) <= MAX_PAGER_LENGTH else None
    if (
        found
        and 0 < int(found[1]) <= int(found[2])
        and _is_all_pager_words(_tokens(text))
    ):
        return int(found[1]), int(found[2])
    return None


def is_pager_text(text: str) -> bool:
    """True of "Page 1 of 3", "« Previous 1 2 3 Next »" and their like."""
    tokens = _tokens(text) if len(text) <= MAX_PAGER_LENGTH else []
    if not tokens or not _is_all_pager_words(tokens):
        return False
    return (
        _PAGER.is_in(tokens)
        or tokens[:2] == ["1", "2"]
        or read_counter(text) is not None
    )


def are_words_of_prose(before: str, after: str) -> bool:
    """Whether there are words on either side of a link, and neither of the nearest is a pager's."""
    nearest = (
        _tokens(before[-MAX_LEAD_LENGTH:])[-1:] + _tokens(after[:MAX_LEAD_LENGTH])[:1]
    )
    return bool(nearest) and not any(
        word.isdecimal() or _PAGER.is_in([word]) for word in nearest
    )


def is_comments_heading(text: str) -> bool:
    """True of "12 comments" and "Reader comments", but not of a sentence about a comment."""
    tokens = _tokens(text[:MAX_LEAD_LENGTH])
    is_counted = (
        bool(tokens)
        and tokens[0].isdecimal()
        and tokens[2:3] in (["to"], ["on"], ["zu"])
    )
    # A count may be followed by the headline: "45 responses to…".
    meaningful = [
        one for one in tokens if not one.isdecimal() and one not in _BESIDE_PAGER.words
    ]
    tokens = tokens[1:3] if is_counted else meaningful
    return (
        len(tokens) <= 2
        and tokens[:1] != ["no"]
        and _COMMENTS.is_in(tokens)
        and "reviews" not in tokens
    )


def is_reply_button(text: str) -> bool:
    tokens = _tokens(text[:MAX_LEAD_LENGTH])
    return len(tokens) == 1 and _REPLY.is_in(tokens)


def _is_all_pager_words(tokens: list[str]) -> bool:
    return all(
        (token.isdecimal() and len(token) <= 3)
        or token in _PAGER.words
        or token in _BESIDE_PAGER.words
        or not _UNSPACED_PAGER.sub("", token)
        for token in tokens
    )
