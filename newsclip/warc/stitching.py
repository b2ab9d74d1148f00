"""Join the pages of stories, which archives may hold in any order, and drop repeats."""

import json
import math
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from newsclip.article import Article
from newsclip.extraction.pagination import Chain, could_continue_a_story
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.urls.identity import address_key
from newsclip.warc.captures import Skipped

Outcome = Article | Skipped

_MAX_REDIRECTS = 5
_TABLES = """
CREATE TABLE IF NOT EXISTS pages (key TEXT PRIMARY KEY, merit TEXT, stored BLOB);
CREATE TABLE IF NOT EXISTS waiting (key TEXT PRIMARY KEY, rank REAL);
CREATE INDEX IF NOT EXISTS by_rank ON waiting (rank);
CREATE TEMPORARY TABLE seen (key TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_ABSENT = Skipped("not_in_archive")


class StoredPage(NamedTuple):
    result: PageResult
    fetched_at: str | None
    source: str  # the name of its archive or folder


class Stitcher:
    """Keeps every page by its URL, in a database that the caller may commit."""

    def __init__(
        self, database: sqlite3.Connection, options_for: Callable[[str | None], Options]
    ) -> None:
        self._options_for = options_for
        database.executescript(_TABLES)
        self._sql = database.execute

    def remember(self, record: Mapping[str, Any]) -> None:
        """Take note of a story that an earlier run gave."""
        self._mark_seen(record["id"])
        self._mark_seen(f"{record['id']} {record['content_hash']}")
        if record.get("complete") and record.get("is_article"):
            self._mark_seen(f"{record['id']} at {record.get('fetched_at')}")

    def was_given(self, story: Article) -> bool:
        """Tell whether an earlier run gave this capture whole, however it was read."""
        key = f"{story.id} at {story.fetched_at}"
        return bool(self._sql("SELECT 1 FROM seen WHERE key = ?", (key,)).fetchone())

    def store(self, url: str, stored: StoredPage | Skipped) -> None:
        """Keep the best capture of a URL: a page, then a whole one, then the latest."""
        merit = ""
        if isinstance(stored, StoredPage):
            merit = f"{stored.result.flaw is None:d} {stored.fetched_at or ''}"
        self._sql(
            """INSERT INTO pages VALUES (?1, ?2, ?3) ON CONFLICT (key)
            DO UPDATE SET merit = ?2, stored = ?3 WHERE ?2 >= merit""",
            (address_key(url), merit, _packed(stored)),
        )

    def add(self, page: StoredPage) -> Outcome | None:
        """Return the article of a page that stands alone. Hold others for `finish`."""
        url, pager = page.result.url, page.result.pager
        options = self._options_for(url)
        if url is None:
            return Chain(page.result, options).merge()
        self.store(url, page)
        if not (
            pager.is_paged
            or pager.first_urls
            or options.overrides_for(url).next_link
            or could_continue_a_story(url)
        ):
            return self._once(Chain(page.result, options).merge(), page)
        # First pages go first, so that they claim the later ones.
        row = address_key(url), pager.number if pager.next_url else math.inf
        is_new = self._sql("INSERT OR IGNORE INTO waiting VALUES (?, ?)", row).rowcount
        return None if is_new else Skipped("repeated")

    def finish(self, is_last: bool = True) -> Iterator[tuple[str, Outcome]]:
        """Yield the stories of the pages that were held, each after its source.

        Unless this is the last chance, those that lack a page go on waiting.
        """
        unfinished = []
        while row := self._sql("SELECT * FROM waiting ORDER BY rank").fetchone():
            page = self._load(row[0])
            assert isinstance(page, StoredPage)
            chain = Chain(page.result, self._options_for(page.result.url))
            lacks_page = False
            while chain.wanted:
                found = self._follow(chain.wanted)
                if isinstance(found, StoredPage):
                    chain.add(found.result)
                else:
                    chain.fail(found.reason)
                    lacks_page |= found is _ABSENT
            for key in (row[0], *map(address_key, chain.urls)):
                self._sql("DELETE FROM waiting WHERE key = ?", (key,))
            if lacks_page and not is_last:
                unfinished.append(row)
                yield page.source, Skipped("waiting")
            else:
                yield page.source, self._once(chain.merge(), page)
        for row in unfinished:
            self._sql("INSERT INTO waiting VALUES (?, ?)", row)
        if is_last:
            self._sql("DELETE FROM pages")

    def _follow(self, url: str) -> StoredPage | Skipped:
        for _ in range(_MAX_REDIRECTS + 1):
            stored = self._load(address_key(url))
            if isinstance(stored, StoredPage) or stored.location is None:
                return stored
            url = stored.location
        return Skipped("too_many_redirects")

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
        return _unpacked(row[0]) if row else _ABSENT


def _packed(stored: StoredPage | Skipped) -> bytes:
    # The standard library's JSON, since msgspec's refuses a lone surrogate.
    return zlib.compress(json.dumps(msgspec.to_builtins(stored)).encode(), 1)


def _unpacked(blob: bytes) -> StoredPage | Skipped:
    value = json.loads(zlib.decompress(blob))
    if isinstance(value, list):
        return msgspec.convert(value, StoredPage)
    return msgspec.convert(value, Skipped)
