"""Write records as Parquet, with one schema whatever they hold."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timezone
from typing import IO, Any, get_args, get_origin, get_type_hints, is_typeddict

import pyarrow as pa
from pyarrow import parquet

from newsclip.records.columns import COLUMNS, without_none
from newsclip.records.reader import Record

# `published` and `modified` stay text, since they may be a bare day or a local time.
_INSTANTS = ("published_utc", "fetched_at", "withdrawn_at")
_SCALARS = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
# These bound the memory, since a row group is built whole.
_GROUP_ROWS = 10_000
_GROUP_CHARACTERS = 16_000_000


def _arrow_type(hint: Any) -> Any:
    hint = without_none(hint)
    if is_typeddict(hint):
        fields = get_type_hints(hint).items()
        return pa.struct({name: _arrow_type(one) for name, one in fields})
    if get_origin(hint) is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    if get_origin(hint) is dict:  # Hugging Face `datasets` cannot load Parquet's maps
        return pa.list_(pa.struct({"key": pa.string(), "value": pa.string()}))
    return _SCALARS[hint]


SCHEMA = pa.schema(
    (name, pa.timestamp("us", "UTC") if name in _INSTANTS else _arrow_type(hint))
    for name, hint in COLUMNS.items()
)


def write_parquet(records: Iterable[Record], file: IO[bytes]) -> None:
    with parquet.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
        for group in _row_groups(map(_row, records)):
            writer.write_table(pa.Table.from_pylist(group, SCHEMA))
            group.clear()


def _row(record: Record) -> Record:
    labels = record.get("labels") or {}
    pairs = [{"key": key, "value": value} for key, value in labels.items()]
    instants = {name: _instant(record.get(name)) for name in _INSTANTS}
    return record | instants | {"labels": pairs}


def _instant(text: str | None) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat((text or "").replace("Z", "+00:00"))
        return moment.astimezone(timezone.utc) if moment.tzinfo else None
    return None


def _row_groups(rows: Iterable[Record]) -> Iterator[list[Record]]:
    group, characters = [], 0
    for row in rows:
        group.append(row)
        characters += len(row["text"]) + len(row["html"] or "")
        if len(group) >= _GROUP_ROWS or characters >= _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
    if group:
        yield group
