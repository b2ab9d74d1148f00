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
    encoding, text = html_to_unicode(None, content)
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


def typed_text(argument: str) -> str:
    """Return a command's argument as UTF-8, where an ASCII locale left it undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")
