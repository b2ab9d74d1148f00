"""The extension that flags an outlet which has broken."""

from time import time

from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.harvest.policy import health
from newsclip.harvest.poll import Poll
from newsclip.harvest.run import Harvest


class HealthCheck:
    """Flags an outlet after each poll, by what became of its latest URLs."""

    def __init__(self, harvest: Harvest) -> None:
        self._harvest = harvest

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "HealthCheck":
        extension = cls(Harvest.of(crawler))
        crawler.signals.connect(extension.poll_ended, signals.poll_ended)
        return extension

    def poll_ended(self, poll: Poll) -> None:
        outlet = poll.outlet
        with self._harvest.guard():
            fates = self._harvest.writer.fates(outlet.key)
            poll.flags = health.flags(outlet, *fates, time())
        if flags := [flag.name for flag in poll.flags]:
            poll.send(signals.outlet_flagged, outlet=outlet.name, flags=flags)
