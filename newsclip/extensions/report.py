"""The extension that logs a harvest's report, and keeps it for `newsclip status`."""

import logging
from typing import Any

from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.harvest.report import format_report
from newsclip.harvest.run import Harvest

logger = logging.getLogger(__name__)


class Report:
    def __init__(self, harvest: Harvest) -> None:
        self._harvest, self._state = harvest, harvest.storage.state

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Report":
        extension = cls(Harvest.of(crawler))
        crawler.signals.connect(extension.harvest_closed, signals.harvest_closed)
        return extension

    def harvest_closed(self, report: dict[str, Any]) -> None:
        logger.info("Harvest by outlet:\n%s", format_report(report))
        with self._harvest.guard():
            self._state.save_note("reports", "last", report)
