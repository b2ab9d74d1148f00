"""Text that people write by hand, such as a list of sites."""

import logging
import os
import re
from pathlib import Path

from w3lib.encoding import html_to_unicode

logger = logging.getLogger(__name__)

_MAX_BYTES = 20_000_000  # some 200,000 lines


def read_text(path: str | os.PathLike[str], error: type[Exception]) -> str:
    """Read a file in any encoding, or raise `error` with the file and the cause."""
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from None
    if len(content) > _MAX_BYTES:
        raise error(f"{path}: it has more than {_MAX_BYTES:,} bytes")
    encoding, text = decode_text(content)
    if "\0" in text:
        raise error(f"{path}: this is not a text file; save it as UTF-8 text")
    if not encoding.startswith("utf") and not text.isascii():
        logger.warning(
            "%s is not UTF-8, and is read as %s. If %r is misread, save it as UTF-8",
            path,
            encoding,
            next(word for word in re.split(r"[ -@\t\r\n]", text) if not word.isascii()),
        )
    # Text pasted from a web page or a chat brings no-break spaces and code fences.
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")
    return re.sub(r"(?m)^```\w*$", "", text)


def decode_text(content: bytes) -> tuple[str, str]:
    """Return the encoding and the text. A stray byte in UTF-8 becomes U+FFFD.

    w3lib takes any such byte for the sign of a code page, and would then misread every
    other letter. A real code page seldom passes for UTF-8 in a third of its letters.
    """
    wide = re.sub(r"[\0-\x7f]+", "", content.decode(errors="replace"))
    is_utf8 = 3 * wide.count("\ufffd") <= 2 * len(wide)
    return html_to_unicode("text/plain; charset=utf-8" if is_utf8 else None, content)


def typed_text(argument: str) -> str:
    """Return a command's argument as UTF-8, where an ASCII locale left it undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")
