"""The `NEWSCLIP_*` settings as one validated value. See docs/reference/settings.md."""

import json
import math
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from newsclip.article import Article
from newsclip.options import Options, check_method

PREFIX = "NEWSCLIP_"

# `matches` and `reprint_of` are settled after an item's own fields have been filled.
_RECORD_FIELDS = {"markdown", *Article.__annotations__} - {"matches", "reprint_of"}


class SettingError(ValueError):
    """A setting has a value that cannot be used; the message names it."""


@dataclass(frozen=True, kw_only=True)
class Config:
    """`NEWSCLIP_<NAME>` fills the field of that name, here or in `options`."""

    options: Options
    method: str = "auto"
    field: str = "article"
    fields: Mapping[str, str] | None = None  # an item's own, each with the record's
    markdown: bool = False
    workers: int | None = None  # None for one a core
    page_timeout: float = 60.0  # over a hundred times what the largest real pages take

    output: str | None = None
    state: str | None = None
    redis_url: str | None = None
    redis_prefix: str = "newsclip"
    since: str | None = None
    until: str | None = None
    language: tuple[str, ...] = ()
    site: tuple[str, ...] = ()
    match: str | None = None
    obey_opt_outs: bool = False
    warc: str | None = None
    warc_max_bytes: int = 1_000_000_000  # as the WARC standard suggests
    all_revisions: bool = False
    unique: bool = False
    articles_only: bool = False
    site_limit: int = 10_000
    feed_text: bool = False
    recheck: bool = False
    recheck_after: float = 3600.0
    recheck_days: float = 7.0
    max_site_urls: int = 50_000
    max_barren_pages: int = 200
    max_sitemap_depth: int = 4  # the protocol allows one index; sites nest two or three
    max_wait: float = 60.0

    watchlist: str | None = None
    matches_only: bool = False
    reprint_days: float = 7.0
    notify: Sequence[str] = ()
    notify_interval: float = 300.0


def read_config(settings: Mapping[str, Any]) -> Config:
    """Accepts Python values, as in a settings module, and text, as after `-s`."""
    try:
        config = Config(
            options=Options(**_values(Options, settings)), **_values(Config, settings)
        )
        check_method(config.method)
    except SettingError:
        raise
    except ValueError as error:
        name, _, rest = str(error).partition(" ")
        setting = PREFIX + name.upper()
        raise SettingError(
            f"{setting} {rest}" if setting in SETTING_NAMES else str(error)
        ) from None
    return config


def _values(
    holder: type[Options | Config], settings: Mapping[str, Any]
) -> dict[str, Any]:
    values = {}
    for one in fields(holder):
        name = PREFIX + one.name.upper()
        if name not in SETTING_NAMES or (value := settings.get(name)) is None:
            continue
        convert, expected = _CONVERSIONS.get(one.type, (_structure, "JSON"))
        if value == "" and convert is not _names:
            continue
        try:
            values[one.name] = convert(value)
        except (ValueError, TypeError, KeyError):
            raise SettingError(f"{name} must be {expected}, not {value!r}") from None
    return values


def _number(value: Any) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError(value)
    return float(value)


def _whole(value: Any) -> int:
    if not _number(value).is_integer():
        raise ValueError(value)
    return int(float(value))


def _switch(value: object) -> bool:
    words = ["0", "false", "no", "1", "true", "yes"]
    return words.index(str(value).strip().lower()) >= 3


def _text(value: Any) -> str:
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value).strip()


def _names(value: object) -> object:
    if isinstance(value, str) and not value.lstrip().startswith("["):
        return value.replace(",", " ").split()
    return _structure(value)


def _urls(value: Any) -> list[str]:
    """Never fails, since the message would show secrets. A URL may hold commas."""
    if isinstance(value, list | tuple):
        return list(map(str, value))
    return re.split(r"""["'\s,]+(?=[\w+]+://)""", str(value).strip("[\"'] "))


def _field_map(value: Any) -> dict[str, str]:
    names = dict(json.loads(value) if isinstance(value, str) else value)
    if not _RECORD_FIELDS.issuperset(names.values()):
        raise ValueError(value)
    return names


def _structure(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


_CONVERSIONS: dict[object, tuple[Callable[[Any], object], str]] = {
    bool: (_switch, "True or False"),
    tuple[str, ...]: (_names, "a list of names"),
    Mapping[str, str] | None: (
        _field_map,
        "a mapping from your item's fields to the record's, such as "
        '{"headline": "title"}, without "matches" or "reprint_of"',
    ),
    Sequence[str]: (_urls, "a list of URLs"),
    **dict.fromkeys((int, int | None), (_whole, "a whole number of 0 or more")),
    **dict.fromkeys((float, float | None), (_number, "a number of 0 or more")),
    **dict.fromkeys((str, str | None), (_text, "text")),
}

# `newsclip.safety` and the browser read these for themselves.
_SAFETY_NAMES = "ALLOW_PRIVATE", "CHROMIUM", "MAX_SITEMAP_BYTES", "MAX_SITEMAP_ENTRIES"
SAFETY_SETTING_NAMES = frozenset(PREFIX + name for name in _SAFETY_NAMES)
SETTING_NAMES = frozenset(
    PREFIX + one.name.upper()
    for one in (*fields(Options), *fields(Config))
    if one.name != "options"
)
