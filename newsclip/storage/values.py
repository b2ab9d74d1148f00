"""The values that a harvest stores. Times are in seconds since the epoch.

A field with a default may be added. Any other change needs a migration.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

MINUTE, HOUR, DAY = 60, 3_600, 86_400

Role = Literal[
    "start",  # typed by the user
    "feed",  # a feed or sitemap that the site names
    "guess",  # a usual place for one
    "older",  # a feed's later page
    "entry",  # named in a feed or sitemap
    "link",  # linked from a page
    "probe",  # asked aside, as evidence about another address
]
Fate = Literal["waiting", "failed", "left_out"]


class Task(NamedTuple):
    """A URL in an outlet's queue."""

    role: Role
    url: str
    priority: int
    depth: int | None = None  # steps from the start URL; None to follow no links
    home: str | None = None  # the site to stay on


class Validators(NamedTuple):
    """What lets a server answer "not modified" for one URL."""

    url: str
    etag: str | None
    last_modified: str | None


class Origin(NamedTuple):
    """Where a URL was found, and what its feed or sitemap says of it."""

    depth: int | None = None
    home: str | None = None
    listed: bool = False
    published: str | None = None
    lastmod: str | None = None
    title: str | None = None  # a digest
    guid: str | None = None  # a digest
    is_borrowed: bool = False  # its entry credits another site, as an aggregator's do
    older_than: float | None = None  # going by its place in an undated sitemap
    earlier: Sequence[str] | None = None  # for a later page: the keys on the one before


class Coverage(NamedTuple):
    """What a feed or sitemap held, and under which options it was read."""

    counts: Mapping[str, int] | None = None  # None unless all of it was queued
    patterns: str | None = None
    since: float | None = None
    newest: float = 0  # when it was last found to have grown
    keys: Sequence[str] = ()  # of its first entries
    is_restamped: bool = False  # it gave nearly all known stories a new date


class UrlState(NamedTuple):
    """All that is known of one URL.

    `kind` is None until the URL is judged. It is then a `page_kind`, or one of these:

    story   where a story is rechecked
    alias   another URL of a story
    feed    a feed or a sitemap; `linked_feed` if a page was expected
    absent  a guess at a feed that missed
    """

    key: str
    url: str
    outlet: str  # its `Outlet.key`
    kind: str | None = None
    fate: Fate | None = None  # None if it has a record, or is only read for its links
    reason: str | None = None  # for its fate, or why its last visit fell short
    since: float | None = None  # when that began
    due: float | None = None  # when to fetch it, even if nothing leads to it
    checked: float | None = None  # the start of the poll that last fetched it
    attempts: int = 0  # in a row that failed or fell short
    story: str | None = None
    born: float | None = None  # what its story's age is counted from
    first_fetched: float | None = None
    gone_since: float | None = None  # the first of the visits that found it removed
    is_reused: bool = False  # it has held several stories
    is_retired: bool = False  # it is stored in short, without its URL
    validators: Sequence[Validators] = ()  # its own page's first
    origin: Origin = Origin()
    coverage: Coverage = Coverage()


class StoryState(NamedTuple):
    """Enough of a story's latest record to recognise it for good."""

    id: str
    home: str  # the key of the URL at which it is rechecked
    revision: int  # 0 if it was never written
    content_hash: str  # empty if the record must be written again
    title: str  # a digest
    paragraph_hashes: Sequence[str]  # of the first and the last few
    length: int
    pages: int
    complete: bool
    paywalled: bool
    modified: str | None
    written: float  # the start of the poll that wrote it; 0 once it is retired
    published: str | None = None
    opt_outs: Sequence[str] = ()
    output: str = ""  # the tag of the file that holds its line
    end: int = 0  # the offset after that line
    attributed: bool = False  # its page gives a date or an author
    withdrawn: bool = False
    is_wall: bool = False  # its text has proved to be a wall
    extractor: str = ""  # a digest of the version and the method
    options: str = ""  # a digest of the selectors and the like; empty if unknown


class Recent(NamedTuple):
    """What is kept of a story only while its rechecks last."""

    record: Mapping[str, Any]  # as extracted
    openings: Sequence[str] | None = None  # digests of how its pages' blocks begin
    changes: Mapping[str, int] = {}  # how often each place in its text has changed
    pending: Mapping[str, str] = {}  # what the last fetch showed there, if unwritten
    mirror: str | None = None  # another URL that has served it
    displaced: Mapping[str, Any] | None = None  # the record before an unrelated one


class Listing(NamedTuple):
    """What a page leads to."""

    url: str
    links: Sequence[str]  # those on its site
    feeds: Sequence[str]
    next_page: str | None
    is_story: bool


class OutletState(NamedTuple):
    """An outlet as the last run had it, by which a later one knows it."""

    name: str
    urls: Sequence[str] = ()
    filters: str = ""  # a digest
    since: float = 0
    access: str = ""  # a digest of which cookies, headers, proxy and browser it has


class StoryFate(NamedTuple):
    """What lately became of an address that was offered as a story."""

    url: str
    first: float  # the poll that first tried it
    since: float  # the poll that last got its story, or in which its failures began
    reason: str | None = None  # None if its story came
    message: str = ""
    is_listed: bool = False
    published: float | None = None
    confidence: float | None = None
    length: int | None = None
    is_stub: bool = False
    misses_selector: bool | None = None


class SourceFate(NamedTuple):
    """What a start URL, feed, sitemap or listing last offered."""

    url: str
    checked: float
    since: float  # the poll in which it last offered something, or else the first
    reason: str | None = None  # None if it could be read
    message: str = ""
    is_feed: bool = False
    offered: int = 0
    ruled_out: int = 0  # of those, by the outlet's patterns
    elsewhere: int = 0  # entries on other sites, if it has no others
    days: Sequence[int] = ()  # the latest days of publication, counted from the epoch
