"""The sites file: TOML with options for each outlet, a list, or a spreadsheet."""

import os
import re

from newsclip.discovery.exceptions import SitesError
from newsclip.discovery.sites.list_file import parse_list
from newsclip.discovery.sites.model import Site, default_name, sites_from_urls
from newsclip.discovery.sites.start_urls import split_urls, start_url
from newsclip.discovery.sites.toml_file import TomlParser
from newsclip.text.textfiles import read_text

__all__ = [
    "Site",
    "SitesError",
    "default_name",
    "read_sites",
    "sites_from_urls",
    "split_urls",
    "start_url",
]

_MAX_MISTAKES_SHOWN = 20
_TOML_LINE = re.compile(r"(?m)^[ \t]*(?:\[\[?[ \t]*[A-Za-z]|[\w-]+[ \t]*=)")


def read_sites(path: str | os.PathLike[str]) -> list[Site]:
    """Raise `SitesError` with all of the file's mistakes and their lines."""
    text = read_text(path, SitesError)
    is_toml = _TOML_LINE.search(text) and not text.startswith("sep=")
    sites, mistakes = TomlParser(text).parse() if is_toml else parse_list(text)
    messages = [
        f"{path}, line {line}: {what}" if line else f"{path}: {what}"
        for line, what in mistakes[:_MAX_MISTAKES_SHOWN]
    ]
    if len(mistakes) > len(messages):
        messages.append(f"and {len(mistakes) - len(messages)} more")
    if messages or not sites:
        raise SitesError("\n".join(messages) or f"{path}: the file names no site")
    return sites
