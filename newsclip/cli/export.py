"""Write the latest revision of each story in JSONL files as Parquet, CSV or JSONL."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from newsclip.cli.arguments import add_filters, filters_of, settings_of
from newsclip.cli.command import SUCCESS, USAGE, CommandError, complain
from newsclip.cli.outputs import guard_output, replacing
from newsclip.cli.stored import describe_omissions, select_stories
from newsclip.config import read_config
from newsclip.records.export.writers import Writer, writer_for
from newsclip.records.selection import Choice, Selection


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
        "--unique": "keep only the fullest of a story and its reprints",
        "--articles-only": "leave out home pages, listings and the like",
    }.items():
        add(flag, action="store_const", const="True", help=meaning)
    add_filters(parser, stored=True)


def run(args: Namespace) -> int:
    config = read_config(
        settings_of(
            args,
            all_revisions="NEWSCLIP_ALL_REVISIONS",
            unique="NEWSCLIP_UNIQUE",
            articles_only="NEWSCLIP_ARTICLES_ONLY",
        )
    )
    choice = Choice(
        filters=filters_of(args, config),
        all_revisions=config.all_revisions,
        unique=config.unique,
        articles_only=config.articles_only,
    )
    writer = _writer(args.output)
    guard_output(args.output, args.files, copied=args.files)
    with select_stories(args.files, config, choice) as stories:
        _write(stories, writer, args.output, args.files)
    records = f"{stories.count} record{'' if stories.count == 1 else 's'}"
    complain(f"{args.output}: {records}{describe_omissions(stories)}")
    return SUCCESS


def _writer(output: str) -> Writer:
    if output.lower().endswith(".parquet") and not find_spec("pyarrow"):
        raise CommandError("Parquet needs pyarrow, from the extra newsclip[parquet]")
    try:
        return writer_for(".jsonl" if output == "-" else output)
    except ValueError as error:
        raise CommandError(f"-o {output}: {error}", USAGE) from None


def _write(stories: Selection, writer: Writer, output: str, inputs: list[str]) -> None:
    try:
        with replacing(output, copied=inputs) as file:
            writer(stories, file, complain)
    except BrokenPipeError:
        raise
    except OSError as error:
        name = error.filename if error.filename in stories.names else output
        cause = str(error.strerror or error).lower()
        raise CommandError(f"{name}: {cause}; nothing was written") from None
