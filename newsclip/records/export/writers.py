"""Choose a format by the output's suffix."""

import gzip
from collections.abc import Callable
from typing import IO

from newsclip.records.export.spreadsheet import MAX_CELL_LENGTH, write_csv
from newsclip.records.output import to_compact_line
from newsclip.records.selection import Selection

Warn = Callable[[str], None]
Writer = Callable[[Selection, IO[bytes], Warn], None]

_GZIP_LEVEL = 6  # the `gzip` command's default; Python's is much slower


def writer_for(name: str) -> Writer:
    """Return the writer for a file's suffix, or raise `ValueError`."""
    for suffix, writer in _WRITERS.items():
        if name.lower().endswith(suffix):
            return writer
    raise ValueError(f"the name must end in one of {', '.join(SUFFIXES)}")


def _write_jsonl(records: Selection, file: IO[bytes], warn: Warn) -> None:
    file.writelines(map(to_compact_line, records))


def _write_gzip(records: Selection, file: IO[bytes], warn: Warn) -> None:
    with gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:
        packed.writelines(map(to_compact_line, records))


def _write_csv(records: Selection, file: IO[bytes], warn: Warn) -> None:
    if cut := write_csv(records, records.own_columns.hints(), file):
        warn(
            f"cells cut to Excel's limit of {MAX_CELL_LENGTH:,} characters: {cut}; "
            "Parquet and JSONL hold them whole"
        )


def _write_parquet(records: Selection, file: IO[bytes], warn: Warn) -> None:
    from newsclip.records.export.parquet import write_parquet  # pyarrow is an extra

    write_parquet(records, records.own_columns.hints(), file)


_WRITERS: dict[str, Writer] = {
    ".parquet": _write_parquet,
    ".csv": _write_csv,
    ".jsonl": _write_jsonl,
    ".jsonl.gz": _write_gzip,
}
SUFFIXES = tuple(_WRITERS)
