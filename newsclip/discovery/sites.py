"""The sites file: TOML with options for each outlet, or a plain list of addresses."""

import csv
import os
import re
from collections.abc import Iterator
from pathlib import Path

from w3lib.encoding import html_to_unicode

from newsclip.discovery.site import Site, sites_from_urls
from newsclip.discovery.sitestoml import Mistake, TomlSites
from newsclip.discovery.typed import SitesError, parse_duration, parse_since, start_url

__all__ = [
    "Site",
    "SitesError",
    "parse_duration",
    "parse_since",
    "read_sites",
    "sites_from_urls",
    "split_urls",
    "start_url",
]

_MAX_FILE_BYTES = 20_000_000  # some 200,000 addresses
_MAX_MISTAKES_SHOWN = 20

_TOML_LINE = re.compile(r"^[ \t]*(?:\[\[?[ \t]*[A-Za-z]|[\w-]+[ \t]*=)", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,6}[.)])\s+")
# Some sites have commas in their paths, so a separator counts only before what can begin an address.
_SEPARATOR = re.compile(
    r"""\t|[,;](?=[\s,;]|$)|[,; ](?=["']?(?:https?://|www\.|localhost\b|[\d.]{7,15}(?:[:/,;]|$)))""",
    re.IGNORECASE,
)
_BARE_HOST = re.compile(
    r"(?:[^\W_][\w-]{0,62}\.){1,8}(?!s?html?\b|php\b|aspx?\b)[^\W\d_]{2,24}(?:[:/]|$)"
)
_URL_HEADING = re.compile(
    r"(?:\w+[ _])?(?:urls?|links?|address|website|domain|homepage)", re.IGNORECASE
)


def read_sites(path: str | os.PathLike[str]) -> list[Site]:
    """Raises `SitesError`, which lists the file's mistakes with their places."""
    path = Path(path)
    text = _read_text(path)
    if _TOML_LINE.search(text) and not text.startswith("sep="):
        toml = TomlSites(text)
        sites, mistakes = toml.sites, toml.mistakes
    else:
        sites, mistakes = _read_list(text)
    if mistakes:
        lines = [
            f"{path}, line {line}: {what}" if line else f"{path}: {what}"
            for line, what in mistakes
        ]
        if len(lines) > _MAX_MISTAKES_SHOWN:
            lines[_MAX_MISTAKES_SHOWN:] = [
                f"and {len(lines) - _MAX_MISTAKES_SHOWN} more"
            ]
        raise SitesError("\n".join(lines))
    if not sites:
        raise SitesError(f"{path}: the file names no site")
    return sites


def split_urls(typed: str) -> list[str]:
    """The addresses in a list such as `a.com, https://b.pl/7,114883,story.html`."""
    addresses: list[str] = []
    for part in _SEPARATOR.split(typed):
        first, *others = re.split(r"([,; ])", part.strip())
        addresses.append(first)
        for separator, piece in zip(others[::2], others[1::2], strict=True):
            if _BARE_HOST.match(piece.strip("\"'")):
                addresses.append(piece)
            else:
                addresses[-1] += separator + piece
    return [address for address in addresses if address.strip("\"'")]


def _read_text(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SitesError(f"{path}: {error.strerror}") from None
    if len(content) > _MAX_FILE_BYTES:
        raise SitesError(
            f"{path}: a sites file may have {_MAX_FILE_BYTES:,} bytes at most"
        )
    text = html_to_unicode("text/plain; charset=utf-8", content)[1]
    if "\0" in text:
        raise SitesError(f"{path}: this is not a text file; save it as UTF-8 text")
    # Text pasted from a web page or a chat brings no-break spaces and code fences.
    return _CODE_FENCE.sub("", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))


def _read_list(text: str) -> tuple[list[Site], list[Mistake]]:
    urls: list[str] = []
    mistakes: list[Mistake] = []
    for number, cell in _address_cells(text):
        for typed in split_urls(cell):
            try:
                if "\ufffd" in typed:
                    raise SitesError("this line is not UTF-8; save the file as UTF-8")
                url = start_url(typed)
                if len(typed.split()) > 1:
                    raise SitesError(
                        "text follows the address; put # before it, or write a space as %20"
                    )
                urls.append(url)
            except SitesError as error:
                mistakes.append((number, str(error)))
    return sites_from_urls(urls), mistakes


def _address_cells(text: str) -> Iterator[tuple[int, str]]:
    """Each line's addresses: the whole line, or one column if a spreadsheet's heading names it."""
    column: tuple[str, int] | None = None
    in_title = True
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("#"):
            continue
        if in_title and not re.search(
            r"\w\.\w|//|\w:\d{2,5}(?:/|\s*$)|localhost", line
        ):
            column = _url_column(line) or column
            continue
        in_title = False
        if column:
            separator, index = column
            line = "".join(_cells(line, separator)[index : index + 1])
        yield number, _BULLET.sub("", _COMMENT.sub("", line).strip())


def _url_column(heading: str) -> tuple[str, int] | None:
    for separator in filter(heading.__contains__, "\t;,|"):
        for index, cell in enumerate(_cells(heading, separator)):
            if _URL_HEADING.fullmatch(cell.strip()):
                return separator, index
    return None


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return line.split(separator)
