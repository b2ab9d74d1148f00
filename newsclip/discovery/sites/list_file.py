"""The plain form of the sites file: a list of URLs, or a spreadsheet."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, dropwhile

from newsclip.discovery.exceptions import Mistake, SitesError
from newsclip.discovery.sites.model import Site, default_name, sites_from_urls
from newsclip.discovery.sites.spreadsheet import Row, find_heading, read_rows
from newsclip.discovery.sites.start_urls import split_urls, start_url

logger = logging.getLogger(__name__)

_COMMENT = re.compile(r"(?:^|\s)#.*")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,6}[.)])\s+")
_HAS_URL = re.compile(r"\w\.\w|//|\w:\d{2,5}(?:/|\s*$)|localhost")
# The columns that may hold an outlet's name, the likeliest first.
_TITLE_COLUMNS = [
    f"{thing}{separator}name"
    for thing in ("outlet", "site", "media", "publication", "source")
    for separator in " _"
] + "name outlet title publication newspaper medium site".split()


def parse_list(text: str) -> tuple[list[Site], list[Mistake]]:
    urls: list[str] = []
    mistakes: list[Mistake] = []
    rows_of: dict[str, list[Row]] = defaultdict(list)
    for row in _rows(text.split("\n")):
        for typed in split_urls(_BULLET.sub("", _COMMENT.sub("", row.urls).strip())):
            try:
                urls.append(_listed_url(typed))
                rows_of[default_name(urls[-1])].append(row)
            except SitesError as error:
                mistakes.append((row.line, str(error)))
    sites = [_labelled(site, rows_of[site.name]) for site in sites_from_urls(urls)]
    return sites, mistakes


def _rows(lines: list[str]) -> Iterator[Row]:
    """Skip the title lines, and read the rest as a table if one of them heads it."""
    heading, first_row = None, 0
    for number, line in enumerate(lines, 1):
        if _HAS_URL.search(line) and not line.lstrip().startswith("#"):
            break
        if found := find_heading(line):
            heading, first_row = found, number
    else:
        return iter(())
    if heading is None:
        return map(Row, count(number), lines[number - 1 :])
    rows = read_rows(heading, lines, first_row)
    return dropwhile(
        lambda row: row.line < number and not _HAS_URL.search(row.urls), rows
    )


def _listed_url(typed: str) -> str:
    if "\ufffd" in typed:
        raise SitesError("this line is not UTF-8; save the file as UTF-8")
    url = start_url(typed)
    if len(typed.split()) > 1:
        raise SitesError("text follows the address; put # before it, or write %20")
    return url


def _labelled(site: Site, rows: list[Row]) -> Site:
    """Return the site with the other cells of its rows as its title and labels."""
    labels: dict[str, str] = {}
    for row in rows:
        for column, value in row.cells:
            if "\ufffd" in column + value:
                problem = "is not UTF-8; save the file as UTF-8"
            elif labels.setdefault(column, value) != value:
                problem = f"differs from an earlier row's for the outlet {site.name}"
            else:
                continue
            message = "Sites file, line %d: %r is left out, because it %s"
            logger.warning(message, row.line, column, problem)
    title = labels.pop(next(filter(labels.get, _TITLE_COLUMNS), ""), None)
    return replace(site, title=title, labels=labels)
