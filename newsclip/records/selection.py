"""The stories that a command works on: the latest revisions that pass the filters."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from newsclip.records.columns import OwnColumns
from newsclip.records.filters import Filters
from newsclip.records.index import Entry, Index, Position
from newsclip.records.progress import with_progress
from newsclip.records.reader import Record, RecordReader, story_key

_BUFFER_BYTES = 1 << 18  # the default is shorter than most lines
_LINES_PER_UPDATE = 100  # of the progress bar, each of which costs a system call

Annotate = Callable[[Record], tuple[Any, bytes] | None]


class History(NamedTuple):
    latest: Record
    revisions: list[Record]  # all that the files hold, the latest among them


@dataclass(frozen=True, kw_only=True)
class Choice:
    """Which records to keep."""

    filters: Filters
    all_revisions: bool = False
    unique: bool = False
    articles_only: bool = False

    def reason_against(self, record: Record) -> str | None:
        if record["revision_reason"] == "not_a_story":
            return "not_a_story"
        if self.articles_only and record["is_article"] is False:
            return "not_an_article"
        return self.filters.check(record)


class Selection:
    """Reads files once to choose the records, and again whenever it is iterated.

    `files` pairs each path with its name for messages. `annotate` spares a caller the
    second reading: it gives a sort key and a note for a record, which `notes` returns.
    """

    def __init__(
        self,
        files: Sequence[tuple[str, Path]],
        choice: Choice,
        warn: Callable[[str], None],
        item_field: str = "article",
        annotate: Annotate | None = None,
    ) -> None:
        self._files, self._item_field = files, item_field
        self.names = [name for name, _ in files]
        self.reader = RecordReader(warn, item_field, skim=annotate is not None)
        self.own_columns = OwnColumns()
        self._index = Index()
        self._index.add(self._entries(choice, annotate))
        self._index.choose(all_revisions=choice.all_revisions, unique=choice.unique)
        self.count, self.text_length = self._index.size()
        self.left_out: Counter[str] = self._index.left_out()

    def close(self) -> None:
        self._index.close()

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record, _ in self._reread(self._index.positions()))

    def notes(self, *, reverse: bool = False) -> Iterator[tuple[Any, bytes]]:
        return self._index.notes(reverse=reverse)

    def histories(self, *, revised_only: bool = False) -> Iterator[History]:
        """Yield each story with all its revisions. The revised stories come last."""
        rows = self._index.history_positions(revised_only)
        for line, record, (is_chosen, is_revised) in self._reread(rows):
            if is_revised:
                self._index.hold(story_key(record), is_chosen, line)
            else:
                yield History(record, [record])
        parse = RecordReader(None, self._item_field).parse
        for held in self._index.held():
            pairs = [(flag, one) for flag, line in held if (one := parse(line))]
            latest = next(one for is_chosen, one in pairs if is_chosen)
            yield History(latest, [one for _, one in pairs])

    def _entries(self, choice: Choice, annotate: Annotate | None) -> Iterator[Entry]:
        for position, line in self._lines(self.reader, "reading"):
            if record := self.reader.parse(line):
                reason = choice.reason_against(record)
                if not annotate:
                    self.own_columns.note(record)
                note = annotate(record) if annotate and not reason else None
                yield Entry(position, record, reason, note)

    def _reread(self, rows: Iterable[Any]) -> Iterator[tuple[bytes, Record, Any]]:
        """Yield the line and record at the position that opens each row, and its rest.

        Lines that a running harvest has appended since are never reached.
        """
        reader = RecordReader(None, self._item_field)
        lines = self._lines(reader, "writing")
        for row in rows:
            line = next((one for position, one in lines if position == row[:2]), b"")
            if not (record := reader.parse(line)):
                name = self._files[row[0]][0]
                raise OSError(0, "it changed while it was being read", name)
            yield line, record, row[2:]

    def _lines(
        self, reader: RecordReader, step: str
    ) -> Iterator[tuple[Position, bytes]]:
        sizes, done = [path.stat().st_size for _, path in self._files], 0

        def lines() -> Iterator[tuple[Position, bytes]]:
            nonlocal done
            end = 0
            for number, (name, path) in enumerate(self._files):
                start, done = end, end
                end += sizes[number]
                with io.BufferedReader(io.FileIO(path), _BUFFER_BYTES) as file:
                    for line in reader.lines(file, name):
                        if reader.line_number % _LINES_PER_UPDATE == 0:
                            done = start + file.tell()
                        yield (number, reader.line_number), line

        return with_progress(lines(), step, sum(sizes), lambda: done)
