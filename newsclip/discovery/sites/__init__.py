"""The sites file: TOML with options for each outlet, a list, or a spreadsheet."""

import os
import re
from pathlib import Path

from w3lib.encoding import html_to_unicode

from newsclip.discovery.exceptions import SitesError
from newsclip.discovery.sites.list_file import parse_list
from newsclip.discovery.sites.model import Site, default_name, sites_from_urls
from newsclip.discovery.sites.start_urls import split_urls, start_url
from newsclip.discovery.sites.toml_file import TomlParser

__all__ = [
    "Site",
    "SitesError",
    "default_name",
    "read_sites",
    "sites_from_urls",
    "split_urls",
    "start_url",
]

_MAX_FILE_BYTES = 20_000_000  # some 200,000 addresses
_MAX_MISTAKES_SHOWN = 20
_TOML_LINE = re.compile(r"(?m)^[ \t]*(?:\[\[?[ \t]*[A-Za-z]|[\w-]+[ \t]*=)")


def read_sites(path: str | os.PathLike[str]) -> list[Site]:
    """Raise `SitesError` with all of the file's mistakes and their lines."""
    text = _read_text(Path(path))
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


def _read_text(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SitesError(f"{path}: {error.strerror}") from None
    if len(content) > _MAX_FILE_BYTES:
        raise SitesError(f"{path}: it has more than {_MAX_FILE_BYTES:,} bytes")
    text = html_to_unicode("text/plain; charset=utf-8", content)[1]
    if "\0" in text:
        raise SitesError(f"{path}: this is not a text file; save it as UTF-8 text")
    # Text pasted from a web page or a chat brings no-break spaces and code fences.
    text = re.sub(r"\r\n?", "\n", text).replace("\xa0", " ")
    return re.sub(r"(?m)^```\w*$", "", text)
