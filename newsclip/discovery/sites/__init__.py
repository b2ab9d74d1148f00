"""The sites file: TOML with options for each outlet, a list, a spreadsheet or OPML."""

import os
import re
from dataclasses import replace
from pathlib import Path

from newsclip.discovery.exceptions import Mistake, SitesError
from newsclip.discovery.sites.access import Access
from newsclip.discovery.sites.list_file import parse_list
from newsclip.discovery.sites.model import Site, default_name, sites_from_urls
from newsclip.discovery.sites.opml_file import is_opml, parse_opml
from newsclip.discovery.sites.start_urls import split_urls, start_url
from newsclip.discovery.sites.toml_file import TomlParser
from newsclip.discovery.sites.url_list import as_label, parse_url_rows
from newsclip.text.textfiles import read_text

__all__ = [
    "Access",
    "Site",
    "SitesError",
    "default_name",
    "read_sites",
    "read_urls",
    "sites_from_urls",
    "split_urls",
    "start_url",
]

_MAX_MISTAKES_SHOWN = 20
_TOML_LINE = re.compile(r"(?m)^[ \t]*(?:\[\[?[ \t]*[A-Za-z]|[\w-]+[ \t]*=)")


def read_sites(path: str | os.PathLike[str]) -> list[Site]:
    """Raise `SitesError` with all of the file's mistakes and their lines.

    It reads no cookie file and no environment variable.
    """
    text = read_text(path, SitesError)
    if is_opml(text):
        sites, mistakes = parse_opml(text)
    elif _TOML_LINE.search(text) and not text.startswith("sep="):
        sites, mistakes = TomlParser(text).parse()
    else:
        sites, mistakes = parse_list(text)
    _refuse(path, mistakes or ([] if sites else [(0, "the file names no site")]))
    return [_with_cookies_in(Path(path).expanduser().parent, site) for site in sites]


def read_urls(path: str | os.PathLike[str]) -> dict[str, dict[str, str]]:
    """Return each address of a list or spreadsheet, with its other cells as labels.

    An address that stands in several rows has the values of all of them.
    """
    rows, mistakes = parse_url_rows(read_text(path, SitesError))
    _refuse(path, mistakes or ([] if rows else [(0, "the file holds no address")]))
    labels: dict[str, dict[str, dict[str, None]]] = {}
    for row in rows:
        for url in row.urls:
            columns = labels.setdefault(url, {})
            for column, cell in row.cells.items():
                columns.setdefault(column, {})[as_label(cell)] = None
    return {
        url: {column: "; ".join(values) for column, values in columns.items()}
        for url, columns in labels.items()
    }


def _with_cookies_in(folder: Path, site: Site) -> Site:
    """A relative path starts at the sites file, wherever the harvest is run from."""
    if not (cookies := site.access.cookies):
        return site
    return replace(site, access=replace(site.access, cookies=folder / cookies))


def _refuse(path: str | os.PathLike[str], mistakes: list[Mistake]) -> None:
    messages = [
        f"{path}, line {line}: {what}" if line else f"{path}: {what}"
        for line, what in mistakes[:_MAX_MISTAKES_SHOWN]
    ]
    if len(mistakes) > len(messages):
        messages.append(f"and {len(mistakes) - len(messages)} more")
    if messages:
        raise SitesError("\n".join(messages))
