"""One run of a harvest: its stores, its output and its outlets, from opening to the closing report."""

from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import time
from typing import Any

from newsclip.config import Config, SettingError
from newsclip.discovery.durations import parse_since
from newsclip.discovery.sites import Site, SitesError, default_name
from newsclip.harvest import health
from newsclip.harvest.discovery import patterns_of
from newsclip.harvest.journal import Journal, is_stream
from newsclip.harvest.ledger import Entered, Ledger
from newsclip.harvest.outlet import Outlet, Visit
from newsclip.harvest.recovery import Recovery
from newsclip.output import utc_time
from newsclip.storage import Frontier, State, StorageError
from newsclip.storage.opening import default_state_path, open_stores
from newsclip.urls.identity import digest

REPORT_SCHEMA = 1

_WIDTH_WHEN_SPACED = (
    2  # visits in hand at an outlet with a delay: one being read, one awaiting its turn
)


class Harvest:
    """Opening it takes the locks and mends the output, or raises `StorageError` with nothing fetched."""

    state: State
    frontier: Frontier

    def __init__(
        self,
        sites: Sequence[Site],
        config: Config,
        *,
        depth: int,
        delay: float,
        width: int,
        overwrite: bool,
    ) -> None:
        """`depth` and `delay` serve where a site has none; `width` is how many visits an outlet may have."""
        self.failure: StorageError | None = None
        self.written = 0  # by this process
        self._report: dict[str, Any] | None = None
        try:
            since = parse_since(config.since) if config.since else None
        except SitesError as error:
            raise SettingError(f"NEWSCLIP_SINCE: {error}") from None
        with ExitStack() as resources:
            self._open(sites, config, resources, overwrite)
            self.outlets = {}
            for site in sites:
                is_spaced = delay if site.delay is None else site.delay
                own_width = min(width, _WIDTH_WHEN_SPACED) if is_spaced else width
                self.outlets[site.name] = outlet = Outlet(
                    site,
                    config,
                    self.state,
                    self.frontier,
                    since=since,
                    depth=depth,
                    width=own_width,
                )
                outlet.begin()
            self._resources = resources.pop_all()
        self._ready = deque(self.outlets.values())
        self._waiting: set[str] = set()

    def _open(
        self,
        sites: Sequence[Site],
        config: Config,
        resources: ExitStack,
        overwrite: bool,
    ) -> None:
        output = Path(config.output).expanduser() if config.output else None
        path = Path(config.state).expanduser() if config.state else None
        if output and path and output.resolve() == path.resolve():
            raise StorageError(f"{path} cannot be both the output and the state")
        journal = resources.enter_context(closing(Journal(output))) if output else None
        if output and not path and not is_stream(output):
            path = default_state_path(output)
        self.state, self.frontier = open_stores(path, config, resources)
        names = {default_name(url): site.name for site in sites for url in site.urls}
        self._recovery = Recovery(self.state, journal, config, names)
        # A new state learns nothing from a file that is about to be emptied, or its stories would be lost.
        if not overwrite or self.state.notes("journals"):
            self._recovery.begin()
        if journal and overwrite:
            if journal.is_file:
                journal.cut(0)
            self._recovery.begin()
        self._ledger = Ledger(
            self.state, journal, self._recovery, self.frontier.started
        )

    def next_visit(self) -> Visit | None:
        """Outlets take turns, so that none waits for another."""
        for _ in range(len(self._ready)):
            outlet = self._ready.popleft()
            visit = outlet.take() if outlet.has_room else None
            if outlet.may_have_more and outlet.has_room:
                self._ready.append(outlet)
            else:
                self._waiting.add(outlet.name)
            if visit:
                return visit
        return None

    def finish(self, visit: Visit) -> None:
        self._wake(visit.outlet.name)
        visit.outlet.finish(visit)

    def look_for_work(self) -> bool:
        """Whether anything is left to do, here or at another worker."""
        unfinished = self.frontier.unfinished(list(self.outlets))
        for name in unfinished:
            self._wake(name)
        return bool(unfinished) or any(
            outlet.visits for outlet in self.outlets.values()
        )

    def enter(self, record: dict[str, Any], asked: str, keys: Sequence[str]) -> Entered:
        # After a failure the state may lag behind the output, and only a fresh start can tell by how much.
        if self.failure or self._report:
            raise self.failure or StorageError("the harvest is over")
        entered = self._ledger.enter(record, asked, keys)
        self.written += entered.verdict in ("new", "updated")
        return entered

    def close(self, *, finished: bool) -> dict[str, Any]:
        """The report of the run. Outlets are judged only if it ran to its end."""
        if self._report is None:
            self._report = {
                "schema": REPORT_SCHEMA,
                "started": utc_time(self.frontier.started),
                "ended": utc_time(time()),
                "finished": finished and not self.failure,
                "outlets": [],
            }
            with self._resources:
                try:
                    self._conclude(self._report)
                except StorageError as error:
                    self.failure = self.failure or error
        return self._report

    def _conclude(self, report: dict[str, Any]) -> None:
        report["outlets"] = [
            self._sum_up(outlet, report["finished"]) for outlet in self.outlets.values()
        ]
        if not self.failure:
            self._recovery.finish()
        self.state.save_note("reports", "last", report)

    def _sum_up(self, outlet: Outlet, judge: bool) -> health.Summary:
        tally, started, flags = (
            self.frontier.tally(outlet.name),
            self.frontier.started,
            [],
        )
        if judge:
            # Every worker of a shared run comes here, and the last has the fullest counts.
            history = [
                run
                for run in self.state.note("history", outlet.name) or ()
                if run["started"] != started
            ]
            scope = digest(
                *sorted(outlet.site.urls),
                patterns_of(outlet),
                f"{bool(outlet.since)} {outlet.max_depth}",
            )
            measures = health.measure(tally, scope[:12], started, history)
            self.state.save_note(
                "history", outlet.name, health.remember(history, measures)
            )
            flags = measures["flags"]
        return health.summarise(outlet.name, tally) | {
            "flags": flags,
            "last_failure": outlet.last_fault,
        }

    def _wake(self, name: str) -> None:
        if name in self._waiting:
            self._waiting.remove(name)
            self._ready.append(self.outlets[name])
