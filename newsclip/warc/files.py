"""What a file holds, judged by how it opens; which files a folder holds, and at what addresses."""

import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal
from urllib.parse import quote, urljoin

Kind = Literal["archive", "page", "text", "other", "empty"]

OPENING_BYTES = 4096
GZIP_MAGIC = b"\x1f\x8b\x08"
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
_ARCHIVE_SUFFIXES = (".warc", ".warc.gz")
_WIDE_MARKS = (
    b"\xff\xfe",
    b"\xfe\xff",
)  # UTF-16, in which a NUL is no sign of a binary file
# wget saves `story/` as `story/index.html` and, with --adjust-extension, `?page=2` as `?page=2.html`.
_ADDED_BY_WGET = re.compile(r"(?<=/)index\.html(?=\?|$)|(\?.*)\.html$")
_HTML = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
# JSON, a feed or a sitemap, which would otherwise be read as a fragment of a page.
_DATA = re.compile(
    rb'(?:\[\s*)?\{\s*"|(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF|urlset|sitemapindex)[\s>]'
)
_BARE_ADDRESS = re.compile(r"www\.|[\w-]+(?:\.[\w-]+)+/|[\w.-]+:\d+(?:/|$)")


def kind_of(opening: bytes, name: str) -> Kind:
    name, opening = name.lower(), gunzip_opening(opening)
    if not opening:
        return "empty"
    if opening.lstrip().startswith(b"WARC/") or name.endswith(_ARCHIVE_SUFFIXES):
        return "archive"
    if name.endswith(_PAGE_SUFFIXES):
        return "page"
    start = opening.lstrip(b"\xef\xbb\xbf \t\r\n")
    if _DATA.match(start):
        return "other"
    if start.startswith(b"<") and _HTML.search(opening):
        return "page"
    is_binary = opening.startswith(b"%PDF") or (
        b"\0" in opening and not opening.startswith(_WIDE_MARKS)
    )
    return "other" if is_binary else "text"


def why_unread(name: str, error: Exception) -> str:
    is_address = isinstance(error, FileNotFoundError) and _BARE_ADDRESS.match(name)
    hint = "; an address starts with http:// or https://" if is_address else ""
    return f"{name}: {str(getattr(error, 'strerror', None) or error).lower()}{hint}"


def past_limit(name: str | None, limit: str | None) -> str:
    return f"{name}: the page is past NEWSCLIP_{str(limit).upper()}"


def gunzip_opening(opening: bytes) -> bytes:
    """The first bytes of what a gzip stream holds; anything else is given back as it is."""
    with suppress(zlib.error):
        return (
            zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(opening, OPENING_BYTES)
            or opening
        )
    return opening


def files_in(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """In the order of their names, less hidden ones and the folders that browsers save beside a page."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        saved = {
            f"{Path(name).stem}_files"
            for name in names
            if name.lower().endswith(_PAGE_SUFFIXES)
        }
        folders[:] = sorted(
            name for name in folders if not name.startswith(".") and name not in saved
        )
        paths = (
            Path(parent, name) for name in sorted(names) if not name.startswith(".")
        )
        yield from (path for path in paths if path.is_file())


def addresses_in_mirror(top: str, relative: Path) -> list[str]:
    """The addresses that `wget --mirror` may save under this name, the likeliest first."""
    path = quote(os.fsencode(relative.as_posix()), safe="/?=&,;+@!~%")
    literal = urljoin(top.rstrip("/") + "/", f"./{path}")
    return list(
        dict.fromkeys(
            [_ADDED_BY_WGET.sub(r"\1", literal), literal, literal.removesuffix(".html")]
        )
    )
