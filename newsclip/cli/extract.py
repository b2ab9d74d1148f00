"""Print the articles in saved pages, folders, WARC files or at URLs."""

import argparse
import sys
from collections.abc import Mapping
from contextlib import closing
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
from newsclip.config import read_config
from newsclip.extraction.render.clipping import clip, parse_blocks
from newsclip.extraction.render.markdown import to_markdown
from newsclip.fetching import FetchError
from newsclip.records.filters import REASONS, Filters, read_filters
from newsclip.records.output import printable, to_line, to_record
from newsclip.urls import absolute_url
from newsclip.warc.files import is_archive_url, past_limit
from newsclip.warc.reader import SavedPageReader

FORMATS = ("json", "text", "markdown", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a page or WARC file, by path or URL, or a folder; - is standard input",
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
    printer = _Printer(args.format, args.blocks, config.markdown)
    story_urls = [
        one for one in args.inputs if is_address(one) and not is_archive_url(one)
    ]
    # All URLs are fetched at once, before the files are read.
    fetched = _fetch(story_urls, settings, filters) | {"": "an input's name is empty"}
    with closing(SavedPageReader(settings, printer.fail, complain)) as reader:
        for are_fetched, group in groupby(args.inputs, key=fetched.__contains__):
            inputs = list(group)
            if are_fetched:
                for outcome in filter(None, map(fetched.get, inputs)):
                    printer.write_fetched(outcome)
            else:
                for article in reader.read(inputs, url):
                    printer.write(article)
    return FAILURE if printer.has_failed else SUCCESS


def _check(args: argparse.Namespace) -> None:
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


def _fetch(
    typed: list[str], settings: Mapping[str, str], filters: Filters
) -> dict[str, Article | str | None]:
    """Return the story at each URL, why there is none, or None if filtered out."""
    outcomes: dict[str, Article | str | None] = dict.fromkeys(typed)
    wanted = []
    for one in outcomes:
        if not (url := absolute_url(one, None)):
            outcomes[one] = f"{one}: it is not an http or https address"
        elif reason := filters.check_url(url):
            complain(f"{url}: passed over: {reason}")
        else:
            wanted.append(one)
    if not wanted:
        return outcomes
    from newsclip.fetching.spider import fetch_stories  # only URLs need Scrapy

    results = fetch_stories([one.strip() for one in wanted], settings)
    for one, result in zip(wanted, results, strict=True):
        if not isinstance(result, FetchError):
            outcomes[one] = result.article
        elif result.reason in REASONS:
            complain(f"{result.url}: passed over: {result.reason}")
        else:
            outcomes[one] = str(result)
    return outcomes


class _Printer:
    """Writes UTF-8, whatever the locale."""

    def __init__(self, form: str, blocks: str | None, with_markdown: bool) -> None:
        self._form, self._blocks, self._with_markdown = form, blocks, with_markdown
        self._separator = b""
        self.has_failed = False

    def fail(self, message: str) -> None:
        complain(message)
        self.has_failed = True

    def write_fetched(self, outcome: Article | str) -> None:
        if isinstance(outcome, str):
            return self.fail(outcome)
        if outcome.page_kind == "too_large":
            self.fail(past_limit(outcome.url, outcome.stop_reason))
        return self.write(outcome)

    def write(self, article: Article) -> None:
        try:
            written = self._written(article)
        except ValueError as error:
            self.fail(
                f"{name}: {error}"
                if (name := article.url or article.title)
                else str(error)
            )
            return
        sys.stdout.buffer.write(self._separator + written)
        sys.stdout.buffer.flush()
        self._separator = b"" if self._form == "json" else b"\n"

    def _written(self, article: Article) -> bytes:
        if self._blocks is not None and self._form in ("markdown", "html"):
            return printable(clip(article, self._blocks, format=self._form)).encode()
        article = article if self._blocks is None else clip(article, self._blocks)
        if self._form == "json":
            return to_line(to_record(article, markdown=self._with_markdown))
        text = (
            to_markdown(article)
            if self._form == "markdown"
            else getattr(article, self._form)
        )
        return printable(text).rstrip("\n").encode() + b"\n"
