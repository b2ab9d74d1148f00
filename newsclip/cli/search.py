"""Find the stories in JSONL files that match a query, or count them."""

import os
import sys
import unicodedata
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from newsclip.cli.arguments import add_filters, filters_of, settings_of
from newsclip.cli.command import SUCCESS, USAGE, CommandError, complain
from newsclip.cli.stored import describe_omissions, select_stories
from newsclip.config import read_config
from newsclip.records.output import printable, to_line
from newsclip.records.queries import Query, QueryError
from newsclip.records.search import GROUPINGS, counts, hits, note_group, note_hit
from newsclip.text.textfiles import typed_text

_BAR_WIDTH = 30  # so that a row fits in 80 columns
_PLAIN_MARK, _COLOURED_MARK = "**{}**", "\x1b[1;31m{}\x1b[0m"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "query",
        type=typed_text,
        metavar="QUERY",
        help='words, "a phrase", prefix*, =WHO, title:word, OR, NOT and NEAR/5',
    )
    add("files", nargs="+", metavar="FILE", help="JSONL, plain or gzipped; - is stdin")
    add(
        "--count",
        type=str.lower,
        choices=GROUPINGS,
        help="print the matches, the total and their share for each",
    )
    add("--json", action="store_true", help="print one JSON object a line")
    add_filters(parser, stored=True)


def run(args: Namespace) -> int:
    config = read_config(settings_of(args))
    query, filters = _query(args.query), filters_of(args, config)
    annotate = note_group(query, args.count) if args.count else note_hit(query)
    with select_stories(args.files, config, filters, annotate) as stories:
        if args.count:
            rows = list(counts(stories, args.count))
            found = sum(row["matches"] for row in rows)
            if args.json:
                sys.stdout.buffer.writelines(map(to_line, rows))
            elif rows:
                print(_table(rows, args.count, with_bars=sys.stdout.isatty()))
        else:
            in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
            mark, found = _COLOURED_MARK if in_colour else _PLAIN_MARK, 0
            for hit in hits(stories):
                line = to_line(hit) if args.json else _describe(hit, mark).encode()
                sys.stdout.buffer.write(line)
                found += 1
    sys.stdout.flush()
    complain(f"matches: {found} of {stories.count}{describe_omissions(stories)}")
    return SUCCESS


def _query(typed: str) -> Query:
    if typed.lower().endswith((".jsonl", ".jsonl.gz")) and Path(typed).is_file():
        raise CommandError(f"{typed} is a file; give the query before the files", USAGE)
    try:
        return Query(typed)
    except QueryError as error:
        raise CommandError(str(error), USAGE) from None


def _describe(hit: Mapping[str, Any], mark: str) -> str:
    snippet, marked, done = printable(hit["snippet"]), "", 0
    for start, end in hit["marks"]:
        if end > (start := max(start, done)):
            marked += snippet[done:start] + mark.format(snippet[start:end])
            done = end
    heading = [
        (hit["published"] or "no date")[:10],
        hit["outlet"],
        hit["title"],
        hit["withdrawn_at"] and "(withdrawn)",
    ]
    lines = [
        "  ".join(map(_one_line, filter(None, heading))),
        _one_line(hit["url"] or ""),
        marked + snippet[done:],
    ]
    return "\n  ".join(filter(None, lines)) + "\n\n"


def _table(rows: Sequence[Mapping[str, Any]], grouping: str, with_bars: bool) -> str:
    names = [_one_line(row[grouping] or "unknown") for row in rows]
    width = max(map(_columns, [grouping, *names]))
    most = max(row["matches"] for row in rows)
    lines = [f"{grouping:{width}}  matches    total   share"]
    for name, row in zip(names, rows, strict=True):
        matches, total = row["matches"], row["total"]
        padding = " " * (width - _columns(name))
        line = f"{name}{padding}  {matches:7}  {total:7}  {matches / total:6.1%}"
        if with_bars and matches:
            line += "  " + "█" * max(1, round(_BAR_WIDTH * matches / most))
        lines.append(line)
    return "\n".join(lines)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _columns(text: str) -> int:
    """Return the text's width on a terminal, where Chinese characters take two."""
    return sum(
        1 + (unicodedata.east_asian_width(one) in "WF")
        for one in text
        if unicodedata.category(one) != "Mn"
    )
