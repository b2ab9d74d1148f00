"""Each kind of row in the state, with its type and how long it lasts."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from newsclip.storage.values import (
    DAY,
    Coverage,
    Listing,
    Origin,
    OutletState,
    Recent,
    SourceFate,
    StoryFate,
    StoryState,
    UrlState,
    Validators,
)
from newsclip.text.dates import timestamp, utc_time

T = TypeVar("T")
Json = dict[str, Any]


def _as_it_is(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Table(Generic[T]):
    name: str
    from_json: Callable[[Any], T] = _as_it_is
    to_json: Callable[[T], Any] = _as_it_is
    lasts: float | None = None  # seconds from each write, unless the writer says

    def encode(self, value: T) -> str:
        return json.dumps(self.to_json(value), separators=(",", ":"))

    def decode(self, row: str) -> T:
        return self.from_json(json.loads(row))


def _fields_of(value: Any) -> Json:
    """Return the fields of a named tuple that differ from their defaults."""
    defaults = value._field_defaults
    return {
        name: _fields_of(one) if isinstance(one, Origin | Coverage) else one
        for name, one in zip(value._fields, value, strict=True)
        if name not in defaults or one != defaults[name]
    }


def _build(kind: Any, fields: Json) -> Any:
    return kind(**{name: one for name, one in fields.items() if name in kind._fields})


def _url(fields: Json) -> UrlState:
    fields["validators"] = tuple(Validators(*v) for v in fields.get("validators", ()))
    fields["origin"] = _build(Origin, fields.get("origin", {}))
    fields["coverage"] = _build(Coverage, fields.get("coverage", {}))
    url: UrlState = _build(UrlState, fields)
    return url


def _retired_url(row: list[Any]) -> UrlState:
    story, is_home, listed, checked, lastmod = row
    origin = Origin(listed=bool(listed), lastmod=utc_time(lastmod) if lastmod else None)
    kind = "story" if is_home else "alias"
    return UrlState(
        "", "", "", kind, story=story, checked=checked, origin=origin, is_retired=True
    )


def _retired_url_row(url: UrlState) -> list[Any]:
    flags = int(url.kind == "story"), int(url.origin.listed)
    lastmod = int(timestamp(url.origin.lastmod) or 0)
    return [url.story, *flags, int(url.checked or 0), lastmod]


_FLAGS = "complete", "paywalled", "attributed", "withdrawn", "is_wall"


def _story(row: Json | list[Any]) -> StoryState:
    """A retired story is a list, and its id is the row's name."""
    if isinstance(row, list):
        home, words, revision, length, pages, modified, *rest = row
        content_hash, title, extractor, flags, *hashes = words.split(" ")
        row = {
            "id": "", "home": home, "revision": revision, "content_hash": content_hash,
            "title": title, "paragraph_hashes": hashes, "length": length, "written": 0,
            "pages": pages, "modified": utc_time(modified) if modified else None,
            "extractor": extractor, "published": rest[0] if rest else None,
            "opt_outs": rest[1:],
        }  # fmt: skip
        row |= {name: flag == "1" for name, flag in zip(_FLAGS, flags, strict=False)}
    story: StoryState = _build(StoryState, row)
    return story


def _story_row(story: StoryState) -> Json | list[Any]:
    if story.written:
        return _fields_of(story)
    flags = "".join(str(int(getattr(story, name))) for name in _FLAGS)
    words = [story.content_hash, story.title, story.extractor, flags]
    words += story.paragraph_hashes[:2]
    modified = int(timestamp(story.modified) or 0)
    numbers = story.revision, story.length, story.pages, modified
    return [story.home, " ".join(words), *numbers, story.published, *story.opt_outs]


def _recent(row: str) -> Recent:
    return Recent(*json.loads(zlib.decompress(b64decode(row))))


def _recent_row(recent: Recent) -> str:
    return b64encode(zlib.compress(json.dumps(recent).encode(), 1)).decode()


# By `address_key`, and in the queue of their outlet while they are due.
URLS = Table[UrlState]("addresses", _url, _fields_of)
RETIRED_URLS = Table("old", _retired_url, _retired_url_row)  # by a digest of the key
STORIES = Table("stories", _story, _story_row)
RECENT = Table("recent", _recent, _recent_row)  # by story, until it is retired
HINTS = Table[str]("hints")  # the story that has a slug, a guid or the like
# For each text that may be a wall: the story that each of its URLs was listed as.
REPEATS = Table[Mapping[str, str]]("repeats", lasts=7 * DAY)
# For each outlet: digests of the edits that run through its stories, and when seen.
VOLATILE = Table[Mapping[str, float]]("volatile_edits", lasts=30 * DAY)
# What a 304 stands for. Some sites give a changing page one date for ever.
LISTINGS = Table("listings", lambda row: Listing(*row), lasts=DAY)
FEED_TEXTS = Table[tuple[str | None, str]]("feed_texts", lasts=7 * DAY)

OUTLETS = Table("outlet_keys", partial(_build, OutletState), _fields_of)
# In the queue of their outlet, oldest first. A poll's end keeps the latest.
STORY_FATES = Table("story_fates", lambda row: StoryFate(*row))
SOURCE_FATES = Table("source_fates", lambda row: SourceFate(*row))
OUTLET_REPORTS = Table[Json]("outlets")  # the latest of each outlet, by its name
RUN_REPORTS = Table[Json]("reports")  # only "last"

OUTPUTS = Table[Json]("journals")  # how each output begins, and how much is known
PAUSES = Table[float]("pauses")  # until when a site has asked not to be fetched
TURNS = Table[float]("turns")  # a site's next turn under a long Crawl-delay
FORMAT = Table[Any]("format")  # "version", "rebuild", and the time of the last "run"

OUTBOX = Table[Json]("outbox")
ALERTED_STORIES = Table[Json]("alerted_stories", lasts=30 * DAY)
ALERTED_OUTLETS = Table[str]("alerted_outlets", lasts=30 * DAY)
SKETCHES = Table[Any]("reprint_sketches")  # by story, for NEWSCLIP_REPRINT_DAYS
BANDS = Table[str]("reprint_bands")

EXPIRING: tuple[Table[Any], ...] = (
    HINTS, REPEATS, VOLATILE, LISTINGS, FEED_TEXTS, ALERTED_STORIES, ALERTED_OUTLETS,
    SKETCHES, BANDS,
)  # fmt: skip
