"""The TOML form of the sites file."""

import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any
from unicodedata import normalize

from newsclip.discovery.exceptions import Mistake
from newsclip.discovery.sites.keys import OPTIONS, make_site, texts
from newsclip.discovery.sites.model import Site, default_name
from newsclip.discovery.sites.start_urls import start_url

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT_VERSION = 1

_SYNONYMS = {"url": "urls", "start_urls": "urls", "sites": "site"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_HEADER = re.compile(r"\s*\[\[?\s*(\w+)\s*(?:\.\s*([^\]]*))?\]")

Table = dict[str, Any]


def _name(value: object) -> str:
    if not isinstance(value, str) or _CONTROL.search(value):
        raise ValueError(f"must be a line of text in quotes, not {value!r}")
    return normalize("NFC", " ".join(value.split()))


def _labels(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise ValueError('must be a table, such as { country = "NZ" }')
    labels = {key: _label(one) for key, one in value.items()}
    return {key: label for key, label in labels.items() if label}


def _label(value: object) -> str:
    """Return it as text, so that all records' labels have one type."""
    if isinstance(value, dict):
        raise ValueError("a label cannot be a table; put a key with a dot in quotes")
    if isinstance(value, list):
        return "; ".join(map(_label, value))
    return str(value).lower() if isinstance(value, bool) else str(value).strip()


_OPTIONS = {**OPTIONS, "labels": _labels}
_SITE_KEYS = {
    "name": _name,
    "urls": lambda value: tuple(map(start_url, texts(value))),
    **_OPTIONS,
}


class TomlParser:
    """Gathers the file's mistakes, so that one run shows them all."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = text.split("\n")
        self._sites: dict[str, Site] = {}
        self._mistakes: list[Mistake] = []

    def parse(self) -> tuple[list[Site], list[Mistake]]:
        try:
            document = tomllib.loads(self._text)
        except (ValueError, RecursionError) as error:
            hint = "; put patterns in 'single quotes'" if "\\" in str(error) else ""
            return [], [(0, f"not valid TOML: {error}{hint}")]
        if str(version := document.get("version", "1")) != str(FORMAT_VERSION):
            message = f"version is {version!r}, and newsclip reads {FORMAT_VERSION}"
            return [], [(self._key_line("version", 0), message)]
        defaults: Table = {}
        for key, value in document.items():
            line = next(self._table_lines(key), 0) or self._key_line(key, 0)
            if _canonical(key) == "defaults" and isinstance(value, dict):
                defaults = self._convert(value, _OPTIONS, "defaults", line)
            elif _canonical(key) not in ("version", "site"):
                message = f"{key!r} must be under [[site]] or [defaults], or be one"
                self._mistakes.append((line, message))
        for key in (key for key in document if _canonical(key) == "site"):
            lines = self._table_lines(key)
            for number, table in enumerate(_site_tables(document[key]), 1):
                self._add_site(table, defaults, number, next(lines, 0))
        return list(self._sites.values()), self._mistakes

    def _add_site(self, table: Table, defaults: Table, number: int, line: int) -> None:
        where = f"site {table.get('name') or number!r}"
        earlier = len(self._mistakes)
        values = defaults | self._convert(table, _SITE_KEYS, where, line)
        if len(self._mistakes) > earlier:
            return
        if not values.get("urls"):
            message = f'{where} has no address; add urls = ["example.com"]'
            self._mistakes.append((line, message))
            return
        for key in ("labels", "headers"):
            values[key] = defaults.get(key, {}) | values.get(key, {})
        title = values["title"] = values.get("name") or None
        name = values["name"] = title or default_name(values["urls"][0])
        if name in self._sites:
            message = f"two sites are called {name!r}; give each a name of its own"
            self._mistakes.append((line, message))
        self._sites[name] = make_site(values)

    def _convert(self, table: Table, known: Table, where: str, start: int) -> Table:
        values = {}
        for typed, value in table.items():
            key = _canonical(typed)
            try:
                if close := key not in known and get_close_matches(key, known):
                    raise ValueError(f"unknown key; did you mean {close[0]}?")
                if key not in known:
                    raise ValueError(f"unknown key; the keys are {', '.join(known)}")
                if key in values:
                    raise ValueError(f"{key} is given twice")
                values[key] = known[key](value)
            except (ValueError, OverflowError, RecursionError) as error:
                line = start and self._key_line(typed, start)
                self._mistakes.append((line, f"{where}: {typed}: {error}"))
        return values

    # tomllib keeps no positions, so lines are looked up in the text.

    def _table_lines(self, key: str) -> Iterator[int]:
        """Yield the lines at which the tables under a top-level key begin."""
        is_array = False
        for number, header in enumerate(map(_HEADER.match, self._lines), 1):
            if header and header[1] == key:
                subtable = header[2] or ""
                if not ((is_array and subtable) or subtable.endswith(".labels")):
                    is_array = "[[" in header[0]
                    yield number

    def _key_line(self, key: str, start: int) -> int:
        for number, line in enumerate(self._lines[start:], start + 1):
            if line.partition("=")[0].strip(" \t\"'") == key:
                return number
            if _HEADER.match(line):
                break
        return start


def _canonical(key: str) -> str:
    key = key.lower().replace("-", "_")
    return _SYNONYMS.get(key, key)


def _site_tables(value: object) -> list[Table]:
    """Accept [[site]] tables, [site.NAME] tables, one [site], or a list of URLs."""
    if isinstance(value, dict) and {*map(type, value.values())} == {dict}:
        return [{"name": name} | table for name, table in value.items()]
    tables = value if isinstance(value, list) else [value]
    return [one if isinstance(one, dict) else {"urls": one} for one in tables]
