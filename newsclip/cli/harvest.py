"""Crawl news sites, and append each new or corrected story to a JSONL file once."""

import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep, time
from typing import Any

from newsclip import signals
from newsclip.cli.arguments import add_filters, add_method, notify_url, settings_of
from newsclip.cli.command import (
    BUSY,
    FAILURE,
    INTERRUPTED,
    SUCCESS,
    TROUBLE,
    USAGE,
    CommandError,
    complain,
    unfailing,
)
from newsclip.cli.outputs import require_jsonl_name
from newsclip.config import read_config
from newsclip.discovery.durations import parse_duration
from newsclip.discovery.sites import SitesError
from newsclip.harvest.report import format_report
from newsclip.records.filters import read_filters
from newsclip.storage import BrokenPipe, Busy, StorageError
from newsclip.text.dates import utc_time

_REPEATING = "_NEWSCLIP_REPEATING"  # in the environment, once --every has restarted
PROGRESS = "newsclip.extensions.progress.Progress"
_ROUNDS = "newsclip.extensions.rounds.Rounds"
_FLAG_SETTINGS = {
    "output": "NEWSCLIP_OUTPUT",
    "warc": "NEWSCLIP_WARC",
    "limit": "NEWSCLIP_SITE_LIMIT",
    "recheck": "NEWSCLIP_RECHECK",
    "watchlist": "NEWSCLIP_WATCHLIST",
    "matches_only": "NEWSCLIP_MATCHES_ONLY",
    "notify": "NEWSCLIP_NOTIFY",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Exit status: 0 success; 1 failure; 2 a mistake in the command or the sites "
        "file; 3 trouble at some outlets; 4 another harvest is running; 130 stopped."
    )
    add = parser.add_argument
    add("urls", nargs="*", metavar="URL", help="a story, site, feed or sitemap")
    add("--sites", metavar="FILE", help="outlets in TOML, or a list of addresses")
    add("-o", "--output", required=True, metavar="FILE", help="the JSONL, or -")
    add("--limit", metavar="N", help="new stories from a site (default: 10000)")
    add("--state", metavar="FILE", help="the state's file (default: beside the output)")
    add("--every", metavar="TIME", help="keep harvesting at this interval, such as 30m")
    add("--redis", metavar="URL", help="share the harvest through this Redis server")
    add("--recheck", action="store_const", const="True", help="fetch everything again")
    add("--warc", metavar="DIR", help="keep the raw pages in WARC files in this folder")
    add_method(parser)
    add_filters(parser)
    add = parser.add_argument_group("monitoring").add_argument
    add("--watchlist", metavar="FILE", help="queries, one a line, to fill `matches`")
    add("--matches-only", action="store_const", const="True", help="write only matches")
    add(
        "--notify",
        metavar="URL",
        action="append",
        type=notify_url,
        help="send alerts through Apprise",
    )


def run(args: Namespace) -> int:
    settings = settings_of(args, **_FLAG_SETTINGS)
    require_outlets(args)
    if not args.output:
        raise CommandError("-o needs the name of a file", USAGE)
    try:
        interval = (
            None if args.every is None else parse_duration(args.every).total_seconds()
        )
    except SitesError as error:
        raise CommandError(str(error), USAGE) from None
    read_filters(read_config(settings))
    if not Path(args.output).expanduser().exists():  # one that was begun goes on
        require_jsonl_name(args.output)
    sys.stdout, sys.stderr = unfailing(sys.stdout), unfailing(sys.stderr)
    if interval is None:
        return harvest_once(args.urls, args.sites, settings)
    if not interval:
        raise CommandError("--every needs a time above zero, such as 30m", USAGE)
    return _harvest_and_repeat(args, settings, interval)


def require_outlets(args: Namespace) -> None:
    if not args.urls and not args.sites:
        message = "name at least one URL, or a file of them with --sites"
        raise CommandError(message, USAGE)


@dataclass
class _Clock:
    """The time that `--every` keeps."""

    interval: float
    round_started: float


def harvest_once(
    urls: Sequence[str],
    sites: str | None,
    settings: Mapping[str, Any],
    clock: _Clock | None = None,
) -> int:
    is_piped = read_config(settings).output in ("-", "/dev/stdout")
    # Scrapy takes a while to import, and --help and mistakes need none of it.
    from newsclip.crawling.process import run_spider
    from newsclip.harvest.run import Harvest
    from newsclip.spiders import NewsSpider

    def show(report: Mapping[str, Any]) -> None:
        print(format_report(report), file=sys.stderr if is_piped else sys.stdout)

    def round_ended(report: Mapping[str, Any]) -> None:
        assert clock
        clock.round_started = monotonic()
        show(report)

    class Spider(NewsSpider):
        interval = clock and clock.interval
        custom_settings = {  # noqa: RUF012
            "EXTENSIONS": {PROGRESS: 500, _ROUNDS: 510 if clock else None}
        }

        def get_sites(self) -> Any:
            self.crawler.signals.connect(round_ended, signals.round_ended)
            return super().get_sites()

    try:
        spider, interrupted = run_spider(Spider, settings, urls=urls, sites=sites)
    except (SitesError, StorageError) as error:
        raise CommandError(str(error), status_after(error)) from None
    if spider is None:
        return INTERRUPTED
    harvest = Harvest.of(spider.crawler)
    report = harvest.close("shutdown")  # done already, unless downloads were abandoned
    if harvest.failure:
        raise CommandError(harvest.problem or "") from harvest.failure
    show(report)
    flags = [outlet["flags"] for outlet in report["outlets"]]
    if interrupted:
        return INTERRUPTED
    if harvest.problem:
        raise CommandError(harvest.problem)
    if all("unreachable" in some for some in flags):
        raise CommandError("no outlet could be harvested")
    return TROUBLE if any(flags) else SUCCESS


def status_after(error: Exception) -> int:
    """The exit status of a harvest that could not begin."""
    if not isinstance(error, StorageError):
        return USAGE
    return BUSY if isinstance(error, Busy) else FAILURE


def _harvest_and_repeat(
    args: Namespace, settings: Mapping[str, Any], interval: float
) -> int:
    """Each crawl is a fresh process, which reads the sites file anew."""
    clock, is_first = _Clock(interval, monotonic()), _REPEATING not in os.environ
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if harvest_once(args.urls, args.sites, settings, clock) == INTERRUPTED:
            raise KeyboardInterrupt
    except CommandError as error:
        is_for_good = isinstance(error.__cause__, BrokenPipe)
        if is_for_good or (is_first and error.status in (USAGE, BUSY)):
            raise
        complain(error)
    wait = max(clock.round_started + interval - monotonic(), 0)
    complain(f"the next harvest begins at {utc_time(time() + wait)}")
    sleep(wait)
    # A signal that Python has only noted would not survive the exec.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Just as it was started: `-m` would put the working folder on the import path.
    command = [sys.executable, *sys.orig_argv[1:]]
    return os.execve(sys.executable, command, {**os.environ, _REPEATING: "1"})
