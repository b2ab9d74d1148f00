"""Show what the last harvest into a file found at each outlet, and which outlets need a look."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import closing
from pathlib import Path

from newsclip.cli.command import SUCCESS, USAGE, CommandError
from newsclip.config import read_config
from newsclip.harvest.report import format_report
from newsclip.harvest.stores import StorageError
from newsclip.harvest.stores.opening import default_state_path, open_for_reading
from newsclip.output import escape_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("output", nargs="?", metavar="FILE", help="the JSONL file that the harvest writes")
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--state", metavar="FILE", help="the state, if the harvest was given one")
    parser.add_argument("--redis", metavar="URL", help="the Redis server, if the harvest was given one")


def run(args: Namespace) -> int:
    config = read_config({"NEWSCLIP_STATE": args.state, "NEWSCLIP_REDIS_URL": args.redis} | args.settings)
    if not (args.output or config.state or config.redis_url):
        raise CommandError("name the harvest's output, or its --state or --redis", USAGE)
    path = Path(config.state).expanduser() if config.state else default_state_path(Path(args.output or "-"))
    if not config.redis_url and not path.is_file():
        raise CommandError(
            f"there is no state at {path}; if the harvest was given --state or --redis, give the same"
        )
    try:
        with closing(open_for_reading(path, config)) as state:
            report = state.note("reports", "last")
    except StorageError as error:
        raise CommandError(str(error)) from None
    if report is None:
        raise CommandError("no harvest with this state has come to its end yet")
    if args.json:
        print(escape_json(json.dumps(report, ensure_ascii=False, indent=2)))
    else:
        print(f"Last run: {report['started']} to {report['ended']}\n\n{format_report(report)}")
    return SUCCESS
