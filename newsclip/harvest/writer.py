"""Carries out the policy's decisions. Nothing else stores URLs or stories."""

from collections.abc import Mapping
from math import inf
from time import time
from typing import Any

from newsclip.harvest.knowledge import fate_name
from newsclip.harvest.policy import admission, health, schedule
from newsclip.harvest.policy.outlet import NO_LIMIT, Outlet
from newsclip.harvest.policy.visit import Effects
from newsclip.storage import State, tables
from newsclip.storage.values import DAY, HOUR, OutletState, SourceFate, StoryFate

_FATES: tuple[tables.Table[Any], ...] = tables.SOURCE_FATES, tables.STORY_FATES


class Writer:
    def __init__(self, state: State, recheck_days: float) -> None:
        self._state, self._rechecks_last = state, recheck_days * DAY

    def apply(self, effects: Effects, outlet: str) -> None:
        """Store the rows, in one transaction."""
        state = self._state
        with state.transaction():
            state.save_urls(effects.urls.values())
            state.put(tables.STORIES, effects.stories)
            state.put(tables.RECENT, effects.recents)
            state.put(tables.HINTS, effects.passing_hints, time() + self._rechecks_last)
            state.put(tables.HINTS, effects.hints)
            state.put(tables.REPEATS, effects.repeats)
            state.put(tables.REPEATS, effects.walls, time() + schedule.LONGEST_OUTAGE)
            state.put(tables.VOLATILE, effects.volatile)
            state.put(tables.LISTINGS, effects.listings)
            state.put(tables.FEED_TEXTS, effects.feed_texts)
            for key, story in effects.story_fates.items():
                row = {fate_name(outlet, key): story}
                state.put(tables.STORY_FATES, row, story.first, outlet)
            for key, source in effects.source_fates.items():
                state.put(
                    tables.SOURCE_FATES,
                    {fate_name(outlet, key): source},
                    source.checked,
                    outlet,
                )

    def open(
        self, outlets: list[Outlet], stored: Mapping[str, OutletState]
    ) -> set[str]:
        """Adapt the state to today's clock, names and filters.

        Return the keys of the outlets that are asked for a longer period than before.
        """
        state, now = self._state, time()
        if (state.get(tables.FORMAT, "run") or 0) > now + HOUR:
            self._set_back(now)
        rows = {one.key: _row(one, stored.get(one.key)) for one in outlets}
        widened = {
            k
            for k, row in rows.items()
            if k not in stored or row.since < stored[k].since
        }
        changed = {
            one.key: one
            for one in outlets
            if (was := stored.get(one.key))
            and (
                (was.filters, was.access) != (one.filters_digest, one.access)
                or one.key in widened
            )
        }
        with state.exclusively("outlets"):
            for _, url in state.scan(tables.URLS, '"reason"') if changed else ():
                if outlet := changed.get(url.outlet):
                    has_new_access = stored[url.outlet].access != outlet.access
                    url = admission.readmitted(outlet, url, has_new_access, now)
                    state.save_urls([url])
            for key in rows.keys() & stored.keys():
                self._rename(stored[key].name, rows[key].name)
            state.put(tables.OUTLETS, rows)
            state.put(tables.FORMAT, {"run": now})
        return widened

    def fates(self, outlet: str) -> tuple[list[SourceFate], list[StoryFate]]:
        sources, stories = (self._state.queued(t, outlet, NO_LIMIT) for t in _FATES)
        return list(sources.values()), list(stories.values())

    def end_poll(self, outlet: str, was_flagged: bool, is_flagged: bool) -> None:
        """Forget old fates. If the outlet has recovered, what failed is due at once."""
        if was_flagged and not is_flagged:
            urls = self._state.due_urls(outlet, NO_LIMIT, inf)
            self._state.save_urls(
                schedule.made_due(u, time()) for u in urls if u.attempts
            )
        for table in _FATES:
            fates = self._state.queued(table, outlet, NO_LIMIT)
            times = [(fate[1], name) for name, fate in fates.items()]
            names = health.outdated(times, is_flagged, time())
            self._state.put(table, dict.fromkeys(names), queue=outlet)

    def tidy(self) -> None:
        self._state.retire(time(), after=self._rechecks_last)
        self._state.prune()
        self._state.shrink()

    def _rename(self, old: str, new: str) -> None:
        if old != new and (report := self._state.get(tables.OUTLET_REPORTS, old)):
            renamed = {old: None, new: report | {"outlet": new}}
            self._state.put(tables.OUTLET_REPORTS, renamed)
        if old != new and (trouble := self._state.get(tables.ALERTED_OUTLETS, old)):
            self._state.put(tables.ALERTED_OUTLETS, {old: None, new: trouble})

    def _set_back(self, now: float) -> None:
        """An earlier run's clock was ahead, so its times would not come for long."""
        state = self._state
        with state.exclusively("outlets"):
            for _, url in state.scan(tables.URLS):
                if (mended := schedule.set_back(url, now)) != url:
                    state.save_urls([mended])
            for outlet, _ in state.scan(tables.OUTLETS):
                for table in _FATES:
                    fates = state.queued(table, outlet, NO_LIMIT).items()
                    for name, fate in fates:
                        fate = health.set_back(fate, now)
                        state.put(table, {name: fate}, fate[1], outlet)
            for waits in tables.PAUSES, tables.TURNS:
                state.put(waits, {site: None for site, _ in state.scan(waits)})


def _row(outlet: Outlet, stored: OutletState | None) -> OutletState:
    """One that is given only single stories stays known by its earlier start URLs."""
    urls = stored.urls if stored and outlet.has_only_stories else outlet.site.urls
    since = outlet.since.timestamp() if outlet.since else 0
    return OutletState(outlet.name, urls, outlet.filters_digest, since, outlet.access)
