"""The extension behind `newsclip check`."""

from collections import defaultdict
from typing import Any

from scrapy.crawler import Crawler

from newsclip import signals
from newsclip.crawling.responses import visit_of
from newsclip.harvest.policy.verdicts import verdict
from newsclip.harvest.policy.visit import Record
from newsclip.harvest.poll import Poll
from newsclip.harvest.run import Harvest
from newsclip.items import current_story


class Verdicts:
    """Judges each outlet when its poll ends."""

    def __init__(self, harvest: Harvest) -> None:
        self._harvest = harvest
        self._records: dict[str, dict[str, Record]] = defaultdict(dict)
        self.by_outlet: dict[str, dict[str, Any]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Verdicts":
        extension = cls(Harvest.of(crawler))
        crawler.signals.connect(extension.story_seen, signals.story_written)
        crawler.signals.connect(extension.story_seen, signals.story_revised)
        crawler.signals.connect(extension.poll_ended, signals.poll_ended)
        return extension

    def story_seen(self) -> None:
        if (story := current_story()) and (visit := visit_of(story.request)):
            self._records[visit.outlet.name][story.record["id"]] = story.record

    def poll_ended(self, poll: Poll) -> None:
        outlet, known = poll.outlet, poll.known()
        sources, stories = self._harvest.writer.fates(outlet.key)
        records = [
            r for r in self._records.pop(outlet.name, {}).values() if r["is_article"]
        ]
        found = verdict(outlet, sources, stories, records, known)
        self.by_outlet[outlet.name] = found
