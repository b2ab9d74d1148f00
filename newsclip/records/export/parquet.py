"""Write records as Parquet, with the same types whatever they hold."""

import json
from collections.abc import Iterable, Iterator, Mapping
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
    hint = str if hint is Any else without_none(hint)
    if is_typeddict(hint):
        fields = get_type_hints(hint).items()
        return pa.struct({name: _arrow_type(one) for name, one in fields})
    if get_origin(hint) is list:
        return pa.list_(_arrow_type(get_args(hint)[0]))
    if get_origin(hint) is dict:  # Hugging Face `datasets` cannot load Parquet's maps
        return pa.list_(pa.struct({"key": pa.string(), "value": pa.string()}))
    return _SCALARS[hint]


def write_parquet(
    records: Iterable[Record], own_columns: Mapping[str, Any], file: IO[bytes]
) -> None:
    schema = pa.schema(
        (name, pa.timestamp("us", "UTC") if name in _INSTANTS else _arrow_type(hint))
        for name, hint in {**COLUMNS, **own_columns}.items()
    )
    as_json = [name for name, hint in own_columns.items() if hint is Any]
    with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _row_groups(_row(one, as_json) for one in records):
            writer.write_table(pa.Table.from_pylist(group, schema))
            group.clear()


def _row(record: Record, as_json: Iterable[str]) -> Record:
    labels = record.get("labels") or {}
    pairs = [{"key": key, "value": value} for key, value in labels.items()]
    instants = {name: _instant(record.get(name)) for name in _INSTANTS}
    documents = {
        name: json.dumps(record[name], ensure_ascii=False)
        for name in as_json
        if record.get(name) is not None
    }
    return record | instants | documents | {"labels": pairs}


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
