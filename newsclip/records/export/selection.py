"""The records to export: read once to choose the revisions, and again to give them."""

import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from newsclip.records.export.revisions import Position, latest_positions
from newsclip.records.filters import Filters
from newsclip.records.progress import with_progress
from newsclip.records.reader import Record, RecordReader

_BUFFER_BYTES = 1 << 18  # the default is shorter than most lines


@dataclass(kw_only=True)
class Selection:
    """An iterable of records, which counts those that it leaves out."""

    files: Sequence[tuple[str, Path]]  # each with its name for messages
    filters: Filters
    warn: Callable[[str], None]
    item_field: str = "article"
    all_revisions: bool = False
    unique: bool = False
    articles_only: bool = False

    given: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    bad_lines: Counter[str] = field(default_factory=Counter)
    _sound: int = 0

    def __iter__(self) -> Iterator[Record]:
        checker = RecordReader(self.warn, self.item_field)
        chosen = latest_positions(self._counted(checker), self.all_revisions)
        wanted = next(chosen, None)
        self.bad_lines = checker.skipped
        for position, record in self._read(
            RecordReader(None, self.item_field), "writing"
        ):
            if wanted is None:
                break  # any more were appended by a harvest that is running
            if position != wanted[0]:
                continue
            is_reprint, wanted = wanted[1], next(chosen, None)
            if reason := self._reason_against(record, is_reprint):
                self.left_out[reason] += 1
            else:
                self.given += 1
                yield record
        if superseded := self._sound - self.given - self.left_out.total():
            self.left_out["superseded"] = superseded

    def _counted(self, reader: RecordReader) -> Iterator[tuple[Position, Record]]:
        for pair in self._read(reader, "reading"):
            self._sound += 1
            yield pair

    def _read(
        self, reader: RecordReader, step: str
    ) -> Iterator[tuple[Position, Record]]:
        sizes = [path.stat().st_size for _, path in self.files]
        done = 0

        def records() -> Iterator[tuple[Position, Record]]:
            nonlocal done
            for file_number, (name, path) in enumerate(self.files):
                start = done
                with io.BufferedReader(io.FileIO(path), _BUFFER_BYTES) as file:
                    for number, record in enumerate(reader.read_stream(file, name)):
                        done = start + file.tell()
                        yield (file_number, number), record

        return with_progress(records(), step, sum(sizes), lambda: done)

    def _reason_against(self, record: Record, is_reprint: bool) -> str | None:
        if self.articles_only and record["is_article"] is False:
            return "not_an_article"
        if self.unique and is_reprint:
            return "reprint"
        return self.filters.check(record)
