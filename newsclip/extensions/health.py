"""The extension that flags an outlet which has broken."""

from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.harvest import health
from newsclip.harvest.poll import Poll
from newsclip.harvest.run import Harvest


class HealthCheck:
    """Judges each poll against the outlet's own past."""

    def __init__(self, harvest: Harvest) -> None:
        self._harvest, self._state = harvest, harvest.storage.state

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "HealthCheck":
        extension = cls(Harvest.of(crawler))
        crawler.signals.connect(extension.poll_ended, signals.poll_ended)
        return extension

    def poll_ended(self, poll: Poll) -> None:
        name = poll.outlet.name
        with self._harvest.guard():
            # Every worker of a shared poll comes here.
            history = self._state.note("history", name) or ()
            history = [one for one in history if one["started"] != poll.started]
            counts = poll.queue.counts()
            measures = health.measure(counts, poll.outlet.scope, poll.started, history)
            self._state.save_note("history", name, health.remember(history, measures))
            poll.flags = measures["flags"]
        if poll.flags:
            poll.send(signals.outlet_flagged, outlet=name, flags=poll.flags)
