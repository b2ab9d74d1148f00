"""Set phrases that sites put among a story's paragraphs. Each is too rare for the model to learn."""

import re

from newsclip.extraction.body.learned import phrases

LONGEST_LINE = 250  # characters; a longer block that opens the same way is prose
LONGEST_NOTICE = 500


def _any_of(listed: str) -> str:
    return f"(?:{'|'.join(re.escape(phrase.strip()) for phrase in listed.split(','))})"


_ORNAMENT = r"[^\w\"'“„«‘]{0,5}"  # an arrow or a bracket, but no quotation mark
_LABELLED = re.compile(
    rf"{_ORNAMENT}{_any_of(phrases.LABELS)}\s?(?:[:：|»>】]|[-–—] |$)"
)
_APPEAL = re.compile(rf"{_ORNAMENT}{_any_of(phrases.APPEALS)}[ :,]")
_CHANNEL = re.compile(_any_of(phrases.CHANNELS))
_NOTICE = re.compile(rf"{_ORNAMENT}{_any_of(phrases.NOTICES)}")
_EMBED = re.compile(_any_of(phrases.EMBEDS))
_CONSENT = re.compile(_any_of(phrases.CONSENTS))

REPLY_LINKS = frozenset(map(str.strip, phrases.REPLIES.split(",")))


def is_notice(text: str) -> bool:
    return _NOTICE.match(text.lower()) is not None


def is_formulaic(text: str) -> bool:
    """A pointer to another story, a picture's credit, an appeal, or a notice about payment or consent."""
    if len(text) > LONGEST_NOTICE:
        return False
    text = text.lower()
    if len(text) <= LONGEST_LINE and (
        _LABELLED.match(text) or (_APPEAL.match(text) and _CHANNEL.search(text))
    ):
        return True
    return bool(_NOTICE.match(text) or (_EMBED.search(text) and _CONSENT.search(text)))
