"""Check that each whole chain of the `paging` set, on loopback, gives one record.

python benchmarks/chains.py CORPUS [--command harvest|extract]

Each chain is entered at its first page, at its last, and at all its pages at once.
"""

import argparse
import json
import lzma
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from loopback import UNTHROTTLED, Website, newsclip, read_records


def complete_chains(corpus: Path) -> dict[str, list[dict]]:
    chains = defaultdict(list)
    with lzma.open(
        corpus / "paging.jsonl.xz", "rt", encoding="utf-8", newline="\n"
    ) as lines:
        for page in map(json.loads, lines):
            if page.get("chain") and not page["chain"].startswith("partial-"):
                chains[page["chain"]].append(page)
    return {
        name: sorted(pages, key=lambda page: page["part"])
        for name, pages in chains.items()
    }


def serve(pages: list[dict]) -> tuple[Website, list[str]]:
    """Return the site, with its links turned to loopback, and its pages' URLs."""
    site, origin = (
        Website(),
        "{0.scheme}://{0.netloc}".format(urlsplit(pages[0]["url"])),
    )
    paths = [page["url"].removeprefix(origin) for page in pages]
    for path, page in zip(paths, pages, strict=True):
        site.pages[path] = page["html"].replace(origin, site.url(""))
    # Real sites also answer at the URLs by which later pages link to earlier ones.
    site.pages = _WithAliases(site.pages)
    return site, [site.url(path) for path in paths]


class _WithAliases(dict):
    """Heeds no parameter but the page number, which is 1 where there is none."""

    def get(self, path, default=None):
        return next(
            (
                html
                for known, html in self.items()
                if self._key(known) == self._key(path)
            ),
            default,
        )

    @staticmethod
    def _key(path: str) -> tuple[str, list[str]]:
        path, _, query = path.partition("?")
        numbers = [
            pair
            for pair in query.split("&")
            if pair.startswith("page") and not pair.endswith("=1")
        ]
        return path.removesuffix("/1"), numbers


def records_from(command: str, starts: list[str]) -> list[dict]:
    if command == "extract":
        return [
            json.loads(line)
            for line in newsclip("extract", *starts, *UNTHROTTLED).stdout.splitlines()
        ]
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.jsonl")
        newsclip("harvest", *starts, "-o", output, *UNTHROTTLED)
        return read_records(output)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--command", choices=["harvest", "extract"], default="harvest")
    args = parser.parse_args()
    failures = 0
    for name, pages in complete_chains(args.corpus).items():
        site, urls = serve(pages)
        entrances = {"first": urls[:1], "last": urls[-1:]} | (
            {"all": urls} if args.command == "harvest" else {}
        )
        ids = set()
        for entrance, starts in entrances.items():
            records = records_from(args.command, starts)
            ids.update(record["id"] for record in records)
            found = [
                (len(record["pages"]), record["stop_reason"]) for record in records
            ]
            is_right = found == [(len(pages), None)] and len(ids) == 1
            failures += not is_right
            print(
                f"{name:18} {len(pages):2} pages, from {entrance:5} "
                f"{'ok' if is_right else f'WRONG {found}'}"
            )
        site.close()
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
