"""How a command writes a file: never over a harvest's, and whole or not at all."""

import gzip
import os
import re
import shlex
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from newsclip.cli.command import USAGE, CommandError
from newsclip.records.export.writers import SUFFIXES
from newsclip.records.reader import GZIP_MAGIC, Record, RecordReader
from newsclip.storage.locks import try_lock
from newsclip.storage.sqlite import STATE_SUFFIX
from newsclip.warc.checkpoint import checkpoint_path

_OTHER_FORMATS = re.compile(
    r"(?i)\.(?:parquet|[ct]sv|xlsx?|xml|html|warc|sqlite|db|gz|zst|bz2|xz|zip|7z)$"
)
_KEPT_OPENINGS = {
    b"SQLite format 3\0": "is a database, such as a harvest's state",
    b"WARC/": "is a web archive",
}
_OPENS_AS_JSON = re.compile(rb"[^<\"]{0,8}[\[{]")
# A harvest and Scrapy put a space after a colon. `to_compact_line`, which writes
# copies of records, does not. So this holds wherever the harvest keeps its state.
_HARVESTED_LINE = re.compile(rb'[^<]{0,8}\{"[^"]*": .*"(?:content_hash|text)": "')


def guard_output(
    output: str | Path,
    inputs: Iterable[str | Path] = (),
    copied: Sequence[str | Path] = (),
) -> None:
    """Refuse an output that is an input, or a harvest's stories, state or archive.

    Call it before the work begins. `-` stands for standard output or input. Records
    that the JSONL files in `copied` hold too may be replaced, since none is lost.
    """
    if str(output) != "-" and (reason := _reason_to_keep(Path(output), inputs, copied)):
        raise CommandError(f"-o {output}: it {reason}; name another file", USAGE)


def require_jsonl_name(output: str) -> None:
    """Refuse to write plain JSONL under a name that promises another format."""
    if _OTHER_FORMATS.search(output):
        target = output if output.lower().endswith(SUFFIXES) else "stories.csv"
        raise CommandError(
            f"-o {output}: it would hold plain JSONL. Write to stories.jsonl, and "
            f"then run: newsclip export stories.jsonl -o {shlex.quote(target)}",
            USAGE,
        )


@contextmanager
def replacing(
    output: str | Path, copied: Sequence[str | Path] = ()
) -> Iterator[IO[bytes]]:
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
        guard_output(output, copied=copied)  # a harvest may have begun meanwhile
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _reason_to_keep(
    path: Path, inputs: Iterable[str | Path], copied: Sequence[str | Path]
) -> str | None:
    if STATE_SUFFIX in path.name:  # with SQLite's journals and our lock
        return "is named like a harvest's state"
    with suppress(OSError, EOFError, zlib.error):  # writing will name the fault
        if not path.is_file():
            return None
        if any(_is_same_file(path, one) for one in inputs):
            return "is an input"
        if any(Path(f"{one}{STATE_SUFFIX}").exists() for one in (path, path.resolve())):
            return "holds a harvest"
        if checkpoint_path(path.resolve()).exists():
            return "holds the stories of `extract -o`"
        with path.open("rb") as file:
            if sys.platform != "win32" and not try_lock(file.fileno()):
                return "is being written by a harvest"
            is_gzipped = file.peek(2).startswith(GZIP_MAGIC)
            source = gzip.GzipFile(fileobj=file) if is_gzipped else file
            for opening, reason in _KEPT_OPENINGS.items():
                if source.peek(len(opening)).startswith(opening):
                    return reason
            harvested = filter(_HARVESTED_LINE.match, source)
            if _OPENS_AS_JSON.match(source.peek(8)) and not _are_all_in(
                harvested, copied
            ):
                return "holds harvested stories"
    return None


def _are_all_in(lines: Iterable[bytes], files: Sequence[str | Path]) -> bool:
    """Tell whether the files hold the record of each line, of the very same fetch."""
    reader, held = RecordReader(skim=True), None
    for line in lines:
        if held is None:
            held = set(map(_fetch_key, _records_in(files)))
        if not (record := reader.parse(line)) or _fetch_key(record) not in held:
            return False
    return True


def _records_in(files: Sequence[str | Path]) -> Iterator[Record]:
    for path in map(Path, files):
        with suppress(OSError):  # the command will name the fault
            if path.is_file():  # a pipe cannot be read twice
                yield from RecordReader(skim=True).read(path)


def _fetch_key(record: Record) -> int:
    names = "id", "revision", "fetched_at", "content_hash", "text"
    return hash(tuple(record[name] for name in names))


def _is_same_file(path: Path, typed: str | Path) -> bool:
    with suppress(OSError, ValueError):
        status = os.fstat(0) if str(typed) == "-" else Path(typed).stat()
        return os.path.samestat(status, path.stat())
    return False
