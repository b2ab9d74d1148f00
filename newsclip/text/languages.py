"""The words of all languages, from one file each in `data/languages`.

A list is named by its table and key, as in `words("pager.next")`. `en.toml` explains
every list.
"""

import re
import sys
from functools import cache
from importlib.resources import files
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def words(*names: str) -> list[str]:
    """Return the words and phrases of the named lists, in lower case."""
    return [*dict.fromkeys(word.lower() for word in _entries(names))]


def any_word(*names: str) -> str:
    """Return a regular expression for any of those words, trying the longest first."""
    longest_first = sorted(words(*names), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first))})"


def any_pattern(*names: str) -> re.Pattern[str]:
    """Compile the named lists of regular expressions into one."""
    return re.compile("|".join(_entries(names)))


def numbered_words(name: str, language: str | None = None) -> dict[str, int]:
    """Return the number of each word in an ordered list, such as 3 for "March"."""
    return {
        word.lower(): number
        for code, entries in _lists()[name].items()
        if language in (None, code)
        for number, spellings in enumerate(entries, start=1)
        for word in spellings
    }


def words_by_language(name: str) -> dict[str, frozenset[str]]:
    """Return one list of each language that has it, by the language's code."""
    lists = _lists()[name].items()
    return {code: frozenset(map(str.lower, entries)) for code, entries in lists}


def _entries(names: tuple[str, ...]) -> list[str]:
    lists = (entries for name in names for entries in _lists()[name].values())
    return [entry for entries in lists for entry in entries]


@cache
def _lists() -> dict[str, dict[str, list[Any]]]:
    """Return every list, by its name and then by its language."""
    lists: dict[str, dict[str, list[Any]]] = {}
    folder = files("newsclip") / "data" / "languages"
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        code, _, extension = file.name.partition(".")
        if extension == "toml":
            for table, keys in tomllib.loads(file.read_text("utf-8-sig")).items():
                for key, entries in keys.items():
                    lists.setdefault(f"{table}.{key}", {})[code] = entries
    return lists
