"""Reads a watchlist: lines of `name = query`, or the rows of a spreadsheet."""

import os
import re
from collections.abc import Iterator

from newsclip.records.queries import Query, QueryError, Watchlist
from newsclip.text.spreadsheet import Row, Table, possible_tables, read_rows, unquoted
from newsclip.text.textfiles import read_text

_MAX_MISTAKES_SHOWN = 20
_SEPARATORS = "\t;,"
_TOO_WIDE = (
    "this row has more than two cells; head the columns to read with Name and Query"
)
_PAST_HEADING = (
    "this row has more cells than the heading; write OR between alternatives"
)

_NO_ENTRY = re.compile(r'[\s,;"]*(?:#.*|sep=.?"?)?')
_NAMED = re.compile(r'((?:[^"=]|"[^"]*")*)=(.*)')
# What stands before the = of `=WHO` in a query that has no name.
_BEFORE_OPERAND = re.compile(
    r"(?:.*(?:\(|\b(?i:title):|\b(?:AND|OR|NOT|NEAR/\d+) ))?\s*"
)
_NAME_HEADING = re.compile(r"(?i)(?:\w+ )?(?:name|label|nom|nombre|nome|naam|nazwa)")
_QUERY_HEADING = re.compile(
    r"(?i)(?:search |boolean )?(?:quer(?:y|ies)|keywords?|terms?)|watchlist"
)

# Its line, its name, and its query or what is unclear about it.
_Entry = tuple[int, str, str | QueryError]


def read_watchlist(path: str | os.PathLike[str]) -> Watchlist:
    """Raises `QueryError`, which lists the file's mistakes with their lines."""
    queries: dict[str, Query] = {}
    mistakes = []
    for number, name, text in _entries(read_text(path, QueryError)):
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


def _entries(text: str) -> Iterator[_Entry]:
    for table in possible_tables(text):
        if table.separator in _SEPARATORS and (columns := _columns(table.columns)):
            return _below_heading(table, *columns)
    return _without_heading(text)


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


def _below_heading(
    table: Table, name_column: int, query_column: int
) -> Iterator[_Entry]:
    width = len(table.columns)
    for row in filter(_is_entry, table.rows()):
        names, cells = (
            row.cells + [""] * width,
            _cells(row, table.separator) + [""] * width,
        )
        query: str | QueryError = cells[query_column]
        if query_column == width - 1 and any(cells[width:]):
            query = QueryError(_PAST_HEADING)
        yield row.line, " ".join(names[name_column].split()), query


def _without_heading(text: str) -> Iterator[_Entry]:
    separator = _separator(
        [one for one in text.split("\n") if not _NO_ENTRY.fullmatch(one)]
    )
    for place, row in enumerate(filter(_is_entry, read_rows(text, separator))):
        cells = list(filter(None, _cells(row, separator)))
        if len(cells) > 1 and not _NAMED.fullmatch(cells[0]):
            yield row.line, cells[0], QueryError(_TOO_WIDE) if cells[2:] else cells[1]
            continue
        line = separator.join(cells).strip(_SEPARATORS + " ")
        name, query = _name_and_query(re.sub(r"\s#\s.*", "", line))
        if place or not _QUERY_HEADING.fullmatch(query.strip()):
            yield row.line, name.strip().strip('"'), _unless_ambiguous(name, query)


def _is_entry(row: Row) -> bool:
    return not _NO_ENTRY.fullmatch(",".join(row.written))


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


def _cells(row: Row, separator: str) -> list[str]:
    """Unquote what a spreadsheet quoted, but not a phrase typed by hand."""
    pairs = [(one, unquoted(one) if one.count('"') > 1 else one) for one in row.written]
    quotes_every_cell = len(pairs) > 1 and all(one != bare for one, bare in pairs)
    never_in_a_phrase = re.compile(rf'[{separator}"=()]|\s(?:AND|OR|NOT|NEAR/\d+)\s')
    cells = (
        bare if quotes_every_cell or never_in_a_phrase.search(bare) else one
        for one, bare in pairs
    )
    return [one.replace("\n", " ") for one in cells]
