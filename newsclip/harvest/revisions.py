"""Whether a fetch is of a known story, and whether it is better than its record."""

from collections.abc import Mapping
from time import time
from typing import Any

from newsclip.harvest.places import place_note_of
from newsclip.storage import State, StoryState
from newsclip.storage.values import HASH_LENGTH, Recent
from newsclip.text.dates import timestamp
from newsclip.urls import site_key
from newsclip.urls.identity import address_key, digest, twin_key

_END_MARKS = 4  # paragraphs at each end
_MARK_LENGTH = 6
_LATEST = 10  # stories of a site, which show what its stories have in common
# A text that shrinks to this was cut by a fault, unless the page says it was edited.
_SHRUNK = 0.6
_PAGE_LOST = 0.9  # with fewer pages and less text than this, a page is missing


def story_of(record: Mapping[str, Any]) -> StoryState:
    paragraphs = _paragraphs(record)
    ends = dict.fromkeys(paragraphs[:_END_MARKS] + paragraphs[-_END_MARKS:])
    return StoryState(
        id=str(record["id"]),
        home=address_key(record["url"]),
        revision=int(record.get("revision", 1)),
        content_hash=record["content_hash"][:HASH_LENGTH],
        title=title_mark(record.get("title")),
        marks=[digest(paragraph)[:_MARK_LENGTH] for paragraph in ends],
        length=len(record.get("text") or ""),
        pages=len(record.get("pages") or ()),
        complete=record.get("complete", True),
        paywalled=record.get("paywalled", False),
        modified=record.get("modified"),
        written=timestamp(record.get("fetched_at")) or time(),
        attributed=bool(record.get("published") or record.get("authors")),
        withdrawn=bool(record.get("withdrawn_at")),
        extractor=digest(f"{record.get('extractor')} {record.get('method')}")[:6],
    )


def title_mark(title: str | None) -> str:
    return digest(title or "")[:_MARK_LENGTH]


def remember_story(
    state: State, story: StoryState, recent: Recent, until: float | None
) -> None:
    """`until` is when its rechecks end, or None if they have ended."""
    record = recent.record
    state.save_story(story)
    if place := place_note_of(record["url"]):
        state.save_note("places", place, story.id)
    if until is not None:
        state.save_recent(story.id, recent)
        state.save_notes("twins", {twin_key(record): story.id}, until)
        state.save_notes("passages", {_passage_key(record): story.id}, until)
        site = site_key(record["url"])
        latest = [one for one in state.note("latest", site) or () if one != story.id]
        state.save_notes("latest", {site: [*latest, story.id][-_LATEST:]}, until)


def neighbours_of(state: State, site: str, story: StoryState) -> list[Recent]:
    """Return the other stories that the site has lately had written."""
    others = (one for one in state.note("latest", site) or () if one != story.id)
    return list(filter(None, map(state.recent, others)))


def lookalike_of(state: State, record: Mapping[str, Any]) -> StoryState | None:
    """Return the site's latest story with the same longest paragraph: a hint only."""
    return state.story(state.note("passages", _passage_key(record)))


def _passage_key(record: Mapping[str, Any]) -> str:
    return digest(site_key(record["url"]), max(_paragraphs(record), key=len))[:16]


def _paragraphs(record: Mapping[str, Any]) -> list[str]:
    return str(record.get("text") or "").split("\n\n")  # a pipeline may remove it


def is_edition_of(fetched: StoryState, known: StoryState) -> bool:
    """For a page that only names the story as canonical: headline and text must agree.

    A daily column has one headline and one closing line, and is a new story each day.
    """
    fewest = min(len(fetched.marks), len(known.marks))
    shares_text = 2 * _shared(fetched, known) >= fewest or len(known.marks) == 1
    is_alike = fetched.title == known.title and shares_text
    return is_alike or fetched.marks == known.marks


def is_successor_of(fetched: StoryState, known: StoryState) -> bool:
    """For a page that one of the story's URLs led to: headline or text will do."""
    return shares_most(fetched, known) or fetched.title == known.title


def shares_most(fetched: StoryState, known: StoryState) -> bool:
    return 2 * _shared(fetched, known) > len(known.marks)


def is_related(fetched: StoryState, known: StoryState) -> bool:
    return fetched.title == known.title or bool(_shared(fetched, known))


def is_stand_in(fetched: StoryState, known: StoryState) -> bool:
    """A notice in a story's place lacks its credits, headline and paragraphs."""
    has_lost_credits = known.attributed and not fetched.attributed
    return has_lost_credits and not known.is_wall and not is_related(fetched, known)


def may_be_retraction(fetched: StoryState, known: StoryState) -> bool:
    """It is other text than the story had, and not merely less of it."""
    is_whole = fetched.complete and not fetched.paywalled
    return is_whole and 2 * _shared(fetched, known) < len(fetched.marks)


def was_edited(fetched: StoryState, known: StoryState) -> bool:
    """Whether the page itself says so."""
    return int(timestamp(fetched.modified) or 0) > (timestamp(known.modified) or 0)


def _shared(fetched: StoryState, known: StoryState) -> int:
    return len(set(fetched.marks) & set(known.marks))


def is_worse(fetched: StoryState, known: StoryState) -> bool:
    if fetched.complete != known.complete:
        # One that seems to end sooner than it did has merely lost its pager.
        return known.complete or fetched.pages < known.pages
    if fetched.paywalled and not known.paywalled and fetched.length < known.length:
        return True
    is_edited = was_edited(fetched, known)
    is_shorter = not fetched.complete or fetched.length < _PAGE_LOST * known.length
    if fetched.pages < known.pages and is_shorter:
        return not (fetched.complete and is_edited)
    return fetched.length < _SHRUNK * known.length and not is_edited
