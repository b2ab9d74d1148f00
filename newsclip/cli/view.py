"""Write a web page that explains one story or reports on a harvest."""

import argparse
import gzip
import shlex
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from newsclip.cli.arguments import (
    add_filters,
    add_method,
    add_state_to_read,
    filters_of,
    is_address,
    page_url,
    settings_of,
)
from newsclip.cli.command import SUCCESS, USAGE, CommandError, complain
from newsclip.cli.outputs import guard_output, replacing
from newsclip.cli.stored import describe_omissions, select_stories
from newsclip.config import Config, read_config
from newsclip.extraction.analysis import extract
from newsclip.records.filters import Filters
from newsclip.storage import StorageError
from newsclip.storage.stores import outlet_reports, state_path
from newsclip.text.sniffing import sniff
from newsclip.urls import absolute_url
from newsclip.viewer import report_page, story_page
from newsclip.warc.files import (
    GZIP_MAGIC,
    OPENING_BYTES,
    gunzip_opening,
    kind_of,
    past_limit,
    why_unread,
)

# A search holds all the text in the browser's memory.
MAX_STORIES, MAX_CHARACTERS = 50_000, 200_000_000

_FILTERS = "since until language site match outlet label seen_since".split()
_RECORD_SUFFIXES = (".jsonl", ".ndjson", ".jl", ".json")
_REFUSALS = {
    "empty": "it is empty",
    "other": "it is neither a web page nor a JSONL file",
    "list": "it lists addresses; view the JSONL that `newsclip extract --urls` makes",
    "archive": "it is an archive; view the JSONL that `newsclip extract` makes of it",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="a page, a URL, or one or more JSONL files; - is standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        default="view.html",
        metavar="FILE",
        help="default: view.html; - is standard output",
    )
    parser.add_argument("--url", help="the address of the saved page")
    add_method(parser)
    parser.add_argument(
        "--remote", action="store_true", help="let the page load pictures and videos"
    )
    add_state_to_read(parser)
    add_filters(parser, stored=True)


def run(args: argparse.Namespace) -> int:
    settings, url = settings_of(args), page_url(args.url)
    config = read_config(settings)
    filters = filters_of(args, config)
    guard_output(args.output, args.inputs)
    if _is_named_as_records(args.output):
        raise CommandError(
            f"-o {args.output}: it would be a web page; give it a name like view.html",
            USAGE,
        )
    with ExitStack() as copies:
        inputs = [_peekable(typed, copies) for typed in args.inputs]
        pages = [typed for typed in inputs if is_address(typed) or _is_page(typed)]
        if not pages:
            _refuse(args, ["url", "method"], "a page")
            _write_report(inputs, args, config, filters)
        elif len(inputs) > 1:
            raise CommandError(
                f"{pages[0]}: only JSONL files can be viewed together", USAGE
            )
        else:
            _refuse(args, [*_FILTERS, "state", "redis"], "JSONL files")
            if filters != Filters():
                raise CommandError("filters apply only to JSONL files", USAGE)
            if is_address(pages[0]):
                _refuse(args, ["url"], "a saved page")
                page = _view_address(pages[0], settings, config, args.remote)
            else:
                page = _view_page(pages[0], url, config, args.remote)
            _write(args.output, [page])
    if args.output != "-":
        print(f"Open {Path(args.output).absolute().as_uri()}")
    return SUCCESS


def _as_typed(args: argparse.Namespace, names: Iterable[str]) -> list[str]:
    """Return the words that gave these options."""
    words = []
    for name in names:
        given = getattr(args, name)
        for value in given if isinstance(given, list) else filter(None, [given]):
            text = "=".join(value) if isinstance(value, tuple) else value
            words += [f"--{name.replace('_', '-')}", text]
    return words


def _refuse(args: argparse.Namespace, names: Iterable[str], purpose: str) -> None:
    if words := _as_typed(args, names):
        raise CommandError(f"{words[0]} applies only to {purpose}", USAGE)


