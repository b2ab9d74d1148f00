"""What is stored. Fields with defaults may be added; other changes need a `VERSION`."""

import json
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

VERSION = 2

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


@dataclass
class Coverage:
    """What a feed or sitemap held, and under which options it was read."""

    counts: dict[str, int] | None = None  # None unless all of it was queued
    patterns: str | None = None
    since: float | None = None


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
    validators: list[Validators] = field(default_factory=list)  # its own page's first
    origin: Origin = field(default_factory=Origin)
    coverage: Coverage = field(default_factory=Coverage)

    def encode(self) -> str:
        values = vars(self) | vars(self.origin) | vars(self.coverage)
        empty = {"attempts": 0, "listed": False, "validators": []}
        del values["origin"], values["coverage"]
        return _dumps({k: v for k, v in values.items() if v != empty.get(k)})

    @classmethod
    def decode(cls, stored: str) -> "UrlState":
        values = json.loads(stored)
        own = values["url"], values.get("etag"), values.get("last_modified")
        pages = [own, *values.get("parts", ())] if any(own[1:]) else []  # version 1
        values["validators"] = [Validators(*p) for p in values.get("validators", pages)]
        values["origin"] = _build(Origin, values)
        values["coverage"] = _build(Coverage, values)
        return _build(cls, values)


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
    attributed: bool = False  # it has a date or an author

    def encode(self) -> str:
        return _dumps(vars(self))

    @classmethod
    def decode(cls, stored: str) -> "StoryState":
        return _build(cls, json.loads(stored))


def _dumps(values: object) -> str:
    return json.dumps(values, separators=(",", ":"))


def _build(cls: type[T], values: dict[str, Any]) -> T:
    return cls(**{name: values[name] for name in _names(cls) if name in values})  # type: ignore[arg-type]


@cache
def _names(cls: Any) -> list[str]:
    return [one.name for one in fields(cls)]
