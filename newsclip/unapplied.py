"""Which of the user's settings a command or the add-on does not apply."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from difflib import get_close_matches
from typing import TypeVar

from newsclip.config import PREFIX, SAFETY_SETTING_NAMES, SETTING_NAMES
from newsclip.options import Options

T = TypeVar("T")


def _settings(names: str) -> frozenset[str]:
    return frozenset(PREFIX + name.upper() for name in names.split())


_KNOWN = SETTING_NAMES | SAFETY_SETTING_NAMES
_OPTIONS = _settings(" ".join(one.name for one in fields(Options)))
_READING = _settings("method workers page_timeout allow_private") | _OPTIONS
_FILTERS = _settings("since until language site match obey_opt_outs")
_STORED = _settings("field") | _FILTERS
_EXPORT = _settings("all_revisions unique articles_only")
_STATE = _settings("state redis_url redis_prefix")
_MONITORING = _settings("watchlist matches_only reprint_days notify notify_interval")
_ITEMS = _settings("method workers page_timeout markdown field fields") | _OPTIONS
_HARVEST = _KNOWN - _EXPORT - _settings("field fields")
_APPLIED = {
    "check": _READING | SAFETY_SETTING_NAMES | _settings("max_wait feed_text"),
    "harvest": _HARVEST,
    "demo": _HARVEST - _settings("output"),
    "extract": _READING | _FILTERS | _settings("markdown max_wait reprint_days"),
    "view": _READING | _STORED | _STATE | _settings("max_wait"),
    "export": _STORED | _EXPORT,
    "search": _STORED,
    "changes": _STORED,
    "status": _STATE,
    "the add-on": _ITEMS | _MONITORING | _STATE,
}
# They start no crawl, so neither Scrapy nor a user's component reads a setting.
_WITHOUT_SCRAPY = ("export", "search", "changes", "status")


def applied(command: str, settings: Mapping[str, T]) -> dict[str, T]:
    """Return the settings without those of ours that the command does not apply."""
    left_out = _KNOWN - _APPLIED[command]
    return {name: value for name, value in settings.items() if name not in left_out}


def unapplied(command: str, names: Iterable[str]) -> list[str]:
    """Return a message for each setting that will have no effect on the command."""
    messages = []
    for name in names:
        if name.startswith(PREFIX) and name not in _KNOWN:
            [closest] = get_close_matches(name, _KNOWN, 1, 0)
            messages.append(
                f"{name} is not one of our settings; the closest is {closest}"
            )
        elif name in _KNOWN and name not in _APPLIED.get(command, _HARVEST):
            users = ", ".join(one for one in _APPLIED if name in _APPLIED[one])
            messages.append(f"{command} does not apply {name}, which is for {users}")
        elif name not in _KNOWN and command in _WITHOUT_SCRAPY:
            messages.append(
                f"{command} does not apply {name}, since it starts no crawl"
            )
    return messages
