"""The options that several commands take, and the settings that options stand for."""

import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from typing import Any

from newsclip.cli.command import USAGE, CommandError
from newsclip.config import Config
from newsclip.options import METHODS
from newsclip.records.filters import Filters, read_filters, start_of
from newsclip.text.textfiles import typed_text
from newsclip.urls import absolute_url

_ADDRESS = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://|https?:)", re.IGNORECASE)
_SHARED_SETTINGS = {
    "method": "NEWSCLIP_METHOD",
    "state": "NEWSCLIP_STATE",
    "redis": "NEWSCLIP_REDIS_URL",
    "since": "NEWSCLIP_SINCE",
    "until": "NEWSCLIP_UNTIL",
    "language": "NEWSCLIP_LANGUAGE",
    "site": "NEWSCLIP_SITE",
    "match": "NEWSCLIP_MATCH",
}


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method", type=str.lower, help=f"one of {', '.join(METHODS)} (default: auto)"
    )


def add_filters(parser: ArgumentParser, *, stored: bool = False) -> None:
    """Add the filters. With `stored`, also those for stories already harvested."""
    group = parser.add_argument_group("filters", "Keep only the stories:")

    def add(option: str, metavar: str, meaning: str, **more: Any) -> None:
        more = {"action": "append", "type": typed_text, **more}
        group.add_argument(option, metavar=metavar, help=meaning, **more)

    add("--since", "WHEN", "published since: 2d, 2025-06 or 2025-06-01", action=_Once)
    add("--until", "WHEN", "published up to and including this day", action=_Once)
    add("--language", "TAG", "in this language: de, pt-BR")
    add("--site", "HOST", "of this host or its subdomains")
    add("--match", "QUERY", 'that match: flood AND NOT "sea wall"', action=_Once)
    if stored:
        add("--outlet", "NAME", "of this outlet")
        add("--label", "KEY=VALUE", "with this label: country=NZ", type=_label)
        add("--seen-since", "WHEN", "written or revised since: 1d", action=_Once)


def filters_of(args: Namespace, config: Config) -> Filters:
    """Return the filters of a command that called `add_filters` with `stored`."""
    try:
        seen_since = None if args.seen_since is None else start_of(args.seen_since)
    except ValueError as error:
        raise CommandError(f"--seen-since: {error}", USAGE) from None
    return replace(
        read_filters(config),
        outlets=tuple(args.outlet or ()),
        labels=tuple(args.label or ()),
        seen_since=seen_since,
    )


class _Once(Action):
    """Refuses a second value, which would silently take the place of the first."""

    def __call__(
        self, parser: ArgumentParser, args: Namespace, value: Any, option: Any = None
    ) -> None:
        if getattr(args, self.dest) not in (None, value):
            hint = "; join the queries with AND or OR" * (self.dest == "match")
            parser.error(f"{option} is given twice{hint}")
        setattr(args, self.dest, value)


def _label(typed: str) -> tuple[str, str]:
    key, equals, value = typed_text(typed).partition("=")
    if not equals or not key.strip():
        raise ArgumentTypeError(f"{typed!r} is not of the form KEY=VALUE")
    return key, value


def add_state_to_read(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--state", metavar="FILE", help="the state, if the harvest was given one"
    )
    parser.add_argument(
        "--redis", metavar="URL", help="the Redis server, if the harvest was given one"
    )


def settings_of(args: Namespace, **own: str) -> dict[str, str]:
    """Return what the options set, and over that what `-s` sets.

    `own` maps a command's own options to their settings.
    """
    given = {
        setting: getattr(args, option, None)
        for option, setting in (_SHARED_SETTINGS | own).items()
    }
    return {
        setting: ",".join(value) if isinstance(value, list) else value
        for setting, value in given.items()
        if value is not None
    } | dict(args.settings)


def page_url(typed: str | None) -> str | None:
    """Return the value of `--url` as an absolute URL."""
    url = absolute_url(typed, None)
    if typed is not None and url is None:
        raise CommandError(f"--url: {typed!r} is not an http or https address", USAGE)
    return url


def notify_url(typed: str) -> str:
    """Refuse what would pass for the end of the URL before it. It may be a secret."""
    if not re.match(r"\s*[\w+]+://", typed):
        raise ArgumentTypeError("give a URL like ntfys://topic or json://host/path")
    return typed


def is_address(typed: str) -> bool:
    """Tell whether an input is meant as a URL, valid or not, and not as a path."""
    return _ADDRESS.match(typed) is not None
