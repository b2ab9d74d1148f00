"""JSON-LD as publishers write it: graphs, lists, references by `@id`, and JSON that is slightly broken."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from html import unescape
from typing import Any

from newsclip.extraction.dom import clean_text

Thing = dict[str, Any]

# Far past any real page. References could otherwise multiply a small script into endless work.
MAX_VALUES = 100
MAX_PAGES = 5
MAX_TEXT_LENGTH = (
    4000  # also under the 4,300 digits at which a numeric entity makes `unescape` raise
)
MAX_REPAIRED_LENGTH = 100_000

_ARTICLE_TYPE = re.compile(
    r"(?:article|blogposting|socialmediaposting|report|^review|^news|^recipe)$"
)
# The properties under which a page's own things are nested. Lists of other stories are not among them.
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
        self.things = [
            thing for script in scripts for thing in _flatten(_decode(script))
        ]
        self._by_id: dict[str, Thing] = {}
        for thing in self.things:
            for one in (
                thing,
                *(person for key in _PEOPLE for person in as_list(thing.get(key))),
            ):
                if isinstance(one, dict) and isinstance(name := one.get("@id"), str):
                    self._by_id[name] = max(self._by_id.get(name, one), one, key=len)
        self._typed = [
            (kind, thing) for thing in self.things for kind in types_of(thing)
        ]
        self.types = frozenset(kind for kind, _ in self._typed)
        self.articles = [
            thing
            for thing in self.things
            if any(map(_ARTICLE_TYPE.search, types_of(thing)))
        ]
        self.pages = [thing for kind, thing in self._typed if kind.endswith("page")][
            :MAX_PAGES
        ]

    def of_type(self, *kinds: str) -> list[Thing]:
        return [thing for kind, thing in self._typed if kind in kinds]

    def values(self, thing: Thing, key: str) -> list[Any]:
        """A property's values, with each reference replaced by the thing that it names."""
        return [self._follow(value) for value in as_list(thing.get(key))[:MAX_VALUES]]

    def texts(self, thing: Thing, key: str, inner: str = "name") -> list[str]:
        """A property's values as text. Where a value is a thing, its `inner` property stands for it."""
        found: list[Any] = []
        for value in self.values(thing, key):
            written = (
                value.get(inner) or value.get("@value")
                if isinstance(value, dict)
                else value
            )
            found += as_list(written)[: MAX_VALUES - len(found)]
        return [
            text for value in found if isinstance(value, str) and (text := plain(value))
        ]

    def _follow(self, value: Any) -> Any:
        name = (
            value.get("@id")
            if isinstance(value, dict) and "name" not in value
            else value
        )
        return self._by_id.get(name, value) if isinstance(name, str) else value


def plain(text: str) -> str:
    """Templates escape declared values once too often."""
    text = text[:MAX_TEXT_LENGTH]
    return clean_text(unescape(unescape(text)) if "&" in text else text)


def as_list(value: Any) -> list[Any]:
    if isinstance(value, dict):
        value = value.get("@list", value)
    return value if isinstance(value, list) else [] if value is None else [value]


def types_of(thing: Thing) -> list[str]:
    """In lower case, without the vocabulary's address."""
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
    """An unescaped quotation mark spoils a whole script, yet its simple properties can still be read."""
    thing: Thing = {"@type": []}
    for key, position in {
        at[1]: at.end() for at in reversed([*_COMPOUND_PROPERTY.finditer(script)])
    }.items():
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
