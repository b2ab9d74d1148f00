"""What the policy may read of the state and of a poll."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from newsclip.harvest.policy.visit import Ask, Page
from newsclip.storage import State, tables
from newsclip.storage.values import (
    Listing,
    Recent,
    SourceFate,
    StoryFate,
    StoryState,
    UrlState,
)
from newsclip.urls import without_trackers
from newsclip.urls.identity import address_key, digest

_FATES_READ = 90  # those that earlier polls left, and some of this one's


def fate_name(outlet: str, key: str) -> str:
    return digest(outlet, key)[:14]


def _ask(url: str) -> Page:
    raise Ask(url)


class StoredKnowledge:
    """The `Knowledge` for one decision, which reads no row twice."""

    def __init__(
        self,
        state: State,
        outlet: str,
        now: float,
        counts: Callable[[], Counter[str]] = Counter,
        page: Callable[[str], Page] = _ask,
        was_flagged: bool = False,
    ) -> None:
        self._state, self._outlet, self._counts = state, outlet, counts
        self.now, self.page, self.was_flagged = now, page, was_flagged
        self._urls: dict[str, UrlState | None] = {}
        self._recents: dict[str | None, Recent | None] = {}

    @cached_property
    def counts(self) -> Counter[str]:
        return self._counts()

    def urls(self, urls: Sequence[str]) -> list[UrlState]:
        spellings = {address_key(url): without_trackers(url) for url in urls}
        stored = self.urls_by_key(list(spellings))
        return [
            UrlState(key, url, self._outlet)
            if key not in stored
            else stored[key]._replace(
                url=url, outlet=stored[key].outlet or self._outlet
            )
            for key, url in spellings.items()
        ]

    def url(self, url: str) -> UrlState:
        return self.urls([url])[0]

    def urls_by_key(self, keys: Sequence[str]) -> dict[str, UrlState]:
        if unread := [key for key in keys if key not in self._urls]:
            self._urls |= dict.fromkeys(unread) | self._state.urls(unread)
        return {key: url for key in keys if (url := self._urls[key])}

    def story(self, story_id: str | None) -> StoryState | None:
        return self._state.story(story_id)

    def recent(self, story_id: str | None) -> Recent | None:
        if story_id not in self._recents:
            self._recents[story_id] = self._state.get(tables.RECENT, story_id)
        return self._recents[story_id]

    def hinted(self, hints: Sequence[str]) -> list[StoryState]:
        ids = dict.fromkeys(self._state.get_many(tables.HINTS, hints).values())
        return list(filter(None, map(self.story, ids)))

    def repeats(self, fingerprint: str) -> Mapping[str, str]:
        return self._state.get(tables.REPEATS, fingerprint) or {}

    def volatile(self) -> Mapping[str, float]:
        return self._state.get(tables.VOLATILE, self._outlet) or {}

    def listing(self, key: str) -> Listing | None:
        return self._state.get(tables.LISTINGS, key)

    def story_fate(self, key: str) -> StoryFate | None:
        return self._state.get(tables.STORY_FATES, fate_name(self._outlet, key))

    def source_fate(self, key: str) -> SourceFate | None:
        return self._state.get(tables.SOURCE_FATES, fate_name(self._outlet, key))

    def story_fates(self) -> list[StoryFate]:
        fates = self._state.queued(tables.STORY_FATES, self._outlet, _FATES_READ)
        return list(fates.values())
