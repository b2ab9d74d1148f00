"""What the policy is given, and what it gives back."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Protocol

from newsclip.harvest.policy.outlet import Outlet
from newsclip.storage.values import (
    Listing,
    Recent,
    SourceFate,
    StoryFate,
    StoryState,
    Task,
    UrlState,
    Validators,
)

Record = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Visit:
    """The work on one URL, in one poll of its outlet."""

    outlet: Outlet
    task: Task
    started: float  # when the poll began, which also names it
    validators: Sequence[Validators] = ()  # with which a 304 leaves nothing to do
    expects_feed: bool = False
    expects_story: bool = False  # an article here is surely wanted, with all its pages
    is_cacheable: bool = False  # an old copy from the HTTP cache can hide nothing new
    links: Literal["never", "unless_article", "always"] = "never"  # when to gather them

    def aside(self, url: str, *, expects_feed: bool = False) -> "Visit":
        """Return the visit for a request that is made on this one's behalf."""
        task = Task("probe", url, 0)
        return Visit(self.outlet, task, self.started, expects_feed=expects_feed)


class Page(NamedTuple):
    """What one response holds."""

    url: str  # after any redirects
    kind: str  # a `page_kind`, or the reason why it could not be had
    title: str | None = None
    summary: str | None = None
    text: str = ""
    published: str | None = None
    modified: str | None = None
    is_attributed: bool = False  # it gives a date or an author
    is_detour: bool = False  # a temporary redirect led to it
    canonical_url: str | None = None
    links: Sequence[str] = ()
    feeds: Sequence[str] = ()
    next_page: str | None = None  # of a listing
    validators: Validators | None = None


class Ask(Exception):
    """The decision needs this page. It is made again once the page has been fetched."""

    def __init__(self, url: str) -> None:
        self.url = url


class Knowledge(Protocol):
    """All that a decision may read, as it stands at one moment of a poll."""

    now: float
    was_flagged: bool  # the outlet, after its last poll

    @property
    def counts(self) -> Counter[str]:
        """Those of the poll so far."""

    def urls(self, urls: Sequence[str]) -> list[UrlState]:
        """Return the state of each distinct URL, under the given spelling of it."""

    def url(self, url: str) -> UrlState: ...

    def urls_by_key(self, keys: Sequence[str]) -> dict[str, UrlState]: ...

    def story(self, story_id: str | None) -> StoryState | None: ...

    def recent(self, story_id: str | None) -> Recent | None: ...

    def hinted(self, hints: Sequence[str]) -> list[StoryState]: ...

    def repeats(self, fingerprint: str) -> Mapping[str, str]: ...

    def volatile(self) -> Mapping[str, float]: ...

    def listing(self, key: str) -> Listing | None: ...

    def story_fate(self, key: str) -> StoryFate | None: ...

    def source_fate(self, key: str) -> SourceFate | None: ...

    def story_fates(self) -> list[StoryFate]:
        """Return some of the outlet's latest, those of earlier polls first."""

    def page(self, url: str) -> Page:
        """Return what the URL gives now, or raise `Ask`."""


class Failure(NamedTuple):
    reason: str
    message: str


@dataclass
class Effects:
    """All that follows from a decision. Rows are keyed as in `storage.tables`."""

    urls: dict[str, UrlState] = field(default_factory=dict)
    stories: dict[str, StoryState] = field(default_factory=dict)
    recents: dict[str, Recent | None] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)
    passing_hints: dict[str, str] = field(default_factory=dict)  # while rechecks last
    repeats: dict[str, Mapping[str, str]] = field(default_factory=dict)
    walls: dict[str, Mapping[str, str]] = field(default_factory=dict)  # proven repeats
    volatile: dict[str, Mapping[str, float]] = field(default_factory=dict)
    listings: dict[str, Listing] = field(default_factory=dict)
    feed_texts: dict[str, tuple[str | None, str]] = field(default_factory=dict)
    story_fates: dict[str, StoryFate] = field(default_factory=dict)
    source_fates: dict[str, SourceFate] = field(default_factory=dict)
    tasks: list[Task] = field(default_factory=list)
    revisits: list[Task] = field(default_factory=list)  # though this poll has had them
    counts: Counter[str] = field(default_factory=Counter)
    # By count: the URLs that add to it, unless they have done so in this poll.
    distinct: list[tuple[str, Sequence[str]]] = field(default_factory=list)
    failure: Failure | None = None  # to be logged and signalled
    record: Record | None = None  # to be written before the rest is applied

    def __add__(self, other: "Effects") -> "Effects":
        """Return both. Where they set one row, the second wins."""
        merged = {}
        for name in (one.name for one in fields(self)):
            first, second = getattr(self, name), getattr(other, name)
            if name in ("failure", "record"):
                merged[name] = second or first
            else:
                merged[name] = first | second if type(first) is dict else first + second
        return Effects(**merged)


def saving(*urls: UrlState, **effects: Any) -> Effects:
    return Effects(urls={url.key: url for url in urls}, **effects)


def counting(*names: str) -> Effects:
    return Effects(counts=Counter(names))
