"""Try each outlet with a few requests, and say whether it works and what to do."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from newsclip.cli.command import INTERRUPTED, SUCCESS, TROUBLE, USAGE, CommandError
from newsclip.cli.harvest import PROGRESS, require_outlets
from newsclip.discovery.sites import Site, SitesError
from newsclip.records.output import printable, to_line
from newsclip.unapplied import applied

_SETTINGS = {
    "NEWSCLIP_SITE_LIMIT": 10,
    "NEWSCLIP_MAX_ARTICLE_PAGES": 2,
    "NEWSCLIP_REPRINT_DAYS": 0,
    "LOG_LEVEL": "ERROR",  # the verdicts say what its warnings would
}
_SOURCES_SHOWN = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 all are ok; 2 a mistake; 3 some outlet is not ok."
    parser.add_argument(
        "urls", nargs="*", metavar="URL", help="a site, feed or sitemap"
    )
    parser.add_argument("--sites", metavar="FILE", help="a file of outlets")
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object for each outlet"
    )


def run(args: Namespace) -> int:
    require_outlets(args)
    # Scrapy takes a while to import, and --help and mistakes need none of it.
    from newsclip.crawling.process import run_spider
    from newsclip.extensions.verdicts import Verdicts
    from newsclip.harvest.run import Harvest
    from newsclip.middlewares.budget import BudgetMiddleware
    from newsclip.spiders import NewsSpider

    class Spider(NewsSpider):
        is_trial = True
        custom_settings = {  # noqa: RUF012
            "DOWNLOADER_MIDDLEWARES": {BudgetMiddleware: 945},
            "EXTENSIONS": {PROGRESS: 500, Verdicts: 510},
        }

        def get_sites(self) -> list[Site]:
            return [replace(one, limit=None, since=None) for one in super().get_sites()]

    settings = _SETTINGS | applied("check", args.settings)
    try:
        spider, stopped = run_spider(Spider, settings, urls=args.urls, sites=args.sites)
    except SitesError as error:
        raise CommandError(str(error), USAGE) from None
    if not spider or not (extension := spider.crawler.get_extension(Verdicts)):
        return INTERRUPTED
    names = (outlet.name for outlet in Harvest.of(spider.crawler).outlets)
    verdicts = list(filter(None, map(extension.by_outlet.get, names)))
    for one in verdicts:
        if args.json:
            sys.stdout.buffer.write(to_line(one))
        else:
            print(printable(_describe(one)), end="\n\n")
    counts = Counter(one["verdict"] for one in verdicts)
    if not args.json:
        print(", ".join(f"{count} {name}" for name, count in counts.most_common()))
    if stopped:
        return INTERRUPTED
    if problem := Harvest.of(spider.crawler).problem:
        raise CommandError(problem)
    return SUCCESS if set(counts) == {"ok"} else TROUBLE


def _describe(verdict: Mapping[str, Any]) -> str:
    sources, cause = verdict["sources"], verdict["cause"]
    more = len(sources) - _SOURCES_SHOWN
    rows = {
        "sources": ", ".join(sources[:_SOURCES_SHOWN])
        + f" and {more} more" * (more > 0),
        "newest": verdict["newest"],
        "headline": " ".join((verdict["headline"] or "").split()),
        "cause": verdict["detail"],
        "advice": verdict["advice"],
    }
    heading = f"{verdict['outlet']}: {verdict['verdict']}" + f" ({cause})" * bool(cause)
    return "\n".join([heading, *(f"  {k:<9}{v}" for k, v in rows.items() if v)])
