"""JSON-LD as publishers write it: with graphs, references and small JSON errors."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from html import unescape
from typing import Any

from newsclip.extraction.dom import clean_text

Thing = dict[str, Any]

# Far past any real page. References could multiply a small script into endless work.
MAX_VALUES = 100
MAX_PAGES = 5
MAX_TEXT_LENGTH = 4000  # `unescape` raises on a numeric entity of 4,300 digits
MAX_REPAIRED_LENGTH = 100_000

_ARTICLE_TYPE = re.compile(
    r"(?:article|blogposting|socialmediaposting|report|^review|^news|^recipe)$"
)
# Where a page's own things are nested, as against lists of other stories.
_NESTING = ("@graph", "mainEntity", "mainEntityOfPage")
_PEOPLE = ("author", "publisher")

_STRING = r'"(?:[^"\\]|\\.)*(?:"|\\?\Z)'
_COMMENT_OR_LAST_COMMA = re.compile(
    rf"({_STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)|,(?=\s{{0,200}}[\]}}])", re.DOTALL
)
_ESCAPE = re.compile(r'(\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})|\\')
_SIMPLE_PROPERTY = re.compile(
    r'"(@type|headline|datePublished|dateModified|author)"\s{0,9}:\s{0,9}'
    r'(?:[\[\s]{0,99}\{[^{}]{0,300}?"name"\s{0,9}:\s{0,9})?"([^\n]{1,300}?)"\s{0,99}'
    r'(?:,\s{0,99}["}]|\}|\Z|"\w{1,30}"\s{0,9}:)'
)
_COMPOUND_PROPERTY = re.compile(
    r'"(author|keywords|articleSection|isAccessibleForFree)"\s{0,9}:\s{0,99}'
)
_SINGLE_QUOTE = re.compile(r"(?<!\w)'|'(?!\w)")  # and not an apostrophe
_DECODER = json.JSONDecoder(strict=False)


class Graph:
    """All that a page's scripts describe."""

    def __init__(self, scripts: Iterable[str]) -> None:
        things = [thing for script in scripts for thing in _flatten(_decode(script))]
        self._by_id: dict[str, Thing] = {}
        people = [x for one in things for key in _PEOPLE for x in as_list(one.get(key))]
        for one in (*things, *people):
            if isinstance(one, dict) and isinstance(name := one.get("@id"), str):
                self._by_id[name] = max(self._by_id.get(name, one), one, key=len)
        self._typed = typed = [(kind, one) for one in things for kind in _types_of(one)]
        self.types = frozenset(kind for kind, _ in typed)
        self.articles = [one for kind, one in typed if _ARTICLE_TYPE.search(kind)]
        self.pages = [one for kind, one in typed if kind.endswith("page")][:MAX_PAGES]

    def of_type(self, *kinds: str) -> list[Thing]:
        return [thing for kind, thing in self._typed if kind in kinds]

    def values(self, thing: Thing, key: str) -> list[Any]:
        """Return a property's values, following each reference by `@id`."""
        return [self._follow(value) for value in as_list(thing.get(key))[:MAX_VALUES]]

    def texts(self, thing: Thing, key: str, inner: str = "name") -> list[str]:
        """Return a property's values as text. A thing is named by its `inner`."""
        found: list[Any] = []
        for value in self.values(thing, key):
            if isinstance(value, dict):
                value = value.get(inner) or value.get("@value")
            found += as_list(value)[: MAX_VALUES - len(found)]
        return [text for one in found if isinstance(one, str) and (text := plain(one))]

    def _follow(self, value: Any) -> Any:
        is_reference = isinstance(value, dict) and "name" not in value
        name = value.get("@id") if is_reference else value
        return self._by_id.get(name, value) if isinstance(name, str) else value


def plain(text: str) -> str:
    """Templates escape declared values once too often."""
    text = text[:MAX_TEXT_LENGTH]
    return clean_text(unescape(unescape(text)) if "&" in text else text)


def as_list(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.get("@list", value)
    return value if isinstance(value, list) else [] if value is None else [value]


def _types_of(thing: Thing) -> list[str]:
    """Return the types in lower case, without the vocabulary's URL."""
    names = (name for name in as_list(thing.get("@type")) if isinstance(name, str))
    return [name.rpartition("/")[2].rpartition(":")[2].lower() for name in names]


def _flatten(data: Any) -> list[Thing]:
    things, waiting = [], [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += reversed(value)
        elif isinstance(value, dict):
            things.append(value)
            waiting += [value[key] for key in _NESTING if key in value]
    return things


def _decode(script: str) -> Any:
    script = script.strip().lstrip("\ufeff")
    if (data := _loads(script)) is not None:
        return data
    script = script[:MAX_REPAIRED_LENGTH]
    if script.count("&quot;") > script.count('"'):
        script = unescape(script)
    if '"' not in script:
        script = _SINGLE_QUOTE.sub('"', script)
    script = script.replace("<![CDATA[", "").removeprefix("<!--")
    script = _COMMENT_OR_LAST_COMMA.sub(r"\1", _ESCAPE.sub(r"\1", script))
    return _loads(script.strip()) or _salvage(script)


def _loads(script: str) -> list[Any] | None:
    """Some scripts hold several values in a row, or end in a stray mark."""
    values, position = [], 0
    try:
        while script.startswith(("{", "["), position):
            value, position = _DECODER.raw_decode(script, position)
            values.append(value)
            while position < len(script) and script[position] in " \t\r\n,;":
                position += 1
    except (ValueError, RecursionError):
        return None
    return values or None


def _salvage(script: str) -> Thing:
    """Read the simple properties of a script that a stray quotation mark spoils."""
    thing: Thing = {"@type": []}
    matches = reversed([*_COMPOUND_PROPERTY.finditer(script)])
    for key, position in {match[1]: match.end() for match in matches}.items():
        with suppress(ValueError, RecursionError):
            thing[key] = _DECODER.raw_decode(script, position)[0]
    if isinstance(thing.get("author"), str):  # it may have been cut at a quotation mark
        del thing["author"]
    position = 0
    while match := _SIMPLE_PROPERTY.search(script, position):
        if match[1] == "@type":
            thing["@type"].append(match[2])
        else:
            thing.setdefault(match[1], (_loads(f'["{match[2]}"]') or [match[2]])[0])
        position = match.end(2)
    return thing
