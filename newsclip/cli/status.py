"""Show what the last harvest found at each outlet, and which outlets are broken."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from newsclip.cli.arguments import add_state_to_read, settings_of
from newsclip.cli.command import SUCCESS, USAGE, CommandError
from newsclip.config import read_config
from newsclip.harvest.health import FLAGS
from newsclip.harvest.report import format_report
from newsclip.records.output import escape_json, printable
from newsclip.storage import StorageError
from newsclip.storage.stores import last_report, outlet_reports, state_path

_FLAGGED_KEYS = ("outlet", "flags", "flagged_since", "checked")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", nargs="?", metavar="FILE", help="the harvest's JSONL")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    add_state_to_read(parser)


def run(args: Namespace) -> int:
    config = read_config(settings_of(args))
    if not (args.output or config.state or config.redis_url):
        raise CommandError(
            "name the harvest's output, or its --state or --redis", USAGE
        )
    path = state_path(config, Path(args.output or "-"))
    if not config.redis_url and not path.is_file():
        raise CommandError(
            f"there is no state at {path}; "
            "if the harvest was given --state or --redis, give the same"
        )
    try:
        report, outlets = last_report(path, config), outlet_reports(path, config)
    except StorageError as error:
        raise CommandError(str(error)) from None
    if report is None:
        raise CommandError("no harvest with this state has come to its end yet")
    report["flagged"] = [
        {key: one.get(key) for key in _FLAGGED_KEYS}
        for one in outlets
        if one["flags"] and not one["is_abandoned"]
    ]
    if args.json:
        print(escape_json(json.dumps(report, ensure_ascii=False, indent=2)))
    else:
        print(f"Last run: {report['started']} to {report['ended']}\n")
        print(format_report(report))
        if earlier := _earlier_flags(report):
            print(
                printable("\n".join(["\nStill flagged from earlier runs:", *earlier]))
            )
    return SUCCESS


def _earlier_flags(report: dict[str, Any]) -> list[str]:
    shown = {one["outlet"] for one in report["outlets"] if one["flags"]}
    return [
        f"WARNING {one['outlet']}: {FLAGS.get(flag, flag)} ({flag}), "
        f"since {one['flagged_since']}"
        for one in report["flagged"]
        if one["outlet"] not in shown
        for flag in one["flags"]
    ]
