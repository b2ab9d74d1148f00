"""The extension that logs a harvest's report, and keeps it for `status` and `view`."""

import logging
from typing import Any

from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.discovery.sites import default_name
from newsclip.harvest.report import Summary, format_report
from newsclip.harvest.run import Harvest
from newsclip.storage.tables import OUTLET_REPORTS, RUN_REPORTS
from newsclip.text.dates import utc_time

logger = logging.getLogger(__name__)


class Report:
    def __init__(self, harvest: Harvest) -> None:
        self._harvest, self._state = harvest, harvest.storage.state

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Report":
        extension = cls(Harvest.of(crawler))
        crawler.signals.connect(extension.outlet_finished, signals.outlet_finished)
        crawler.signals.connect(extension.round_ended, signals.round_ended)
        crawler.signals.connect(extension.harvest_closed, signals.harvest_closed)
        return extension

    def outlet_finished(self, report: Summary) -> None:
        """Each outlet's last word is kept, whichever outlets later runs visit."""
        name, flags = report["outlet"], report["flags"]
        poll = self._harvest.polls[name]
        with self._harvest.guard():
            before = self._state.get(OUTLET_REPORTS, name) or {}
            is_glance = poll.outlet.has_only_stories
            had_feeds = before.get("has_feeds", False)
            if is_glance and had_feeds and not flags:
                return  # one sound story does not show that the feeds work
            before, checked = before if flags else {}, utc_time(poll.started)
            note = report | {
                "hosts": sorted(set(map(default_name, poll.outlet.site.urls))),
                "has_feeds": had_feeds or not is_glance,  # or other listings
                "checked": checked,
                "flagged_since": before.get("flagged_since") or checked,
                "last_failure": report["last_failure"] or before.get("last_failure"),
                "stopped": False,
            }
            note |= {} if flags else {"flagged_since": None}
            self._state.put(OUTLET_REPORTS, {name: note})

    def round_ended(self, report: dict[str, Any]) -> None:
        logger.info("Harvest by outlet:\n%s", format_report(report))
        with self._harvest.guard():
            self._state.put(RUN_REPORTS, {"last": report})

    def harvest_closed(self, report: dict[str, Any]) -> None:
        self.round_ended(report)
        stopped = [name for name, one in self._harvest.polls.items() if one.was_stopped]
        with self._harvest.guard():
            for name, note in self._state.get_many(OUTLET_REPORTS, stopped).items():
                self._state.put(OUTLET_REPORTS, {name: note | {"stopped": True}})
