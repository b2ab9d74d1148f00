"""Splits text into the words by which stories are searched and compared."""

import unicodedata
from functools import lru_cache

import regex

# Scripts written without spaces. As ranges they match twice as fast as by name.
UNSPACED = (
    r"\u0e00-\u109f\u1780-\u17ff"  # Thai, Lao, Tibetan, Myanmar and Khmer
    r"\u3005-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"  # Han and kana
    r"\u1100-\u11ff\uac00-\ud7ff"  # Korean, whose particles join the word before them
)
_SPACED_WORD = rf"[^\W_ʹ-ʽ{UNSPACED}]+"  # Unicode counts ʹ-ʽ, apostrophes, as letters
# A Hangul syllable may be stored as its parts, and a kana apart from its voicing mark.
_CHARACTER = rf"[{UNSPACED}](?<=\w)[\p{{M}}\u1160-\u11ffﾞﾟ]*"

# A word, or one character of a script that is written without spaces.
WORD = regex.compile(rf"{_SPACED_WORD}|{_CHARACTER}")
GAP = "¶"

# Accents, the optional vowels of Hebrew and Arabic, and invisible characters. The marks
# of other scripts, such as Devanagari's vowels, tell words apart and are kept.
_IGNORED = regex.compile(
    r"[\u0300-\u036f\u0640\p{Default_Ignorable_Code_Point}\W"
    r"[\p{M}&&[\u0590-\u06ff]]]",
    regex.V1,
)
# Letters that Unicode does not decompose, and Persian forms of Arabic ones.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øłđðħıیک", "olddhiيك", strict=True)) | {"æ": "ae", "œ": "oe"}
)


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    """Return the word without case or accents, or `GAP` if nothing is left."""
    decomposed = unicodedata.normalize("NFKD", word).casefold()
    return _IGNORED.sub("", decomposed).translate(_PLAIN_LETTERS) or GAP


def folded_words(text: str) -> list[str]:
    return list(map(fold, WORD.findall(text)))
