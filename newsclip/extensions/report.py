"""The extension that logs a harvest's report, and keeps it for `status` and `view`."""

import logging
import re
from typing import Any

from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.discovery.sites import Site, default_name
from newsclip.harvest.health import Summary
from newsclip.harvest.poll import Poll
from newsclip.harvest.report import format_report
from newsclip.harvest.run import Harvest
from newsclip.text.dates import utc_time
from newsclip.urls.hints import looks_like_story
from newsclip.urls.identity import digest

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
            before = self._state.note("outlets", name) or {}
            is_glance, had_feeds = _is_glance(poll), before.get("has_feeds", False)
            if is_glance and had_feeds and not flags:
                return  # one sound story does not show that the feeds work
            before, checked = before if flags else {}, utc_time(poll.started)
            note = report | {
                "hosts": sorted(set(map(default_name, poll.outlet.site.urls))),
                "source": _source_of(poll.outlet.site),
                "has_feeds": had_feeds or not is_glance,  # or other listings
                "checked": checked,
                "flagged_since": before.get("flagged_since") or checked,
                "last_failure": report["last_failure"] or before.get("last_failure"),
                "stopped": False,
            }
            note |= {} if flags else {"flagged_since": None}
            self._state.save_note("outlets", name, note)

    def round_ended(self, report: dict[str, Any]) -> None:
        logger.info("Harvest by outlet:\n%s", format_report(report))
        with self._harvest.guard():
            self._state.save_note("reports", "last", report)

    def harvest_closed(self, report: dict[str, Any]) -> None:
        self.round_ended(report)
        stopped = [name for name, one in self._harvest.polls.items() if one.was_stopped]
        with self._harvest.guard():
            for name, note in self._state.get_notes("outlets", stopped).items():
                self._state.save_note("outlets", name, note | {"stopped": True})


def _is_glance(poll: Poll) -> bool:
    """Whether it was given only single stories, which may have failed."""
    return all(
        one.story or (one.kind not in ("feed", "listing") and _names_story(one.url))
        for one in poll.url_states(poll.outlet.site.urls)
    )


def _names_story(url: str) -> bool:
    return looks_like_story(url) and not re.search(r"(?i)feed|rss|\.xml|sitemap", url)


def _source_of(site: Site) -> str:
    """Return what an outlet is known by when its name changes."""
    patterns = ([one.pattern for one in some] for some in (site.allow, site.deny))
    return digest(*sorted(site.urls), *map(str, patterns))[:12]
