"""What a file holds, which files a folder holds, and their URLs in a mirror."""

import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal
from urllib.parse import quote, urljoin, urlsplit

from newsclip.text.sniffing import sniff
from newsclip.urls import absolute_url

Kind = Literal["archive", "page", "text", "list", "other", "empty"]

OPENING_BYTES = 4096
GZIP_MAGIC = b"\x1f\x8b\x08"
# The URL, IP address, time, type and length.
ARC_HEADER = re.compile(
    rb"(?:https?|filedesc|dns|ftp):.{1,2000} \S+ \d{14} \S+ \d+\r?\n"
)
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_ARCHIVE_SUFFIXES = (".warc", ".warc.gz", ".arc", ".arc.gz")
_PATHS_SUFFIXES = (".paths", ".paths.gz")
_BLANK = b"\xef\xbb\xbf \t\r\n"  # with the byte-order mark of UTF-8
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# wget saves `story/` as `story/index.html`, and may save `?page=2` as `?page=2.html`.
_ADDED_BY_WGET = re.compile(r"(?<=/)index\.html(?=\?|$)|(\?.*)\.html$")
_TAG = re.compile(rb"<(?!https?:)[a-z!]", re.IGNORECASE)
_ADDRESS = re.compile(rb"(?i)https?://|\w\.[a-z]{2,}(?:[/,;\t]|$)")
_BARE_URL = re.compile(r"www\.|[\w-]+(?:\.[\w-]+)+/|[\w.-]+:\d+(?:/|$)")


def kind_of(opening: bytes, name: str) -> Kind:
    """Tell what a file holds from its first bytes and its name."""
    name, opening = name.lower(), gunzip_opening(opening)
    start = opening.lstrip(_BLANK)
    if not opening:
        return "empty"
    if start.startswith((b"WARC/", b"filedesc://")) or name.endswith(_ARCHIVE_SUFFIXES):
        return "archive"
    if name.endswith(_PAGE_SUFFIXES):
        return "page"
    if is_data(start) or start.startswith(b"%PDF"):
        return "other"
    if sniff(start) == "html":
        return "page"
    if b"\0" in start and not start.startswith(_UTF16_MARKS):
        return "other"
    return "list" if _is_list(start.replace(b"\0", b""), name) else "text"


def _is_list(opening: bytes, name: str) -> bool:
    """Tell a list or spreadsheet of addresses from prose, or a fragment of a page."""
    if name.endswith((".csv", ".tsv")):
        return True
    lines = list(filter(None, map(bytes.strip, opening.splitlines())))
    addresses = sum(bool(_ADDRESS.search(line)) for line in lines)
    return 2 * addresses >= len(lines) > 0 and not _TAG.search(opening)


def is_data(content: bytes) -> bool:
    """Tell JSON, a feed or a sitemap, which would be read as a fragment of a page."""
    return sniff(content) in ("feed", "json")


def is_archive_url(typed: str) -> bool:
    """Tell the URL of an archive, or of a list of archives, from that of a story."""
    return _path_of(typed).endswith(_ARCHIVE_SUFFIXES + _PATHS_SUFFIXES)


def is_paths_list(typed: str) -> bool:
    """Tell a list of archives, such as Common Crawl's `warc.paths.gz`, by its name."""
    return (_path_of(typed) or typed.lower()).endswith(_PATHS_SUFFIXES)


def _path_of(typed: str) -> str:
    return urlsplit(absolute_url(typed, None) or "").path.lower()


def why_unread(name: str, error: Exception) -> str:
    is_url = isinstance(error, FileNotFoundError) and _BARE_URL.match(name)
    hint = "; an address starts with http:// or https://" if is_url else ""
    return f"{name}: {str(getattr(error, 'strerror', None) or error).lower()}{hint}"


def past_limit(name: str | None, limit: str | None) -> str:
    return f"{name}: the page is past NEWSCLIP_{str(limit).upper()}"


def gunzip_opening(opening: bytes) -> bytes:
    """Return the first bytes inside a gzip stream, or else the bytes as they are."""
    with suppress(zlib.error):
        gzip_stream = zlib.decompressobj(16 + zlib.MAX_WBITS)
        return gzip_stream.decompress(opening, OPENING_BYTES) or opening
    return opening


def files_in(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """Yield files by name, less hidden ones and a browser's `NAME_files` folders."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        pages = (name for name in names if name.lower().endswith(_PAGE_SUFFIXES))
        assets = {f"{Path(name).stem}_files" for name in pages}
        folders[:] = sorted(name for name in set(folders) - assets if name[0] != ".")
        paths = (Path(parent, name) for name in sorted(names) if name[0] != ".")
        yield from filter(Path.is_file, paths)


def urls_in_mirror(top: str, relative: Path) -> list[str]:
    """Return the URLs that wget may save under this name, the likeliest first."""
    path = quote(os.fsencode(relative.as_posix()), safe="/?=&,;+@!~%")
    url = urljoin(top.rstrip("/") + "/", f"./{path}")
    return [_ADDED_BY_WGET.sub(r"\1", url), url, url.removesuffix(".html")]
