"""Text as it is shown: what a browser would fold or leave out is folded or left out."""

import re

# Controls, the soft hyphen, zero-width spaces, bidirectional overrides, surrogates and non-characters.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\u202d\u202e\u2060\ufeff\ud800-\udfff\ufffe\uffff]"
)


def clean_text(text: str) -> str:
    """One line of printable text, with single spaces."""
    if (
        text := text.strip()
    ).isprintable() and "  " not in text:  # of white space, only " " is printable
        return text
    folded = " ".join(text.split())
    return (
        folded
        if folded.isprintable()
        else " ".join(_UNPRINTABLE.sub("", folded).split())
    )


def clean_code(text: str) -> str:
    """Printable text that keeps its line breaks and indentation."""
    return "\n".join(
        line.rstrip() for line in _UNPRINTABLE.sub("", text).splitlines()
    ).strip("\n")
