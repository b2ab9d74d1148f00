"""Text files that people write by hand, such as a list of sites."""

import logging
import os
import re
from pathlib import Path

from w3lib.encoding import html_to_unicode

logger = logging.getLogger(__name__)

_MAX_BYTES = 20_000_000  # some 200,000 lines
# Other code pages, read as Windows-1252, give rare signs or long runs of accents.
_NOT_WESTERN = re.compile(r"[^\0-\x7fÀ-ÿŠšŽžŒœ‘’“”„«»–—€£\xa0]|[À-ÿ]{3}")


def read_text(path: str | os.PathLike[str], error: type[Exception]) -> str:
    """Read UTF-8, UTF-16 with a BOM, or the Windows-1252 of Excel's plain CSV files.

    Raise `error` with the file and the cause.
    """
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from None
    if len(content) > _MAX_BYTES:
        raise error(f"{path}: it has more than {_MAX_BYTES:,} bytes")
    text = html_to_unicode("text/plain; charset=utf-8", content)[1]
    if "\0" in text:
        raise error(f"{path}: this is not a text file; save it as UTF-8 text")
    if "\ufffd" in text:
        text = _as_western(content, path) or text
    # Text pasted from a web page or a chat brings no-break spaces and code fences.
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")
    return re.sub(r"(?m)^```\w*$", "", text)


def _as_western(content: bytes, path: str | os.PathLike[str]) -> str | None:
    text = content.decode("cp1252", "replace")
    is_partly_utf8 = not content.decode(errors="ignore").isascii()
    if is_partly_utf8 or _NOT_WESTERN.search(text):
        return None
    logger.warning(
        "%s is not UTF-8, and is read as Windows-1252. If %r is misread, save the "
        "file as UTF-8",
        path,
        next(word for word in re.split(r"[ -@\t\r\n]", text) if not word.isascii()),
    )
    return text
