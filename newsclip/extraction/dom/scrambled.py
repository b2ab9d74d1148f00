"""Text that a paywall scrambles, so that it looks like a story under its blur.

No dictionary is needed: the page's title and first paragraphs are the sample of its
language that later paragraphs are held against.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile, zip_longest
from string import ascii_lowercase

import numpy as np

from newsclip.extraction.dom.model import Block, Node
from newsclip.extraction.dom.styles import BLURRING, StyleSheet

MIN_LENGTH = 100  # characters; less tells too little of its letters
SAMPLE_WORDS = 60  # of each block
MAX_CLEAR = 2000  # characters in one element; a paywall lets less through
MIN_WORDS = 12
MIN_KNOWN_WORDS = 3  # a block that shares so many with those before it is clear
MIN_DECIPHERED = 2  # such words, once a cipher is undone
MAX_BLOCKS = 500
MIN_VOCABULARY, MAX_VOCABULARY = 20, 150  # words that stand for the page's language
# Prose has 35 to 50 vowels in 100 letters, and shifted or random letters 15 to 30.
MIN_VOWEL_SHARE = 0.31
SHIFTED_SAMPLE = 400  # characters
MAX_SHIFTED_VOWELS = 0.22  # of all characters; prose has 28 to 38 in 100
# Of letter frequencies. One language has 0.7 or more, and its cipher under 0.4.
MIN_CORRELATION = 0.45

_SCRAMBLED_NAME = re.compile(
    r"obfusc|scrambl|garbl|encrypted|blurred|blurry|text-?blur|blur-?text|wall-?blur"
    r"|(?<!\S)blur(?:-[sml]\w)?(?!\S)"
)
# A class may tell what a story is about, or how a picture is drawn.
_OTHER_NAME = re.compile(
    r"^(?:tag|category|topic|section)[-_]|bg|background|backdrop|ima?ge?|photo|header"
)
_NO_VEIL_TAGS = ("html", "body", "main", "figure", "figcaption")
_BARS = re.compile("[█▇▆▓▒░■]+")
_VOWELS = "aeiouıæøаеиіоуыэюяєъαεηιουω"
_FIRST_AFTER_LATIN = "\u0370"
_PUNCTUATION = ".,;:!?()\"'„“”‘’«»"
_LETTERS, _SIGNS = ascii_lowercase.encode(), bytes(range(33, 127))
# Each of these undoes a shift: of the alphabet, ROT47, and of character codes.
_CIPHERS = [
    *(bytes.maketrans(_LETTERS[by:] + _LETTERS[:by], _LETTERS) for by in range(1, 26)),
    bytes.maketrans(_SIGNS[47:] + _SIGNS[:47], _SIGNS),
    *(bytes(max(0, code - by) for code in range(256)) for by in range(1, 6)),
]

Vocabulary = dict[str, None]  # a set that keeps its order


def find_scrambled(
    title: str, blocks: Sequence[Block], styles: StyleSheet
) -> list[Block]:
    """Return the blocks whose words are none of the page's language."""
    prose = [
        one
        for one in blocks
        if len(one.text) >= MIN_LENGTH and one.node.tag != "pre" and not one.node.linked
    ]
    known: Vocabulary = dict.fromkeys(_tokens(title))
    clear: Counter[Node | None] = Counter()
    for block, following in zip_longest(prose, prose[1:]):
        tokens = _tokens(block.text)
        if len(shared := _shared(tokens, known)) < MIN_KNOWN_WORDS:
            # Filler comes after an opening that anyone may read.
            is_filler = (
                bool(clear)
                and (not shared or "ipsum" in tokens)
                and _is_veiled(block, styles)
                and not _is_veiled(prose[0], styles)
            )
            if is_filler or _is_scrambled(block, following, known):
                return _with_its_like(block, blocks, known, styles)
        known |= dict.fromkeys(tokens)
        clear[block.node.parent] += len(block.text)
        if clear[block.node.parent] > MAX_CLEAR:
            break
    return []


def _tokens(text: str) -> list[str]:
    return text.lower().split(maxsplit=SAMPLE_WORDS)[:SAMPLE_WORDS]


def _words(tokens: Iterable[str]) -> list[str]:
    """Return the words of three letters or more, in scripts that have capitals."""
    stripped = (token.strip(_PUNCTUATION) for token in tokens)
    return [one for one in stripped if len(one) > 2 and one.isalpha() and one.islower()]


def _shared(tokens: list[str], known: Vocabulary) -> list[str]:
    return [token for token in known.keys() & tokens if len(token) > 2]


def _holders(block: Block) -> Iterator[Node]:
    around = islice(block.node.lineage(), 3)
    return takewhile(lambda node: node.tag not in _NO_VEIL_TAGS, around)


def _is_named(block: Block) -> bool:
    return any(
        _SCRAMBLED_NAME.search(name) and not _OTHER_NAME.search(name)
        for node in _holders(block)
        if _SCRAMBLED_NAME.search(label := node.label)
        for name in label.split()
    )


def _is_veiled(block: Block, styles: StyleSheet) -> bool:
    """Return whether a block is blurred, or is named as scrambled."""
    return _is_named(block) or any(
        BLURRING.search(node.attributes.get("style", ""))
        or styles.declares(BLURRING, node.element)
        for node in _holders(block)
    )


