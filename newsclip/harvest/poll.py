"""One pass over one outlet: its queue, its visits and its counts."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from time import monotonic, time
from typing import Any, TypeVar
from uuid import uuid4
from weakref import WeakSet

from scrapy import Request
from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.harvest.knowledge import StoredKnowledge
from newsclip.harvest.policy import admission, pages, priorities
from newsclip.harvest.policy.health import Flag
from newsclip.harvest.policy.outlet import NO_LIMIT, Outlet
from newsclip.harvest.policy.visit import Ask, Effects, Knowledge, Visit
from newsclip.harvest.probes import Probes
from newsclip.harvest.report import STORY_COUNTS
from newsclip.harvest.writer import Writer
from newsclip.monitoring.secrets import without_keys
from newsclip.reasons import Reason
from newsclip.storage import Storage, Task
from newsclip.storage.tables import OUTLET_REPORTS
from newsclip.urls.identity import address_key

logger = logging.getLogger(__name__)

T = TypeVar("T")
Rule = Callable[[Knowledge], T]


class Poll:
    def __init__(
        self, crawler: Crawler, outlet: Outlet, writer: Writer, last: "Poll | None"
    ) -> None:
        storage, after = Storage.of(crawler), last.started if last else 0
        self.outlet, self._state, self._writer = outlet, storage.state, writer
        self._queue = storage.frontier.open_queue(outlet.key, after)
        self.started: float = self._queue.started
        self.is_overdue = False  # the outlet's next poll is due
        self.has_ended = self.was_stopped = False
        self.flags: list[Flag] = []
        self.last_failure: str | None = None
        self._crawler, self._probes = crawler, Probes(crawler)
        self.was_flagged = bool(
            (self._state.get(OUTLET_REPORTS, outlet.name) or {}).get("flags")
        )
        self._visits: dict[Task, Visit] = {}
        self._revisits: dict[str, Task] = {}  # that came while their URL was busy
        self._settled: WeakSet[Visit] = WeakSet()
        self._streaks, self._in_stats = admission.Streaks(), Counter[str]()
        self._began = monotonic()
        self._discovery_time: float | None = None  # seconds until its first story
        self._is_queued = False  # else another scheduler takes its requests
        self._is_full = False  # it has reached its limit of new stories
        self._add_to_stats(dict.fromkeys(STORY_COUNTS, 0))

    def known(self, *, may_ask: bool = True) -> Knowledge:
        page = self._probes.answer if may_ask else self._probes.answer_at_once
        counts, key = self._queue.counts, self.outlet.key
        return StoredKnowledge(self._state, key, time(), counts, page, self.was_flagged)

    async def decide(self, visit: Visit, rule: Rule[T]) -> T:
        """Run a rule, and again after fetching each page that it asks for."""
        while True:
            try:
                return rule(self.known())
            except Ask as ask:
                url = ask.url
            await self._probes.fetch(visit, url)
            self.apply(pages.read_probe(visit, url, self.known(may_ask=False)))

    def apply(self, effects: Effects) -> None:
        self._writer.apply(effects, self.outlet.key)
        self.carry_out(effects)

    def settle(
        self, visit: Visit, effects: Effects, *, is_stored: bool = False
    ) -> None:
        """Apply the effects with which a visit ends."""
        self._settled.add(visit)
        (self.carry_out if is_stored else self.apply)(effects)
        self._streaks = self._streaks.after(visit.task, effects.counts)
        if effects.failure:
            url, (reason, message) = visit.task.url, effects.failure
            shown = (without_keys(one, self.outlet.site.urls) for one in (url, message))
            self.last_failure = ": ".join(shown)
            level = logging.WARNING if visit.task.role == "start" else logging.INFO
            logger.log(level, "Could not harvest %s", self.last_failure)
            name, reason = self.outlet.name, str(reason)
            self.send(signals.story_failed, url=url, reason=reason, outlet=name)

    def is_settled(self, visit: Visit) -> bool:
        return visit in self._settled

    def carry_out(self, effects: Effects) -> None:
        """Count and queue what stored effects ask for."""
        counts = effects.counts.copy()
        for name, keys in effects.distinct:
            counts[name] += self._queue.mark_seen([f"{name} {key}" for key in keys])
        self._count(counts)
        if self._is_queued:
            self._push(effects.tasks)
            revisits = {address_key(task.url): task for task in effects.revisits}
            for key in revisits.keys() & self._busy_keys():
                self._revisits[key] = revisits.pop(key)
            self._push(list(revisits.values()), turn=uuid4().hex)
        else:
            for request in self.requests_for(effects.tasks):
                self._crawler.engine.crawl(request)

    def requests_for(self, tasks: Iterable[Task]) -> list[Request]:
        known, spider = self.known(), self._crawler.spider
        visits = (
            admission.visit_for(self.outlet, t, self.started, known) for t in tasks
        )
        return [spider.make_request(visit) for visit in visits]  # type: ignore[union-attr]

    def start_tasks(self) -> list[Task]:
        return [
            Task("start", url, priorities.START, 0) for url in self.outlet.site.urls
        ]

    def begin_queue(self) -> None:
        """Queue the start URLs and all that is due, for `next_visit` to serve."""
        self._is_queued, config = True, self.outlet.config
        until = math.inf if config.recheck else time()
        due = self._state.due_urls(
            self.outlet.key, config.max_site_urls or NO_LIMIT, until
        )
        self._push([*self.start_tasks(), *map(priorities.backlog_task_for, due)])

    def next_visit(self) -> Visit | None:
        """Return the next visit, if one can begin now."""
        outlet, busy = self.outlet, self._visits.values()
        if len(busy) >= outlet.max_visits or any(map(admission.decides_order, busy)):
            return None
        new = (counts := self._queue.counts())["new"]
        if reason := self._reason_to_stop(counts):
            self._defer(reason)
        while (self._is_full or new + len(busy) < outlet.limit) and (
            task := self._queue.pop()
        ):
            if self._is_full and task.priority != priorities.RECHECK:
                self._defer(Reason.LIMIT, task)
            elif task not in self._visits and (visit := self._admit(task)):
                return self._visits.setdefault(task, visit)
        return None

    def end_visit(self, visit: Visit) -> None:
        if visit not in self._settled:  # another component dropped it, so it stays due
            self._count({f"dropped/{Reason.IGNORED}": 1})
        del self._visits[visit.task]
        if revisit := self._revisits.pop(address_key(visit.task.url), None):
            self._push([revisit], turn=uuid4().hex)
        self._queue.done(visit.task)

    def is_done(self) -> bool:
        return not self._visits and self._queue.is_drained()

    def end(self, *, is_whole: bool) -> Counter[str]:
        """Return the counts of all workers, and bring the stats up to them."""
        self.has_ended, self.was_stopped = True, not is_whole
        self._probes.forget()
        counts = self._queue.counts()
        self._add_to_stats(counts - self._in_stats)
        return counts

    def send(self, signal: object, **arguments: Any) -> None:
        spider = self._crawler.spider
        self._crawler.signals.send_catch_log(signal, spider=spider, **arguments)

    def _admit(self, task: Task) -> Visit | None:
        known, outlet = self.known(), self.outlet
        key = address_key(task.url)
        if (
            task.role in ("entry", "link") and key in self._busy_keys()
        ):  # as a link and an entry
            self._queue.done(task)
            return None
        if refusal := admission.admit(outlet, task, self.started, self._streaks, known):
            self.apply(refusal)
            self._queue.done(task)
            return None
        self._count({"requests": 1})
        if task.role in ("entry", "link") and self._discovery_time is None:
            self._discovery_time = monotonic() - self._began
        return admission.visit_for(outlet, task, self.started, known)

    def _reason_to_stop(self, counts: Counter[str]) -> Reason | None:
        if counts["new"] >= self.outlet.limit and not self._is_full:
            return Reason.LIMIT
        # Stories get at least half of the time, however slow the outlet's feeds are.
        spent, discovery = monotonic() - self._began, self._discovery_time
        if self.is_overdue and discovery is not None and spent > 2 * discovery:
            return Reason.NEXT_POLL
        return admission.reason_to_stop(self.outlet, counts, self._streaks)

    def _defer(self, reason: Reason, *popped: Task) -> None:
        """Leave the queue for a later poll. Rechecks go on past the limit."""
        tasks = [*popped, *self._queue.abandon()]
        for task in popped:
            self._queue.done(task)
        if reason == Reason.LIMIT:
            self._is_full = True
            self._push(
                [t for t in tasks if t.priority == priorities.RECHECK], uuid4().hex
            )
            tasks = [task for task in tasks if task.priority != priorities.RECHECK]
        busy = self._busy_keys()
        tasks = [task for task in tasks if address_key(task.url) not in busy]
        self.apply(
            admission.defer(self.outlet, tasks, reason, self.started, self.known())
        )

    def _busy_keys(self) -> set[str]:
        return {address_key(task.url) for task in self._visits}

    def _push(self, tasks: list[Task], turn: str = "") -> None:
        """A task is queued once in each turn. A link moves up if a feed names it."""
        if tasks:
            self._queue.push({f"{turn}{t.role} {address_key(t.url)}": t for t in tasks})

    def _count(self, amounts: Mapping[str, int]) -> None:
        if amounts := {name: amount for name, amount in amounts.items() if amount}:
            self._queue.count(amounts)
            self._add_to_stats(amounts)

    def _add_to_stats(self, amounts: Mapping[str, int]) -> None:
        self._in_stats.update(amounts)
        for name, amount in amounts.items():
            if name in STORY_COUNTS:
                self._crawler.stats.inc_value(f"newsclip/stories/{name}", amount)
            elif name.startswith(("failed/", "dropped/", "deferred/")):
                self._crawler.stats.inc_value(f"newsclip/{name}", amount)
