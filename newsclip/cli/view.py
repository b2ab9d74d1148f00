"""Write a web page that explains one story or reports on a harvest."""

import argparse
import gzip
import json
import os
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from newsclip.cli.arguments import (
    add_method,
    add_state_to_read,
    is_address,
    page_url,
    settings_of,
)
from newsclip.cli.command import SUCCESS, USAGE, CommandError, complain
from newsclip.config import Config, read_config
from newsclip.extraction.analysis import extract
from newsclip.records.reader import Record, RecordReader, describe_counts
from newsclip.storage import StorageError
from newsclip.storage.stores import outlet_reports, state_path
from newsclip.urls import absolute_url
from newsclip.viewer import latest_stories, report_page, story_page
from newsclip.warc.files import (
    GZIP_MAGIC,
    OPENING_BYTES,
    kind_of,
    past_limit,
    why_unread,
)

_RECORD_SUFFIXES = (".jsonl", ".ndjson", ".jl", ".json")
_ONE_STORY = "name one page or one address; only JSONL files can be viewed together"
_REFUSALS = {
    "empty": "it is empty",
    "other": "it is neither a web page nor a JSONL file",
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


def run(args: argparse.Namespace) -> int:
    settings, url = settings_of(args), page_url(args.url)
    config = read_config(settings)
    for typed in args.inputs:
        _check_output(args.output, typed, config)
    if len(args.inputs) > 1 and any(map(is_address, args.inputs)):
        raise CommandError(_ONE_STORY, USAGE)
    page = (
        _view_address(args, settings, config)
        if is_address(args.inputs[0])
        else _view_files(args, url, config)
    )
    if args.output == "-":
        sys.stdout.buffer.write(page)
        return SUCCESS
    try:
        Path(args.output).write_bytes(page)
    except OSError as error:
        raise CommandError(
            f"cannot write to {args.output}: {str(error.strerror).lower()}"
        ) from None
    print(f"Open {Path(args.output).absolute().as_uri()}")
    return SUCCESS


def _check_output(output: str, typed: str, config: Config) -> None:
    if _holds_records(output):
        raise CommandError(
            f"-o {output}: the output is a web page, so give it a name like view.html",
            USAGE,
        )
    for source in (
        sys.stdin.fileno() if typed == "-" else typed,
        state_path(config, Path(typed)),
    ):
        with suppress(OSError):
            if output != "-" and os.path.samestat(os.stat(source), os.stat(output)):  # noqa: PTH116
                raise CommandError(
                    f"-o {output}: that would overwrite the input; name another file",
                    USAGE,
                )


def _view_address(
    args: argparse.Namespace, settings: Mapping[str, str], config: Config
) -> bytes:
    [typed] = args.inputs
    if absolute_url(typed, None) is None:
        raise CommandError(f"{typed}: it is not an http or https address")
    from newsclip.fetching.spider import fetch_stories  # only URLs need Scrapy

    [fetched] = fetch_stories([typed.strip()], settings, keep_html=True)
    if isinstance(fetched, Exception):
        raise CommandError(str(fetched))
    article = fetched.article
    if article.page_kind == "too_large":
        raise CommandError(past_limit(article.url, article.stop_reason))
    return story_page(
        article,
        [(url, fetched.html[url]) for url in article.pages],
        config,
        args.remote,
    )


def _view_files(args: argparse.Namespace, url: str | None, config: Config) -> bytes:
    reader, records = RecordReader(item_field=config.field), list[Record]()
    faulty = ""  # the first file with a line that was passed over
    for typed in args.inputs:
        name = "standard input" if typed == "-" else typed
        try:
            with _opened(typed) as file:
                opening = file.peek(OPENING_BYTES)[:OPENING_BYTES]
                start = opening.decode(json.detect_encoding(opening), "ignore").lstrip()
                if _holds_records(name) or start.startswith("{"):
                    records += reader.read_stream(file, name)
                    faulty = faulty or (name if reader.skipped else "")
                    continue
                if refusal := _REFUSALS.get(kind_of(opening, name)):
                    raise CommandError(f"{name}: {refusal}")
                html = file.read(config.options.max_page_bytes + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise CommandError(why_unread(name, error)) from None
        if len(args.inputs) > 1:
            raise CommandError(f"{name}: {_ONE_STORY}", USAGE)
        return _view_page(html, name, url, args, config)
    if faulty:
        counts, first = describe_counts(reader.skipped), reader.first_skipped
        skipped = f"lines passed over: {counts}; the first is line {first}"
        if not records:
            raise CommandError(f"{faulty}: it holds no newsclip record; {skipped}")
        complain(f"{faulty}: {skipped}")
    others = len(args.inputs) - 1
    return report_page(
        Path(name).name + f" and {others} more" * bool(others),
        latest_stories(records),
        reader,
        _outlet_reports(args.inputs[-1], config),
        config.options,
        args.remote,
        skipped_in=Path(faulty).name if others else "",
    )


def _view_page(
    html: bytes, name: str, url: str | None, args: argparse.Namespace, config: Config
) -> bytes:
    article = extract(html, url, method=config.method, options=config.options)
    if article.page_kind == "too_large":
        raise CommandError(past_limit(name, article.stop_reason))
    return story_page(article, [(url, html)], config, args.remote)


@contextmanager
def _opened(typed: str) -> Iterator[Any]:
    stdin: Any = sys.stdin.buffer
    with nullcontext(stdin) if typed == "-" else Path(typed).open("rb") as file:
        yield (
            gzip.GzipFile(fileobj=file)
            if file.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC)
            else file
        )


def _outlet_reports(typed: str, config: Config) -> list[dict[str, Any]] | None:
    """The records can be shown without a state, so a fault is only mentioned."""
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


def _holds_records(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(_RECORD_SUFFIXES)
