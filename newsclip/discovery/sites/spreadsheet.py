"""The rows of a spreadsheet of outlets that was saved as CSV or TSV."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from newsclip.urls import without_userinfo

_URL_COLUMN = re.compile(
    r"(?:\w+[ _])?(?:urls?|links?|address|website|domain|homepage)"
)
_COMMENT_LINE = re.compile(r"\s*#(?![\t;,|])")  # "#" alone may head a column


class Heading(NamedTuple):
    separator: str
    columns: list[str]
    url_index: int


class Row(NamedTuple):
    line: int
    urls: str
    cells: tuple[tuple[str, str], ...] = ()  # the others, each after its column's name


def find_heading(line: str) -> Heading | None:
    """Return the columns of a line, if it names one that holds URLs."""
    if _COMMENT_LINE.match(line):
        return None
    for separator in filter(line.__contains__, "\t;,|"):
        columns = [_clean(cell).lower() for cell in _split(line, separator)]
        for index, column in enumerate(columns):
            if _URL_COLUMN.fullmatch(column):
                return Heading(separator, columns, index)
    return None


def read_rows(heading: Heading, lines: list[str], start: int) -> Iterator[Row]:
    """Yield the rows from `lines[start]` on."""
    while start < len(lines):
        cells, line_count = _next_row(lines, start, heading.separator)
        if not lines[start].lstrip().startswith("#"):
            urls = "".join(cells[heading.url_index : heading.url_index + 1])
            named = enumerate(zip(heading.columns, map(_clean, cells), strict=False))
            others = tuple(
                (column, without_userinfo(cell))
                for index, (column, cell) in named
                if column and cell and index != heading.url_index
            )
            yield Row(start + 1, urls, others)
        start += line_count


def _next_row(lines: list[str], start: int, separator: str) -> tuple[list[str], int]:
    """Return a row's cells and its number of lines: a quoted cell may span several."""
    rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:  # a stray quote must not swallow the rows after it
        return _split(lines[start], separator), 1


def _split(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return line.split(separator)


def _clean(cell: str) -> str:
    return " ".join(cell.split())
