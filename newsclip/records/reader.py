"""Read the JSONL files that newsclip wrote, naming and counting the lines that fail."""

import gzip
import io
import json
import zlib
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, get_origin

import orjson

from newsclip.article import SCHEMA, Article
from newsclip.records.columns import misfit
from newsclip.records.output import escape_json
from newsclip.text.dates import in_utc

Record = dict[str, Any]

GZIP_MAGIC = b"\x1f\x8b"
_MAX_NAMED_LINES = 20  # a screenful; later ones are only counted
_FIELDS = {one.name: get_origin(one.type) for one in fields(Article)}


class RecordReader:
    """Yields records that have every field, whichever release wrote them.

    `warn` is told the file, number and fault of each line that is skipped.
    `item_field` is where the add-on puts a record in someone else's item.
    """

    def __init__(
        self, warn: Callable[[str], None] | None = None, item_field: str = "article"
    ) -> None:
        self._warn, self._item_field = warn, item_field
        self.skipped: Counter[str] = Counter()  # lines, by reason
        self.first_skipped: int | None = None  # a line number
        self._name, self._line_number = "", 0

    def read(self, path: str | Path) -> Iterator[Record]:
        """Yield the records of a file. Raise `OSError` if it cannot be read."""
        with Path(path).open("rb") as file:
            yield from self.read_stream(file, str(path))

    def read_stream(
        self, file: "io.BufferedReader[Any]", name: str
    ) -> Iterator[Record]:
        """Yield the records of an open file or pipe, plain or gzipped."""
        self._name, self._line_number = name, 0
        try:
            for line in _lines(file):
                self._line_number += 1
                # Scrapy's `.json` feeds are such lines, with commas, between brackets.
                line = line.strip().removeprefix(BOM_UTF8).removesuffix(b",")
                if line not in (b"", b"[", b"]") and (record := self._parse(line)):
                    yield record
        except (EOFError, gzip.BadGzipFile, zlib.error):
            self._line_number += 1
            self.skip("cut off by damaged gzip")

    def skip(self, reason: str) -> None:
        """Name and count the line that was read last."""
        self.skipped[reason] += 1
        self.first_skipped = self.first_skipped or self._line_number
        if self._warn and self.skipped.total() <= _MAX_NAMED_LINES:
            self._warn(f"{self._name}, line {self._line_number}: {reason}")

    def _parse(self, line: bytes) -> Record | None:
        try:
            value = _loads(line)
        except (ValueError, RecursionError):
            self.skip("torn or not JSON")
            return None
        if isinstance(value, dict) and isinstance(value.get(self._item_field), dict):
            value = value[self._item_field]
        if fault := _fault_of(value):
            self.skip(fault)
            return None
        return _with_every_field(value)


def story_key(record: Record) -> str:
    """Return what the revisions of one story share."""
    return str(record["id"] or record["url"])


def recency(record: Record) -> tuple[str, int]:
    """The time leads, because a harvest whose state was lost counts from 1 again."""
    return record["fetched_at"] or "", record["revision"]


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


def _lines(file: io.BufferedReader) -> Iterator[bytes]:
    is_gzipped = file.peek(2).startswith(GZIP_MAGIC)
    source = gzip.GzipFile(fileobj=file) if is_gzipped else file
    encoding = json.detect_encoding(source.peek(4)[:4])
    if encoding.startswith("utf-8"):
        yield from iter(source.readline, b"")
        return
    text = io.TextIOWrapper(source, encoding, "replace")  # PowerShell writes UTF-16
    try:
        yield from map(str.encode, iter(text.readline, ""))
    finally:
        if not text.closed:
            text.detach()  # or it would close the caller's file


def _loads(line: bytes) -> Any:
    try:
        return orjson.loads(line)  # it halves the time of an export
    except ValueError:
        # It refuses stray bytes and lone surrogates, which we can replace.
        text = json.dumps(json.loads(line.decode(errors="replace")), ensure_ascii=False)
        return json.loads(escape_json(text))


def _fault_of(value: object) -> str | None:
    if not isinstance(value, dict):
        return "not a record"
    if isinstance(schema := value.get("schema"), int) and schema > SCHEMA:
        return "of a newer schema"
    is_named = value.get("id") or value.get("url")
    if not is_named or not isinstance(value.get("text"), str):
        return "not a record"
    return f"with a wrong type in {name}" if (name := misfit(value)) else None


def _with_every_field(record: Record) -> Record:
    if "published_utc" not in record and record.get("published"):
        record["published_utc"] = in_utc(record["published"])
    for name, container in _FIELDS.items():
        if name not in record:
            record[name] = container() if container in (list, dict) else None
    record["revision"] = record["revision"] or 1
    return record
