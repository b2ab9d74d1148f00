"""Brings the state into line with the output, after a crash, a torn line, a move or the state's loss."""

import logging
import socket
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from time import monotonic, time
from typing import Any
from uuid import uuid4

from newsclip.config import Config
from newsclip.discovery.sites import default_name
from newsclip.harvest.journal import Journal
from newsclip.harvest.revisions import remember_story, story_of
from newsclip.harvest.schedule import next_recheck, timestamp
from newsclip.storage import Address, State, StorageError, Story
from newsclip.urls.identity import address_key

logger = logging.getLogger(__name__)

_LINES_AT_A_TIME = 2_000
_FILES_SEARCHED = 20_000


class Recovery:
    """For each output, a note in the state says how it begins and how much of it the state has heard of."""

    def __init__(
        self,
        state: State,
        journal: Journal | None,
        config: Config,
        outlets: dict[str, str],
    ) -> None:
        self._state, self._config = state, config
        self._journal = journal if journal and journal.is_file else None
        self._outlets = outlets  # by the default name of each start URL
        self.tag = ""  # names this file in its stories; a successor at the same path gets another

    def begin(self) -> None:
        if self._journal:
            self.tag = self._absorb(self._journal)
            self.note_progress()
        self.absorb_abandoned()

    def note_progress(self) -> None:
        if self._journal:
            self._save_note(self._journal, self.tag, is_open=True)

    def finish(self) -> None:
        if self._journal:
            self._journal.sync()
            self._save_note(self._journal, self.tag, is_open=False)

    def absorb_abandoned(self, patience: float = 0.0) -> None:
        """The outputs on this machine whose runs were killed: yesterday's dated file, or a neighbour's.

        `patience` is how many seconds to wait, in all, for their locks.
        """
        deadline = monotonic() + patience
        for name, note in self._state.notes("journals").items():
            host, _, path = name.partition(":")
            if host != socket.gethostname() or (
                self._journal and name == self._journal.name
            ):
                continue
            if not Path(path).is_file():
                self._absorb_moved(Path(path), note)
                self._state.save_note("journals", name, None)
            elif note["open"]:
                with (
                    suppress(StorageError),
                    closing(Journal(Path(path), deadline - monotonic())) as journal,
                ):
                    self._save_note(journal, self._absorb(journal), is_open=False)

    def _absorb(self, journal: Journal) -> str:
        note = self._state.note("journals", journal.name) or self._note_from_elsewhere(
            journal
        )
        is_same_file = bool(note and journal.head and _begins_alike(note, journal))
        if note and note.get("inode") != journal.inode:
            self._absorb_moved(journal.path, note)
        was_torn = journal.mend()
        tag, start = (
            (note["tag"], note["end"]) if is_same_file else (uuid4().hex[:12], 0)
        )
        if start > journal.size:
            # Whole lines that are gone after a clean run were removed by the user, who does not want them.
            if was_torn or note["open"]:
                self._retract(tag, journal.size)
            start = 0
        self._replay(journal, tag, start if journal.starts_line_at(start) else 0)
        return str(tag)

    def _absorb_moved(self, path: Path, note: dict[str, Any]) -> None:
        """A killed run's last line may be unknown to the state. Its file is sought near its old place."""
        if not note["open"]:
            return
        folder = path.absolute().parent
        nearby = chain(folder.glob("*"), folder.glob("*/*"), folder.parent.glob("*/*"))
        for other in islice(nearby, _FILES_SEARCHED):
            with suppress(OSError, StorageError):
                if other.is_file() and other.stat().st_ino == note.get("inode"):
                    with closing(Journal(other, patience=0)) as moved:
                        if _begins_alike(note, moved):
                            self._replay(moved, note["tag"], note["end"])
                            return

    def _note_from_elsewhere(self, journal: Journal) -> Any:
        """The folder may have moved, or the machine's name changed, as a container's does at each run."""
        notes = self._state.notes("journals").items() if journal.head else ()
        for name, note in notes:
            if (
                note["head"]
                and Path(name).name == journal.path.name
                and _begins_alike(note, journal)
            ):
                self._state.save_note("journals", name, None)
                return note
        return None

    def _retract(self, tag: str, size: int) -> None:
        """Have the stories whose lines were lost fetched and written again."""
        for story in self._state.stories_after(tag, size):
            with self._state.exclusively("recovery"):
                story.revision, story.content_hash, story.end = (
                    story.revision - 1,
                    "",
                    0,
                )
                self._state.save_story(story)
                for address in self._state.addresses([story.home]).values():
                    address.etag = address.last_modified = address.content_hash = None
                    address.due, address.attempts = 0, 0
                    self._state.save_addresses([address])

    def _replay(self, journal: Journal, tag: str, start: int) -> None:
        lines, strangers = journal.records(start), 0
        while batch := list(islice(lines, _LINES_AT_A_TIME)):
            with self._state.exclusively("recovery"):
                for record, end in batch:
                    try:
                        story = story_of(record or {})
                    except (KeyError, TypeError, AttributeError, ValueError):
                        strangers += 1
                        continue
                    story.journal, story.end = tag, end
                    self._learn(story, record or {})
        if strangers:
            logger.warning(
                "%s has %d lines that are not records; they are left as they are",
                journal.path,
                strangers,
            )

    def _learn(self, story: Story, record: dict[str, Any]) -> None:
        known = self._state.story(story.id)
        if known and known.revision > story.revision:
            return
        remember_story(self._state, story, record)
        urls = {
            address_key(url): url
            for url in (record["url"], *(record.get("pages") or ()))
        }
        stored = self._state.addresses(list(urls))
        if (
            known
            and known.revision == story.revision
            and story.home in stored
            and stored[story.home].story
        ):
            return
        site = default_name(record["url"])
        addresses = [
            stored.get(key) or Address(key, url, self._outlets.get(site, site))
            for key, url in urls.items()
        ]
        for address in addresses:
            address.kind, address.story, address.checked, address.due = (
                "alias",
                story.id,
                story.written,
                None,
            )
        home = addresses[0]
        home.kind, home.content_hash = (
            "story",
            story.content_hash if story.complete else None,
        )
        home.born = min(
            timestamp(record.get("published")) or story.written, story.written
        )
        home.due = (
            next_recheck(home.born, story.written, self._config)
            if story.complete
            else 0
        )
        if story.complete and next_recheck(home.born, time(), self._config) is None:
            home.due = None
        self._state.save_addresses(addresses)

    def _save_note(self, journal: Journal, tag: str, is_open: bool) -> None:
        note = {
            "tag": tag,
            "head": journal.head.decode("latin-1"),
            "end": journal.size,
            "open": is_open,
        }
        self._state.save_note("journals", journal.name, note | {"inode": journal.inode})


def _begins_alike(note: dict[str, Any], journal: Journal) -> bool:
    head = note["head"].encode("latin-1")
    return bool(head.startswith(journal.head) or journal.head.startswith(head))
