"""Brings the state into line with the output, after a crash, a move or its own loss."""

import logging
import socket
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from time import monotonic, time
from typing import Any
from uuid import uuid4

from newsclip.config import Config
from newsclip.discovery.sites import default_name
from newsclip.harvest.revisions import remember_story, story_of
from newsclip.harvest.schedule import DAY, next_recheck
from newsclip.records.reader import RecordReader
from newsclip.storage import BrokenPipe, State, StorageError, StoryState, UrlState
from newsclip.storage.journal import Journal, dated_siblings
from newsclip.storage.values import VERSION, Recent
from newsclip.text.dates import timestamp
from newsclip.urls.identity import address_key

logger = logging.getLogger(__name__)

_LINES_AT_A_TIME = 2_000
_FILES_SEARCHED = 20_000
# The output does not say whether a last recheck that fell due so lately was made.
_PERHAPS_OWED = 3 * DAY


class Recovery:
    """A note for each output says how it begins, and how much of it is known."""

    def __init__(
        self,
        state: State,
        journal: Journal | None,
        config: Config,
        outlets: dict[str, str],  # names, by the default name of each start URL
    ) -> None:
        self._state, self._config, self._outlets = state, config, outlets
        self._journal = journal if journal and journal.is_file else None
        self._pipe = None if self._journal else journal
        self._is_upgrade = False
        self.tag = uuid4().hex[:12]  # names this file; a successor gets another

    def begin(self) -> None:
        if is_first := not self._state.note("format", "version"):
            self._begin_state()
        if self._journal:
            self.tag = self._absorb(self._journal)
            self.note_progress()
        self.absorb_abandoned()
        if is_first:
            self._state.save_note("format", "version", VERSION)
            self._is_upgrade = False

    def note_progress(self) -> None:
        if self._journal:
            self._save_note(self._journal, self.tag, is_open=True)

    def finish(self, failure: StorageError | None) -> None:
        """Nobody knows how much of a broken pipe was read, so all is due again."""
        if self._pipe:
            try:
                self._pipe.confirm_read()
            except BrokenPipe:
                self._retract(self.tag, 0)
                raise
        if self._journal and not failure:
            self._journal.sync()
            self._save_note(self._journal, self.tag, is_open=False)

    def absorb_abandoned(self, patience: float = 0.0) -> None:
        """Read this machine's outputs whose runs were killed, such as yesterday's.

        `patience` is how many seconds to wait, in all, for their locks.
        """
        deadline, own = monotonic() + patience, self._journal and self._journal.name
        for name, note in self._state.notes("journals").items():
            host, _, place = name.partition(":")
            if host != socket.gethostname() or name == own:
                continue
            if not (path := Path(place)).is_file():
                self._absorb_moved(path, note)
                self._state.save_note("journals", name, None)
            elif note["open"]:
                wait = deadline - monotonic()
                with suppress(StorageError), closing(Journal(path, wait)) as journal:
                    self._save_note(journal, self._absorb(journal), is_open=False)

    def _begin_state(self) -> None:
        """A new state learns from dated outputs. One of version 1 gains texts."""
        state, config, journal = self._state, self._config, self._journal
        if names := state.notes("journals"):
            self._is_upgrade = True
            state.requeue_urls()
            expires = time() + config.recheck_days * DAY
            for section in ("twins", "passages"):
                state.save_notes(section, state.notes(section), expires)
            noted = (Path(name.partition(":")[2]) for name in names)
            oldest = time() - config.recheck_days * DAY
            paths = [p for p in noted if p.is_file() and p.stat().st_mtime > oldest]
        elif journal and (config.state or config.redis_url):
            if paths := dated_siblings(journal.path):
                message = "The state is new, and learns from %d files dated like %s"
                logger.warning(message, len(paths), journal.path)
        else:
            return
        for path in paths:
            if not journal or path != journal.path.absolute():
                with suppress(OSError):
                    self._learn_all(((r, 0) for r in RecordReader().read(path)), "")

    def _absorb(self, journal: Journal) -> str:
        note = self._state.note("journals", journal.name) or self._find_note(journal)
        is_same_file = note and journal.head and _begins_alike(note, journal)
        if note and note.get("inode") != journal.inode:
            self._absorb_moved(journal.path, note)
        was_torn = journal.mend()
        tag, start = uuid4().hex[:12], 0
        if is_same_file:
            tag, start = note["tag"], note["end"]
        if start > journal.size:
            # Whole lines that are gone after a clean run were removed on purpose.
            if was_torn or note["open"]:
                self._retract(tag, journal.size)
            start = 0
        is_usable = journal.starts_line_at(start) and not self._is_upgrade
        self._replay(journal, tag, start if is_usable else 0)
        return str(tag)

    def _absorb_moved(self, path: Path, note: dict[str, Any]) -> None:
        """A killed run's last line may be unknown, so its file is sought nearby."""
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

    def _find_note(self, journal: Journal) -> Any:
        """The folder may have moved, or the host been renamed, as containers are."""
        for name, note in self._state.notes("journals").items() if journal.head else ():
            is_namesake = note["head"] and Path(name).name == journal.path.name
            if is_namesake and _begins_alike(note, journal):
                self._state.save_note("journals", name, None)
                return note
        return None

    def _retract(self, tag: str, size: int) -> None:
        """Have the stories whose lines were lost fetched and written again."""
        for story in self._state.stories_after(tag, size):
            with self._state.exclusively("recovery"):
                story.revision -= 1
                story.content_hash, story.end = "", 0
                self._state.save_story(story)
                for url in self._state.urls([story.home]).values():
                    url.validators, url.content_hash = [], None
                    url.due, url.attempts = 0, 0
                    self._state.save_urls([url])

    def _replay(self, journal: Journal, tag: str, start: int) -> None:
        if strangers := self._learn_all(journal.records(start), tag):
            message = "%s has %d lines that are not records; they are left as they are"
            logger.warning(message, journal.path, strangers)

    def _learn_all(self, lines: Iterator[tuple[dict[str, Any], int]], tag: str) -> int:
        """Return how many lines are not records."""
        strangers = 0
        while batch := list(islice(lines, _LINES_AT_A_TIME)):
            with self._state.exclusively("recovery"):
                for record, end in batch:
                    try:
                        story = story_of(record)
                    except (KeyError, TypeError, AttributeError, ValueError):
                        strangers += 1
                        continue
                    story.journal, story.end = tag, end
                    self._learn(story, record)
        return strangers

    def _learn(self, story: StoryState, record: dict[str, Any]) -> None:
        known = self._state.story(story.id)
        if known and known.revision + known.is_retired > story.revision:
            return
        until = story.written + self._config.recheck_days * DAY
        story.slots = known.slots if known else {}
        recent = Recent(record, None)
        lately = time() - (_PERHAPS_OWED if self._config.recheck_days else 0)
        remember_story(self._state, story, recent, until if until > lately else None)
        urls = {address_key(u): u for u in (record["url"], *record.get("pages", ()))}
        stored = self._state.urls(list(urls))
        is_tied = story.home in stored and stored[story.home].story
        if known and known.revision == story.revision and is_tied:
            return
        site = default_name(record["url"])
        outlet = self._outlets.get(site, site)
        pages = [stored.get(key) or UrlState(key, urls[key], outlet) for key in urls]
        for page in pages:
            page.kind, page.story = "alias", story.id
            page.checked, page.due, page.is_retired = story.written, None, False
            page.url, page.outlet = urls[page.key], page.outlet or outlet
        home = pages[0]
        home.kind, home.content_hash, home.due = "story", None, 0
        home.born = min(timestamp(record.get("published")) or time(), story.written)
        if story.complete:
            home.content_hash = None if story.withdrawn else story.content_hash
            is_young = next_recheck(home.born, lately, self._config)
            home.due = is_young and next_recheck(home.born, story.written, self._config)
        self._state.save_urls(pages)

    def _save_note(self, journal: Journal, tag: str, is_open: bool) -> None:
        note = {"tag": tag, "end": journal.size, "open": is_open}
        note |= {"head": journal.head.decode("latin-1"), "inode": journal.inode}
        self._state.save_note("journals", journal.name, note)


def _begins_alike(note: dict[str, Any], journal: Journal) -> bool:
    head = note["head"].encode("latin-1")
    return bool(head.startswith(journal.head) or journal.head.startswith(head))
