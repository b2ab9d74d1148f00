"""How `export`, `search`, `view` and `changes` read the stories in JSONL files."""

import shutil
import signal
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from tempfile import NamedTemporaryFile

from newsclip.cli.command import CommandError, complain
from newsclip.config import Config
from newsclip.records.filters import Filters
from newsclip.records.reader import describe_counts
from newsclip.records.selection import Annotate, Choice, Selection


@contextmanager
def select_stories(
    names: Sequence[str | Path],
    config: Config,
    wanted: Filters | Choice,
    annotate: Annotate | None = None,
) -> Iterator[Selection]:
    """Give the latest revision of each wanted story. `-` is standard input.

    A file that cannot be read, or files without any record, raise `CommandError`.
    """
    choice = Choice(filters=wanted) if isinstance(wanted, Filters) else wanted
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that we clean up
    try:
        with ExitStack() as stack:
            files = [_rereadable(str(name), stack) for name in names]
            selection = Selection(files, choice, complain, config.field, annotate)
            stack.enter_context(closing(selection))
            if selection.reader.skipped and not (selection.count or selection.left_out):
                raise CommandError(
                    "no line is a newsclip record; JSONL has one object on each line"
                )
            yield selection
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = str(error.strerror or error).lower()
        name = f"{error.filename}: " if error.filename else ""
        raise CommandError(name + cause) from None
    except sqlite3.Error as error:
        raise CommandError(f"cannot keep an index under TMPDIR: {error}") from None


def describe_omissions(selection: Selection) -> str:
    """Return what was left out and why, to follow a count. It may be empty."""
    counts = {
        "left out": selection.left_out,
        "lines passed over": selection.reader.skipped,
    }
    return "".join(
        f"; {name}: {describe_counts(one)}" for name, one in counts.items() if one
    )


def _rereadable(name: str, copies: ExitStack) -> tuple[str, Path]:
    """Return an input's name and path. Each may be read twice, so a pipe is copied."""
    path = Path(name)
    with nullcontext(sys.stdin.buffer) if name == "-" else path.open("rb") as file:
        if name != "-" and path.is_file():
            return name, path
        copy = copies.enter_context(NamedTemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(file, copy)
        copy.flush()
    return "standard input" if name == "-" else name, Path(copy.name)
