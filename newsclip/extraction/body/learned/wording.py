"""What the wording of a block says about it. The words are in the language files."""

import re

import numpy as np

from newsclip.extraction.dom.columns import Floats
from newsclip.text.languages import any_word, words

CUES = ("onward", "appeal", "privacy", "credit", "discussion", "channel")

# In characters. A longer block with the same words is prose.
MAX_CALL_LENGTH = 40
MAX_LINE_LENGTH = 250
MAX_NOTICE_LENGTH = 600
MAX_NOTE_LENGTH = 1200
CUE_REACH = 160  # from the start of a block
SUBJECT_REACH = 80  # a note names the story early, perhaps after a date
STEM_LENGTH = 5  # of a headline's word; the rest may be an inflection
MAX_STEMS = 12

# In scripts without spaces, two characters stand for a word.
_LONG_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff]{2}|[^\W\u3040-\u9fff]{4,}")
_CUE_ROW = {
    word + mark: row
    for row, cue in enumerate(CUES)
    for word in words("body.channels" if cue == "channel" else f"body.cues_{cue}")
    for mark in (("", ",", ".", "!") if cue in ("appeal", "channel") else ("",))
}
# In Thai, Chinese, Japanese and Korean, a cue need not stand between spaces.
_UNSPACED = re.compile("[\u0e00-\u0eff\u2e80-\ud7ff]")
_UNSPACED_CUE = re.compile(
    "|".join(re.escape(w) for w in _CUE_ROW if w >= "\u0e00" and w[-1] not in ",.!")
)

_ORNAMENT = r"[^\w\"'“„«‘]{0,5}"  # an arrow or a bracket, but no quotation mark
_LABEL = re.compile(rf"{_ORNAMENT}{any_word('body.labels')}\s?([:：|»>】]|[-–—] |$)")
_APPEAL = re.compile(rf"{_ORNAMENT}{any_word('body.appeals')}[ :,?]")
_NOTICE = re.compile(_ORNAMENT + any_word("body.notices"))
_CALL = re.compile(rf"{_ORNAMENT}{any_word('body.calls')}\b")
_CONTACT = re.compile(r"\W*(?:[\w -]{1,10}: ?)?[\w.-]*@[\w.-]+\W*")
# A date may follow the label, as in "Correction, 3 March 2024: ...".
_LABEL_END = r"(?:[ ,(][^:：\"“]{0,40}?\d[^:：\"“]{0,20})?\s?(?:[:：.|】\])]|[-–—] |$)"
_NOTE_LABEL = re.compile(_ORNAMENT + any_word("body.note_labels") + _LABEL_END)
_UPDATE = re.compile(
    _ORNAMENT + any_word("body.update_labels") + _LABEL_END + r"\W*(\S+ ){5}.*[.”)]$"
)
_CHANNELS, _DISCLAIMERS = words("body.channels"), words("body.disclaimers")
_EMBEDS, _CONSENTS = words("body.embeds"), words("body.consents")
_INVITATIONS = words("body.invitations")
_SUBJECTS, _VERBS = words("body.note_subjects"), words("body.note_verbs")


def count_cues(texts: list[str]) -> Floats:
    """Return a row for each of `CUES`: how many of its words each text has."""
    found = np.zeros((len(CUES), len(texts)))
    for block, text in enumerate(texts):
        opening = text[:CUE_REACH].lower()
        cues = _CUE_ROW.keys() & opening.split()
        if not opening.isascii() and _UNSPACED.search(opening):
            cues.update(_UNSPACED_CUE.findall(opening))
        for cue in cues:
            found[_CUE_ROW[cue], block] += 1
    return found


def headline_overlap(texts: list[str], headline: str) -> list[float]:
    """Return the share of a headline's words that each text has."""
    stems = {word[:STEM_LENGTH] for word in _LONG_WORD.findall(headline.lower())}
    stems = set(sorted(stems)[:MAX_STEMS])
    lowered = (text[:MAX_NOTICE_LENGTH].lower() for text in texts)
    return [sum(map(text.__contains__, stems)) / (len(stems) or 1) for text in lowered]


def is_pointer(text: str) -> bool:
    """Whether a line is a label such as "Read also:", or an appeal to follow."""
    text = _folded(text, MAX_LINE_LENGTH)
    return bool(_LABEL.match(text) or (_APPEAL.match(text) and _has(text, _CHANNELS)))


def is_call(text: str) -> bool:
    """Whether a line is a call to action, such as "Sign up"."""
    return _CALL.match(_folded(text, MAX_CALL_LENGTH)) is not None


def is_notice(text: str) -> bool:
    """Whether a text is the notice of a paywall, a cookie banner or an embed."""
    text = _folded(text, MAX_NOTICE_LENGTH)
    return bool(_NOTICE.match(text) or (_has(text, _EMBEDS) and _has(text, _CONSENTS)))


def is_small_print(text: str) -> bool:
    """Whether a closing paragraph is a disclaimer, or a bare address to write to."""
    text = _folded(text, MAX_NOTICE_LENGTH)
    return _has(text, _DISCLAIMERS) or bool("@" in text and _CONTACT.fullmatch(text))


def is_editors_note(text: str) -> bool:
    """Whether a text is a correction or an editor's note, or the heading of one."""
    text = _folded(text, MAX_NOTE_LENGTH)
    is_labelled = bool(_NOTE_LABEL.match(text) or _UPDATE.match(text))
    return is_labelled or (_has(text[:SUBJECT_REACH], _SUBJECTS) and _has(text, _VERBS))


def is_invitation(text: str) -> bool:
    """Whether a text asks readers to report errors."""
    return _has(_folded(text, MAX_NOTICE_LENGTH), _INVITATIONS)


def _folded(text: str, max_length: int) -> str:
    return text.lower().replace("’", "'") if len(text) <= max_length else ""


def _has(text: str, phrases: list[str]) -> bool:
    return any(map(text.__contains__, phrases))
