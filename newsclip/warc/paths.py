"""Lists of archives, such as the `warc.paths.gz` of each month of Common Crawl."""

import gzip
import re
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from newsclip.urls import absolute_url
from newsclip.warc.files import GZIP_MAGIC

_MAX_BYTES = 50_000_000  # five times the list of Common Crawl's largest crawl
# No scheme or host, so a list cannot lead away from its own.
_PATH = re.compile(r"/?(?!/)(?:[^\s:<>?#]+\.w?arc(?:\.gz)?)", re.IGNORECASE)


def read_paths(file: Any, typed: str) -> list[str]:
    """Return the URLs or files of the archives that a list names, or raise `OSError`.

    `typed` is the list's own URL or path.
    """
    content = file.read(_MAX_BYTES + 1)
    content += file.read(1)  # a download that broke off raises only now
    try:
        if content.startswith(GZIP_MAGIC):
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(_MAX_BYTES + 1)
    except (EOFError, zlib.error):
        raise OSError("it is cut short or damaged") from None
    if len(content) > _MAX_BYTES:
        raise OSError(f"it has more than {_MAX_BYTES:,} bytes")
    paths = []
    for number, line in enumerate(
        content.decode("utf-8-sig", "replace").split("\n"), 1
    ):
        if _PATH.fullmatch(line := line.strip()):
            paths.append(line.lstrip("/"))
        elif line:
            raise OSError(f"line {number} is not the path of a web archive")
    if not paths:
        raise OSError("it names no archive")
    root = _root_of(typed, paths)
    return [f"{root}/{path}" for path in dict.fromkeys(paths)]


def _root_of(typed: str, paths: list[str]) -> str:
    """Return the list's host with its login or, on disk, the top of its mirror."""
    if absolute_url(typed, None):
        parts = urlsplit(typed.strip())
        return f"{parts.scheme}://{parts.netloc}"
    for folder in Path(typed).absolute().parents:
        if any((folder / path).is_file() for path in paths):
            return str(folder).rstrip("/")
    raise OSError(
        "the archives that it names are not in or above its folder; "
        "to download them, give the list's address"
    )
