"""Knows a wall in any language by its repetition, and takes its copies back."""

import re
from collections.abc import Mapping
from functools import lru_cache

from newsclip.harvest.policy import fates, outcomes
from newsclip.harvest.policy.identity import (
    is_related,
    slug_of,
    story_on,
    title_hash,
)
from newsclip.harvest.policy.priorities import task_for
from newsclip.harvest.policy.schedule import made_due
from newsclip.harvest.policy.stories import revise
from newsclip.harvest.policy.visit import Effects, Knowledge, Page, Visit, saving
from newsclip.reasons import Reason
from newsclip.storage.values import UrlState
from newsclip.text.tokens import folded_words
from newsclip.urls.hints import looks_like_story
from newsclip.urls.identity import address_key, digest

_STORIES = 3  # two may be a story that has moved
# A request's id, an IP address or a time of day.
_REFERENCE = re.compile(
    r"\b(?=[\w-]*\d)\w{8,}[\w-]*|\d+(?:\.\d+){3}|\d\d:\d\d:\d\d", re.ASCII
)


def check(visit: Visit, page: Page, known: Knowledge) -> tuple[bool, Effects]:
    """Return whether a page is a wall, and what is to be noted either way."""
    if page.kind == Reason.WALL:
        return True, Effects()
    url = known.url(visit.task.url)
    # Section pages may well share the only prose that they have.
    is_for_story = visit.task.role == "entry" or page.kind == "article" or url.story
    if not page.text or not is_for_story or url.origin.title == title_hash(page.title):
        return False, Effects()
    name = _fingerprint(visit, page.title, page.text)
    seen = dict(known.repeats(name))
    if _is_wall(seen):
        return True, Effects(walls={name: seen})
    if not (listed_as := _listed_as(url, page, known)):
        return False, Effects()
    seen[url.key] = listed_as
    if (story := known.story(url.story)) and not is_related(story_on(page), story):
        # Before this takes a stored story's place, see if it has taken others'.
        for other in fates.siblings(story.id, visit, known)[: _STORIES - 1]:
            shown = known.page(other.url)
            if _fingerprint(visit, shown.title, shown.text) != name:
                break
            seen.setdefault(other.key, _listed_as(other, shown, known) or listed_as)
    if not _is_wall(seen):
        return False, Effects(repeats={name: seen})
    effects = Effects(walls={name: seen})
    for copy in known.urls_by_key(list(seen)).values():
        effects += _suspect(copy, visit, known)
    return True, effects


def is_known_wall(visit: Visit, title: str | None, text: str, known: Knowledge) -> bool:
    """Whether a text has proved to be a wall, perhaps since its page was read."""
    is_as_listed = known.url(visit.task.url).origin.title == title_hash(title)
    seen = known.repeats(_fingerprint(visit, title, text))
    return _is_wall(seen) and not is_as_listed


def walled(visit: Visit, known: Knowledge) -> Effects:
    """A wall is an outage. If it stands on record at this URL, that is undone."""
    effects = outcomes.failed(visit, outcomes.failure_of(Reason.WALL), known)
    url = known.url(visit.task.url)
    story, recent = known.story(url.story), known.recent(url.story)
    if not (story and recent and story.revision):
        return effects
    record = recent.record
    is_copy = story.is_wall or is_known_wall(
        visit, record["title"], record["text"], known
    )
    if not is_copy:
        return effects
    if recent.displaced:
        effects += saving(effects.urls[url.key]._replace(kind="story"))
        story = story._replace(home=url.key)
        return effects + revise(story, recent.displaced, "replaced", visit, known)
    effects += saving(effects.urls[url.key]._replace(fate="failed"))
    if not record["is_article"]:
        return effects
    record = {**record, "is_article": False, "page_kind": Reason.WALL.value}
    return effects + revise(story, record, "not_a_story", visit, known)


def _is_wall(seen: Mapping[str, str]) -> bool:
    return len(set(seen.values())) >= _STORIES


def _listed_as(url: UrlState, page: Page, known: Knowledge) -> str | None:
    """Return a name for the story that a URL was listed as, unless this is that one.

    One story may be filed under several URLs, and several may redirect to one.
    """
    is_forwarded = address_key(page.url) != url.key and not page.is_detour
    if is_forwarded and (looks_like_story(page.url) or page.kind == "listing"):
        return None
    named = known.url(page.canonical_url or url.url)
    if named.key != url.key and (named.origin.listed or looks_like_story(named.url)):
        return None
    story = known.story(url.story)
    if story and url.kind == "story":
        return None if story.title == title_hash(page.title) else story.id[:8]
    if url.origin.title:
        return url.origin.title
    stamp = url.origin.published or url.origin.lastmod
    if page.published and stamp and stamp[:10] != page.published[:10]:
        return stamp
    in_url, in_title = (
        {word for word in folded_words(text) if len(word) > 3 and word.isalpha()}
        for text in (url.key.rpartition("/")[2], page.title or "")
    )
    is_comparable = len(in_url) > 1 and any(map(str.isascii, in_title))
    is_foreign = is_comparable and in_url.isdisjoint(in_title)
    is_own = bool(page.published or is_comparable) and not is_foreign
    return None if is_own else digest(slug_of(url.key))[:8]


def _suspect(url: UrlState, visit: Visit, known: Knowledge) -> Effects:
    """Visit a URL again that showed the wall before it was known for one."""
    if url.url in ("", visit.task.url):
        return Effects()
    url = made_due(url._replace(checked=None, validators=()), known.now)
    return saving(url, revisits=[task_for(url)])


def _fingerprint(visit: Visit, title: str | None, text: str) -> str:
    return digest(visit.outlet.key, _without_references(f"{title}\n{text}"))[:16]


@lru_cache(maxsize=32)  # a story is checked as a page, and again once it is merged
def _without_references(text: str) -> str:
    """Most words are short or all letters, and searching those takes twice as long."""
    words = text.split(" ")
    return " ".join(
        [x if len(x) < 7 or x.isalpha() else _REFERENCE.sub("", x) for x in words]
    )
