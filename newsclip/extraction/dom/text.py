"""Text as a browser shows it."""

import re

# Controls, soft hyphens, zero-width spaces, bidi overrides and non-characters.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202d\u202e\u2060\ufeff"
    "\ud800-\udfff\ufffe\uffff]"
)
# Han, kana and full-width signs. CSS shows no space for a line break between two.
_WIDE = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_BREAK_IN_WIDE_TEXT = re.compile(f"({_WIDE})\r?\n[ \t\r\n]*(?={_WIDE})")
_TAG = re.compile("<[^>]*>")
_BREAK_IN_WIDE_MARKUP = re.compile(
    f"(?<={_WIDE})(?:{_TAG.pattern})*\r?\n(?:[ \t\r\n]|{_TAG.pattern})*(?={_WIDE})"
)
_WIDE_CHARACTER = re.compile(_WIDE)
_SUPERSCRIPTS = str.maketrans("0123456789+-−knxy", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ᵏⁿˣʸ")
# Other letters end ordinals and abbreviations, as in 4th, 2e and Mme.
_POWER = re.compile(r"[-+−]?[0-9knxy]+(?:[-+−,–./] ?[0-9knxy]+)*")


def clean_text(text: str) -> str:
    """Return one line of printable text, with single spaces."""
    text = text.strip()
    if text.isprintable() and "  " not in text:  # most text is clean already
        return text
    if "\n" in text and not text.isascii():
        text = _BREAK_IN_WIDE_TEXT.sub(r"\1", text)
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_UNPRINTABLE.sub("", text).split())


def clean_markup(markup: str) -> str:
    """Clean escaped text as `clean_text` would if no tags stood in it."""
    if "\n" in markup and not markup.isascii():
        markup = _BREAK_IN_WIDE_MARKUP.sub(
            lambda gap: "".join(_TAG.findall(gap[0])), markup
        )
    return clean_text(markup)


def latin_length(text: str) -> int:
    """Return a text's length, with a Han character or a kana as three letters."""
    if text.isascii():
        return len(text)
    size = len(text.encode(errors="replace"))
    return size if size > 2 * len(text) and _WIDE_CHARACTER.search(text) else len(text)


def clean_code(text: str) -> str:
    """Return printable text, with its line breaks and indentation."""
    lines = _UNPRINTABLE.sub("", text).splitlines()
    return "\n".join(map(str.rstrip, lines)).strip("\n")


def printable(text: str) -> str:
    """Return text that lxml accepts, with its spaces as they are."""
    return _UNPRINTABLE.sub("", text).replace("\f", " ").replace("\v", " ")


def raised(text: str) -> str:
    """Return a power as 10⁶, or else as 10^2.5, so that it does not read as 106."""
    if not _POWER.fullmatch(power := text.strip()):
        return text
    if "/" in power:
        return text.replace(power, f"^({power})")
    return text.replace(
        power, f"^{power}" if "." in power else power.translate(_SUPERSCRIPTS)
    )
