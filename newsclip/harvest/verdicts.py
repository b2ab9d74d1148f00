"""What a fetch of a known story amounts to: nothing, a fault, or a revision and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from newsclip.harvest import revisions
from newsclip.harvest.edits import Edit, author_of, edits_between
from newsclip.harvest.volatility import Volatility, after_no_change
from newsclip.storage import State, StoryState, UrlState
from newsclip.storage.values import HASH_LENGTH, Recent
from newsclip.urls import site_key
from newsclip.urls.identity import is_amp

Verdict = Literal[
    "new",
    "updated",
    "unchanged",
    "held",  # changed, perhaps by itself; a later fetch will tell
    "duplicate",
    "worse",
    "notice",  # other, lesser text; it is a retraction if a later poll confirms it
]
Reason = Literal[
    "corrected", "completed", "reextracted", "replaced", "withdrawn", "restored"
]


@dataclass(kw_only=True)
class Fetch:
    record: dict[str, Any]  # judging it settles its `id`, `revision` and reason
    asked: str  # the key of the URL that led to it
    poll_started: float
    keys: Sequence[str] = ()  # of all its URLs
    known_id: str | None = None  # of a story that it has proved to be
    options: str = ""
    openings: list[str] | None = None
    text_nodes: Callable[[], list[str]] = list
    is_attributed: bool = False
    is_confirmed: bool = False  # an earlier poll met the same notice
    is_forced: bool = False  # by --recheck


class Judgement(NamedTuple):
    verdict: Verdict
    story: StoryState  # as it stands once the verdict is carried out
    reason: Reason | None = None

    @property
    def is_news(self) -> bool:
        return self.verdict in ("new", "updated")


class Comparison:
    """It saves nothing but what it learns about the site, and a story's new reading."""

    def __init__(
        self, state: State, fetch: Fetch, fetched: StoryState, known: StoryState
    ) -> None:
        self._state, self._fetch, self._new, self._old = state, fetch, fetched, known
        self._is_home = known.home in (fetched.home, fetch.asked)
        self._is_upgrade = fetched.extractor != known.extractor
        self._is_read_anew = self._is_upgrade or known.options not in (
            "",
            fetch.options,
        )

    def judge(self, asked: UrlState | None) -> Judgement:
        new, old = self._new, self._old
        if not old.content_hash or new.withdrawn > old.withdrawn:
            reason: Reason = "replaced" if old.is_wall else "corrected"
            return self._revision("withdrawn" if new.withdrawn else reason)
        is_of_this_poll = old.written >= self._fetch.poll_started
        is_same = new.content_hash == old.content_hash and new.complete <= old.complete
        seen_here = (asked and asked.content_hash) or ""
        if not old.withdrawn and (
            is_same or (old.complete and seen_here[:HASH_LENGTH] == new.content_hash)
        ):
            if is_of_this_poll or not (self._is_home or (asked and asked.story)):
                return Judgement("duplicate", old)
            return self._same() if is_same else Judgement("unchanged", old)
        is_fuller = new.pages > old.pages or new.complete > old.complete
        # Two editions, or two fetches moments apart, differ a little.
        is_edition = not self._is_home and is_amp(self._fetch.record["url"])
        if (is_of_this_poll or is_edition) and not is_fuller:
            return Judgement(
                "worse" if revisions.is_worse(new, old) else "duplicate", old
            )
        return self._different()

    def _same(self) -> Judgement:
        if self._old.is_stale and self._fetch.is_forced:
            return self._revision("reextracted")
        slots = after_no_change(self._old.slots)
        extractor, options = self._new.extractor, self._new.options
        story = replace(self._old, slots=slots, extractor=extractor, options=options)
        return Judgement("unchanged", story)

    def _different(self) -> Judgement:
        new, old = self._new, self._old
        if new.attributed > old.attributed and not revisions.is_related(new, old):
            return self._revision("replaced")  # what we had was a wall, or the like
        recent = self._state.recent(old.id)
        edits = edits_between(recent.record, self._fetch.record) if recent else None
        is_comparable = new.complete == old.complete and not old.withdrawn
        if recent and edits is not None and self._is_read_anew and is_comparable:
            authors = self._authors(recent, edits)
            edits = [e for e, a in zip(edits, authors, strict=True) if a == "newsroom"]
            if not edits:
                is_unclear = "unclear" in authors
                return self._revision("reextracted") if is_unclear else self._reread()
        if revisions.is_worse(new, old) or revisions.is_stand_in(new, old):
            if not (self._is_home and revisions.may_be_retraction(new, old)):
                return Judgement("worse", old)
            is_confirmed = self._fetch.is_confirmed
            return (
                self._revision("corrected")
                if is_confirmed
                else Judgement("notice", old)
            )
        if old.withdrawn:
            return self._revision("restored")
        is_unlocked = old.paywalled > new.paywalled and new.length > old.length
        is_fuller = new.complete or new.pages > old.pages
        if is_unlocked or (is_fuller and not old.complete):
            return self._revision("completed")
        if edits is None:  # its text is no longer kept
            is_ours = self._is_read_anew and not revisions.was_edited(new, old)
            return self._revision("reextracted" if is_ours else "corrected")
        return self._edited(edits)

    def _authors(self, recent: Recent, edits: Sequence[Edit]) -> list[str]:
        if revisions.was_edited(self._new, self._old) and self._old.modified:
            return ["newsroom"] * len(edits)
        old_page = None if recent.openings is None else set(recent.openings)
        new_page = set(self._fetch.openings or ())
        evidence = old_page, new_page, self._is_upgrade, self._fetch.text_nodes
        return [author_of(one, *evidence) for one in edits]

    def _edited(self, edits: Sequence[Edit]) -> Judgement:
        site = site_key(self._fetch.record["url"])
        volatility = Volatility(self._state, site, self._old, self._fetch.is_forced)
        volatility.judge(edits)
        if volatility.is_news or not edits:
            self._new.slots = volatility.slots
            return self._revision("corrected")
        story = replace(self._old, slots=volatility.slots)
        if volatility.is_held:
            return Judgement("held", story)
        if self._is_read_anew:
            self._old = story
            return self._reread()
        return Judgement("unchanged", story)

    def _reread(self) -> Judgement:
        """Our reading alone has changed. Unasked, it only becomes the new baseline."""
        if self._fetch.is_forced:
            return self._revision("reextracted")
        new, old, fetch = self._new, self._old, self._fetch
        self._state.save_recent(old.id, Recent(fetch.record, fetch.openings))
        kept = "home", "revision", "written", "journal", "end", "slots"
        story = replace(
            new, is_stale=True, **{name: getattr(old, name) for name in kept}
        )
        return Judgement("unchanged", story)

    def _revision(self, reason: Reason) -> Judgement:
        if not self._old.revision:
            return Judgement("new", self._new)
        return Judgement("updated", self._new, reason)
