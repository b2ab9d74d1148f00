"""Stitching within an archive: pages wait on disk until all that they may lead to has been read."""

import math
import pickle
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from newsclip.article import Article
from newsclip.extraction.pagination import Chain, could_continue_a_story
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.urls.identity import address_key
from newsclip.warc.captures import Detour

_MAX_REDIRECTS = 5

Stored = (
    tuple[PageResult, str | None] | Detour
)  # a reading comes with its time of fetching


class Shelf:
    """Every page of one archive, by address, in a temporary file that SQLite deletes."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._database = sqlite3.connect("")
        self._database.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE pages (address TEXT PRIMARY KEY, is_page INTEGER, stored BLOB);
            CREATE TABLE waiting (address TEXT PRIMARY KEY, rank REAL);
            CREATE INDEX by_rank ON waiting (rank);
            CREATE TABLE written (key TEXT PRIMARY KEY) WITHOUT ROWID;
        """)
        self.passed_over: Counter[str] = Counter()

    def close(self) -> None:
        self._database.close()

    def note(self, detour: Detour) -> None:
        self._store(detour.url, detour)

    def put(self, result: PageResult, fetched_at: str | None) -> Iterator[Article]:
        """The page's record at once if it stands alone; otherwise it waits for `stitch`."""
        url, pager = result.url, result.pager
        if url is None:
            yield Chain(result, self._options).merge()
            return
        is_new = self._store(url, (result, fetched_at))
        has_selector = self._options.overrides_for(url).next_link
        if not (
            pager.is_paged
            or pager.first_urls
            or has_selector
            or could_continue_a_story(url)
        ):
            yield from self._once(Chain(result, self._options).merge(), fetched_at)
        elif is_new:
            # First pages go first, so that they claim the later ones.
            rank = pager.number if pager.next_url else math.inf
            self._database.execute(
                "INSERT INTO waiting VALUES (?, ?)", (address_key(url), rank)
            )
        else:
            self.passed_over["repeated"] += 1

    def stitch(self) -> Iterator[Article]:
        while row := self._database.execute(
            "SELECT address FROM waiting ORDER BY rank LIMIT 1"
        ).fetchone():
            stored = self._load(row[0])
            assert isinstance(stored, tuple)
            chain = Chain(stored[0], self._options)
            while url := chain.wanted:
                outcome = self._fetch(url)
                chain.fail(outcome) if isinstance(outcome, str) else chain.add(outcome)
            claimed = [row, *((address_key(url),) for url in chain.urls)]
            self._database.executemany("DELETE FROM waiting WHERE address = ?", claimed)
            yield from self._once(
                chain.merge(), stored[1], is_paged=stored[0].pager.is_paged
            )

    def _once(
        self, article: Article, fetched_at: str | None, is_paged: bool = False
    ) -> Iterator[Article]:
        """A story is written again only if a later capture of its one page has other content."""
        address = address_key(article.url or "")
        is_new, has_changed = (
            self._is_first(address),
            self._is_first(f"{address} {article.content_hash}"),
        )
        if is_new or (has_changed and not is_paged):
            yield replace(article, fetched_at=fetched_at)
        else:
            # A later page that its story's record did not reach is no repeat: its text is in no record.
            self.passed_over[
                "after_a_gap" if is_paged and not article.complete else "repeated"
            ] += 1

    def _is_first(self, key: str) -> bool:
        return (
            self._database.execute(
                "INSERT OR IGNORE INTO written VALUES (?)", (key,)
            ).rowcount
            > 0
        )

    def _fetch(self, url: str) -> PageResult | str:
        for _ in range(_MAX_REDIRECTS + 1):
            stored = self._load(address_key(url))
            if not isinstance(stored, Detour):
                return stored[0] if stored else "not_in_archive"
            if stored.location is None:
                return stored.reason
            url = stored.location
        return "too_many_redirects"

    def _store(self, url: str, stored: Stored) -> bool:
        """The first page captured at an address is kept, and takes the place of a redirect or a failure."""
        row = (
            address_key(url),
            isinstance(stored, tuple),
            zlib.compress(pickle.dumps(stored), 1),
        )
        statement = """INSERT INTO pages VALUES (?, ?, ?) ON CONFLICT (address)
            DO UPDATE SET is_page = excluded.is_page, stored = excluded.stored WHERE NOT is_page"""
        return self._database.execute(statement, row).rowcount > 0

    def _load(self, address: str) -> Stored | None:
        row = self._database.execute(
            "SELECT stored FROM pages WHERE address = ?", (address,)
        ).fetchone()
        return pickle.loads(zlib.decompress(row[0])) if row else None
