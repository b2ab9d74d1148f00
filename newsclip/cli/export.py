"""Write the latest revision of each story in JSONL files as Parquet, CSV or JSONL."""

import shutil
import signal
import sqlite3
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, nullcontext
from importlib.util import find_spec
from pathlib import Path
from tempfile import NamedTemporaryFile

from newsclip.cli.arguments import add_filters, settings_of
from newsclip.cli.command import SUCCESS, USAGE, CommandError, complain
from newsclip.cli.outputs import guard_output, replacing
from newsclip.config import read_config
from newsclip.records.export.selection import Selection
from newsclip.records.export.writers import Writer, write_jsonl, writer_for
from newsclip.records.filters import read_filters
from newsclip.records.reader import describe_counts
from newsclip.warc.files import why_unread


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="JSONL, plain or gzipped; - is stdin")
    add(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="ends in .parquet, .csv, .jsonl or .jsonl.gz; - is JSONL on stdout",
    )
    for flag, meaning in {
        "--all-revisions": "keep earlier revisions too",
        "--unique": "leave out reprints",
        "--articles-only": "leave out home pages, listings and the like",
    }.items():
        add(flag, action="store_const", const="True", help=meaning)
    add_filters(parser)


def run(args: Namespace) -> int:
    config = read_config(
        settings_of(
            args,
            all_revisions="NEWSCLIP_ALL_REVISIONS",
            unique="NEWSCLIP_UNIQUE",
            articles_only="NEWSCLIP_ARTICLES_ONLY",
        )
    )
    filters, writer = read_filters(config), _writer(args.output)
    guard_output(args.output, args.files)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that we clean up
    with ExitStack() as copies:
        selection = Selection(
            files=[_rereadable(name, copies) for name in args.files],
            filters=filters,
            warn=complain,
            item_field=config.field,
            all_revisions=config.all_revisions,
            unique=config.unique,
            articles_only=config.articles_only,
        )
        _write(selection, writer, args.output)
    complain(_summary(selection, args.output))
    return SUCCESS


def _writer(output: str) -> Writer:
    if output.lower().endswith(".parquet") and not find_spec("pyarrow"):
        raise CommandError("Parquet needs pyarrow, from the extra newsclip[parquet]")
    try:
        return write_jsonl if output == "-" else writer_for(output)
    except ValueError as error:
        raise CommandError(f"-o {output}: {error}", USAGE) from None


def _rereadable(name: str, copies: ExitStack) -> tuple[str, Path]:
    """Return an input's name and path. Each is read twice, so a pipe is copied."""
    path = Path(name)
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else path.open("rb") as file:
            if name == "-" or not path.is_file():
                copy = copies.enter_context(NamedTemporaryFile())  # noqa: SIM115
                shutil.copyfileobj(file, copy)
                copy.flush()
                return "standard input" if name == "-" else name, Path(copy.name)
    except OSError as error:
        raise CommandError(why_unread(name, error)) from None
    return name, path


def _write(selection: Selection, writer: Writer, output: str) -> None:
    try:
        with replacing(output) as file:
            writer(selection, file, complain)
            if selection.bad_lines and not (selection.given or selection.left_out):
                raise CommandError("no line is a newsclip record; nothing was written")
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.Error) as error:
        raise CommandError(
            f"{why_unread(output, error)}; nothing was written"
        ) from None


def _summary(selection: Selection, output: str) -> str:
    parts = [f"{output}: {selection.given} record{'' if selection.given == 1 else 's'}"]
    if selection.left_out:
        parts.append(f"left out: {describe_counts(selection.left_out)}")
    if selection.bad_lines:
        parts.append(f"lines passed over: {describe_counts(selection.bad_lines)}")
    return "; ".join(parts)
