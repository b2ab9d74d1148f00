"""Serve a small bundled news site on loopback, harvest it for real, and show what came out."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from typing import Any

from newsclip.cli.command import SUCCESS, USAGE, CommandError
from newsclip.cli.harvest import harvest_once
from newsclip.demo import serve_demo_site
from newsclip.storage.stores import default_state_path

_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help="also save the records here, replacing it",
    )


def run(args: Namespace) -> int:
    if (
        args.output
        and args.output.is_file()
        and default_state_path(args.output).exists()
    ):
        raise CommandError(
            f"{args.output} holds a harvest, which the demo would replace; name another file",
            USAGE,
        )
    with TemporaryDirectory() as folder, serve_demo_site() as url:
        print(
            f"Harvesting The Saltmere Courier, an invented paper served at {url}\n",
            flush=True,
        )
        output = Path(folder, "demo.jsonl")
        status = harvest_once(
            [url],
            None,
            {"DOWNLOAD_DELAY": 0, **args.settings, "NEWSCLIP_OUTPUT": output},
        )
        lines = output.read_bytes()
    records = sorted(
        map(json.loads, lines.splitlines()), key=lambda record: record["url"]
    )
    for record in records:
        print(f"\n{_describe(record)}")
    if args.output:
        try:
            args.output.write_bytes(lines)
        except OSError as error:
            raise CommandError(
                f"cannot write to {args.output}: {error.strerror}"
            ) from None
    print(
        f"\n{len(records)} articles"
        + (f" are in {args.output}." if args.output else "; -o FILE would keep them.")
    )
    if status == SUCCESS:
        print(
            "Now try a real site: newsclip harvest https://SITE/ --since 1d -o articles.jsonl"
        )
    return status


def _describe(record: dict[str, Any]) -> str:
    pages = len(record["pages"])
    facts = [
        ", ".join(record["authors"]),
        (record["published"] or "")[:10],
        record["language"],
        f"{pages} pages stitched" if pages > 1 else "1 page",
        f"{len(record['text']):,} characters",
    ]
    opening = record["text"].partition("\n")[0]
    # `shorten` cuts at spaces, and Chinese and Japanese have none.
    opening = (
        shorten(opening, _WIDTH, placeholder="…")
        if " " in opening
        else f"{opening[: _WIDTH // 2]}…"
    )
    return f"{record['title']}\n  {' | '.join(filter(None, facts))}\n  {opening}"
