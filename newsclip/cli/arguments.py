"""The options that several commands take, and the settings that options stand for."""

import re
from argparse import ArgumentParser, Namespace

from newsclip.cli.command import USAGE, CommandError
from newsclip.options import METHODS
from newsclip.urls import absolute_url

_ADDRESS = re.compile(r"\s*(?:[a-z][a-z0-9+.-]*://|https?:)", re.IGNORECASE)
_SHARED_SETTINGS = {
    "method": "NEWSCLIP_METHOD",
    "state": "NEWSCLIP_STATE",
    "redis": "NEWSCLIP_REDIS_URL",
}


def add_method(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--method", type=str.lower, help=f"one of {', '.join(METHODS)} (default: auto)"
    )


def add_state_to_read(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--state", metavar="FILE", help="the state, if the harvest was given one"
    )
    parser.add_argument(
        "--redis", metavar="URL", help="the Redis server, if the harvest was given one"
    )


def settings_of(args: Namespace, **own: str) -> dict[str, str]:
    """What the options set, and over that what `-s` sets. `own` maps a command's options to settings."""
    given = {
        setting: getattr(args, option, None)
        for option, setting in (_SHARED_SETTINGS | own).items()
    }
    return {
        setting: value for setting, value in given.items() if value is not None
    } | dict(args.settings)


def page_url(typed: str | None) -> str | None:
    """The value of `--url`."""
    url = absolute_url(typed, None)
    if typed is not None and url is None:
        raise CommandError(f"--url: {typed!r} is not an http or https address", USAGE)
    return url


def is_address(typed: str) -> bool:
    """Whether an input is meant as an address, sound or not, and so is no file's name."""
    return _ADDRESS.match(typed) is not None
