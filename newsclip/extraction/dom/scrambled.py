"""Text that a paywall scrambles, so that it looks like a story under its blur.

No dictionary is needed: the page's title and first paragraphs are the sample of its
language that later paragraphs are held against.
"""

import re
import unicodedata
from collections import Counter
from itertools import islice, takewhile, zip_longest
from statistics import correlation
from string import ascii_lowercase

from newsclip.extraction.dom.counts import PUNCTUATION
from newsclip.extraction.dom.model import Block, Node
from newsclip.extraction.dom.styles import BLURRING, StyleSheet

MIN_LENGTH, SAMPLE_LENGTH = 100, 400  # characters; less tells too little of a block
MAX_CLEAR = 2000  # characters in one element; a paywall lets less through
MAX_BLOCKS = 500
MIN_WORDS, MAX_VOCABULARY = 12, 150
MIN_KNOWN_WORDS = 3  # a block that shares so many with those before it is clear
MIN_DECIPHERED = 2  # such words, once a cipher is undone
MAX_SHIFTED_VOWELS = 0.22  # of all characters; prose has 28 to 38 in 100
# Prose has 35 to 50 vowels in 100 letters, and shifted or random letters 15 to 30.
MIN_VOWEL_SHARE = 0.31
# Of letter frequencies. One language has 0.7 or more, and its cipher under 0.4.
MIN_CORRELATION = 0.45

_VEIL_NAME = re.compile(
    r"obfusc|scrambl|garbl|encrypted|blurred|blurry|text-?blur|blur-?text|wall-?blur"
    r"|blur(?<!\Sblur)(?:-[sml]\w)?(?!\S)"
)
# A class may tell what a story is about, or how a picture is drawn.
_OTHER_NAME = re.compile(
    r"^(?:tag|category|topic|section)[-_]|bg|background|backdrop|ima?ge?|photo|header"
)
_NO_VEIL_TAGS = ("html", "body", "main", "figure", "figcaption")
_BARS = re.compile("[█▇▆▓▒░■]+")
_VOWELS = "aeiouıæø"
_FIRST_AFTER_LATIN = "\u0370"
_LETTERS, _SIGNS = ascii_lowercase.encode(), bytes(range(33, 127))
# Each of these undoes a shift: of the alphabet, ROT47, and of character codes.
_CIPHERS = [
    *(bytes.maketrans(_LETTERS[by:] + _LETTERS[:by], _LETTERS) for by in range(1, 26)),
    bytes.maketrans(_SIGNS[47:] + _SIGNS[:47], _SIGNS),
    *(bytes(max(0, code - by) for code in range(256)) for by in range(1, 6)),
]

Tokens = dict[str, None]  # a set that keeps its order


def find_scrambled(title: str, blocks: list[Block], styles: StyleSheet) -> list[Block]:
    """Return the blocks whose words are none of the page's language."""
    prose = [
        one
        for one in blocks
        if len(one.text) >= MIN_LENGTH and one.node.tag != "pre" and not one.node.linked
    ]
    known = _tokens(title)
    clear: Counter[Node | None] = Counter()
    for block, following in zip_longest(prose, prose[1:]):
        tokens = _tokens(block.text)
        if len(shared := _shared(tokens, known)) < MIN_KNOWN_WORDS:
            if _is_veiled(block, styles):
                is_filler = not shared or "ipsum" in tokens
                is_scrambled = _is_garbled(block, known) or (
                    is_filler and not _is_veiled(prose[0], styles)
                )
            else:  # it takes two, since one odd paragraph may list names or codes
                is_scrambled = (
                    following is not None
                    and _is_strange(following, known)
                    and all(_is_garbled(one, known) for one in (block, following))
                )
            if is_scrambled or _is_encoded(block, known):
                return _with_its_like(block, blocks, known, styles)
        known |= tokens
        clear[block.node.parent] += len(block.text)
        if clear[block.node.parent] > MAX_CLEAR:
            break
    return []


def _tokens(text: str) -> Tokens:
    return dict.fromkeys(text[:SAMPLE_LENGTH].lower().split())


def _shared(tokens: Tokens, known: Tokens) -> list[str]:
    return [token for token in known.keys() & tokens.keys() if len(token) > 2]


