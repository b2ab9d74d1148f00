"""The language as a BCP 47 tag: the declared one, unless the text contradicts it."""

import re

from gcld3 import NNetLanguageIdentifier

from newsclip.extraction.dom import Page
from newsclip.extraction.metadata import meta_tags
from newsclip.extraction.metadata.declared import Declared
from newsclip.text.languages import words_by_language

SAMPLE_LENGTH = 600  # about a hundred words
MIN_SAMPLE_BYTES = 50  # about a sentence
MIN_PROBABILITY = 0.7  # what CLD3 calls reliable
SURE_PROBABILITY = 0.95  # to overrule a declaration
CONFIRMED, PLAINLY_ENGLISH = 3, 5  # in different common words

_COMMON_WORDS = words_by_language("text.common_words")
_TAG = re.compile(r"([a-z]{2,8})(?:-([a-z]{4})\b)?(?:-([a-z]{2}|\d{3})\b)?")
# What pages write for a language.
_ALIASES = dict(
    pair.split("=")
    for pair in """jp=ja cn=zh gr=el ua=uk cz=cs dk=da iw=he in=id eng=en ger=de deu=de
    fra=fr fre=fr spa=es rus=ru english=en german=de deutsch=de french=fr
    spanish=es""".split()
)
_DETECTOR = NNetLanguageIdentifier(MIN_SAMPLE_BYTES, 4 * SAMPLE_LENGTH)


def find_language(page: Page, declared: Declared, text: str) -> str | None:
    written = [page.root.get("lang"), page.root.get("xml:lang")]
    written += declared.all_of(meta_tags.LANGUAGE) + declared.linked("inLanguage")
    tags = [tag for value in written if value and (tag := _as_tag(value))]
    sample = text[:SAMPLE_LENGTH]
    words = set(sample.lower().split())
    first = tags[0].partition("-")[0] if tags else "en"
    common = _COMMON_WORDS.get(first)
    # Templates leave English in place by mistake, and Dutch has "is", "of" and "was".
    is_credible = tags and (first != "en" or "the" in words)
    if is_credible and common and len(common & words) >= CONFIRMED:
        return tags[0]
    detected: str | None = None
    if len(_COMMON_WORDS["en"] & words) >= PLAINLY_ENGLISH:
        detected = "en"
    elif common:  # with no list to doubt it by, a declaration stands
        detected = _detect(
            sample, MIN_PROBABILITY if first == "en" else SURE_PROBABILITY
        )
    if detected:
        return next((tag for tag in tags if tag.split("-")[0] == detected), detected)
    return tags[0] if tags else None


def _as_tag(value: str) -> str | None:
    match = _TAG.match(value.strip().lower().replace("_", "-"))
    language, script, region = match.groups("") if match else ("und", "", "")
    language = _ALIASES.get(language, language)
    if len(language) > 3 or language in ("und", "zxx", "utf"):
        return None
    return "-".join(filter(None, (language, script.title(), region.upper())))


def _detect(sample: str, least: float) -> str | None:
    # Unlike `FindLanguage`, this is not misled by a few words in another script.
    found = _DETECTOR.FindTopNMostFreqLangs(sample.encode(errors="ignore"), 1)[0]
    is_romanised = found.language.endswith("-Latn")  # as lists of names seem to be
    if is_romanised or found.probability < least:
        return None
    return _as_tag(found.language.replace("fil", "tl"))
