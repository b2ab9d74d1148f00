"""The rows of a list of addresses, or of a spreadsheet with a column of them."""

import logging
import re
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple
from unicodedata import normalize

from newsclip.discovery.exceptions import Mistake, SitesError
from newsclip.discovery.sites.start_urls import split_urls, start_url
from newsclip.text.spreadsheet import Table, possible_tables
from newsclip.urls import without_userinfo

logger = logging.getLogger(__name__)

_SAMPLED_ROWS = 100  # enough to tell which columns hold addresses
_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,6}[.)])\s+")
_HAS_URL = re.compile(r"\w\.\w|//|\w:\d{2,5}(?:/|\s*$)|localhost")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_EMAIL = re.compile(r"[^:/]*@")
_ADDRESS = "(?:urls?|links?|address|website|domain|homepage)"
# The headings of a column of addresses, the surest first.
_URL_HEADINGS = (
    re.compile(r"(?:start[ _])?urls?"),
    re.compile(rf"(?:(?:feed|rss|site|web|website|article|story)[ _])?{_ADDRESS}"),
    re.compile(rf"\w+[ _]{_ADDRESS}"),
)
_NO_COLUMN = (
    "no column of addresses is found. A spreadsheet needs a row of headings, with URL "
    "above the addresses"
)


class UrlRow(NamedTuple):
    line: int
    urls: tuple[str, ...]
    cells: dict[str, str]  # the others that are not empty, by heading in lower case


def parse_url_rows(text: str) -> tuple[list[UrlRow], list[Mistake]]:
    tables = list(takewhile(_is_headed, possible_tables(text)))
    found = _find_url_column(tables)
    rows, mistakes = [], []
    for line, typed, cells in _table_rows(*found) if found else _list_rows(text):
        listed = split_urls(_BULLET.sub("", _COMMENT.sub("", typed).strip()))
        try:
            if listed:
                rows.append(UrlRow(line, tuple(map(_listed_url, listed)), cells))
            elif cells and not typed:
                logger.warning("Line %d is left out, because it has no address", line)
        except SitesError as error:
            mistakes.append((line, str(error)))
    is_explained = found and (mistakes or not any(found[0].rows()))
    if not (rows or is_explained) and any(possible_tables(text)):
        return [], [(0, _NO_COLUMN), *mistakes[:1]]
    return rows, mistakes


def as_label(cell: str) -> str:
    """Return a cell on one line, and without any login."""
    line = " ".join(_CONTROL.sub(" ", cell).split())
    return without_userinfo(normalize("NFC", line))


def _is_headed(table: Table) -> bool:
    """The first row that holds an address ends the search for a heading."""
    return not any(map(_is_address, table.heading.cells))


def _find_url_column(tables: list[Table]) -> tuple[Table, int] | None:
    """Choose by the heading, among the columns that hold addresses if any does.

    Of equally sure headings the fullest column wins, and then the first. A heading
    that we do not know will do if no other column holds addresses.
    """
    named, unnamed = [], []
    for table in reversed(tables):  # title lines come before the heading
        columns = table.columns
        rows = [row.cells for row in islice(table.rows(), _SAMPLED_ROWS)]
        counts = [
            sum(_is_address(row[index]) for row in rows if index < len(row))
            for index in range(len(columns))
        ]
        for index, (column, count) in enumerate(zip(columns, counts, strict=True)):
            for rank, heading in enumerate(_URL_HEADINGS):
                if heading.fullmatch(column):
                    named.append(((not count, rank, -count), table, index))
        is_even = 2 * sum(len(row) == len(columns) for row in rows) > len(rows)
        if is_even and sum(map(bool, counts)) == 1 and all(columns[:2]):
            unnamed.append((table, counts.index(max(counts))))
    if named:
        return min(named, key=lambda one: one[0])[1:]
    return next(iter(unnamed), None)


def _is_address(cell: str) -> bool:
    typed = split_urls(cell)
    try:
        return bool(typed and _listed_url(typed[0])) and not _EMAIL.match(cell)
    except SitesError:
        return False


def _table_rows(table: Table, index: int) -> Iterator[tuple[int, str, dict[str, str]]]:
    columns, has_begun = table.columns, False
    for row in table.rows():
        cells = dict(enumerate(row.cells))
        if row.written[0].startswith("#") or not re.search(r"\w", "".join(row.written)):
            continue
        typed = " ".join(cells.pop(index, "").split())
        # A second line of headings, or a row of units, is no mistaken address.
        has_begun = has_begun or bool(_HAS_URL.search(typed))
        named = ((column, cells.get(n, "")) for n, column in enumerate(columns))
        others = {column: cell for column, cell in named if column and cell}
        yield row.line, typed if has_begun else "", others


def _list_rows(text: str) -> Iterator[tuple[int, str, dict[str, str]]]:
    def is_title(numbered: tuple[int, str]) -> bool:
        return not _HAS_URL.search(_COMMENT.sub("", numbered[1]))

    for number, line in dropwhile(is_title, enumerate(text.split("\n"), 1)):
        yield number, line, {}


def _listed_url(typed: str) -> str:
    if "\ufffd" in typed:
        raise SitesError("this line is not UTF-8; save the file as UTF-8")
    url = start_url(typed)
    if len(typed.split()) > 1:
        raise SitesError("text follows the address; put # before it, or write %20")
    return url
