"""Recognises a consent form, a challenge or a block served in a page's place."""

import re
from time import time

from newsclip.crawling.failures import Failed, Fault
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.result import PageResult
from newsclip.harvest.places import place_of
from newsclip.harvest.poll import Poll, Visit
from newsclip.harvest.revisions import title_mark
from newsclip.harvest.schedule import DAY
from newsclip.storage import StoryState
from newsclip.text.tokens import folded_words
from newsclip.urls import site_key
from newsclip.urls.hints import looks_like_story
from newsclip.urls.identity import digest

WALL = Fault("wall", "a wall is served in its place", True)

_PLACES = 3  # two may be a story that has moved
_WALLS_LAST = 7 * DAY
_REQUEST_ID = re.compile(r"\b(?=[\w.:-]*\d)[\w.:-]{8,}")  # or a time, or an IP address


def check(visit: Visit, result: PageResult) -> None:
    """Raise `Failed` if the page reads as a wall, or has the text of many others."""
    metadata, text = result.metadata, result.body.text
    is_guessed = looks_like_story(visit.task.url) and metadata.page_kind != "listing"
    is_for_story = visit.task.role == "entry" or is_guessed
    if metadata.page_kind == "wall":
        raise Failed(WALL)
    # Section pages may well share the only prose that they have.
    if text and (metadata.is_article or is_for_story):
        # Dated stories, such as lottery results, may differ in their numbers alone.
        text = text if metadata.published else _REQUEST_ID.sub("", text)
        visit.text_key = _text_key(visit.task.url, text)
        if _is_repeated(visit, result, visit.text_key):
            visit.poll.walls.add(visit.text_key)
            raise Failed(WALL)


def _is_repeated(visit: Visit, result: PageResult, text_key: str) -> bool:
    poll, metadata, name = visit.poll, result.metadata, text_key
    places: dict[str, str] = poll.state.note("texts", name) or {}
    known = poll.state.story(visit.known.story)
    if len(places) < _PLACES and known and known.title == title_mark(metadata.title):
        if known.length == len(result.body.text) and not known.is_wall:
            return False
        # Under their own headlines, retractions share a wording, but seldom an hour.
        name = f"{text_key} {poll.started}"
        places = poll.state.note("texts", name) or {}
    if len(places) < _PLACES:
        # One story counts once, however many headlines and slugs it has had.
        here = place_of(f"//{visit.known.key}")
        places = {k: key for k, key in places.items() if place_of(f"//{key}") != here}
        places[digest(_place(visit, metadata, known))[:8]] = visit.known.key
        if len(places) == _PLACES:
            _take_back(poll, list(places.values())[:-1], text_key)
    is_wall, days = len(places) >= _PLACES, poll.outlet.config.recheck_days
    lasts = _WALLS_LAST if is_wall else min(days * DAY, _WALLS_LAST)
    poll.state.save_notes("texts", {name: places}, time() + lasts)
    return is_wall


def _place(visit: Visit, metadata: Metadata, known: StoryState | None) -> str:
    """Return what tells whether two pages with one text were asked for as two stories.

    A signed story may be filed under several sections or slugs, but a wall may be
    signed too. Its headline has nothing to do with the story that was there before,
    or with the words of the URL.
    """
    slug, title = place_of(visit.task.url).rpartition("/")[2], metadata.title or ""
    is_signed = metadata.authors or "T" in (metadata.published or "")
    if not is_signed or (known and known.title != title_mark(title)):
        return known.id if known and is_signed else slug
    in_url, in_title = (
        {word for word in folded_words(text) if len(word) > 3 and word.isalpha()}
        for text in (visit.known.key.rpartition("/")[2], title)
    )
    is_comparable = len(in_url) > 1 and any(map(str.isascii, in_title))
    is_foreign = is_comparable and in_url.isdisjoint(in_title)
    return slug if is_foreign else f"{title} {metadata.published}"


def _take_back(poll: Poll, keys: list[str], text_key: str) -> None:
    """Undo what was learned from the first copies, before they were known for walls."""
    urls = list(poll.state.urls(keys).values())
    for url in urls:
        story = poll.state.story(url.story)
        record = (
            recent.record if story and (recent := poll.state.recent(story.id)) else {}
        )
        text = record.get("text", "")
        texts = text, _REQUEST_ID.sub("", text)
        if story and any(_text_key(url.url, one) == text_key for one in texts):
            story.is_wall, story.attributed, story.content_hash = True, False, ""
            poll.state.save_story(story)
        url.kind = url.kind if story else None
        url.validators, url.content_hash, url.pending, url.due = [], None, None, time()
    poll.state.save_urls(url for url in urls if url.url)


def _text_key(url: str, text: str) -> str:
    return digest(site_key(url), text)[:16]
