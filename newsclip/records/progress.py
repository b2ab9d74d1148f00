"""A progress bar, if standard error is a terminal."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from newsclip.records.output import printable

T = TypeVar("T")


def with_progress(
    entries: Iterable[T],
    name: str,
    size: int = 0,
    tell: Callable[[], int] | None = None,
) -> Iterator[T]:
    """Count the entries as files or, given `tell`, the bytes read."""
    from tqdm import tqdm  # slow to import

    unit = {"unit": "B", "unit_scale": True} if tell else {"unit": " files"}
    with tqdm(None, printable(name)[-30:], size, False, disable=None, **unit) as bar:
        for entry in entries:
            bar.update(tell() - bar.n if tell else 1)
            yield entry
