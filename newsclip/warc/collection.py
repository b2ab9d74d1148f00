"""Archives and folders read as one, with a count of what each gave."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from newsclip.article import Article
from newsclip.config import Config
from newsclip.extraction.result import PageResult
from newsclip.monitoring.reprints import ReprintIndex
from newsclip.records.filters import Filters
from newsclip.records.output import to_record
from newsclip.records.reader import describe_counts
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.state import State
from newsclip.warc.captures import Capture, Entry, Skipped, extract_capture
from newsclip.warc.stitching import Outcome, Stitcher, StoredPage
from newsclip.workers import Pool


@dataclass
class Tally:
    """What one archive or folder gave."""

    has_pages: bool = False  # even if all were repeats, or were filtered out
    records: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        records = f"{self.records} record{'' if self.records == 1 else 's'}"
        held = records if self.has_pages else "it holds no web page that can be read"
        counts = describe_counts(self.skipped)
        return f"{held}; passed over: {counts}" if counts else held


class Collection:
    """A story may have its pages in several sources, and is given once."""

    def __init__(self, config: Config, filters: Filters, pool: Pool) -> None:
        self._extract = partial(extract_capture, config=config)
        self._filters, self._pool = filters, pool
        self._stitcher = Stitcher(config.options)
        self._state = State(SqliteBackend(None))
        # This state is never pruned, so the window has no bearing.
        self._reprints = ReprintIndex(self._state, 0) if config.reprint_days else None
        self.tallies: dict[str, Tally] = {}

    def close(self) -> None:
        self._state.close()
        self._stitcher.close()

    def add(self, source: str, entries: Iterable[Entry]) -> Iterator[Article]:
        """Yield the source's stories of one page. Others wait for `finish`."""
        tally = self.tallies.setdefault(source, Tally())
        for capture, page in self._pool.map(
            self._extract, self._wanted(entries, tally)
        ):
            if not isinstance(page, PageResult):
                tally.skipped[page.reason] += 1
            elif page.metadata.page_kind == "too_large":
                tally.skipped[str(page.flaw)] += 1
            else:
                tally.has_pages = True
                for alias in capture.aliases:
                    self._stitcher.store(alias, Skipped("alias", alias, capture.url))
                stored = StoredPage(page, capture.fetched_at, source)
                if outcome := self._stitcher.add(stored):
                    yield from self._counted(outcome, tally)

    def finish(self) -> Iterator[Article]:
        for source, outcome in self._stitcher.finish():
            tally = self.tallies.setdefault(source, Tally(has_pages=True))
            yield from self._counted(outcome, tally)

    def _wanted(self, entries: Iterable[Entry], tally: Tally) -> Iterator[Capture]:
        for entry in entries:
            if entry.url and (reason := self._filters.check_url(entry.url)):
                tally.has_pages |= isinstance(entry, Capture)
                tally.skipped[reason] += 1
            elif isinstance(entry, Capture):
                yield entry
            else:
                tally.skipped[entry.reason] += 1
                if entry.url:
                    self._stitcher.store(entry.url, entry)

    def _counted(self, outcome: Outcome, tally: Tally) -> Iterator[Article]:
        if isinstance(outcome, Skipped):
            tally.skipped[outcome.reason] += 1
        elif reason := self._filters.check(to_record(outcome)):
            tally.skipped[reason] += 1
        else:
            tally.records += 1
            yield self._with_source(outcome)

    def _with_source(self, story: Article) -> Article:
        """Only a story that is given can be a source, or a text could be lost."""
        if self._reprints is None or not story.is_article:
            return story
        return replace(story, reprint_of=self._reprints.add(to_record(story)))
