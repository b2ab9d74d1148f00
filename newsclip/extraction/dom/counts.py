"""The letters, marks and words of every run, counted all at once."""

import unicodedata
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

# The paper lists no punctuation. These are the marks that prose has and menus lack.
PUNCTUATION = ",.;:!?'\"‘’“”„«»…、。，．；：！？「」،؛؟۔।॥։።"
STOPS = ".!?…。．！？؟۔।॥։።"
# Claim 3: CJK text has no spaces, so each mark stands for so many words.
CJK_WORD_CREDITS = {
    20: "。",
    10: "、，〜‥…",
    5: "\u3000・･゠〈〉《》「」『』【】〔〕〖〗〘〙〚〛〝〞〟",
}
# Thai and Lao, Burmese, Khmer, kana, Han.
_UNSPACED = np.r_[
    0xE00:0xF00, 0x1000:0x10A0, 0x1780:0x1800, 0x3040:0x3100, 0x3400:0xA000
]
_WORD_BREAKS = ',.;:!?()[]{}<>"/\\|'
_LAST_CODE = 0xFFFF  # later characters count as this one


class Counts:
    """Each count has one value for each run."""

    def __init__(self, runs: list[str]) -> None:
        text = " ".join([*runs, "   "])
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self._codes = np.minimum(codes, _LAST_CODE, dtype=np.intp)
        widths = np.fromiter(map(len, runs), np.int64, len(runs)) + 1
        self._starts = np.cumsum(widths) - widths
        self.length = self._count("length")  # without white space
        self.marks = self._count("marks")
        self.stops = self._count("stops")
        self.digits = self._count("digits")
        self.capitals = self._count("capitals")
        self.unspaced = self._count("unspaced")  # characters of scripts without spaces

    @cached_property
    def cjk_words(self) -> Integers:
        return self._count("cjk_words")

    @cached_property
    def words(self) -> Integers:
        """A word is counted at the first of three letters that follow no letter."""
        letter = _tables()["letters"].take(self._codes)
        opens_word = letter[:-2] & letter[1:-1] & letter[2:]
        opens_word[1:] &= ~letter[:-3]
        return np.add.reduceat(opens_word, self._starts, dtype=np.int64)

    def _count(self, table: str) -> Integers:
        values = _tables()[table].take(self._codes)
        return np.add.reduceat(values, self._starts, dtype=np.int64)


@cache
def _tables() -> dict[str, NDArray[Any]]:
    """Return what each character adds to each count."""
    categories = map(unicodedata.category, map(chr, range(_LAST_CODE + 1)))
    category = np.fromiter(categories, "U2")

    def among(codes: Any) -> NDArray[Any]:
        found = np.zeros(len(category), bool)
        found[[*map(ord, codes)] if isinstance(codes, str) else codes] = True
        return found

    visible = ~np.any([category == one for one in ("Zs", "Zl", "Zp", "Cc", "Cf")], 0)
    credits = [
        np.uint8(words) * among(marks) for words, marks in CJK_WORD_CREDITS.items()
    ]
    return {
        "length": visible,
        "marks": among(PUNCTUATION),
        "stops": among(STOPS),
        "digits": category == "Nd",
        "capitals": category == "Lu",
        "unspaced": among(_UNSPACED),
        "cjk_words": np.sum(credits, axis=0, dtype=np.uint8),
        "letters": visible & (category != "Nd") & ~among(_WORD_BREAKS),
    }
