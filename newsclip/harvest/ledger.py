"""Writes each story, and each revision of it, exactly once."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import contextmanager
from time import time
from typing import Any, Literal, NamedTuple

from scrapy.utils.serialize import ScrapyJSONEncoder

from newsclip.harvest.recovery import Recovery
from newsclip.harvest.revisions import (
    is_edition_of,
    is_successor_of,
    is_worse,
    remember_story,
    story_of,
)
from newsclip.output import to_line
from newsclip.storage import State, StorageError, StoryState, UrlState
from newsclip.storage.journal import Journal
from newsclip.urls import site_key
from newsclip.urls.identity import digest, is_amp, story_id, twin_key

Verdict = Literal["new", "updated", "unchanged", "duplicate", "worse"]

_DYING = 5.0  # seconds; a killed worker may lose Redis before it lets go of its output


class Fetch(NamedTuple):
    record: dict[str, Any]  # judging it settles its `id` and `revision`
    asked: str  # the key of the URL that led to it
    keys: Sequence[str]  # of all its URLs
    poll_started: float


class Judgement(NamedTuple):
    verdict: Verdict
    story: StoryState  # as it stands once the verdict is carried out

    @property
    def is_news(self) -> bool:
        return self.verdict in ("new", "updated")


class Ledger:
    """A line is written before the state hears of it. `Recovery` bridges a crash."""

    def __init__(
        self, state: State, journal: Journal | None, recovery: Recovery
    ) -> None:
        self._state, self._journal, self._recovery = state, journal, recovery
        # After a failure the state may lag behind the output, so writing ends.
        self.failure: StorageError | None = None

    def judge(self, fetch: Fetch) -> Judgement:
        fetched = story_of(fetch.record)
        urls = self._state.urls([fetched.home, fetch.asked, *fetch.keys])
        known = self._identify(fetch, fetched, urls)
        verdict = _compare(fetch, fetched, known, urls.get(fetch.asked))
        if known and verdict not in ("new", "updated"):
            if verdict == "unchanged" and fetch.asked == known.home != fetched.home:
                known.home = fetched.home  # it has moved
                self._state.save_story(known)
            return Judgement(verdict, known)
        fetched.revision, fetched.written = known.revision + 1 if known else 1, time()
        fetch.record.update(id=fetched.id, revision=fetched.revision)
        return Judgement(verdict, fetched)

    def commit(self, fetch: Fetch, line: MutableMapping[str, Any] | None) -> Judgement:
        """Judge the story again, with other workers locked out, and write its line."""
        before = dict(fetch.record)
        with self._exclusively(fetch):
            if not (judgement := self.judge(fetch)).is_news:
                return judgement
            story = judgement.story
            self._state.confirm_intact()  # to a store that lost its data, all is new
            if line is not None:
                line.update({k: v for k, v in fetch.record.items() if v != before[k]})
                self.append(line)
            if self._journal:
                story.journal, story.end = self._recovery.tag, self._journal.size
            remember_story(self._state, story, fetch.record)
            self._recovery.note_progress()
        return judgement

    def drop(self, fetch: Fetch, offer_again: bool) -> Judgement:
        """Remember a story that was not written, under its last revision's number."""
        with self._exclusively(fetch):
            if (judgement := self.judge(fetch)).is_news:
                story = judgement.story
                story.revision -= 1
                story.content_hash = "" if offer_again else story.content_hash
                remember_story(self._state, story, fetch.record)
        return judgement

    def append(self, line: Mapping[str, Any]) -> None:
        if self.failure:
            raise self.failure
        if self._journal:
            self._journal.append(to_line(line, ScrapyJSONEncoder))

    @contextmanager
    def _exclusively(self, fetch: Fetch) -> Iterator[None]:
        if self.failure:
            raise self.failure
        with self._state.exclusively(site_key(fetch.record["url"])) as holder_died:
            if holder_died:
                self._recovery.absorb_abandoned(_DYING)
            yield

    def _identify(
        self, fetch: Fetch, fetched: StoryState, urls: Mapping[str, UrlState]
    ) -> StoryState | None:
        """Return the known story, and leave its id, or a free one, in `fetched.id`."""
        url = fetch.record["url"]
        for known_id in dict.fromkeys(one.story for one in urls.values() if one.story):
            if not (known := self._state.story(known_id)):
                continue
            # Only a story's own URL can take it to another site.
            is_same_site = site_key(f"//{known.home}") == site_key(url)
            if not is_same_site and fetch.asked != known.home:
                continue
            if known.home == fetched.home or is_successor_of(fetched, known):
                fetched.id = known.id
                return known
        twin = self._state.note("twins", twin_key(fetch.record))
        # Where pages share a canonical URL by mistake, all but the first use their own.
        own_ids = story_id(url, None, ""), digest("page", fetched.home)
        for candidate in filter(None, (twin, fetched.id, *own_ids)):
            fetched.id, known = candidate, self._state.story(candidate)
            if not known or known.home == fetched.home or is_edition_of(fetched, known):
                return known
        return known


def _compare(
    fetch: Fetch, fetched: StoryState, known: StoryState | None, asked: UrlState | None
) -> Verdict:
    changed: Verdict = "updated" if known and known.revision else "new"
    if not known or not known.content_hash:
        return changed
    is_home = known.home in (fetched.home, fetch.asked)
    is_of_this_poll = known.written >= fetch.poll_started
    is_same = fetched.content_hash == known.content_hash
    is_same = is_same and fetched.complete <= known.complete
    was_seen_here = asked and asked.content_hash == fetched.content_hash
    if is_same or (was_seen_here and known.complete):
        is_recheck = (is_home or (asked and asked.story)) and not is_of_this_poll
        return "unchanged" if is_recheck else "duplicate"
    if is_worse(fetched, known):
        return "worse"
    is_fuller = fetched.pages > known.pages or fetched.complete > known.complete
    # Two editions, or two fetches moments apart, differ a little. That is no revision.
    is_same_news = is_of_this_poll or (not is_home and is_amp(fetch.record["url"]))
    return "duplicate" if is_same_news and not is_fuller else changed
