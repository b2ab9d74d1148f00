"""Read the JSONL files that newsclip wrote, naming and counting the lines that fail."""

import codecs
import gzip
import io
import json
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, get_origin

import msgspec
from w3lib.encoding import read_bom

from newsclip.article import SCHEMA, Article
from newsclip.records.columns import COLUMNS, conform, stored_type
from newsclip.records.output import escape_json
from newsclip.text.dates import in_utc
from newsclip.text.textfiles import decode_text

Record = dict[str, Any]

GZIP_MAGIC = b"\x1f\x8b"
_MAX_NAMED_LINES = 20  # a screenful; later ones are only counted
_FIELDS = {
    one.name: origin if (origin := get_origin(one.type)) in (list, dict) else None
    for one in fields(Article)
}
_NO_RECORD = "not a record"
_BULKY_FIELDS = ("html", "markdown", "images", "links")


class RecordReader:
    """Yields records that have every field, whichever release wrote them.

    `warn` is told the file, number and fault of each line that is skipped.
    `item_field` is where the add-on puts a record in someone else's item.
    With `skim`, the markup, pictures, links and a user's own fields may be left
    unread, which halves the time.
    """

    def __init__(
        self,
        warn: Callable[[str], None] | None = None,
        item_field: str = "article",
        *,
        skim: bool = False,
    ) -> None:
        self._warn, self._item_field = warn, item_field
        self._skimmer = _skimmer(item_field) if skim else None
        self._not_utf8: set[str] = set()  # files, each of which is named once
        self.skipped: Counter[str] = Counter()  # lines, by reason
        self.first_skipped: int | None = None  # a line number
        self.first_skipped_in = ""  # the name of its file
        self._name, self.line_number = "", 0

    def read(self, path: str | Path) -> Iterator[Record]:
        """Yield the records of a file. Raise `OSError` if it cannot be read."""
        with Path(path).open("rb") as file:
            yield from self.read_stream(file, str(path))

    def read_stream(
        self, file: "io.BufferedReader[Any]", name: str
    ) -> Iterator[Record]:
        """Yield the records of an open file or pipe, plain or gzipped."""
        return filter(None, map(self.parse, self.lines(file, name)))

    def lines(self, file: "io.BufferedReader[Any]", name: str) -> Iterator[bytes]:
        """Yield the lines for `parse`, and keep `line_number` up to date."""
        self._name, self.line_number = name, 0
        try:
            for line in _lines(file):
                self.line_number += 1
                yield line
        except (EOFError, gzip.BadGzipFile, zlib.error):
            self.line_number += 1
            self.skip("cut off by damaged gzip")

    def parse(self, line: bytes) -> Record | None:
        """Return the record of the line that was read last, if it holds one."""
        # Scrapy's `.json` feeds are such lines, with commas, between brackets.
        line = line.strip().removeprefix(codecs.BOM_UTF8).removesuffix(b",")
        if line in (b"", b"[", b"]"):
            return None
        if self._skimmer:
            with suppress(ValueError, RecursionError):  # reading it whole will tell why
                record = self._skimmer.decode(line)
                if not _fault_of(record := record.get(self._item_field) or record):
                    return _with_every_field(record)
        try:
            record = self._unwrapped(self._loads(line))
        except (ValueError, RecursionError):
            self.skip("torn or not JSON")
            return None
        if fault := _fault_of(record):
            self.skip(fault)
        elif name := conform(record):
            self.skip(f"with a wrong type in {name}")
        else:
            return _with_every_field(record)
        return None

    def skip(self, reason: str) -> None:
        """Name and count the line that was read last."""
        self.skipped[reason] += 1
        if not self.first_skipped:
            self.first_skipped, self.first_skipped_in = self.line_number, self._name
        if self._warn and self.skipped.total() <= _MAX_NAMED_LINES:
            self._warn(f"{self._name}, line {self.line_number}: {reason}")

    def _loads(self, line: bytes) -> Any:
        with suppress(ValueError):  # it refuses other encodings and lone surrogates
            return msgspec.json.decode(line)
        encoding, text = decode_text(line)
        value = json.loads(
            escape_json(json.dumps(json.loads(text), ensure_ascii=False))
        )
        if text.encode() != line and self._warn and self._name not in self._not_utf8:
            self._not_utf8.add(self._name)
            fault = f"not UTF-8, and read as {encoding}"
            if encoding == "utf-8":
                fault = "a byte that is not UTF-8 is read as U+FFFD"
            self._warn(f"{self._name}, line {self.line_number}: {fault}")
        return value

    def _unwrapped(self, item: Any) -> Any:
        """Return the record in a host's item, followed by the item's own fields."""
        if (
            not isinstance(item, dict)
            or _fault_of(item.get(self._item_field)) == _NO_RECORD
        ):
            return item
        record = item.pop(self._item_field)
        for name, value in item.items():
            own_name = name
            while own_name in COLUMNS or own_name in record:
                own_name = f"item_{own_name}"
            record[own_name] = value
        return record


def story_key(record: Record) -> str:
    """Return what the revisions of one story share."""
    return str(record["id"] or record["url"])


def recency(record: Record) -> tuple[str, int]:
    """The time leads, because a harvest whose state was lost counts from 1 again."""
    return record["fetched_at"] or "", record["revision"]


def written_at(record: Mapping[str, Any]) -> str:
    """Return when a harvest wrote the revision, or "" if that is unknown."""
    return max(record.get("fetched_at") or "", record.get("withdrawn_at") or "")


def outlet_of(record: Mapping[str, Any]) -> str | None:
    return record.get("outlet") or record.get("site")


def wholeness(record: Record) -> int:
    """Rank a story's captures: a wall, a stub, a part, and then the whole."""
    if record["revision"] > 1:
        return 3  # a harvest writes no revision that is poorer than the last
    if record["is_article"] is False:
        return 0
    return 1 if record["paywalled"] else 2 if record["complete"] is False else 3


def describe_counts(counts: Counter[str]) -> str:
    """Return counts in the form `3 not_a_page, 1 damaged`."""
    return ", ".join(f"{count} {reason}" for reason, count in counts.most_common())


def _skimmer(item_field: str) -> msgspec.json.Decoder[Any]:
    hints = {name: one for name, one in COLUMNS.items() if name not in _BULKY_FIELDS}
    return msgspec.json.Decoder(stored_type(hints | {item_field: stored_type(hints)}))


def _lines(file: io.BufferedReader) -> Iterator[bytes]:
    is_gzipped = file.peek(2).startswith(GZIP_MAGIC)
    source = gzip.GzipFile(fileobj=file) if is_gzipped else file
    encoding, _ = read_bom(source.peek(4)[:4])  # PowerShell writes UTF-16
    if encoding in (None, "utf-8"):
        yield from iter(source.readline, b"")
        return
    text = io.TextIOWrapper(source, encoding, "replace")
    try:
        yield from map(str.encode, iter(text.readline, ""))
    finally:
        if not text.closed:
            text.detach()  # or it would close the caller's file


def _fault_of(value: object) -> str | None:
    if not isinstance(value, dict):
        return _NO_RECORD
    if isinstance(schema := value.get("schema"), int) and schema > SCHEMA:
        return "of a newer schema"
    is_named = value.get("id") or value.get("url")
    return None if is_named and isinstance(value.get("text"), str) else _NO_RECORD


def _with_every_field(record: Record) -> Record:
    if "published_utc" not in record and record.get("published"):
        record["published_utc"] = in_utc(record["published"])
    for name, container in _FIELDS.items():
        if name not in record:
            record[name] = container and container()
    record["revision"] = record["revision"] or 1
    return record
