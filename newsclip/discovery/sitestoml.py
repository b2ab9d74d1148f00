"""The TOML form of the sites file."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from datetime import date, datetime
from difflib import get_close_matches
from functools import partial
from typing import Any

from newsclip.discovery.site import Site, default_name
from newsclip.discovery.typed import parse_duration, parse_since, start_url
from newsclip.options import Overrides

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FORMAT_VERSION = 1

_SELECTORS = ("body", "drop", "next_link")
_SYNONYMS = {"url": "urls", "start_urls": "urls", "sites": "site"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_HEADER = re.compile(r"\s*\[\[?\s*(\w+)\s*(?:\.\s*([^\]]*))?\]")

Table = dict[str, Any]
Mistake = tuple[int | None, str]  # a line number and a message


def _texts(value: object) -> list[str]:
    values: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(one, str) and one.strip() for one in values):
        raise ValueError("must be text in quotes, or a list of such, and not empty")
    return values


def _name(value: object) -> str:
    if not isinstance(value, str) or _CONTROL.search(value):
        raise ValueError(f"must be a line of text in quotes, not {value!r}")
    return " ".join(value.split())


def _patterns(value: object) -> tuple[re.Pattern[str], ...]:
    patterns = []
    for text in _texts(value):
        try:
            patterns.append(re.compile(text))
        except (re.error, OverflowError, RecursionError) as error:
            raise ValueError(f"{text!r} is not a regular expression: {error}") from None
    return tuple(patterns)


def _whole(value: object, least: int) -> int:
    number = (
        int(value) if isinstance(value, str) and value.strip().isdecimal() else value
    )
    if isinstance(number, bool) or not isinstance(number, int) or number < least:
        raise ValueError(f"must be a whole number of {least} or more, not {value!r}")
    return number


def _since(value: object) -> datetime:
    return parse_since(value.isoformat() if isinstance(value, date) else str(value))


def _delay(value: object) -> float:
    if isinstance(value, str):
        return parse_duration(
            value if value[-1:].isalpha() else f"{value}s"
        ).total_seconds()
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or not 0 <= value < math.inf
    ):
        raise ValueError(f"must be a number of seconds, not {value!r}")
    return float(value)


def _selector(name: str, value: Any) -> object:
    return getattr(Overrides(**{name: value}), name)


_OPTIONS: dict[str, Callable[[Any], Any]] = {
    "allow": _patterns,
    "deny": _patterns,
    "limit": partial(_whole, least=1),
    "depth": partial(_whole, least=0),
    "since": _since,
    "delay": _delay,
    **{name: partial(_selector, name) for name in _SELECTORS},
}
_SITE_KEYS = {
    "name": _name,
    "urls": lambda value: tuple(map(start_url, _texts(value))),
    **_OPTIONS,
}


class TomlSites:
    """Reads the whole file, gathering its mistakes, so that one run shows them all."""

    def __init__(self, text: str) -> None:
        self.sites: list[Site] = []
        self.mistakes: list[Mistake] = []
        self._lines = text.split("\n")
        self._headers = [
            (n, m)
            for n, line in enumerate(self._lines, 1)
            if (m := _HEADER.match(line))
        ]
        try:
            document = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            hint = "; put patterns in 'single quotes'" if "\\" in str(error) else ""
            self.mistakes.append((None, f"not valid TOML: {error}{hint}"))
        else:
            self._read(document)

    def _read(self, document: Table) -> None:
        version = document.get("version", FORMAT_VERSION)
        if str(version) != str(FORMAT_VERSION):
            message = f"version is {version!r}, and this release of newsclip reads version {FORMAT_VERSION}"
            self.mistakes.append((self._line_of("version", 0), message))
            return
        defaults: Table = {}
        for key, value in document.items():
            if _usual(key) == "defaults" and isinstance(value, dict):
                defaults = self._values(
                    value, _OPTIONS, "defaults", next(self._starts(key), None)
                )
            elif _usual(key) not in ("version", "site"):
                line = next(self._starts(key), None) or self._line_of(key, 0)
                self.mistakes.append(
                    (
                        line,
                        f"{key!r} must be under [[site]] or [defaults], or be one of them",
                    )
                )
        for key in document:
            if _usual(key) == "site":
                starts = self._starts(key)
                for number, table in enumerate(_site_tables(document[key]), 1):
                    self._add_site(
                        table, defaults, f"site {number}", next(starts, None)
                    )

    def _add_site(
        self, table: object, defaults: Table, label: str, start: int | None
    ) -> None:
        if not isinstance(table, dict):
            self.mistakes.append(
                (start, f"{label} must be a [[site]] table or an address")
            )
            return
        if isinstance(table.get("name"), str):
            label = f"site {table['name']!r}"
        earlier = len(self.mistakes)
        values = defaults | self._values(table, _SITE_KEYS, label, start)
        if len(self.mistakes) > earlier:
            return
        if not values.get("urls"):
            self.mistakes.append(
                (start, f'{label} has no address; add urls = ["example.com"]')
            )
            return
        name = values["name"] = values.get("name") or default_name(values["urls"][0])
        if any(site.name == name for site in self.sites):
            self.mistakes.append(
                (start, f"two sites are called {name!r}; give each a name of its own")
            )
        overrides = Overrides(**{key: values.pop(key, None) for key in _SELECTORS})
        self.sites.append(Site(**values, overrides=overrides))

    def _values(
        self, table: Table, readers: Table, label: str, start: int | None
    ) -> Table:
        values = {}
        for typed, value in table.items():
            key = _usual(typed)
            try:
                if key not in readers:
                    close = get_close_matches(key, readers, n=1)
                    hint = (
                        f"did you mean {close[0]}?"
                        if close
                        else f"the keys are {', '.join(readers)}"
                    )
                    raise ValueError(f"unknown key; {hint}")
                if key in values:
                    raise ValueError(f"{key} is given twice")
                values[key] = readers[key](value)
            except (ValueError, OverflowError) as error:
                line = self._line_of(typed, start) if start else None
                self.mistakes.append((line, f"{label}: {typed}: {error}"))
        return values

    # tomllib keeps no positions, so places are looked up in the text.

    def _starts(self, key: str) -> Iterator[int]:
        """The lines at which the tables under a top-level key begin."""
        own = [(number, header) for number, header in self._headers if header[1] == key]
        is_array = any("[[" in header[0] for _, header in own)
        return (number for number, header in own if not (is_array and header[2]))

    def _line_of(self, key: str, start: int) -> int | None:
        end = next(
            (number for number, _ in self._headers if number > start),
            len(self._lines) + 1,
        )
        for number, line in enumerate(self._lines[start : end - 1], start + 1):
            if line.partition("=")[0].strip(" \t\"'") == key:
                return number
        return start or None


def _usual(key: str) -> str:
    key = key.lower().replace("-", "_")
    return _SYNONYMS.get(key, key)


def _site_tables(value: object) -> list[object]:
    """Sites may be [[site]] tables, [site.NAME] tables, one [site] table, or a list of addresses."""
    if (
        isinstance(value, dict)
        and value
        and all(isinstance(table, dict) for table in value.values())
    ):
        return [{"name": name} | table for name, table in value.items()]
    tables = value if isinstance(value, list) else [value]
    return [{"urls": table} if isinstance(table, str) else table for table in tables]