def _is_strange(block: Block, known: Tokens) -> bool:
    return len(_shared(_tokens(block.text), known)) < MIN_KNOWN_WORDS


def _words(tokens: Tokens) -> list[str]:
    """Return the words of three letters or more, in scripts that have capitals."""
    stripped = (one.strip(PUNCTUATION) for one in islice(tokens, MAX_VOCABULARY))
    return [one for one in stripped if len(one) > 2 and one.isalpha() and one.islower()]


def _is_veiled(block: Block, styles: StyleSheet) -> bool:
    """Return whether a block is blurred, or is named as scrambled."""
    around = islice(block.node.lineage(), 3)
    return any(
        (_VEIL_NAME.search(node.label) and any(map(_is_veil_name, node.label.split())))
        or BLURRING.search(node.attributes.get("style", ""))
        or styles.declares(BLURRING, node.element)
        for node in takewhile(lambda node: node.tag not in _NO_VEIL_TAGS, around)
    )


def _is_veil_name(name: str) -> bool:
    return bool(_VEIL_NAME.search(name)) and not _OTHER_NAME.search(name)


def _is_encoded(block: Block, known: Tokens) -> bool:
    """Return whether bars stand for the letters, or a common cipher hides them."""
    if len(_BARS.findall(block.text, 0, MIN_LENGTH)) >= MIN_WORDS:
        return True
    sample = block.text[:SAMPLE_LENGTH].encode("ascii", "ignore")
    vowels = len(sample) - len(sample.translate(None, b"aeiou"))
    is_like_prose = b" " in sample and vowels > MAX_SHIFTED_VOWELS * len(sample)
    if is_like_prose or len(sample) < MIN_LENGTH:
        return False
    # A cipher leaves some words as they are, such as those in capitals.
    unseen = set(_words(known)).difference(_words(_tokens(block.text)))
    readings = (_words(_tokens(sample.translate(one).decode())) for one in _CIPHERS)
    return any(len(unseen.intersection(one)) >= MIN_DECIPHERED for one in readings)


def _is_garbled(block: Block, known: Tokens) -> bool:
    """Return whether a block's letters are shuffled, or replaced by others."""
    words = _words(_tokens(block.text))
    if len(words) < MIN_WORDS or len(usual := _words(known)) < MIN_WORDS:
        return False
    return _is_substituted(words, usual) or _is_shuffled(words, usual)


def _is_substituted(words: list[str], usual: list[str]) -> bool:
    """Return whether words have the page's letters, but not at their frequencies."""
    letters, expected = Counter("".join(words)), Counter("".join(usual))
    if 2 * sum(letters[one] for one in expected) < letters.total():  # another script
        return False
    if min(letters) < _FIRST_AFTER_LATIN:  # shifted Cyrillic or Greek has vowels
        unaccented = unicodedata.normalize("NFD", "".join(words))
        if sum(map(unaccented.count, _VOWELS)) >= MIN_VOWEL_SHARE * letters.total():
            return False
    alphabet = {*letters, *expected, " "}  # with one unused, no count is constant
    counts = ([one[letter] for letter in alphabet] for one in (letters, expected))
    return correlation(*counts) < MIN_CORRELATION


def _is_shuffled(words: list[str], usual: list[str]) -> bool:
    """Return whether more of the words are anagrams of the page's than are its own."""
    anagrams = {"".join(sorted(word)) for word in usual}
    strange = set(words).difference(usual)
    shuffled = sum("".join(sorted(word)) in anagrams for word in strange)
    return shuffled >= 2 and shuffled > len(set(words)) - len(strange)


def _with_its_like(
    first: Block, blocks: list[Block], known: Tokens, styles: StyleSheet
) -> list[Block]:
    """Return the first scrambled block, and those that go with it."""
    later = blocks[first.index + 1 : first.index + MAX_BLOCKS]
    found = [first] + [
        one
        for one in later
        if _is_veiled(one, styles) or _is_encoded(one, known) or _is_garbled(one, known)
    ]
    # What its letters do not give away is judged by its place.
    before = reversed(blocks[: first.index])
    beside = (
        one
        for one in later
        if one.node.parent is first.node.parent
        and (one.index < found[-1].index or one.node.label == first.node.label)
        and _is_strange(one, known)
    )
    return [*takewhile(lambda one: _is_veiled(one, styles), before), *found, *beside]
