"""Print the articles in saved pages, folders, WARC files or at URLs."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby

from newsclip.article import Article
from newsclip.cli.arguments import (
    add_filters,
    add_method,
    is_address,
    page_url,
    settings_of,
)
from newsclip.cli.command import FAILURE, SUCCESS, USAGE, CommandError, complain
from newsclip.cli.extract_output import Printer, resuming
from newsclip.config import read_config
from newsclip.discovery.sites import SitesError, read_sites, read_urls
from newsclip.extraction.render.clipping import parse_blocks
from newsclip.fetching.background import in_order
from newsclip.fetching.results import Job
from newsclip.records.filters import REASONS, Filters, read_filters
from newsclip.records.outlets import Outlets
from newsclip.urls import absolute_url, without_userinfo
from newsclip.warc.checkpoint import Checkpoint
from newsclip.warc.files import is_archive_url, past_limit
from newsclip.warc.reader import SavedPageReader

FORMATS = ("json", "text", "markdown", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="*",
        metavar="INPUT",
        help="a page, a WARC file or a .paths.gz list of them, by path or URL, or a "
        "folder; - is standard input",
    )
    parser.add_argument(
        "--urls",
        metavar="FILE",
        help="fetch a list or spreadsheet of stories; other columns become labels",
    )
    parser.add_argument(
        "--sites",
        metavar="FILE",
        help="keep only these outlets' pages, with their names and labels",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="append to this JSONL file; a second run goes on where the first ended",
    )
    parser.add_argument(
        "--url", help="the address of the saved page, or of the top of the folder"
    )
    add_method(parser)
    parser.add_argument(
        "--format",
        type=str.lower,
        default="json",
        help=f"one of {', '.join(FORMATS)} (default: json)",
    )
    parser.add_argument(
        "--blocks",
        metavar="2-5,8",
        help="keep only these blocks of the body, counted from 1",
    )
    add_filters(parser)


def run(args: argparse.Namespace) -> int:
    _check(args)
    settings, url = settings_of(args), page_url(args.url)
    config = read_config(settings)
    filters = read_filters(config)
    printer = Printer(args.format, args.blocks, config.markdown)
    try:
        outlets = _read_outlets(args.sites)
        listed = read_urls(args.urls) if args.urls is not None else {}
        if outlets.sites and (listed or any(map(_is_story_url, args.inputs))):
            from newsclip.fetching.spider import check_access  # only URLs need Scrapy

            check_access(outlets.sites, settings)
    except SitesError as error:
        raise CommandError(str(error), USAGE) from None
    inputs = [*args.inputs, *filter(None, (args.sites, args.urls))]
    with (
        resuming(args.output, inputs, config, outlets) as (journal, checkpoint),
        closing(
            SavedPageReader(settings, printer.fail, complain, outlets, checkpoint)
        ) as reader,
    ):
        for record in printer.append_to(journal, checkpoint):
            reader.remember(record)
        fetcher = _Fetcher(settings, filters, outlets, checkpoint, printer)
        for are_stories, names in groupby(args.inputs, key=_is_story_url):
            if are_stories:
                fetcher.fetch(map(Job, names))
            else:
                printer.write_all(reader.read(list(names), url))
        printer.write_all(reader.finish())
        fetcher.fetch(Job(one, labels=labels) for one, labels in listed.items())
    return FAILURE if printer.has_failed else SUCCESS


def _check(args: argparse.Namespace) -> None:
    if not args.inputs and args.urls is None:
        raise CommandError("name an input, or a list of addresses with --urls", USAGE)
    if args.output not in (None, "-") and (args.format != "json" or args.blocks):
        raise CommandError("-o keeps whole records; for other forms, use >", USAGE)
    try:
        if args.blocks is not None:
            parse_blocks(args.blocks)
    except ValueError as error:
        raise CommandError(str(error), USAGE) from None
    if args.format not in FORMATS:
        raise CommandError(
            f"unknown format {args.format!r}; choose from {', '.join(FORMATS)}", USAGE
        )
    if args.url is not None and sum(not is_address(one) for one in args.inputs) > 1:
        raise CommandError(
            "--url is the address of one page or one folder; give just one", USAGE
        )


def _is_story_url(typed: str) -> bool:
    return is_address(typed) and not is_archive_url(typed)


def _read_outlets(path: str | None) -> Outlets:
    sites = read_sites(path) if path is not None else []
    if any(site.since or site.limit for site in sites):
        complain(f"{path}: since and limit apply only to a harvest; use --since")
    return Outlets(sites)


@dataclass
class _Fetcher:
    """Fetches and prints the stories at URLs, less those of an earlier run."""

    settings: dict[str, str]
    filters: Filters
    outlets: Outlets
    checkpoint: Checkpoint
    printer: Printer

    def fetch(self, jobs: Iterable[Job]) -> None:
        for job, outcome in in_order(self._wanted(jobs), self.settings):
            if isinstance(outcome, Article):
                if outcome.page_kind == "too_large":
                    self.printer.fail(past_limit(outcome.url, outcome.stop_reason))
                if not self.printer.write(outcome, once=True):
                    complain(f"{without_userinfo(job.url)}: passed over: repeated")
            elif outcome.reason in REASONS:
                complain(f"{outcome.url}: passed over: {outcome.reason}")
            else:
                self.printer.fail(str(outcome))
                continue
            self.checkpoint.mark_finished(job.url)

    def _wanted(self, jobs: Iterable[Job]) -> Iterator[Job]:
        for job in jobs:
            url = absolute_url(job.url, None)
            if url and (
                reason := self.filters.check_url(url) or self.outlets.check_story(url)
            ):
                complain(f"{url}: passed over: {reason}")
            elif not self.checkpoint.is_finished(job.url):
                yield job._replace(site=self.outlets.site_of(url))
