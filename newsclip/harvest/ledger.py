"""Writes each story, and each revision of it, exactly once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from itemadapter import ItemAdapter
from scrapy.utils.serialize import ScrapyJSONEncoder

from newsclip import signals
from newsclip.harvest.policy.stories import Drop, dropped
from newsclip.harvest.policy.visit import Effects, Record, Visit
from newsclip.harvest.poll import Poll, Rule
from newsclip.harvest.recovery import Recovery
from newsclip.harvest.writer import Writer
from newsclip.records.output import to_line
from newsclip.storage import State, StorageError
from newsclip.storage.journal import Journal
from newsclip.urls import site_key

_DYING = 5.0  # seconds; a killed worker may lose Redis before it lets go of its output


class Ledger:
    """A line is written before the state hears of it. `Recovery` bridges a crash."""

    def __init__(
        self, state: State, writer: Writer, output: Journal | None, recovery: Recovery
    ) -> None:
        self._state, self._writer = state, writer
        self._output, self._recovery = output, recovery
        # After a failure the state may lag behind the output, so writing ends.
        self.failure: StorageError | None = None

    def commit(
        self,
        poll: Poll,
        visit: Visit,
        rule: Rule[Effects],
        offered: Record,
        item: Any,
    ) -> bool:
        """Decide again with other workers locked out, and then write the item.

        `offered` is the record as the pipelines got it. With no item, they stored it.
        """
        with self._exclusively(offered):
            effects = rule(poll.known(may_ask=False))
            if record := effects.record:
                self._state.confirm_intact()  # a store that lost its data knows none
                if item is not None:
                    (line := ItemAdapter(item)).update(differences(offered, record))
                    self.append(line)
                place = self._recovery.tag, self._output.size if self._output else 0
                story = effects.stories[record["id"]]
                effects.stories[story.id] = story._replace(
                    output=place[0], end=place[1]
                )
            self._writer.apply(effects, poll.outlet.key)
            self._recovery.note_progress()
        poll.settle(visit, effects, is_stored=True)
        if record:
            signal = (
                signals.story_revised
                if record["revision"] > 1
                else signals.story_written
            )
            poll.send(signal, item=record if item is None else item)
        return bool(record)

    def drop(
        self, poll: Poll, visit: Visit, rule: Rule[Effects], offered: Record, drop: Drop
    ) -> None:
        """Remember a story that a pipeline has refused."""
        with self._exclusively(offered):
            effects = rule(known := poll.known(may_ask=False))
            if effects.record:
                effects = dropped(effects, drop, known)
            self._writer.apply(effects, poll.outlet.key)
        poll.settle(visit, effects, is_stored=True)

    def append(self, line: Mapping[str, Any]) -> None:
        if self.failure:
            raise self.failure
        if self._output:
            self._output.append(to_line(line, ScrapyJSONEncoder))

    @contextmanager
    def _exclusively(self, record: Record) -> Iterator[None]:
        if self.failure:
            raise self.failure
        with self._state.exclusively(site_key(record["url"])) as holder_died:
            if holder_died:
                self._recovery.absorb_abandoned(_DYING)
            yield


def differences(old: Record, new: Record) -> dict[str, Any]:
    return {name: value for name, value in new.items() if value != old.get(name)}
