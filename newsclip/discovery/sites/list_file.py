"""From the rows of a list, a spreadsheet or an OPML file to outlets."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from newsclip.discovery.exceptions import Mistake
from newsclip.discovery.sites.keys import OPTIONS, SWITCHES, make_site
from newsclip.discovery.sites.model import Site, default_name
from newsclip.discovery.sites.url_list import UrlRow, as_label, parse_url_rows

logger = logging.getLogger(__name__)

# The columns that may hold an outlet's name, the likeliest first.
_NAME_COLUMNS = [
    f"{thing}{separator}name"
    for thing in ("outlet", "site", "media", "publication", "source")
    for separator in " _"
]
_NAME_COLUMNS += "name outlet title publication newspaper medium site".split()
_NAME_COLUMNS += "paper nom nombre nome naam".split()
# These must not be taken for labels, or their secrets would reach the records.
_SYNONYMS = {
    **dict.fromkeys(("cookie", "cookie_file", "cookies_file"), "cookies"),
    **dict.fromkeys(("proxy_url", "proxy_address"), "proxy"),
    "header": "headers",
}
# A list of outlets may have these columns for another purpose, as in "Since: 1949".
_EVERYDAY_WORDS = ("since", "depth", "body", "browser")
_YES_OR_NO = {word for word in SWITCHES if word.isalpha()}
_NO_VALUE = ("-", "–", "n/a")
_BETWEEN_PATTERNS = re.compile(r"[,;]?\s+|[,;](?=/)")  # no address holds a space


@dataclass
class _Outlet:
    title: str | None
    host: str  # of its first address
    line: int
    urls: list[str] = field(default_factory=list)
    cells: dict[str, tuple[int, str]] = field(default_factory=dict)  # with their lines

    def differences(self, row: UrlRow) -> list[str]:
        shared = (column for column in row.cells if column in self.cells)
        return [one for one in shared if self.cells[one][1] != row.cells[one]]

    def add(self, row: UrlRow) -> None:
        for column in self.differences(row):
            outlet = self.title or self.host
            _warn(row, column, f"differs from an earlier row's for the outlet {outlet}")
        self.urls += row.urls
        for column, cell in row.cells.items():
            self.cells.setdefault(column, (row.line, cell))


def parse_list(text: str) -> tuple[list[Site], list[Mistake]]:
    rows, mistakes = parse_url_rows(text)
    sites, more = sites_from_rows(rows, names_join_hosts=True)
    return sites, sorted(mistakes + more)


def sites_from_rows(
    rows: list[UrlRow], *, names_join_hosts: bool
) -> tuple[list[Site], list[Mistake]]:
    """Return an outlet for each name, and one for each other host.

    With `names_join_hosts`, rows of one name on two hosts are one outlet, unless their
    other cells differ.
    """
    outlets = _group([_legible(row) for row in rows], names_join_hosts)
    options = _option_columns(rows)
    namesakes = Counter(outlet.title or outlet.host for outlet in outlets)
    sites, mistakes = [], set()
    for outlet in outlets:
        name = outlet.title or outlet.host
        if outlet.title and namesakes[name] > 1:
            name += f" ({outlet.host})"
        values: dict[str, Any] = {"labels": {}}
        for column, (line, cell) in outlet.cells.items():
            try:
                if column not in options:
                    values["labels"][column] = as_label(cell)
                elif cell.lower() not in _NO_VALUE:
                    values[options[column]] = _convert(options[column], cell)
            except (ValueError, OverflowError, RecursionError) as error:
                mistakes.add((line, f"{column}: {error}"))
        values |= {"name": name, "title": outlet.title, "urls": tuple(outlet.urls)}
        sites.append(make_site(values))
    return sites, sorted(mistakes)


def _group(rows: list[UrlRow], names_join_hosts: bool) -> list[_Outlet]:
    outlets: list[_Outlet] = []
    named: dict[str, list[_Outlet]] = defaultdict(list)
    on_host: dict[str, dict[str, _Outlet]] = defaultdict(dict)  # by name
    unnamed = []
    for row in rows:
        column = next(filter(row.cells.get, _NAME_COLUMNS), "")
        if not (title := as_label(row.cells.pop(column, ""))):
            unnamed += [row._replace(urls=(url,)) for url in row.urls]
            continue
        key, host = title.casefold(), default_name(row.urls[0])
        alike = (
            one for one in named[key] if names_join_hosts and not one.differences(row)
        )
        if not (outlet := on_host[host].get(key) or next(alike, None)):
            outlets.append(outlet := _Outlet(title, host, row.line))
            named[key].append(outlet)
        outlet.add(row)
        for url in row.urls:
            on_host[default_name(url)].setdefault(key, outlet)
    for row in unnamed:
        neighbours = on_host[host := default_name(row.urls[0])]
        if len(neighbours) == 1:
            [outlet] = neighbours.values()
        elif not (outlet := neighbours.get(host)):
            outlet = neighbours[host] = _Outlet(None, host, row.line)
            outlets.append(outlet)
        outlet.add(row)
    return sorted(outlets, key=lambda outlet: outlet.line)


def _legible(row: UrlRow) -> UrlRow:
    cells = {}
    for column, cell in row.cells.items():
        if "\ufffd" in column + cell:
            _warn(row, column, "is not UTF-8; save the file as UTF-8")
        else:
            cells[column] = cell
    return row._replace(cells=cells)


def _option_columns(rows: list[UrlRow]) -> dict[str, str]:
    """Return the option that each such column sets: `delay` for `Delay (seconds)`."""
    options = {}
    for column in dict.fromkeys(column for row in rows for column in row.cells):
        key = re.sub(r"[ -]", "_", column.partition("(")[0].strip())
        if (key := _SYNONYMS.get(key, key)) not in OPTIONS:
            continue
        cells = {row.cells[column] for row in rows if column in row.cells}
        if _holds_option(key, cells):
            options[column] = key
        else:
            message = "Sites file: %r is read as a label, since it holds no valid %s"
            logger.warning(message, column, key)
    return options


def _holds_option(key: str, cells: Iterable[str]) -> bool:
    if key != "browser" and all(cell.lower() in _YES_OR_NO for cell in cells):
        return False
    return key not in _EVERYDAY_WORDS or any(_is_valid(key, cell) for cell in cells)


def _is_valid(key: str, cell: str) -> bool:
    try:
        _convert(key, cell)
    except (ValueError, OverflowError, RecursionError):
        return False
    return True


def _convert(key: str, cell: str) -> Any:
    if key in ("allow", "deny"):
        return OPTIONS[key](list(filter(None, _BETWEEN_PATTERNS.split(cell))))
    return OPTIONS[key](cell)


def _warn(row: UrlRow, column: str, problem: str) -> None:
    message = "Sites file, line %d: %r is left out, because it %s"
    logger.warning(message, row.line, column, problem)
