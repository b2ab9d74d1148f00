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
_SOFT_HYPHEN = "\xad"
_MAX_WIDTH = 4  # characters that one may fold to; only ligatures of whole words pass it


def story_text(record: Mapping[str, Any]) -> str:
    """Return the headline, standfirst and text, as paragraphs."""
    fields = (record.get(name) for name in ("title", "summary", "text"))
    return "\n\n".join(one for one in fields if one and isinstance(one, str))


class SearchText:
    """A story to search. Its first line is the headline, even if that is empty."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        title, summary, text = (
            one if isinstance(one := record.get(name), str) else ""
            for name in ("title", "summary", "text")
        )
        self.original = "\n".join([title.replace("\n", " "), summary, text])
        self.folded, self._widths = _table(False).fold(self.original)

    @cached_property
    def cased(self) -> str:
        """`folded` with its capitals. Each character has the same place in both."""
        return fold_text(self.original, keep_case=True)

    def original_span(self, span: tuple[int, int]) -> tuple[int, int]:
        """Return where a part of the folded text lies in the original."""
        if self._widths is None:
            return span
        first, last = self._ends.searchsorted([span[0], span[1] - 1], "right").tolist()
        # Accents that follow the last letter belong to it.
        return first, max(last + 1, int(self._ends.searchsorted(span[1], "right")))

    @cached_property
    def _ends(self) -> Any:
        return self._widths.cumsum()


def fold_text(text: str, *, keep_case: bool = False) -> str:
    return _table(keep_case).fold(text)[0]


def _fold_character(character: str, keep_case: bool) -> str:
    if _KEPT.fullmatch(plain := unicodedata.normalize("NFKC", character)):
        return plain
    if not WORD.match(character):
        return "" if character == _SOFT_HYPHEN else " "
    folded = fold(character).replace(GAP, "")[:_MAX_WIDTH]
    is_capital = keep_case and character != character.lower()
    return folded.upper()[: len(folded)] if is_capital else folded


class _Table:
    """Folds each character by itself, twenty times as fast as `str.translate` would."""

    def __init__(self, keep_case: bool) -> None:
        import numpy  # slow to import, and most commands have no query

        self._numpy, self._keep_case = numpy, keep_case
        # Filled as characters are met. Pages that stay zero take no memory.
        size = sys.maxunicode + 1
        self._is_known = numpy.zeros(size, bool)
        self._single = numpy.zeros(size, "<u4")  # where the result is one character
        self._padded = numpy.zeros((size, _MAX_WIDTH), "<u4")
        self._widths = numpy.zeros(size, "u1")

    def fold(self, text: str) -> tuple[str, Any]:
        """Return the folded text, and each character's width in it unless all are 1."""
        encoded = text.encode("utf-32-le", "surrogatepass")
        codes = self._numpy.frombuffer(encoded, "<u4").astype("intp")
        folded = self._single.take(codes)
        if folded.all():
            return str(folded.data, "utf-32-le"), None
        irregular = codes[folded == 0]
        for code in set(irregular[~self._is_known.take(irregular)].tolist()):
            self._learn(code)
        padded = self._padded.take(codes, axis=0).ravel()
        folded = padded.compress(padded != 0)
        return str(folded.data, "utf-32-le"), self._widths.take(codes)

    def _learn(self, code: int) -> None:
        folded = list(map(ord, _fold_character(chr(code), self._keep_case)))
        self._padded[code, : len(folded)], self._widths[code] = folded, len(folded)
        self._single[code] = folded[0] if len(folded) == 1 else 0
        self._is_known[code] = True


_table = cache(_Table)