def _is_garbled(text: str, known: Vocabulary) -> bool:
    """Return whether the letters bear out a name, which alone proves nothing."""
    words, usual = _words(_tokens(text)), _words(islice(known, MAX_VOCABULARY))
    if len(words) < MIN_WORDS:
        return False
    is_enciphered = _may_be_cipher(words) and _is_enciphered(words, usual)
    return is_enciphered or _is_shuffled(words, usual) or _is_shifted(text, known)


def _is_scrambled(block: Block, following: Block | None, known: Vocabulary) -> bool:
    if _is_masked(block.text) or (_is_named(block) and _is_garbled(block.text, known)):
        return True
    if len(known) < MIN_VOCABULARY:
        return False
    if _is_shifted(block.text, known):
        return True
    return following is not None and _both_scrambled(block, following, known)


def _is_masked(text: str) -> bool:
    """Return whether bars stand for the letters."""
    return len(_BARS.findall(text, 0, MIN_LENGTH)) >= MIN_WORDS


def _is_shifted(text: str, known: Vocabulary) -> bool:
    """Return whether a common cipher turns the page's words into this text."""
    sample = text[:SHIFTED_SAMPLE].encode("ascii", "ignore")
    vowels = len(sample) - len(sample.translate(None, b"aeiou"))
    is_like_prose = b" " in sample and vowels > MAX_SHIFTED_VOWELS * len(sample)
    if is_like_prose or len(sample) < MIN_LENGTH:
        return False
    # A cipher leaves some words as they are, such as those in capitals.
    unseen = known.keys() - _words(_tokens(text))
    readings = (_tokens(sample.translate(cipher).decode()) for cipher in _CIPHERS)
    return any(
        len(unseen.intersection(_words(one))) >= MIN_DECIPHERED for one in readings
    )


def _both_scrambled(block: Block, following: Block, known: Vocabulary) -> bool:
    """It takes two, since one odd paragraph may be a list of names or of codes."""
    tokens = _tokens(following.text)
    if len(_shared(tokens, known)) >= MIN_KNOWN_WORDS:
        return False
    pair = _words(_tokens(block.text)), _words(tokens)
    usual = _words(islice(known, MAX_VOCABULARY))
    if min(map(len, pair)) < MIN_WORDS or len(usual) < MIN_VOCABULARY:
        return False
    if _may_be_cipher(pair[0] + pair[1]) and all(
        _is_enciphered(words, usual) for words in pair
    ):
        return True
    return all(_is_shuffled(words, usual) for words in pair)


def _may_be_cipher(words: list[str]) -> bool:
    """Return whether words lack vowels. Shifted Cyrillic or Greek has plenty."""
    letters = "".join(words)
    if min(words[0] + words[-1]) >= _FIRST_AFTER_LATIN:
        return True
    unaccented = unicodedata.normalize("NFD", letters)
    return sum(map(unaccented.count, _VOWELS)) < MIN_VOWEL_SHARE * len(letters)


def _is_enciphered(words: list[str], usual: list[str]) -> bool:
    """Return whether words have the page's letters, but not at their frequencies."""
    letters, expected = Counter("".join(words)), Counter("".join(usual))
    in_common = sum(count for letter, count in letters.items() if letter in expected)
    if 2 * in_common < letters.total():  # another script
        return False
    alphabet = {*letters, *expected, " "}  # with one unused, no count is constant
    counts = [[one[letter] for letter in alphabet] for one in (letters, expected)]
    return bool(np.corrcoef(counts).min() < MIN_CORRELATION)


def _is_shuffled(words: list[str], usual: list[str]) -> bool:
    """Return whether more of the words are anagrams of the page's than are its own."""
    anagrams = {"".join(sorted(word)) for word in usual}
    strange = set(words).difference(usual)
    shuffled = sum("".join(sorted(word)) in anagrams for word in strange)
    return shuffled >= 2 and shuffled > len(set(words)) - len(strange)


def _with_its_like(
    first: Block, blocks: Sequence[Block], known: Vocabulary, styles: StyleSheet
) -> list[Block]:
    """Return the first scrambled block, and those that go with it."""
    usual = _words(islice(known, MAX_VOCABULARY))
    found, short = [first], []
    for block in blocks[first.index + 1 : first.index + MAX_BLOCKS]:
        words = _words(_tokens(block.text))
        if (
            _is_veiled(block, styles)
            or _is_scrambled(block, None, known)
            or (
                len(words) >= MIN_WORDS
                and _style(block) == _style(first)
                and (_is_enciphered(words, usual) or _is_shuffled(words, usual))
            )
        ):
            found.append(block)
        elif block.node.parent is first.node.parent and known.keys().isdisjoint(words):
            short.append(block)
    # What is too short to judge by its letters is judged by its place.
    before = takewhile(_is_named, reversed(blocks[: first.index]))
    among = (
        one
        for one in short
        if one.index < found[-1].index or _style(one) == _style(first)
    )
    return [*before, *found, *among]


def _style(block: Block) -> tuple[str, str | None]:
    return block.node.tag, block.node.attributes.get("class")
