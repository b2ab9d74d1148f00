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


def numbered_words(name: str) -> dict[str, int]:
    """Return the number of each word in an ordered list, such as 3 for "March"."""
    return {
        word.lower(): number
        for entries in _lists()[name]
        for number, spellings in enumerate(entries, start=1)
        for word in spellings
    }


def _entries(names: tuple[str, ...]) -> list[str]:
    return [entry for name in names for entries in _lists()[name] for entry in entries]


@cache
def _lists() -> dict[str, list[list[Any]]]:
    """Return every language's list, by the list's name."""
    lists: dict[str, list[list[Any]]] = {}
    folder = files("newsclip") / "data" / "languages"
    for file in sorted(folder.iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            for table, keys in tomllib.loads(file.read_text("utf-8-sig")).items():
                for key, entries in keys.items():
                    lists.setdefault(f"{table}.{key}", []).append(entries)
    return lists
