"""The options that several commands take, and the settings that options stand for."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from newsclip.cli.command import USAGE, CommandError
from newsclip.options import METHODS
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


def add_filters(parser: ArgumentParser) -> None:
    """Add the options that `read_filters` reads as settings."""
    add = parser.add_argument_group("filters", "Keep only the stories:").add_argument
    add("--since", metavar="WHEN", help="published since: 2d, 2025-06 or 2025-06-01")
    add(
        "--until",
        metavar="WHEN",
        help="published up to and including this day or month",
    )
    add(
        "--language", metavar="TAG", action="append", help="in this language: de, pt-BR"
    )
    add(
        "--site", metavar="HOST", action="append", help="of this host or its subdomains"
    )
    add("--match", metavar="QUERY", help='that match: flood AND NOT "sea wall"')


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
