"""What is stored. Fields with defaults may be added; other changes need a `VERSION`."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

from newsclip.text.dates import timestamp, utc_time

VERSION = 2
HASH_LENGTH = 16  # of a `content_hash`, as the state keeps it

_EMPTY = {
    "attempts": 0,
    "listed": False,
    "on_later_page": False,
    "is_retired": False,
    "validators": [],
}

T = TypeVar("T")

Role = Literal[
    "start",  # typed by the user
    "feed",  # a feed or sitemap that the site names
    "probe",  # a guess at one
    "entry",  # named in one
    "link",  # linked from a page
]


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


@dataclass
class Origin:
    """Where a URL was found, and what its feed or sitemap says of it."""

    depth: int | None = None
    home: str | None = None
    listed: bool = False
    published: str | None = None
    lastmod: str | None = None
    earlier: list[str] | None = None  # for a listing's later page: the stories before
    on_later_page: bool = False  # it was first found on such a page


@dataclass
class Coverage:
    """What a feed or sitemap held, and under which options it was read."""

    counts: dict[str, int] | None = None  # None unless all of it was queued
    patterns: str | None = None
    since: float | None = None
    newest: float | None = None  # when it was last found to have grown


@dataclass
class UrlState:
    """All that is known of one URL. Times are in seconds since the epoch.

    `kind` is None until the URL is judged. It is then a `page_kind`, or one of these:

    story     where a story is rechecked
    alias     another URL of a story
    feed      a feed or a sitemap; `linked_feed` if a page was expected
    absent    a probe that missed, and is tried again after a day
    unwanted  an article that the patterns rule out
    refused   it failed for good
    """

    key: str
    url: str
    outlet: str
    kind: str | None = None
    due: float | None = None  # when to fetch it, even if nothing leads to it
    checked: float | None = None
    attempts: int = 0  # in a row that failed or fell short
    story: str | None = None
    content_hash: str | None = None  # as last seen here, since editions differ
    born: float | None = None  # what its story's age is counted from
    first_fetched: float | None = None
    pending: str | None = None  # what the last visit saw, and a later one must confirm
    walled_since: float | None = None
    is_retired: bool = False
    validators: list[Validators] = field(default_factory=list)  # its own page's first
    origin: Origin = field(default_factory=Origin)
    coverage: Coverage = field(default_factory=Coverage)

    def encode(self) -> str:
        values = vars(self) | vars(self.origin) | vars(self.coverage)
        del values["origin"], values["coverage"]
        return _dumps({k: v for k, v in values.items() if v != _EMPTY.get(k)})

    @classmethod
    def decode(cls, stored: str) -> "UrlState":
        values = json.loads(stored)
        own = values["url"], values.get("etag"), values.get("last_modified")
        pages = [own, *values.get("parts", ())] if any(own[1:]) else []  # version 1
        values["validators"] = [Validators(*p) for p in values.get("validators", pages)]
        values["origin"] = _build(Origin, values)
        values["coverage"] = _build(Coverage, values)
        return _build(cls, values)

    def encode_retired(self) -> str:
        lastmod = int(timestamp(self.origin.lastmod) or 0)
        marks = int(self.kind == "story"), int(self.origin.listed)
        return _dumps([self.story, *marks, int(self.checked or 0), lastmod])

    @classmethod
    def decode_retired(cls, key: str, stored: str) -> "UrlState":
        story, is_home, listed, checked, lastmod = json.loads(stored)
        url = cls(key, "", "", "story" if is_home else "alias", is_retired=True)
        url.story, url.checked = story, checked
        url.origin = Origin(listed=bool(listed))
        url.origin.lastmod = utc_time(lastmod) if lastmod else None
        return url


@dataclass
class Slot:
    """A place in a story where the text has changed. Lines are given as digests."""

    value: str  # the line that stood there at the last fetch
    past: list[str]  # those that stood there before
    changes: int = 0
    sightings: int = 0  # of `value`, in a row
    is_edit: bool = False  # its lines are alike, as after a correction
    looks: int = 0  # polls that are still to fetch the story for its sake


@dataclass
class StoryState:
    """Enough of a story's latest record to judge a new fetch against it."""

    id: str
    home: str  # the key of the URL at which it is rechecked
    revision: int  # 0 if it was never written
    content_hash: str  # empty if the record must be replaced
    title: str
    marks: list[str]  # digests of its first and last paragraphs
    length: int
    pages: int
    complete: bool
    paywalled: bool
    modified: str | None
    written: float
    journal: str = ""
    end: int = 0  # the offset after its line
    attributed: bool = False  # its page gives a date or an author
    withdrawn: bool = False
    is_wall: bool = False  # it was written before that came to light
    is_stale: bool = False  # today's extractor reads it otherwise than its record does
    extractor: str = ""  # a digest of the version and the method
    options: str = ""  # a digest of the selectors and the like; empty if unknown
    slots: dict[str, Slot] = field(default_factory=dict)  # by the line on record

    @property
    def is_retired(self) -> bool:
        return not self.written

    def encode(self) -> str:
        return _dumps(
            vars(self) | {"slots": {k: vars(v) for k, v in self.slots.items()}}
        )

    def encode_retired(self) -> str:
        flags = "".join(str(int(getattr(self, name))) for name in _FLAGS)
        modified = int(timestamp(self.modified) or 0)
        words = self.content_hash, self.title, self.extractor, flags, *self.marks[:2]
        numbers = self.revision, self.length, self.pages, modified
        return _dumps([self.home, " ".join(words), *numbers])

    @classmethod
    def decode(cls, story_id: str, stored: str) -> "StoryState":
        if isinstance(values := json.loads(stored), list):
            values = _from_retired(*values) | {"id": story_id}
        values["content_hash"] = values["content_hash"][:HASH_LENGTH]
        values["slots"] = {k: Slot(**v) for k, v in values.get("slots", {}).items()}
        return _build(cls, values)


class Recent(NamedTuple):
    """What is kept of a story only while its rechecks last."""

    record: dict[str, Any]  # as extracted
    openings: list[str] | None  # digests of how its pages' blocks begin

    def encode(self) -> str:
        return _dumps(b64encode(zlib.compress(_dumps(self).encode(), 1)).decode())

    @classmethod
    def decode(cls, stored: str) -> "Recent":
        return cls(*json.loads(zlib.decompress(b64decode(json.loads(stored)))))


_FLAGS = "complete", "paywalled", "attributed", "withdrawn", "is_wall", "is_stale"


def _from_retired(
    home: str, words: str, revision: int, length: int, pages: int, modified: int
) -> dict[str, Any]:
    content_hash, title, extractor, flags, *marks = words.split(" ")
    return {
        "home": home, "revision": revision, "content_hash": content_hash,
        "title": title, "marks": marks, "length": length, "pages": pages,
        "modified": utc_time(modified) if modified else None, "written": 0,
        "extractor": extractor,
    } | {k: flag == "1" for k, flag in zip(_FLAGS, flags, strict=True)}  # fmt: skip


def _dumps(values: object) -> str:
    return json.dumps(values, separators=(",", ":"))


def _build(cls: type[T], values: dict[str, Any]) -> T:
    return cls(**{name: values[name] for name in _names(cls) if name in values})  # type: ignore[arg-type]


@cache
def _names(cls: Any) -> list[str]:
    return [one.name for one in fields(cls)]
