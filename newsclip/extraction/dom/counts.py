"""Letters, marks and words of every run, counted for the whole page at once."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

# The paper does not list its punctuation; these are the marks that prose has and menus lack.
PUNCTUATION = ",.;:!?'\"‘’“”„«»…、。，．；：！？「」،؛؟۔।॥։።"
STOPS = ".!?…。．！？؟۔।॥։።"

# Claim 3: CJK text has no spaces, so each mark stands for the words that usually come with it.
CJK_WORD_CREDITS = {
    20: "。",
    10: "、，〜‥…",
    5: "\u3000・･゠〈〉《》「」『』【】〔〕〖〗〘〙〚〛〝〞〟",
}
_UNSPACED_SCRIPTS = (
    (0x0E00, 0x0EFF),
    (0x1000, 0x109F),
    (0x1780, 0x17FF),
    (0x3040, 0x30FF),
    (0x3400, 0x9FFF),
)
_WORD_BREAKS = ',.;:!?()[]{}<>"/\\|'

_VISIBLE, _MARK, _STOP, _DIGIT, _CAPITAL, _UNSPACED, _WORDLIKE = (
    1 << bit for bit in range(7)
)
_LAST_CODE = 0xFFFF  # all characters beyond it are counted alike


@dataclass(frozen=True, slots=True)
class Counts:
    """One value for each run."""

    length: Integers  # characters other than white space
    marks: Integers
    stops: Integers
    digits: Integers
    capitals: Integers
    unspaced: Integers  # characters of scripts that put no spaces between words
    words: Integers  # stretches of three or more characters, free of spaces, digits and ASCII marks
    cjk_words: Integers  # the words that CJK marks stand for


def count_runs(runs: list[str]) -> Counts:
    # The leading spaces let a word be recognised by its third character; the others keep runs apart.
    text = "   " + " ".join(runs) + " "
    codes = np.minimum(np.frombuffer(text.encode("utf-32-le"), np.uint32), _LAST_CODE)
    classes = _classes().take(codes)
    widths = np.fromiter(map(len, runs), np.int64, len(runs)) + 1
    starts = np.cumsum(widths) - widths

    def total(values: NDArray[np.generic]) -> Integers:
        return np.add.reduceat(values, starts, dtype=np.int32).astype(np.int64)

    def having(flag: int) -> Integers:
        return total(classes[3:] & flag) // flag

    wordlike = (classes & _WORDLIKE) > 0
    return Counts(
        length=having(_VISIBLE),
        marks=having(_MARK),
        stops=having(_STOP),
        digits=having(_DIGIT),
        capitals=having(_CAPITAL),
        unspaced=having(_UNSPACED),
        words=total(~wordlike[:-3] & wordlike[1:-2] & wordlike[2:-1] & wordlike[3:]),
        cjk_words=total(_credits().take(codes[3:])),
    )


@cache
def _classes() -> NDArray[np.uint8]:
    by_category = {"Nd": _VISIBLE | _DIGIT, "Lu": _VISIBLE | _WORDLIKE | _CAPITAL}
    by_category |= dict.fromkeys(("Zs", "Zl", "Zp", "Cc", "Cf"), 0)
    categories = map(unicodedata.category, map(chr, range(_LAST_CODE + 1)))
    table = np.array(
        [by_category.get(name, _VISIBLE | _WORDLIKE) for name in categories], np.uint8
    )
    table[[*map(ord, _WORD_BREAKS)]] = _VISIBLE
    table[[*map(ord, PUNCTUATION)]] |= _MARK
    table[[*map(ord, STOPS)]] |= _STOP
    for first, last in _UNSPACED_SCRIPTS:
        table[first : last + 1] |= _UNSPACED
    return table


@cache
def _credits() -> NDArray[np.uint8]:
    table = np.zeros(_LAST_CODE + 1, np.uint8)
    for credit, marks in CJK_WORD_CREDITS.items():
        table[[*map(ord, marks)]] = credit
    return table
