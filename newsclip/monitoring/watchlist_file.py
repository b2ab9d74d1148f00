"""Reads a watchlist: lines of `name = query`, or the rows of a spreadsheet."""

import os
import re
from collections.abc import Iterator

from newsclip.records.queries import Query, QueryError, Watchlist
from newsclip.text.textfiles import read_text

_MAX_MISTAKES_SHOWN = 20
_MAX_TITLE_LINES = 5  # above a spreadsheet's heading
_SEPARATORS = "\t;,"
_TOO_WIDE = (
    "this row has more than two cells; head the columns to read with Name and Query"
)

_NO_ENTRY = re.compile(r'[\s,;"]*(?:#.*|sep=.?"?)?')
_NAMED = re.compile(r'((?:[^"=]|"[^"]*")*)=(.*)')
# What stands before the = of `=WHO` in a query that has no name.
_BEFORE_OPERAND = re.compile(
    r"(?:.*(?:\(|\b(?i:title):|\b(?:AND|OR|NOT|NEAR/\d+) ))?\s*"
)
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_ROW = re.compile(
    rf'(?m)^(?:#.*|(?:(?<![^\n{_SEPARATORS}])"(?:[^"]|"")*"(?![^\n{_SEPARATORS}])|.)*)'
)
_NAME_HEADING = re.compile(r"(?i)(?:\w+ )?(?:name|label|nom|nombre|nome|naam|nazwa)")
_QUERY_HEADING = re.compile(
    r"(?i)(?:search |boolean )?(?:quer(?:y|ies)|keywords?|terms?)|watchlist"
)

_Line = tuple[int, str]
_Entry = tuple[
    int, str, str | QueryError
]  # its line, name and query, or what is unclear


def read_watchlist(path: str | os.PathLike[str]) -> Watchlist:
    """Raises `QueryError`, which lists the file's mistakes with their lines."""
    numbered = _lines(read_text(path, QueryError))
    lines = [(n, line) for n, line in numbered if not _NO_ENTRY.fullmatch(line)]
    queries: dict[str, Query] = {}
    mistakes = []
    for number, name, text in _entries(lines):
        try:
            if "\ufffd" in f"{name}{text}":
                raise QueryError("this line is not UTF-8; save the file as UTF-8")
            if isinstance(text, QueryError):
                raise text
            if not text:
                raise QueryError(f"{name!r} has no query")
            query, name = Query(text), name or text
            if name in queries:
                query = Query(f"{queries[name].text} OR {text}")
            queries[name] = query
        except QueryError as error:
            mistakes.append(f"{path}, line {number}: {error}")
    if (more := len(mistakes) - _MAX_MISTAKES_SHOWN) > 0:
        mistakes[_MAX_MISTAKES_SHOWN:] = [f"and {more} more"]
    if mistakes or not queries:
        raise QueryError("\n".join(mistakes) or f"{path}: the file has no query")
    return Watchlist(queries)


def _lines(text: str) -> Iterator[_Line]:
    """Yield numbered lines. A spreadsheet's row is one, even if a cell has several."""
    number = 1
    for row in _ROW.findall(text):
        yield number, row.replace("\n", " ")
        number += 1 + row.count("\n")


def _entries(lines: list[_Line]) -> Iterator[_Entry]:
    for position, (_, line) in enumerate(lines[: _MAX_TITLE_LINES + 1], 1):
        for separator in _SEPARATORS:
            if columns := _columns(_cells(line, separator)):
                return _rows(lines[position:], separator, *columns)
    return _without_heading(lines)


def _columns(heading: list[str]) -> tuple[int, int] | None:
    """Return the columns of names and of queries, if this row is a heading."""
    filled = [column for column, cell in enumerate(heading) if cell]
    names = [one for one in filled if _NAME_HEADING.fullmatch(heading[one])]
    queries = [one for one in filled if _QUERY_HEADING.fullmatch(heading[one])]
    others = [one for one in filled if one not in names + queries]
    if len(filled) < 2 or not (queries or (names and len(others) == 1)):
        return None
    query_column = (queries + others)[0]
    return next(one for one in names + filled if one != query_column), query_column


def _rows(
    lines: list[_Line], separator: str, name_column: int, query_column: int
) -> Iterator[_Entry]:
    for number, line in lines:
        cells = dict(enumerate(_cells(line, separator)))
        yield number, cells.get(name_column, ""), cells.get(query_column, "")


def _without_heading(lines: list[_Line]) -> Iterator[_Entry]:
    separator = _separator([line for _, line in lines])
    for number, line in lines:
        line = line.strip(_SEPARATORS + " ")
        cells = list(filter(None, _cells(line, separator))) or [""]
        if len(cells) > 1 and not _NAMED.fullmatch(cells[0]):
            yield (
                number,
                cells[0],
                cells[1] if len(cells) == 2 else QueryError(_TOO_WIDE),
            )
            continue
        line = re.sub(r"\s#\s.*", "", cells[0] if len(cells) == 1 else line)
        name, query = _name_and_query(line)
        is_heading = number == lines[0][0] and _QUERY_HEADING.fullmatch(query.strip())
        if not is_heading:
            yield number, name.strip().strip('"'), _unless_ambiguous(name, query)


def _name_and_query(line: str) -> tuple[str, str]:
    if not (named := _NAMED.fullmatch(line)):
        return "", line
    name, query = named.groups()
    marks_case = query[:1].strip() and _BEFORE_OPERAND.fullmatch(name)
    return ("", line) if marks_case else (name, query)


def _unless_ambiguous(name: str, query: str) -> str | QueryError:
    if name.endswith(" ") and query.lstrip('"')[:1].isupper():
        return QueryError(
            f"its = may end a name or ask for this letter case; write "
            f"`{name}= {query}` or `{name}AND ={query}`"
        )
    return query.strip()


def _separator(lines: list[str]) -> str:
    """Return what splits most lines into cells. Prose puts a space after its commas."""
    for separator in _SEPARATORS:
        between_cells = re.compile(rf"(?<!\d){separator}(?! )|{separator}(?![ \d])")
        if 2 * sum(bool(between_cells.search(line)) for line in lines) >= len(lines):
            return separator
    return "\t"


def _cells(line: str, separator: str) -> list[str]:
    """Split a row. Unlike `csv`, keep the quotation marks of a phrase typed by hand."""
    cell = rf'{separator}((?:"[^"]*"|[^{separator}])*)'
    cells = [one.strip() for one in re.findall(cell, separator + line)]
    quoted = [_QUOTED_CELL.fullmatch(one) for one in cells]
    quotes_every_cell = len(cells) > 1 and all(quoted)
    never_in_a_phrase = re.compile(rf'[{separator}"=()]| (?:AND|OR|NOT|NEAR/\d+) ')
    return [
        inside[1].replace('""', '"').strip()
        if inside and (quotes_every_cell or never_in_a_phrase.search(inside[1]))
        else one
        for one, inside in zip(cells, quoted, strict=True)
    ]
