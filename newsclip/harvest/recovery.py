"""Brings the state into line with the output, after a crash, a move or its own loss."""

import logging
import socket
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from time import monotonic, time
from typing import Any
from uuid import uuid4

from newsclip.config import Config
from newsclip.discovery.sites import default_name
from newsclip.harvest.knowledge import StoredKnowledge
from newsclip.harvest.policy import schedule
from newsclip.harvest.policy.identity import hints_for, story_of
from newsclip.harvest.policy.outlet import Outlet
from newsclip.harvest.policy.stories import recall
from newsclip.harvest.policy.visit import Effects, saving
from newsclip.harvest.writer import Writer
from newsclip.records.reader import RecordReader
from newsclip.storage import BrokenPipe, State, StorageError
from newsclip.storage.journal import Journal, dated_siblings
from newsclip.storage.tables import FORMAT, OUTPUTS, RECENT, STORIES
from newsclip.storage.values import DAY, StoryFate
from newsclip.text.dates import timestamp

logger = logging.getLogger(__name__)

_LINES_AT_A_TIME = 2_000


class Recovery:
    """A note for each output says how it begins, and how much of it is known."""

    def __init__(
        self,
        state: State,
        writer: Writer,
        journal: Journal | None,
        config: Config,
        outlets: Sequence[Outlet],
    ) -> None:
        self._state, self._writer, self._config = state, writer, config
        # A record names its outlet only if the user has, and else has its host.
        self._keys = {default_name(u): o.key for o in outlets for u in o.site.urls}
        self._keys |= {one.site.title: one.key for one in outlets if one.site.title}
        self._journal = journal if journal and journal.is_file else None
        self._pipe = None if self._journal else journal
        self._replays_all = False
        self.tag = uuid4().hex[:12]  # names this file; a successor gets another

    def begin(self) -> None:
        if rebuild := self._state.get(FORMAT, "rebuild"):
            self._rebuild(rebuild)
        if self._journal:
            self.tag = self._absorb(self._journal)
            self.note_progress()
        self.absorb_abandoned()
        self._state.put(FORMAT, {"rebuild": None})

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
        for name, note in self._state.scan(OUTPUTS):
            host, _, place = name.partition(":")
            if host != socket.gethostname() or name == own:
                continue
            if not (path := Path(place)).is_file():
                self._state.put(OUTPUTS, {name: None})
            elif note["open"]:
                wait = deadline - monotonic()
                with suppress(StorageError), closing(Journal(path, wait)) as journal:
                    self._save_note(journal, self._absorb(journal), is_open=False)

    def _rebuild(self, what: str) -> None:
        """Derive what a new or upgraded state lacks: hints, texts, or all."""
        config, journal, paths = self._config, self._journal, []
        self._index_stories()
        if what == "texts":
            self._replays_all, oldest = True, time() - config.recheck_days * DAY
            noted = (
                Path(name.partition(":")[2]) for name, _ in self._state.scan(OUTPUTS)
            )
            paths = [p for p in noted if p.is_file() and p.stat().st_mtime > oldest]
        elif what == "all" and journal and (config.state or config.redis_url):
            paths = dated_siblings(journal.path)
        if paths and journal and what == "all":
            message = "The state is new, and learns from %d files dated like %s"
            logger.warning(message, len(paths), journal.path)
        for path in paths:
            if not journal or path != journal.path.absolute():
                with suppress(OSError):
                    self._learn_all(((r, 0) for r in RecordReader().read(path)), "")

    def _index_stories(self) -> None:
        stories = self._state.scan(STORIES)
        while batch := list(islice(stories, _LINES_AT_A_TIME)):
            with self._state.exclusively("recovery"):
                for story_id, story in batch:
                    recent = self._state.get(RECENT, story_id)
                    record = recent.record if recent else {}
                    effects = hints_for(story._replace(id=story_id), record, None)
                    home = self._state.urls([story.home]).get(story.home)
                    if home and not home.is_retired:
                        fate = StoryFate(home.url, story.written, story.written)
                        effects.story_fates[home.key] = fate
                    else:
                        effects.passing_hints = {}
                    self._writer.apply(effects, home.outlet if home else "")

    def _absorb(self, journal: Journal) -> str:
        note = self._state.get(OUTPUTS, journal.name) or self._find_note(journal)
        is_same_file = note and journal.head and _begins_alike(note, journal)
        was_torn = journal.mend()
        tag, start = uuid4().hex[:12], 0
        if note and is_same_file:
            tag, start = note["tag"], note["end"]
        if start > journal.size:
            # Whole lines that are gone after a clean run were removed on purpose.
            if was_torn or (note and note["open"]):
                self._retract(tag, journal.size)
            start = 0
        is_usable = journal.starts_line_at(start) and not self._replays_all
        self._replay(journal, tag, start if is_usable else 0)
        return str(tag)

    def _find_note(self, journal: Journal) -> Any:
        """The folder may have moved, or the host been renamed, as containers are."""
        for name, note in self._state.scan(OUTPUTS) if journal.head else ():
            is_namesake = note["head"] and Path(name).name == journal.path.name
            if is_namesake and _begins_alike(note, journal):
                self._state.put(OUTPUTS, {name: None})
                return note
        return None

    def _retract(self, tag: str, size: int) -> None:
        """Have the stories whose lines were lost fetched and written again."""
        for _, story in self._state.scan(STORIES, tag):
            if story.output == tag and story.end > size:
                story = story._replace(
                    revision=story.revision - 1, content_hash="", end=0
                )
                homes = self._state.urls([story.home]).values()
                due = (
                    schedule.made_due(u._replace(validators=()), time()) for u in homes
                )
                self._writer.apply(
                    saving(*due) + Effects(stories={story.id: story}), ""
                )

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
                        self._learn(record, tag, end)
                    except (KeyError, TypeError, AttributeError, ValueError):
                        strangers += 1
        return strangers

    def _learn(self, record: dict[str, Any], tag: str, end: int) -> None:
        site, now = default_name(record["url"]), time()
        outlet = self._keys.get(record.get("outlet") or "") or self._keys.get(
            site, site
        )
        story = story_of(record, min(timestamp(record.get("fetched_at")) or now, now))
        story = story._replace(output=tag, end=end)
        known = StoredKnowledge(self._state, outlet, now)
        self._writer.apply(recall(record, story, self._config, known), outlet)

    def _save_note(self, journal: Journal, tag: str, is_open: bool) -> None:
        note = {"tag": tag, "end": journal.size, "open": is_open}
        note |= {"head": journal.head.decode("latin-1")}
        self._state.put(OUTPUTS, {journal.name: note})


def _begins_alike(note: dict[str, Any], journal: Journal) -> bool:
    head = note["head"].encode("latin-1")
    return bool(head.startswith(journal.head) or journal.head.startswith(head))
