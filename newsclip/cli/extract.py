"""Print the articles in saved pages, folders, WARC files or at URLs."""

import argparse
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import groupby
from pathlib import Path

from newsclip.article import Article
from newsclip.cli.arguments import add_method, is_address, page_url, settings_of
from newsclip.cli.command import FAILURE, SUCCESS, USAGE, CommandError, complain
from newsclip.config import read_config
from newsclip.extraction.render.clipping import clip, parse_blocks
from newsclip.extraction.render.markdown import to_markdown
from newsclip.output import printable, to_line, to_record
from newsclip.urls import absolute_url
from newsclip.warc.files import past_limit
from newsclip.warc.reader import LocalReader

FORMATS = ("json", "text", "markdown", "html")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a page, folder, WARC file or URL; - is standard input",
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


def run(args: argparse.Namespace) -> int:
    _check(args)
    settings, url = settings_of(args), page_url(args.url)
    config = read_config(settings)
    printer = _Printer(args.format, args.blocks, config.markdown)
    fetched = _fetch([one for one in args.inputs if is_address(one)], settings)
    with closing(LocalReader(config, printer.fail, complain)) as reader:
        for article in _articles(args.inputs, url, reader, fetched):
            printer.fail(article) if isinstance(article, str) else printer.write(
                article
            )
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


def _fetch(typed: list[str], settings: Mapping[str, str]) -> dict[str, Article | str]:
    """The story at each address, or why there is none. All are fetched at once."""
    outcomes: dict[str, Article | str] = {
        one: f"{one}: it is not an http or https address" for one in typed
    }
    if sound := [one for one in outcomes if absolute_url(one, None)]:
        from newsclip.fetching import fetch_stories  # only addresses need Scrapy

        for one, fetched in zip(
            sound, fetch_stories([one.strip() for one in sound], settings), strict=True
        ):
            outcomes[one] = fetched.article or f"{fetched.url}: {fetched.error}"
    return outcomes


def _articles(
    inputs: list[str],
    url: str | None,
    reader: LocalReader,
    fetched: Mapping[str, Article | str],
) -> Iterator[Article | str]:
    """In the order given, with a message in the place of an input that gives none."""
    for are_paths, group in groupby(
        inputs, key=lambda one: one not in ("-", "") and one not in fetched
    ):
        if are_paths:
            yield from reader.read_paths([Path(one) for one in group], url)
            continue
        for one in group:
            if one == "-":
                yield from reader.read_stream(sys.stdin.buffer, "standard input", url)
            else:
                outcome = fetched.get(one, "an input's name is empty")
                if isinstance(outcome, Article) and outcome.page_kind == "too_large":
                    yield past_limit(outcome.url, outcome.stop_reason)
                yield outcome


class _Printer:
    """Writes UTF-8, whatever the locale."""

    def __init__(self, form: str, blocks: str | None, with_markdown: bool) -> None:
        self._form, self._blocks, self._with_markdown = form, blocks, with_markdown
        self._separator = b""
        self.has_failed = False

    def fail(self, message: str) -> None:
        complain(message)
        self.has_failed = True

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
