"""Join the pages of stories, which an archive may hold in any order."""

import math
import pickle
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace

from newsclip.article import Article
from newsclip.extraction.pagination import Chain, could_continue_a_story
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.urls.identity import address_key
from newsclip.warc.captures import Capture, Skipped
from newsclip.workers import WorkerError

Extracted = PageResult | Skipped | WorkerError
Outcome = Article | Skipped
_Stored = tuple[PageResult, str | None] | Skipped  # a page has its `fetched_at`

_MAX_REDIRECTS = 5
_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE pages (key TEXT PRIMARY KEY, is_page INTEGER, stored BLOB);
CREATE TABLE waiting (key TEXT PRIMARY KEY, rank REAL);
CREATE INDEX by_rank ON waiting (rank);
CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
"""


class Stitcher:
    """Keeps every page by its URL, in a temporary file that SQLite deletes."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._sql = self._database.execute

    def close(self) -> None:
        self._database.close()

    def store(self, url: str, stored: _Stored) -> bool:
        """Keep the first page at a URL, in place of any redirect or failure."""
        statement = """INSERT INTO pages VALUES (?1, ?2, ?3) ON CONFLICT (key)
            DO UPDATE SET is_page = ?2, stored = ?3 WHERE NOT is_page"""
        packed = zlib.compress(pickle.dumps(stored), 1)
        row = address_key(url), isinstance(stored, tuple), packed
        return self._sql(statement, row).rowcount > 0

    def stitch(self, pages: Iterable[tuple[Capture, Extracted]]) -> Iterator[Outcome]:
        """Yield each story of one page at once, and the others at the end."""
        for capture, page in pages:
            if not isinstance(page, PageResult):
                yield Skipped(page.reason)
            elif page.metadata.page_kind == "too_large":
                yield Skipped(str(page.flaw))
            else:
                for alias in capture.aliases:
                    self.store(alias, Skipped("not_in_archive", alias, capture.url))
                if outcome := self._add(page, capture.fetched_at):
                    yield outcome
        yield from self._finish()

    def _add(self, page: PageResult, fetched_at: str | None) -> Outcome | None:
        url, pager = page.url, page.pager
        if url is None:
            return Chain(page, self._options).merge()
        is_new = self.store(url, (page, fetched_at))
        if not (
            pager.is_paged
            or pager.first_urls
            or self._options.overrides_for(url).next_link
            or could_continue_a_story(url)
        ):
            return self._once(Chain(page, self._options).merge(), fetched_at, False)
        if not is_new:
            return Skipped("repeated")
        # First pages go first, so that they claim the later ones.
        rank = pager.number if pager.next_url else math.inf
        self._sql("INSERT INTO waiting VALUES (?, ?)", (address_key(url), rank))
        return None

    def _finish(self) -> Iterator[Outcome]:
        while row := self._sql("SELECT key FROM waiting ORDER BY rank").fetchone():
            stored = self._load(row[0])
            assert isinstance(stored, tuple)
            page, fetched_at = stored
            chain = Chain(page, self._options)
            while chain.wanted:
                self._feed(chain, chain.wanted)
            for key in (row[0], *map(address_key, chain.urls)):
                self._sql("DELETE FROM waiting WHERE key = ?", (key,))
            yield self._once(chain.merge(), fetched_at, page.pager.is_paged)

    def _feed(self, chain: Chain, url: str) -> None:
        for _ in range(_MAX_REDIRECTS + 1):
            stored = self._load(address_key(url))
            if not isinstance(stored, Skipped):
                return chain.add(stored[0])
            if stored.location is None:
                return chain.fail(stored.reason)
            url = stored.location
        return chain.fail("too_many_redirects")

    def _once(self, story: Article, fetched_at: str | None, is_paged: bool) -> Outcome:
        """Give a story again only if it has one page, and that has changed."""
        key = address_key(story.url or "")
        is_new = self._mark_seen(key)
        has_changed = self._mark_seen(f"{key} {story.content_hash}")
        if is_new or (has_changed and not is_paged):
            return replace(story, fetched_at=fetched_at)
        return Skipped("after_a_gap" if is_paged and not story.complete else "repeated")

    def _mark_seen(self, key: str) -> bool:
        return self._sql("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount > 0

    def _load(self, key: str) -> _Stored:
        row = self._sql("SELECT stored FROM pages WHERE key = ?", (key,)).fetchone()
        return (
            pickle.loads(zlib.decompress(row[0])) if row else Skipped("not_in_archive")
        )
