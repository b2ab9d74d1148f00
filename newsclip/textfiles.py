"""Text files that people write by hand, such as a list of sites."""

import os
import re
from pathlib import Path

from w3lib.encoding import html_to_unicode

_MAX_BYTES = 20_000_000  # some 200,000 lines


def read_text(path: str | os.PathLike[str], error: type[Exception]) -> str:
    """Read UTF-8, or UTF-16 with a BOM. Raise `error` with the file and the cause."""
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
    # Text pasted from a web page or a chat brings no-break spaces and code fences.
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")
    return re.sub(r"(?m)^```\w*$", "", text)
