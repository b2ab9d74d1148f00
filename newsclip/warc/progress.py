"""How far a long input has been read. Nothing is shown unless standard error is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from newsclip.output import printable

T = TypeVar("T")


def with_progress(
    entries: Iterable[T],
    name: str,
    size: int | None = None,
    position: Callable[[], int] | None = None,
) -> Iterator[T]:
    """Counts the entries or, given a `position`, the bytes."""
    if not sys.stderr.isatty():
        yield from entries
        return
    from tqdm import tqdm  # slow to import

    unit = "B" if position else " files"
    with tqdm(
        desc=printable(name)[-30:],
        total=size,
        unit=unit,
        unit_scale=bool(position),
        leave=False,
    ) as bar:
        for entry in entries:
            bar.update(position() - bar.n if position else 1)
            yield entry
