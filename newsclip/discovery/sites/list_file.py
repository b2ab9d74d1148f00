"""The plain form of the sites file: a list of URLs, or a spreadsheet."""

import csv
import re
from collections.abc import Iterator

from newsclip.discovery.exceptions import Mistake, SitesError
from newsclip.discovery.sites.model import Site, sites_from_urls
from newsclip.discovery.sites.start_urls import split_urls, start_url

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,6}[.)])\s+")
_HAS_URL = re.compile(r"\w\.\w|//|\w:\d{2,5}(?:/|\s*$)|localhost")
_URL_HEADING = re.compile(
    r"(?i)(?:\w+[ _])?(?:urls?|links?|address|website|domain|homepage)"
)


def parse_list(text: str) -> tuple[list[Site], list[Mistake]]:
    urls: list[str] = []
    mistakes: list[Mistake] = []
    for number, cell in _url_cells(text):
        for typed in split_urls(cell):
            try:
                urls.append(_listed_url(typed))
            except SitesError as error:
                mistakes.append((number, str(error)))
    return sites_from_urls(urls), mistakes


def _listed_url(typed: str) -> str:
    if "\ufffd" in typed:
        raise SitesError("this line is not UTF-8; save the file as UTF-8")
    url = start_url(typed)
    if len(typed.split()) > 1:
        raise SitesError("text follows the address; put # before it, or write %20")
    return url


def _url_cells(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line, or one cell of it if a heading names a column of URLs."""
    column: tuple[str, int] | None = None
    in_title = True
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("#"):
            continue
        if in_title and not _HAS_URL.search(line):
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
