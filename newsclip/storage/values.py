"""What is stored. A later release may add fields with defaults; any other change needs a new `VERSION`."""

import json
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple, TypeVar

VERSION = 1

Role = Literal["start", "listing", "probe", "entry", "link"]

# What a page that is no article proved to be: its `page_kind`, a feed where a page was expected, or a
# notice in the place of a known story.
PageKind = Literal[
    "listing",
    "search",
    "login",
    "error",
    "script_shell",
    "empty",
    "too_large",
    "linked_feed",
    "notice",
]
# What an address proved to be. `harvest.outcomes` sets it after a visit, `harvest.recovery` sets it from
# the output, and `Outlet.wants_visit` tells from it whether to visit again.
Kind = Literal[
    "story",  # where a story is rechecked
    "alias",  # another address of a story
    "feed",  # a feed or a sitemap
    "absent",  # a guess at one of those that missed; tried again after a day
    "unwanted",  # an article that the patterns ruled out; fetched again once they let it through
    "refused",  # it failed for good
    PageKind,
]


class Task(NamedTuple):
    """An address to visit in this run."""

    role: Role  # typed by the user; a feed or sitemap; a guess at one; named in one; linked from a page
    url: str
    priority: int
    depth: int | None = (
        None  # steps from the start URL; None where no links are followed
    )
    home: str | None = None  # the site to stay on


@dataclass
class Address:
    """All that is known of one address. Times are in seconds since the epoch."""

    key: str
    url: str
    outlet: str
    kind: Kind | None = None  # None until it is judged
    due: float | None = (
        None  # when to fetch it, whether or not anything still leads to it
    )
    checked: float | None = None
    attempts: int = 0  # in a row that failed or fell short

    depth: int | None = None
    home: str | None = None
    listed: bool = False
    published: str | None = None
    lastmod: str | None = None

    etag: str | None = None
    last_modified: str | None = None
    parts: list[list[str | None]] | None = (
        None  # address, ETag and Last-Modified of the story's other pages
    )

    story: str | None = None
    content_hash: str | None = (
        None  # as last seen here, since a story's editions may differ
    )
    born: float | None = None  # what the age of its story is counted from

    # Of a feed or sitemap that was taken in whole: what it held, and under which patterns and age limit.
    counts: dict[str, int] | None = None
    patterns: str | None = None
    since: float | None = None


@dataclass
class Story:
    """Enough of a story's latest record to judge a new fetch against it."""

    id: str
    home: str  # the key of the address at which it is rechecked
    revision: int
    content_hash: str  # empty if the record's line was lost
    title: str
    marks: list[str]  # digests of some of its paragraphs
    length: int
    pages: int
    complete: bool
    paywalled: bool
    modified: str | None
    written: float
    journal: str = ""
    end: int = 0  # the offset after its line
    attributed: bool = False  # it has a date or an author


Stored = TypeVar("Stored", Address, Story)

_DEFAULTS = {
    kind: {one.name: one.default for one in fields(kind)} for kind in (Address, Story)
}


def encode(value: Address | Story) -> str:
    defaults = _DEFAULTS[type(value)]
    return json.dumps(
        {k: v for k, v in vars(value).items() if v != defaults[k]},
        separators=(",", ":"),
    )


def decode(kind: type[Stored], stored: str | bytes) -> Stored:
    return kind(**{k: v for k, v in json.loads(stored).items() if k in _DEFAULTS[kind]})
