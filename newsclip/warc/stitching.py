"""Join the pages of stories, which archives may hold in any order, and drop repeats."""

import math
import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from newsclip.article import Article
from newsclip.extraction.pagination import Chain, could_continue_a_story
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.urls.identity import address_key
from newsclip.warc.captures import Skipped

Outcome = Article | Skipped

_MAX_REDIRECTS = 5
_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE pages (key TEXT PRIMARY KEY, merit TEXT, stored BLOB);
CREATE TABLE waiting (key TEXT PRIMARY KEY, rank REAL);
CREATE INDEX by_rank ON waiting (rank);
CREATE TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
"""


class StoredPage(NamedTuple):
    result: PageResult
    fetched_at: str | None
    source: str  # the name of its archive or folder


class Stitcher:
    """Keeps every page by its URL, in a temporary file that SQLite deletes."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._sql = self._database.execute

    def close(self) -> None:
        self._database.close()

    def store(self, url: str, stored: StoredPage | Skipped) -> None:
        """Keep the best capture of a URL: a page, then a whole one, then the latest."""
        merit = ""
        if isinstance(stored, StoredPage):
            merit = f"{stored.result.flaw is None:d} {stored.fetched_at or ''}"
        self._sql(
            """INSERT INTO pages VALUES (?1, ?2, ?3) ON CONFLICT (key)
            DO UPDATE SET merit = ?2, stored = ?3 WHERE ?2 >= merit""",
            (address_key(url), merit, zlib.compress(pickle.dumps(stored), 1)),
        )

    def add(self, page: StoredPage) -> Outcome | None:
        """Return the article of a page that stands alone. Hold others for `finish`."""
        url, pager = page.result.url, page.result.pager
        if url is None:
            return Chain(page.result, self._options).merge()
        self.store(url, page)
        if not (
            pager.is_paged
            or pager.first_urls
            or self._options.overrides_for(url).next_link
            or could_continue_a_story(url)
        ):
            return self._once(Chain(page.result, self._options).merge(), page)
        # First pages go first, so that they claim the later ones.
        row = address_key(url), pager.number if pager.next_url else math.inf
        is_new = self._sql("INSERT OR IGNORE INTO waiting VALUES (?, ?)", row).rowcount
        return None if is_new else Skipped("repeated")

    def finish(self) -> Iterator[tuple[str, Outcome]]:
        """Yield the stories of the pages that were held, each after its source."""
        while row := self._sql("SELECT key FROM waiting ORDER BY rank").fetchone():
            page = self._load(row[0])
            assert isinstance(page, StoredPage)
            chain = Chain(page.result, self._options)
            while chain.wanted:
                self._feed(chain, chain.wanted)
            for key in (row[0], *map(address_key, chain.urls)):
                self._sql("DELETE FROM waiting WHERE key = ?", (key,))
            yield page.source, self._once(chain.merge(), page)

    def _feed(self, chain: Chain, url: str) -> None:
        for _ in range(_MAX_REDIRECTS + 1):
            stored = self._load(address_key(url))
            if isinstance(stored, StoredPage):
                return chain.add(stored.result)
            if stored.location is None:
                return chain.fail(stored.reason)
            url = stored.location
        return chain.fail("too_many_redirects")

    def _once(self, story: Article, page: StoredPage) -> Outcome:
        """Give a story again only if it has one page, and is whole and changed."""
        is_paged = page.result.pager.is_paged
        is_new = self._mark_seen(story.id)
        has_changed = self._mark_seen(f"{story.id} {story.content_hash}")
        is_whole = story.complete and story.is_article
        if is_new or (has_changed and is_whole and not is_paged):
            return replace(story, fetched_at=page.fetched_at)
        # The text of a later page that its story did not reach is in no record.
        return Skipped("after_a_gap" if is_paged and not story.complete else "repeated")

    def _mark_seen(self, key: str) -> bool:
        return self._sql("INSERT OR IGNORE INTO seen VALUES (?)", (key,)).rowcount > 0

    def _load(self, key: str) -> StoredPage | Skipped:
        row = self._sql("SELECT stored FROM pages WHERE key = ?", (key,)).fetchone()
        return (
            pickle.loads(zlib.decompress(row[0])) if row else Skipped("not_in_archive")
        )
