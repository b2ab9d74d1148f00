"""Show what newsrooms corrected or took down, from the JSONL files of a harvest."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from newsclip.cli.arguments import add_filters, filters_of, settings_of
from newsclip.cli.command import SUCCESS, complain
from newsclip.cli.stored import select_stories
from newsclip.config import read_config
from newsclip.monitoring.changes import Span
from newsclip.monitoring.history import Change, changes_of
from newsclip.records.filters import Filters
from newsclip.records.output import printable, to_line
from newsclip.records.reader import describe_counts

_CONTEXT = 60  # unchanged characters on each side of a change
# The brackets are those of `git diff --word-diff`. Red is also struck through.
_BRACKETS = {"removed": "[-{}-]", "added": "{{+{}+}}", "heading": "{}"}
_COLOURS = {
    "removed": "\x1b[31;9m{}\x1b[0m",
    "added": "\x1b[32;4m{}\x1b[0m",
    "heading": "\x1b[1m{}\x1b[0m",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="JSONL files, in any order"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object for each change"
    )
    parser.add_argument("--all", action="store_true", help="show minor revisions too")
    add_filters(parser, stored=True)


def run(args: Namespace) -> int:
    config = read_config(settings_of(args))
    filters = filters_of(args, config)
    with select_stories(args.files, config, Filters()) as stories:
        changes = [
            change
            for _, revisions in stories.histories(revised_only=True)
            for change in changes_of(revisions)
            if (args.all or change.event != "minor") and change.passes(filters)
        ]
    changes.sort(key=lambda change: change.at or "")
    if stories.reader.skipped:
        complain(f"skipped lines: {describe_counts(stories.reader.skipped)}")
    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    for change in changes:
        if args.json:
            sys.stdout.buffer.write(to_line(change.to_dict()))
        else:
            print(_describe(change, _COLOURS if in_colour else _BRACKETS), end="\n\n")
    if unexplained := sum(
        one.event == "corrected" and not one.before for one in changes
    ):
        complain(f"to see {unexplained} of the corrections, name the earlier files too")
    if not changes and not args.json:
        complain("no corrections or withdrawals")
    return SUCCESS


def _describe(change: Change, styles: dict[str, str]) -> str:
    heading = f"{change.at or ''} {change.event}: {change.after['title'] or ''}"
    lines = [styles["heading"].format(printable(" ".join(heading.split())))]
    lines.append(printable(f"  {change.after['url']}"))
    for paragraph in _changed_paragraphs(change.spans()):
        last = len(paragraph) - 1
        lines.append(
            "    "
            + "".join(
                _context(text, after_change=n > 0, before_change=n < last)
                if kind == "same"
                else styles[kind].format(text)
                for n, (kind, text) in enumerate(paragraph)
            )
        )
    return "\n".join(lines)


def _changed_paragraphs(spans: list[Span]) -> list[list[Span]]:
    paragraphs: list[list[Span]] = [[]]
    for kind, text in spans:
        for number, line in enumerate(printable(text).split("\n")):
            paragraphs += [[]] if number else []
            paragraphs[-1] += [Span(kind, line)] if line else []
    return [one for one in paragraphs if any(span.kind != "same" for span in one)]


def _context(text: str, *, after_change: bool, before_change: bool) -> str:
    """Shorten unchanged text to the words that stand near a change."""
    if len(text) <= _CONTEXT * (after_change + before_change):
        return text
    opening = text[:_CONTEXT].rsplit(" ", 1)[0] if after_change else ""
    ending = text[-_CONTEXT:].split(" ", 1)[-1] if before_change else ""
    return " ".join(filter(None, (opening, "…", ending)))
