"""An outlet's options, as TOML keys or a spreadsheet's columns give them."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from newsclip.discovery.durations import parse_duration, parse_since
from newsclip.discovery.sites.access import Access, parse_headers, parse_proxy
from newsclip.discovery.sites.model import Site
from newsclip.options import Overrides

SWITCHES = {
    **dict.fromkeys("true yes y on x 1 wahr vrai verdadero ja oui sí".split(), True),
    **dict.fromkeys("false no n off 0 falsch faux falso nein non".split(), False),
}

_SELECTORS = [field.name for field in fields(Overrides)]
_ACCESS_KEYS = [field.name for field in fields(Access)]
_WHOLE = re.compile(r"([0-9]+|[0-9]{1,3}(?:[,. ][0-9]{3})+)(?:[.,]00?)?")


def texts(value: object) -> list[str]:
    values: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(one, str) and one.strip() for one in values):
        raise ValueError("must be text in quotes, or a list of such, and not empty")
    return values


def _patterns(value: object) -> tuple[re.Pattern[str], ...]:
    try:
        return tuple(map(re.compile, texts(value)))
    except re.error as error:
        message = f"{error.pattern!r} is not a regular expression: {error}"
        raise ValueError(message) from None


def _whole(value: object, least: int) -> int:
    found = _WHOLE.fullmatch(str(value).strip())
    if not found or (number := int(re.sub("[,. ]", "", found[1]))) < least:
        raise ValueError(f"must be a whole number of {least} or more, not {value!r}")
    return number


def _delay(value: Any) -> float:
    if isinstance(value, str):
        try:
            value = float(value.replace(",", "."))
        except ValueError:
            return parse_duration(value).total_seconds()
    if type(value) not in (int, float) or not 0 <= value < math.inf:
        raise ValueError(f"must be a number of seconds, not {value!r}")
    return float(value)


def _switch(value: object) -> bool:
    if (switch := SWITCHES.get(str(value).strip().lower())) is None:
        raise ValueError(f"must be true or false, not {value!r}")
    return switch


def _file(value: object) -> Path | None:
    # The value is not shown, since it may be the cookies themselves.
    if not isinstance(value, str) or re.search(r"[=\0]", value):
        raise ValueError("must be the path of a cookie file, such as cookies.txt")
    return Path(value.strip()).expanduser() if value.strip() else None


def _selector(name: str, value: Any) -> object:
    return getattr(Overrides(**{name: value}), name)


# Each converts a value as it was typed, or raises `ValueError`.
OPTIONS: dict[str, Callable[[Any], Any]] = {
    "allow": _patterns,
    "deny": _patterns,
    "limit": partial(_whole, least=1),
    "depth": partial(_whole, least=0),
    "since": lambda value: parse_since(str(value)),
    "delay": _delay,
    **{name: partial(_selector, name) for name in _SELECTORS},
    "cookies": _file,
    "headers": parse_headers,
    "proxy": parse_proxy,
    "browser": _switch,
}


def make_site(converted: Mapping[str, Any]) -> Site:
    values = dict(converted)
    overrides, access = (
        {key: values.pop(key) for key in keys if key in values}
        for keys in (_SELECTORS, _ACCESS_KEYS)
    )
    return Site(**values, overrides=Overrides(**overrides), access=Access(**access))
