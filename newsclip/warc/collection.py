"""Archives and folders read as one, with a count of what each gave."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import Any

from newsclip.article import Article
from newsclip.config import Config
from newsclip.extraction.result import PageResult
from newsclip.monitoring.reprints import ReprintIndex
from newsclip.options import Options
from newsclip.records.filters import read_filters
from newsclip.records.outlets import Outlets, labelled, with_selectors
from newsclip.records.output import to_record
from newsclip.records.reader import describe_counts
from newsclip.storage.sqlite import SqliteBackend
from newsclip.storage.state import State
from newsclip.warc.captures import DAMAGED, Capture, Entry, Skipped, extract_capture
from newsclip.warc.stitching import Outcome, Stitcher, StoredPage
from newsclip.workers import Pool, WorkerError


@dataclass
class Tally:
    """What one archive or folder gave."""

    has_pages: bool = False  # even if all were repeats, or were filtered out
    has_faults: bool = False
    records: int = 0
    skipped: Counter[str] = field(default_factory=Counter)

    @property
    def is_unreadable(self) -> bool:
        """An archive with no page is sound otherwise, as that of an idle harvest is."""
        return self.has_faults and not self.has_pages

    def __str__(self) -> str:
        records = f"{self.records} record{'' if self.records == 1 else 's'}"
        held = records if self.has_pages else "it holds no web page that can be read"
        counts = describe_counts(self.skipped)
        return f"{held}; passed over: {counts}" if counts else held


class Collection:
    """A story may have its pages in several sources, and is given once."""

    def __init__(
        self, config: Config, outlets: Outlets, pool: Pool, database: Connection
    ) -> None:
        self._config, self._outlets, self._pool = config, outlets, pool
        self._filters = read_filters(config)
        self._stitcher = Stitcher(database, self._options_for)
        self._state = State(SqliteBackend(None))
        # This state is never pruned, so the window has no bearing.
        self._reprints = ReprintIndex(self._state, 0) if config.reprint_days else None
        self.tallies: dict[str, Tally] = {}

    def close(self) -> None:
        self._state.close()

    def remember(self, record: Mapping[str, Any]) -> None:
        """Take note of a story that an earlier run gave."""
        self._stitcher.remember(record)
        if self._reprints and record.get("is_article"):
            self._reprints.add(record)

    def add(self, source: str, entries: Iterable[Entry]) -> Iterator[Article]:
        """Yield the source's stories of one page. Others wait for `finish`."""
        tally = self.tallies.setdefault(source, Tally())
        for capture, page in self.extract(self._wanted(entries, tally), self._pool):
            if not isinstance(page, PageResult):
                tally.skipped[page.reason] += 1
                tally.has_faults |= page.reason != "not_a_page"
            elif page.metadata.page_kind == "too_large":
                tally.skipped[str(page.flaw)] += 1
                tally.has_faults = True
            else:
                tally.has_pages = True
                for alias in capture.aliases:
                    self._stitcher.store(alias, Skipped("alias", alias, capture.url))
                stored = StoredPage(page, capture.fetched_at, source)
                if outcome := self._stitcher.add(stored):
                    yield from self._counted(outcome, tally)

    def finish(self, is_last: bool) -> Iterator[Article]:
        for source, outcome in self._stitcher.finish(is_last):
            tally = self.tallies.setdefault(source, Tally(has_pages=True))
            yield from self._counted(outcome, tally)

    def extract(
        self, captures: Iterable[Capture], pool: Pool
    ) -> Iterator[tuple[Capture, PageResult | Skipped | WorkerError]]:
        """Yield each page with its content, found with its outlet's selectors."""
        jobs = (
            (one, replace(self._config, options=self._options_for(one.url)))
            for one in captures
        )
        return ((job[0], page) for job, page in pool.map(_extract, jobs))

    def admit(self, story: Article) -> Article | Skipped:
        """Return the story with its outlet's name and labels, unless it is unwanted."""
        if self._stitcher.was_given(story):
            return Skipped("repeated")
        url = story.url or story.canonical_url
        story = labelled(story, self._outlets.site_of(url))
        reason = self._outlets.check_story(url) or self._filters.check(to_record(story))
        return Skipped(reason) if reason else story

    def _options_for(self, url: str | None) -> Options:
        return with_selectors(self._config.options, self._outlets.site_of(url))

    def _wanted(self, entries: Iterable[Entry], tally: Tally) -> Iterator[Capture]:
        for entry in entries:
            if (url := entry.url) and (
                reason := self._outlets.check_host(url) or self._filters.check_url(url)
            ):
                tally.has_pages |= isinstance(entry, Capture)
                tally.skipped[reason] += 1
            elif isinstance(entry, Capture):
                yield entry
            else:
                tally.skipped[entry.reason] += 1
                tally.has_faults |= entry == DAMAGED
                if url:
                    self._stitcher.store(url, entry)

    def _counted(self, outcome: Outcome, tally: Tally) -> Iterator[Article]:
        story = outcome if isinstance(outcome, Skipped) else self.admit(outcome)
        if isinstance(story, Skipped):
            tally.skipped[story.reason] += 1
        else:
            tally.records += 1
            yield self._with_source(story)

    def _with_source(self, story: Article) -> Article:
        """Only a story that is given can be a source, or a text could be lost."""
        if self._reprints is None or not story.is_article:
            return story
        return replace(story, reprint_of=self._reprints.add(to_record(story)))


def _extract(job: tuple[Capture, Config]) -> PageResult | Skipped:
    return extract_capture(*job)
