"""Text as a browser shows it."""

import re

# Controls, soft hyphens, zero-width spaces, bidi overrides and non-characters.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202d\u202e\u2060\ufeff"
    "\ud800-\udfff\ufffe\uffff]"
)


def clean_text(text: str) -> str:
    """Return one line of printable text, with single spaces."""
    text = text.strip()
    if text.isprintable() and "  " not in text:  # most text is clean already
        return text
    text = " ".join(text.split())
    return text if text.isprintable() else " ".join(_UNPRINTABLE.sub("", text).split())


def clean_code(text: str) -> str:
    """Return printable text, with its line breaks and indentation."""
    lines = _UNPRINTABLE.sub("", text).splitlines()
    return "\n".join(map(str.rstrip, lines)).strip("\n")
