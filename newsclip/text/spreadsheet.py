"""Spreadsheets that were saved as CSV or TSV, or typed by hand in that form.

`csv` is not used. It lets a stray quote swallow the rows after it, and it drops the
quotation marks of a cell such as `"heavy rain" AND flood`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

SEPARATORS = "\t;,|"

_MAX_TITLE_LINES = 50  # above the heading
_CONTENT_LINE = re.compile(rf"(?m)^(?![ \t]*#(?![{SEPARATORS}])|sep=).+")
_COMMENT_LINE = re.compile(r" *#(?![\t;,|]).*\n?")  # "#" alone may head a column
_QUOTED = r'"[^"]*(?:""[^"]*)*"'


class Row(NamedTuple):
    line: int
    written: tuple[str, ...]  # the cells with their quotation marks

    @property
    def cells(self) -> list[str]:
        return [unquoted(cell) for cell in self.written]


@dataclass(frozen=True)
class Table:
    """One way to read a text: with this separator, and this line as its heading."""

    text: str
    separator: str
    start: int

    @property
    def heading(self) -> Row:
        return next(read_rows(self.text, self.separator, self.start))

    @property
    def columns(self) -> list[str]:
        """The heading's cells, in lower case."""
        return [" ".join(cell.lower().split()) for cell in self.heading.cells]

    def rows(self) -> Iterator[Row]:
        """Yield the rows below the heading, but for its repeats in joined files."""
        rows = read_rows(self.text, self.separator, self.start)
        heading = next(rows)
        return (row for row in rows if row.written != heading.written)


def possible_tables(text: str) -> Iterator[Table]:
    """Yield a table for each first line that could head several columns, top down.

    Title lines may stand above a heading, so the caller picks by the columns it knows.
    """
    for line in islice(_CONTENT_LINE.finditer(text), _MAX_TITLE_LINES + 1):
        for separator in filter(line[0].__contains__, SEPARATORS):
            row = next(read_rows(line[0], separator), None)
            if row and len(row.written) > 1:
                yield Table(text, separator, line.start())


def read_rows(text: str, separator: str, start: int = 0) -> Iterator[Row]:
    """Yield the rows that are neither empty nor `#` comments. A cell may span lines."""
    end = re.escape(separator) + r"\n"
    phrase = rf'(?<![^\s(:={end}])"[^"\n]*"'
    cell = re.compile(rf"( *{_QUOTED} *|(?:{phrase}|[^{end}])*)([{end}]|\Z)")
    line, position = text.count("\n", 0, start) + 1, start
    while position < len(text):
        start, written = position, []
        if comment := _COMMENT_LINE.match(text, position):
            position = comment.end()
        else:
            for found in cell.finditer(text, position):
                written.append(found[1].strip())
                if found[2] != separator:
                    position = found.end()
                    break
        if any(map(unquoted, written)):
            yield Row(line, tuple(written))
        line += text.count("\n", start, position)


def unquoted(cell: str) -> str:
    """Return a cell without the quotation marks that CSV puts around it."""
    if re.fullmatch(_QUOTED, cell):
        return cell[1:-1].replace('""', '"').strip()
    return cell.removeprefix('"') if cell.count('"') == 1 else cell
