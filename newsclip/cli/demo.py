"""Harvest two small bundled news sites on loopback, and show what came out."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any

from newsclip.cli.command import SUCCESS, CommandError
from newsclip.cli.harvest import harvest_once
from newsclip.cli.outputs import guard_output, replacing
from newsclip.demo import WATCHLIST, serve_demo_site
from newsclip.records.output import to_compact_line

_WIDTH = 100
_NEXT_STEP = "newsclip harvest https://SITE/ --since 1d -o articles.jsonl"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="also save the records here, replacing it",
    )


def run(args: Namespace) -> int:
    kept: Path | None = args.output
    if kept:
        guard_output(kept)
    status, lines = _harvest(args.settings)
    records = {record["id"]: record for record in map(json.loads, lines.splitlines())}
    for record in sorted(records.values(), key=lambda one: one["title"]):
        print(f"\n{_describe(record, records)}")
    if kept:
        try:
            with replacing(kept) as file:
                file.writelines(map(to_compact_line, records.values()))
        except OSError as error:
            raise CommandError(f"cannot write to {kept}: {error.strerror}") from None
    place = f" are in {kept}." if kept else "; -o FILE would keep them."
    print(f"\n{len(records)} articles{place}")
    if status == SUCCESS:
        print(f"Now try a real site: {_NEXT_STEP}")
    return status


def _harvest(settings: Mapping[str, Any]) -> tuple[int, bytes]:
    """Return the harvest's exit status and its JSONL."""
    with (
        TemporaryDirectory() as folder,
        serve_demo_site() as courier,
        serve_demo_site("second_site") as post,
    ):
        print(f"Harvesting two invented papers, at {courier} and {post}\n", flush=True)
        output = Path(folder, "demo.jsonl")
        defaults = {"DOWNLOAD_DELAY": 0, "NEWSCLIP_WATCHLIST": WATCHLIST}
        settings = {**defaults, **settings, "NEWSCLIP_OUTPUT": output}
        return harvest_once([courier, post], None, settings), output.read_bytes()


def _describe(record: Mapping[str, Any], records: Mapping[str, Any]) -> str:
    pages = len(record["pages"])
    facts = [
        ", ".join(record["authors"]),
        (record["published"] or "")[:10],
        record["language"],
        f"{pages} pages stitched" if pages > 1 else "1 page",
        f"{len(record['text']):,} characters",
    ]
    lines = [record["title"], " | ".join(filter(None, facts)), _opening(record["text"])]
    for match in record["matches"]:
        lines.append(f"Matches “{match['name']}”: {_opening(match['snippet'])}")
    if source := records.get(record["reprint_of"]):
        lines.append(f"Reprint of “{source['title']}” at the other paper")
    return "\n  ".join(lines)


def _opening(text: str) -> str:
    line = text.partition("\n")[0]
    if " " in line:
        return shorten(line, _WIDTH, placeholder="…")
    # `shorten` cuts at spaces, and Chinese and Japanese have none.
    return line if len(line) <= _WIDTH // 2 else f"{line[: _WIDTH // 2]}…"
