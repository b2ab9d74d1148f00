"""Passages and wrappers drawn at random from one story's sentences."""

import random
import re
from collections.abc import Callable
from html import escape

from training.inserts import Inserts


class Writer:
    def __init__(self, sentences: list[str], rng: random.Random) -> None:
        self.body: set[str] = set()  # the text of each block of the body
        self._sentences = sentences
        self._rng = rng
        self._inserts = Inserts(" ".join(sentences[::-1]), "", rng)
        self._named = rng.random() < 0.75
        self._sentences_each = rng.choice(((1, 1), (1, 2), (2, 2), (1, 4), (3, 5)))
        self._serial = 0

    def _box(self, tag: str, name: str, inner: str) -> str:
        return (
            f'<{tag} class="{name}">{inner}</{tag}>'
            if self._named
            else f"<{tag}>{inner}</{tag}>"
        )

    def _kept(self, text: str) -> str:
        self.body.add(" ".join(text.split()))
        return escape(text)

    def _prose(self) -> str:
        # The serial word keeps two passages from being the same by accident.
        self._serial += 1
        text = " ".join(
            self._rng.sample(self._sentences, self._rng.randint(*self._sentences_each))
        )
        vowel, consonant = "aeiouy"[self._serial % 6], "nst"[self._serial // 6 % 3]
        return text.replace(
            " ", f" {vowel}{consonant * (1 + self._serial // 18 % 5)} ", 1
        )

    def _phrase(self, least: int, most: int) -> str:
        words = re.findall(r"\w+", self._prose())
        return " ".join(
            self._rng.sample(words, min(len(words), self._rng.randint(least, most)))
        ).capitalize()

    def _several(self, least: int, most: int, make: Callable[[], str]) -> str:
        return "".join(make() for _ in range(self._rng.randint(least, most)))

    def _maybe(self, rate: float, make: Callable[[], str]) -> str:
        return make() if self._rng.random() < rate else ""