def _write(output: str, pieces: Iterable[bytes]) -> None:
    try:
        with replacing(output) as file:
            file.writelines(pieces)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = str(error.strerror).lower()
        raise CommandError(f"cannot write to {output}: {cause}") from None


def _write_report(
    inputs: Sequence[str], args: argparse.Namespace, config: Config, filters: Filters
) -> None:
    with select_stories(inputs, config, filters) as stories:
        if stories.count > MAX_STORIES or stories.text_length > MAX_CHARACTERS:
            raise CommandError(
                f"{stories.count:,} stories of {stories.text_length:,} characters are "
                f"too much for one page, which holds {MAX_STORIES:,} stories or "
                f"{MAX_CHARACTERS:,} characters; choose some with --seen-since 1d, "
                "--since, --outlet, --label or --match"
            )
        reports = _outlet_reports(inputs[-1], config)
        typed = shlex.join(_as_typed(args, _FILTERS))
        page = report_page(stories, reports, config.options, args.remote, typed)
        _write(args.output, page)
    complain(f"stories: {stories.count}{describe_omissions(stories)}")


def _view_address(
    typed: str, settings: Mapping[str, str], config: Config, remote: bool
) -> bytes:
    if absolute_url(typed, None) is None:
        raise CommandError(f"{typed}: it is not an http or https address")
    from newsclip.fetching.spider import fetch_stories  # only URLs need Scrapy

    [fetched] = fetch_stories([typed.strip()], settings, keep_html=True)
    if isinstance(fetched, Exception):
        raise CommandError(str(fetched))
    article = fetched.article
    if article.page_kind == "too_large":
        raise CommandError(past_limit(article.url, article.stop_reason))
    pages = [(url, fetched.html[url]) for url in article.pages]
    return story_page(article, pages, config, remote)


def _view_page(typed: str, url: str | None, config: Config, remote: bool) -> bytes:
    with _opened(typed) as file:
        is_gzipped = file.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC)
        source = gzip.GzipFile(fileobj=file) if is_gzipped else file
        html = source.read(config.options.max_page_bytes + 1)
    article = extract(html, url, method=config.method, options=config.options)
    if article.page_kind == "too_large":
        raise CommandError(past_limit(_name(typed), article.stop_reason))
    return story_page(article, [(url, html)], config, remote)


def _is_page(typed: str) -> bool:
    """Tell a page from JSONL, and refuse anything else."""
    with _opened(typed) as file:
        opening = file.peek(OPENING_BYTES)[:OPENING_BYTES]
    if _is_named_as_records(typed) or sniff(gunzip_opening(opening)) == "json":
        return False
    if refusal := _REFUSALS.get(kind_of(opening, typed)):
        raise CommandError(f"{_name(typed)}: {refusal}")
    return True


def _peekable(typed: str, copies: ExitStack) -> str:
    """Copy a named pipe, which would lose what `_is_page` has read of it."""
    if is_address(typed) or not Path(typed).is_fifo():
        return typed
    path = Path(copies.enter_context(TemporaryDirectory()), Path(typed).name)
    with _opened(typed) as pipe, path.open("wb") as copy:
        shutil.copyfileobj(pipe, copy)
    return str(path)


@contextmanager
def _opened(typed: str) -> Iterator[Any]:
    stdin: Any = sys.stdin
    try:
        with nullcontext(stdin.buffer) if typed == "-" else Path(typed).open("rb") as f:
            yield f
    except (OSError, EOFError, zlib.error) as error:
        raise CommandError(why_unread(_name(typed), error)) from None


def _name(typed: str) -> str:
    return "standard input" if typed == "-" else typed


def _outlet_reports(typed: str, config: Config) -> list[dict[str, Any]] | None:
    """Return the outlets' health, or None if the state is missing or unreadable."""
    path = state_path(config, Path(typed))
    if not (config.redis_url or path.is_file()):
        if config.state:
            complain(f"the outlets' health is unknown: there is no state at {path}")
        return None
    try:
        return outlet_reports(path, config)
    except StorageError as error:
        complain(f"the outlets' health is unknown: {error}")
        return None


def _is_named_as_records(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(_RECORD_SUFFIXES)
