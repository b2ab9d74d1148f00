"""How a command writes a file: never over a harvest's, and whole or not at all."""

import gzip
import os
import re
import shlex
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from newsclip.cli.command import USAGE, CommandError
from newsclip.records.export.writers import SUFFIXES
from newsclip.records.reader import GZIP_MAGIC
from newsclip.storage.locks import try_lock
from newsclip.storage.sqlite import STATE_SUFFIX

_OPENING_BYTES = 1 << 20  # a host's own fields may come before the record
_OTHER_FORMATS = (".parquet", ".csv", ".tsv", ".xlsx", ".gz", ".zst", ".bz2", ".zip")
_KEPT_CONTENTS = {
    rb"\ASQLite format 3\0": "is a database, such as a harvest's state",
    rb"\AWARC/\d": "is a web archive",
    # A harvest and Scrapy put a space after a colon. `to_compact_line`, which writes
    # copies of records, does not. So this holds wherever the harvest keeps its state.
    rb'\A[^<]{0,8}\{"[^"\n]*": (?s:.*)"(?:content_hash|text)": "': (
        "holds harvested stories"
    ),
}


def guard_output(output: str | Path, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output that is an input, or a harvest's stories, state or archive.

    Call it before the work begins. `-` stands for standard output or input.
    """
    if str(output) != "-" and (reason := _reason_to_keep(Path(output), inputs)):
        raise CommandError(f"-o {output}: it {reason}; name another file", USAGE)


def require_jsonl_name(output: str) -> None:
    """Refuse to write plain JSONL under a name that promises another format."""
    if output.lower().endswith(_OTHER_FORMATS):
        target = output if output.lower().endswith(SUFFIXES) else "stories.csv"
        raise CommandError(
            f"-o {output}: it would hold plain JSONL. Write to stories.jsonl, and "
            f"then run: newsclip export stories.jsonl -o {shlex.quote(target)}",
            USAGE,
        )


@contextmanager
def replacing(output: str | Path) -> Iterator[IO[bytes]]:
    """Give a file that takes the output's place only if the block succeeds."""
    if str(output) == "-":
        yield sys.stdout.buffer
        return
    if (path := Path(output)).exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".newsclip-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            with suppress(FileNotFoundError):  # a private file stays private
                draft.chmod(path.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        guard_output(output)  # a harvest may have begun in the meantime
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _reason_to_keep(path: Path, inputs: Iterable[str | Path]) -> str | None:
    if STATE_SUFFIX in path.name:  # with SQLite's journals and our lock
        return "is named like a harvest's state"
    with suppress(OSError, EOFError, zlib.error):  # writing will name the fault
        if not path.is_file():
            return None
        if any(_is_same_file(path, one) for one in inputs):
            return "is an input"
        if any(Path(f"{one}{STATE_SUFFIX}").exists() for one in (path, path.resolve())):
            return "holds a harvest"
        with path.open("rb") as file:
            if sys.platform != "win32" and not try_lock(file.fileno()):
                return "is being written by a harvest"
            is_gzipped = file.peek(2).startswith(GZIP_MAGIC)
            source = gzip.GzipFile(fileobj=file) if is_gzipped else file
            opening = source.read(_OPENING_BYTES)
        for pattern, reason in _KEPT_CONTENTS.items():
            if re.match(pattern, opening):
                return reason
    return None


def _is_same_file(path: Path, typed: str | Path) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(0) if str(typed) == "-" else Path(typed).stat()
        return os.path.samestat(status, path.stat())
    return False
