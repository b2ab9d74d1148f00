"""The `newsclip` command.

Each name in `COMMANDS` is a module here with `add_arguments(parser)` and
`run(args) -> int`. Only the chosen one is imported.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from newsclip.cli.command import FAILURE, INTERRUPTED, USAGE, CommandError, complain
from newsclip.config import SettingError
from newsclip.unapplied import unapplied

COMMANDS = {
    "check": "try outlets, and say which work and what to do about the others",
    "harvest": "crawl news sites and append their new stories to a JSONL file",
    "extract": "extract the articles from files, folders, archives or addresses",
    "search": "find or count the harvested stories that match a query",
    "export": "write harvested stories as one Parquet, CSV or JSONL file",
    "changes": "show what newsrooms corrected or took down",
    "demo": "harvest two small bundled sites, with no network",
    "status": "show what the last harvest found at each outlet",
    "view": "write a page that shows what was extracted, and why",
}


def main(argv: Sequence[str] | None = None) -> int:
    _write_utf8()
    argv = list(sys.argv[1:] if argv is None else argv)
    name = _overview().parse_args(argv[:1]).command
    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(
        prog=f"newsclip {name}", description=command.__doc__
    )
    command.add_arguments(parser)
    parser.add_argument(
        "-s", "--set", dest="settings", action="append", default=[], type=_setting,
        metavar="SETTING=VALUE", help="a Scrapy or NEWSCLIP_* setting; may be repeated",
    )  # fmt: skip
    args = parser.parse_intermixed_args(argv[1:])
    args.settings = dict(args.settings)
    # Only warnings, since a user's own components may read settings of any name.
    for message in unapplied(name, args.settings):
        complain(message)
    try:
        status: int = command.run(args)
        sys.stdout.flush()
    except (CommandError, SettingError) as error:
        complain(error)
        return error.status if isinstance(error, CommandError) else USAGE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has had enough. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    return status


def _write_utf8() -> None:
    """Stories come in every script, and cron's locale is often ASCII."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="newsclip",
        description="Clean, whole news articles in JSONL.",
        epilog="`newsclip COMMAND --help` shows the options of a command.",
    )
    parser.add_argument(
        "--version", action=_ShowVersion, nargs=0, help="show the version and exit"
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


class _ShowVersion(argparse.Action):
    def __call__(
        self, parser: argparse.ArgumentParser, *_: object, **__: object
    ) -> None:
        from importlib.metadata import version  # slow to import, and seldom needed

        print(f"newsclip {version('newsclip')}")
        parser.exit()


def _setting(pair: str) -> tuple[str, str]:
    name, equals, value = pair.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"{pair!r} is not of the form SETTING=VALUE")
    return name.strip().upper(), value
