"""Show what the last harvest found at each outlet, and which outlets are broken."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from newsclip.cli.arguments import add_state_to_read, settings_of
from newsclip.cli.command import SUCCESS, USAGE, CommandError
from newsclip.config import read_config
from newsclip.harvest.report import format_report, troubles
from newsclip.reasons import in_words
from newsclip.records.output import escape_json, printable, to_line
from newsclip.storage import State, StorageError
from newsclip.storage.migrations import urls_without_record
from newsclip.storage.stores import outlet_reports, read_state, state_path
from newsclip.storage.tables import OUTLETS, RUN_REPORTS
from newsclip.text.dates import utc_time

_FLAGGED_KEYS = ("outlet", "flags", "flagged_since", "checked")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", nargs="?", metavar="FILE", help="the harvest's JSONL")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument(
        "--urls",
        action="store_true",
        help="list each address that has no record, and why",
    )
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
        with read_state(path, config) as state:
            if args.urls:
                return _print_urls(state)
            report = state.get(RUN_REPORTS, "last")
        outlets = outlet_reports(path, config)
    except StorageError as error:
        raise CommandError(str(error)) from None
    if report is None:
        raise CommandError("no harvest with this state has come to its end yet")
    report["flagged"] = [
        {key: one.get(key) for key in _FLAGGED_KEYS} | {"causes": one.get("causes", {})}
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


def _print_urls(state: State) -> int:
    names = {key: outlet.name for key, outlet in state.scan(OUTLETS)}
    for url in urls_without_record(state):
        line = {
            "url": url.url,
            "outlet": names.get(url.outlet, url.outlet),
            "fate": url.fate,
            "reason": url.reason,
            "cause": in_words(url.reason or ""),
            "since": url.since and utc_time(url.since),
            "next_try": url.due and utc_time(url.due),
        }
        sys.stdout.buffer.write(to_line(line))
    return SUCCESS


def _earlier_flags(report: dict[str, Any]) -> list[str]:
    shown = {one["outlet"] for one in report["outlets"] if one["flags"]}
    return [
        f"WARNING {one['outlet']}: {words} ({flag}), since {one['flagged_since']}"
        for one in report["flagged"]
        if one["outlet"] not in shown
        for flag, words in troubles(one).items()
    ]
