"""A word or phrase of a query, as a regular expression over folded text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import regex

from newsclip.records.queries.folding import SYMBOLS, SearchText, fold_text
from newsclip.text.tokens import UNSPACED

Span = tuple[int, int]

_LETTER = rf"[^ \n{SYMBOLS}{UNSPACED}]"  # of a script that is written with spaces
# What follows a character and is part of it: a vowel sign, a kana's voicing mark or
# the rest of a Hangul syllable.
_MARK = r"[\p{M}\u1160-\u11ff]"
_SEPARATOR = rf"[ {SYMBOLS}]"
WORD = regex.compile(rf"{_LETTER}+|[{UNSPACED}]{_MARK}*")
_TOKEN = regex.compile(rf"({WORD.pattern})|[{SYMBOLS}]")
_IS_UNSPACED = re.compile(rf"[{UNSPACED}]")
_TIGHT_SYMBOLS = "+#@"  # `C++` is not "C + +", but `5%` is "5 %"

# The conjunctions, prepositions and article that join the word after them.
_ARABIC, _HEBREW = re.compile("[ء-ي]{2}"), re.compile("[א-ת]{2}")
_ARABIC_PREFIXES = "[وف]?(?:[بكل]|[بك]?ال|لل)?"
_ARABIC_ARTICLE = "ال"
_HEBREW_PREFIXES = "ו?(?:כ?ש)?[בכלמ]?ה?"

_KEY_LENGTH = 4  # letters; shorter keys let more queries through, and longer help few
_KEY = re.compile(rf"({_LETTER}{{1,{_KEY_LENGTH}}}){_LETTER}*")


class QueryError(ValueError):
    """A query cannot be used. The message says why."""


def word_keys(story: SearchText) -> set[str]:
    """Return the beginnings of a story's words, to compare with a query's `keys`."""
    return set(_KEY.findall(story.folded))


class Term:
    """A word or phrase. `exact` keeps its letter case, and allows no joined prefix."""

    def __init__(
        self, text: str, *, is_prefix: bool, exact: bool, in_title: bool
    ) -> None:
        self._is_prefix, self._exact, self._in_title = is_prefix, exact, in_title
        self._text = " ".join(_words_with_symbols(text, exact))
        self._words: list[str] = WORD.findall(self._text)
        # Looking for this first spares most stories the expression.
        words = (one.lower().removeprefix(_ARABIC_ARTICLE) for one in self._words)
        self._needle = fold_text(max(words, key=len, default=""))

    def __bool__(self) -> bool:
        return bool(self._words)

    def find(self, story: SearchText) -> list[Span] | None:
        span = next(self.spans(story), None)
        return span and [span]

    def spans(self, story: SearchText) -> Iterator[Span]:
        end = story.folded.index("\n") if self._in_title else len(story.folded)
        if story.folded.find(self._needle, 0, end) >= 0:
            text = story.cased if self._exact else story.folded
            for match in self._pattern.finditer(text, 0, end):
                yield match.span()

    def keys(self) -> set[str] | None:
        """Return `word_keys`, one of which every match has, or None if none is sure."""
        first = fold_text(self._words[0])
        is_open = self._is_prefix and len(self._words) == 1 and len(first) < _KEY_LENGTH
        may_be_joined = any(
            one.match(first) for one in (_IS_UNSPACED, _ARABIC, _HEBREW)
        )
        return None if is_open or may_be_joined else {first[:_KEY_LENGTH]}

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        tokens = list(_TOKEN.finditer(self._text))
        parts = [self._opening(tokens[0])]
        for before, token in pairwise(tokens):
            parts += self._between(before, token), re.escape(token[0])
        return regex.compile("".join(parts) + self._ending(tokens[-1]))

    def _opening(self, token: regex.Match[str]) -> str:
        word = token[0]
        if not token[1] or _IS_UNSPACED.match(word):
            return re.escape(word)
        start = f"(?<!{_LETTER})"
        if not self._exact and _HEBREW.match(word):
            start = f"(?<={start}{_HEBREW_PREFIXES})"
        elif not self._exact and word.startswith(_ARABIC_ARTICLE):
            # After the preposition ل, the article loses its first letter.
            start = f"(?:(?<={start}[وف]?[بكل]?)ا|(?<={start}[وف]?ل))"
            word = word[1:]
        elif not self._exact and _ARABIC.match(word):
            start = f"(?<={start}{_ARABIC_PREFIXES})"
        return start + re.escape(word)

    def _between(self, before: regex.Match[str], after: regex.Match[str]) -> str:
        is_joined = before.end() == after.start()
        if before[1] and after[1]:
            unspaced = sum(bool(_IS_UNSPACED.match(one[0])) for one in (before, after))
            if unspaced == 2 and is_joined:
                return ""
            return _SEPARATOR + ("*" if unspaced == 1 else "+")
        if not is_joined:
            return f"{_SEPARATOR}*"
        # A symbol inside a word, as in Kühne+Nagel, is often set between spaces.
        head = self._text[: after.start()].rpartition(" ")[2]
        tail = self._text[after.start() :].partition(" ")[0]
        symbol = after[0] if before[1] else before[0]
        is_inside = WORD.search(head) and WORD.search(tail)
        return "" if symbol in _TIGHT_SYMBOLS and not is_inside else " ?"

    def _ending(self, token: regex.Match[str]) -> str:
        if self._is_prefix:
            return f"{_LETTER}*"
        if not token[1]:
            return f"(?!{re.escape(token[0])})"
        return f"(?!{_MARK if _IS_UNSPACED.match(token[0]) else _LETTER})"


def _words_with_symbols(text: str, keep_case: bool) -> list[str]:
    """Return the folded words. A symbol that touches no word is punctuation."""
    return [
        one for one in fold_text(text, keep_case=keep_case).split() if WORD.search(one)
    ]
