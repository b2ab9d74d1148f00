"""Writes each story, and each revision of it, exactly once."""

from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import replace
from time import time
from typing import Any

from scrapy.utils.serialize import ScrapyJSONEncoder

from newsclip.config import Config
from newsclip.harvest.recovery import Recovery
from newsclip.harvest.revisions import (
    is_edition_of,
    is_successor_of,
    remember_story,
    story_of,
)
from newsclip.harvest.schedule import DAY
from newsclip.harvest.verdicts import Comparison, Fetch, Judgement
from newsclip.records.output import to_line
from newsclip.storage import State, StorageError, StoryState, UrlState
from newsclip.storage.journal import Journal
from newsclip.storage.values import Recent
from newsclip.urls import site_key
from newsclip.urls.identity import digest, story_id, twin_key

_DYING = 5.0  # seconds; a killed worker may lose Redis before it lets go of its output


class Ledger:
    """A line is written before the state hears of it. `Recovery` bridges a crash."""

    def __init__(
        self, state: State, journal: Journal | None, recovery: Recovery, config: Config
    ) -> None:
        self._state, self._journal, self._recovery = state, journal, recovery
        self._rechecks_last = config.recheck_days * DAY
        # After a failure the state may lag behind the output, so writing ends.
        self.failure: StorageError | None = None

    def judge(self, fetch: Fetch) -> Judgement:
        """What is news is only judged here. Anything else is also noted."""
        fetched = story_of(fetch.record)
        fetched.options, fetched.attributed = fetch.options, fetch.is_attributed
        urls = self._state.urls([fetched.home, fetch.asked, *fetch.keys])
        judgement = Judgement("new", fetched)
        if known := self._identify(fetch, fetched, urls):
            comparison = Comparison(self._state, fetch, fetched, known)
            judgement = comparison.judge(urls.get(fetch.asked))
        if known and not judgement.is_news:
            story = judgement.story
            if judgement.verdict == "unchanged" and fetch.asked == known.home:
                story = replace(story, home=fetched.home)  # it may have moved
            if story != known:
                self._state.save_story(story)
            return judgement._replace(story=story)
        fetched.revision, fetched.written = known.revision + 1 if known else 1, time()
        fetch.record.update(
            id=fetched.id, revision=fetched.revision, revision_reason=judgement.reason
        )
        return judgement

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
            self._remember(story, fetch)
            self._recovery.note_progress()
        return judgement

    def drop(self, fetch: Fetch, offer_again: bool) -> Judgement:
        """Remember a story that was not written, under its last revision's number."""
        with self._exclusively(fetch):
            if (judgement := self.judge(fetch)).is_news:
                story = judgement.story
                story.revision -= 1
                story.content_hash = "" if offer_again else story.content_hash
                self._remember(story, fetch)
        return judgement

    def append(self, line: Mapping[str, Any]) -> None:
        if self.failure:
            raise self.failure
        if self._journal:
            self._journal.append(to_line(line, ScrapyJSONEncoder))

    def _remember(self, story: StoryState, fetch: Fetch) -> None:
        recent = Recent(fetch.record, fetch.openings)
        remember_story(self._state, story, recent, time() + self._rechecks_last)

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
        if known := self._state.story(fetch.known_id):
            fetched.id = known.id
            return known
        for known_id in dict.fromkeys(one.story for one in urls.values() if one.story):
            if not (known := self._state.story(known_id)):
                continue
            # Only a story's own URL can take it to another site.
            is_same_site = site_key(f"//{known.home}") == site_key(url)
            if not is_same_site and fetch.asked != known.home:
                continue
            is_in_its_place = known.is_wall and fetch.asked == known.home
            if (
                known.home == fetched.home
                or is_in_its_place
                or is_successor_of(fetched, known)
            ):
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
