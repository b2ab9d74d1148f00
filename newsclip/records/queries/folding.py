"""Text as queries see it: without accents, and with spaces for punctuation."""

import sys
import unicodedata
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

import regex

from newsclip.text.tokens import GAP, WORD, fold

# The signs that can belong to a name or an amount, as in C++, #MeToo and $5.
SYMBOLS = r"+#@%$¢-¥\u20a0-\u20c0"
_KEPT = regex.compile(rf"[\n{SYMBOLS}]")
_FIELDS = ("title", "summary", "text")
_SOFT_HYPHEN = "\xad"


def story_text(record: Mapping[str, Any]) -> str:
    """Return the headline, standfirst and text, as paragraphs."""
    fields = map(record.get, _FIELDS)
    return "\n\n".join(one for one in fields if one and isinstance(one, str))


class SearchText:
    """A story to search. Its first line is the headline, even if that is empty."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        title, summary, text = map(record.get, _FIELDS)
        title = str(title or "").replace("\n", " ")
        self.original = f"{title}\n{summary or ''}\n{text or ''}"
        self.folded, self._irregular = _table(False).fold(self.original)

    @cached_property
    def cased(self) -> str:
        """`folded` with its capitals. Each character has the same place in both."""
        return fold_text(self.original, keep_case=True)

    def original_span(self, span: tuple[int, int]) -> tuple[int, int]:
        """Return where a part of the folded text lies in the original."""
        start, end = span
        for place, folded in zip(*self._irregular, strict=True):
            if place > end or (place == end and folded):
                break  # but accents that follow the last letter belong to it
            start += (1 - len(folded)) * (place < start)
            end = max(end + 1 - len(folded), place + 1)
        return start, end


def fold_text(text: str, *, keep_case: bool = False) -> str:
    return _table(keep_case).fold(text)[0]


def _fold_character(character: str, keep_case: bool) -> str:
    if _KEPT.fullmatch(plain := unicodedata.normalize("NFKC", character)):
        return plain
    if not WORD.match(character):
        return "" if character == _SOFT_HYPHEN else " "
    folded = fold(character).replace(GAP, "")
    is_capital = keep_case and character != character.lower()
    return folded.upper()[: len(folded)] if is_capital else folded


class _Table:
    """Folds each character by itself, many times as fast as `str.translate` would."""

    def __init__(self, keep_case: bool) -> None:
        import numpy  # slow to import, and most commands have no query

        self._numpy, self._keep_case = numpy, keep_case
        # Filled as characters are met, and zero unless the result is one character.
        self._single = numpy.zeros(sys.maxunicode + 1, "<u4")
        self._fold_code = cache(self._learn)

    def fold(self, text: str) -> tuple[str, tuple[list[int], list[str]]]:
        """Return the folded text, and the places and results that the table lacked."""
        codes = self._numpy.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        singles = self._single.take(codes)
        folded = str(singles.data, "utf-32-le")
        if "\0" not in folded:
            return folded, ([], [])
        [places] = (singles == 0).nonzero()
        results = list(map(self._fold_code, codes.take(places).tolist()))
        parts = [""] * (2 * len(results) + 1)
        parts[::2], parts[1::2] = folded.split("\0"), results
        return "".join(parts), (places.tolist(), results)

    def _learn(self, code: int) -> str:
        folded = _fold_character(chr(code), self._keep_case)
        if len(folded) == 1:
            self._single[code] = ord(folded)
        return folded


_table = cache(_Table)
