"""A wall in words that no pattern foresaw, known by who speaks and about what.

A report tells of others. In a wall the site itself speaks, to its reader, about
consent, robots or its own upkeep.
"""

import re
from dataclasses import dataclass
from functools import cache

from newsclip.text.languages import words_by_language

MIN_VOICES = 2  # of "we", "you" and "please"
MIN_MATTERS = 2
MIN_SIGNS = 5  # those and a button; a column that says "we" and "you" has four
MAX_OTHER_SHARE = 1 / 3

_VOICES = ("walls.we", "walls.you", "walls.please")
_MARKS = re.compile(r"""[\s.,;:!?¡¿()'’"“”„«»…،؟।–—-]+""")
_THAI = "\u0e00"  # in the scripts from here on, no space sets a word apart


@dataclass(frozen=True, slots=True)
class _Wording:
    voices: list[list[str]]
    matters: frozenset[str]

    def voices_in(self, text: str) -> int:
        return sum(any(word in text for word in words) for words in self.voices)

    def matters_in(self, text: str) -> int:
        return sum(stem in text for stem in self.matters)


def is_plea(heading: str, paragraphs: list[str], has_button: bool) -> bool:
    """The paragraphs are in lower case, and without their quotations."""
    heading, *texts = (f" {_MARKS.sub(' ', x)} " for x in (heading, *paragraphs))
    whole = heading + "".join(texts)
    for wording in _wordings():
        if (matters := wording.matters_in(whole)) < MIN_MATTERS:
            continue
        other = [x for x in texts if not wording.matters_in(x) + wording.voices_in(x)]
        if (
            (voices := wording.voices_in(whole)) >= MIN_VOICES
            and voices + matters + has_button >= MIN_SIGNS
            and wording.matters_in(heading + texts[0])
            and texts[0] not in other
            and sum(map(len, other)) <= MAX_OTHER_SHARE * len(whole)
        ):
            return True
    return False


@cache
def _wordings() -> list[_Wording]:
    """Languages are kept apart, since one's pronoun is another's noun."""
    voices = [words_by_language(name) for name in _VOICES]
    matters = words_by_language("walls.matters")
    return [
        _Wording(
            [[*map(_as_word, voice.get(code, ()))] for voice in voices],
            stems | matters["en"],  # all borrow "cookie" and "captcha"
        )
        for code, stems in matters.items()
    ]


def _as_word(word: str) -> str:
    return word if word >= _THAI else f" {word} "
