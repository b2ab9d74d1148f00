"""Writes each story, and each correction of it, exactly once."""

from collections.abc import Sequence
from time import time
from typing import Any, Literal, NamedTuple

from newsclip.harvest.journal import Journal
from newsclip.harvest.recovery import Recovery
from newsclip.harvest.revisions import (
    is_edition_of,
    is_successor_of,
    is_worse,
    remember_story,
    story_of,
)
from newsclip.output import to_line
from newsclip.storage import Address, State, Story
from newsclip.urls import site_key
from newsclip.urls.identity import digest, is_amp, story_id, twin_key

Verdict = Literal["new", "updated", "unchanged", "duplicate", "worse"]

_DYING = 5.0  # seconds; a killed worker may lose its connection before it lets go of its output


class Entered(NamedTuple):
    verdict: Verdict
    story: Story  # as it now stands


class Ledger:
    """The line goes to the output before the state hears of it; `Recovery` bridges a crash between."""

    def __init__(
        self,
        state: State,
        journal: Journal | None,
        recovery: Recovery,
        run_started: float,
    ) -> None:
        self._state, self._journal, self._recovery = state, journal, recovery
        self._run_started = run_started

    def enter(self, record: dict[str, Any], asked: str, keys: Sequence[str]) -> Entered:
        """Judge a record that was fetched at the key `asked`, settle its `id` and `revision`, and write it
        if it is news. `keys` are those of all its addresses."""
        fetched = story_of(record)
        with self._state.exclusively(site_key(record["url"])) as holder_died:
            if holder_died:
                self._recovery.absorb_abandoned(_DYING)
            addresses = self._state.addresses([fetched.home, asked, *keys])
            known = self._identify(fetched, record, asked, addresses)
            verdict = self._judge(fetched, known, addresses.get(asked), record["url"])
            if known and verdict != "updated":
                if asked == known.home != fetched.home and verdict == "unchanged":
                    known.home = fetched.home  # it has moved
                    self._state.save_story(known)
                return Entered(verdict, known)
            fetched.revision = known.revision + 1 if known else 1
            record.update(id=fetched.id, revision=fetched.revision)
            self._write(fetched, record)
        return Entered("new" if fetched.revision == 1 else "updated", fetched)

    def _identify(
        self,
        fetched: Story,
        record: dict[str, Any],
        asked: str,
        addresses: dict[str, Address],
    ) -> Story | None:
        """The story that this is a fetch of. Leaves in `fetched.id` its id, or else one that is free."""
        for known_id in dict.fromkeys(
            one.story for one in addresses.values() if one.story
        ):
            known = self._state.story(known_id)
            # Only a story's own address can take it to another site, and not one that once redirected to it.
            if not known or (
                asked != known.home
                and site_key(f"//{known.home}") != site_key(record["url"])
            ):
                continue
            if known.home == fetched.home or is_successor_of(fetched, known):
                fetched.id = known.id
                return known
        twin = self._state.note("twins", twin_key(record))
        # Where pages share a canonical address by mistake, all but the first fall back on their own.
        own_id = story_id(record["url"], None, "")
        for candidate in filter(
            None, (twin, fetched.id, own_id, digest("page", fetched.home))
        ):
            fetched.id = candidate
            known = self._state.story(candidate)
            if (
                known is None
                or known.home == fetched.home
                or is_edition_of(fetched, known)
            ):
                return known
        return known

    def _judge(
        self, fetched: Story, known: Story | None, asked: Address | None, url: str
    ) -> Verdict:
        if known is None:
            return "new"
        if not known.content_hash:
            return "updated"
        is_home = known.home == fetched.home or (
            asked is not None and asked.key == known.home
        )
        is_of_this_run = known.written >= self._run_started
        is_same = (
            fetched.content_hash == known.content_hash
            and fetched.complete <= known.complete
        )
        if is_same or (
            asked and asked.content_hash == fetched.content_hash and known.complete
        ):
            return (
                "unchanged"
                if (is_home or (asked and asked.story)) and not is_of_this_run
                else "duplicate"
            )
        if is_worse(fetched, known):
            return "worse"
        is_fuller = fetched.pages > known.pages or fetched.complete > known.complete
        # Two editions of a story, or two fetches moments apart, differ a little, and that is no correction.
        is_same_news = is_of_this_run or (not is_home and is_amp(url))
        return "duplicate" if is_same_news and not is_fuller else "updated"

    def _write(self, story: Story, record: dict[str, Any]) -> None:
        self._state.confirm_intact()  # to a store that has lost its data, every story is new
        story.written = time()
        if self._journal:
            self._journal.append(to_line(record))
            story.journal, story.end = self._recovery.tag, self._journal.size
        remember_story(self._state, story, record)
        self._recovery.note_progress()
