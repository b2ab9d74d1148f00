"""The language as a BCP 47 tag: the one declared, unless the text plainly contradicts it."""

import re

from newsclip.extraction.dom import Page
from newsclip.extraction.metadata.declared import Declared
from newsclip.extraction.metadata.words import meta_tags
from newsclip.extraction.metadata.words.languages import (
    COMMON_WORDS,
    MISNOMERS,
    SCRIPTS,
)

SAMPLE_LENGTH = 600  # about a hundred words
MIN_SCRIPT_SHARE = 0.15  # kana are the smaller part of Japanese
MIN_COMMON_WORDS = 3
PLAINLY_ENGLISH = 6  # different common words

_TAG = re.compile(r"([a-z]{2,8})(?:-([a-z]{4})\b)?(?:-([a-z]{2}|\d{3})\b)?")
_WORDS = {
    language: frozenset(words.split()) for language, words in COMMON_WORDS.items()
}
_SCRIPTS = [
    (re.compile(f"[{letters}]+"), alone, usual.split())
    for letters, alone, usual in SCRIPTS
]


def find_language(page: Page, declared: Declared, text: str) -> str | None:
    root = page.root
    written = [
        root.get("lang"),
        root.get("xml:lang"),
        *declared.all_of(meta_tags.LANGUAGE),
    ]
    tags = [
        tag
        for value in (*written, *declared.linked("inLanguage"))
        if value and (tag := _as_tag(value))
    ]
    # Templates leave English in place far more often than any other language.
    if tags and not tags[0].startswith("en"):
        return tags[0]
    sample = text[:SAMPLE_LENGTH]
    if tags and len(_WORDS["en"].intersection(sample.split())) >= PLAINLY_ENGLISH:
        return tags[0]
    fitting = _languages_of(sample)
    if not fitting:
        return tags[0] if tags else None
    return next((tag for tag in tags if tag.partition("-")[0] in fitting), fitting[0])


def _as_tag(value: str) -> str | None:
    match = _TAG.match(value.strip().lower().replace("_", "-"))
    if match is None:
        return None
    language, script, region = match.groups("")
    language = MISNOMERS.get(language, language)
    if len(language) > 3 or language in ("und", "zxx", "utf"):
        return None
    return "-".join(filter(None, (language, script.title(), region.upper())))


def _languages_of(sample: str) -> list[str]:
    """The languages that a text may be in, the likeliest first; none if it is too short to tell."""
    if len(sample.encode()) > len(sample) * (1 + MIN_SCRIPT_SHARE):
        for letters, alone, usual in _SCRIPTS:
            if sum(map(len, letters.findall(sample))) > MIN_SCRIPT_SHARE * len(sample):
                return [alone, *usual]
    words = set(sample.lower().split())
    votes = {language: len(common & words) for language, common in _WORDS.items()}
    most = max(votes.values())
    if most < MIN_COMMON_WORDS:
        return []
    return sorted(
        (language for language in votes if votes[language] * 2 > most),
        key=lambda one: -votes[one],
    )
