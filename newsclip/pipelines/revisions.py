"""The item pipeline that lets only new and changed stories pass."""

from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from twisted.python.failure import Failure

from newsclip.crawling.failures import POSTPONED
from newsclip.crawling.locks import Locks
from newsclip.crawling.responses import VISIT
from newsclip.harvest import aliases, outcomes, stories
from newsclip.harvest.poll import Visit
from newsclip.harvest.run import Harvest
from newsclip.items import DropStory, current_story
from newsclip.storage import StorageError

_SETTLED_HERE = "id", "revision", "revision_reason"


class RevisionPipeline:
    """Settles a story's `id` and `revision`, and notes what becomes of its item."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler, self._harvest = crawler, Harvest.of(crawler)
        # Two fetches of one story take turns, so that later pipelines see it once.
        self._turns = Locks()
        self._passing: dict[Visit, str] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "RevisionPipeline":
        pipeline = cls(crawler)
        for signal in (signals.item_scraped, signals.item_dropped, signals.item_error):
            crawler.signals.connect(pipeline._item_ended, signal)
        return pipeline

    async def process_item(self, item: Any) -> Any:
        story = current_story.get()
        if not story or not (visit := story.request.meta.get(VISIT)):
            return item
        await self._turns.acquire(story.record["id"])
        self._passing[visit] = story.record["id"]
        if story.record["complete"] or self._crawler.engine.running:
            with self._harvest.guard():
                await aliases.find_known_story(visit, story)
                if stories.judge(visit, story):
                    item.update({key: story.record[key] for key in _SETTLED_HERE})
                    return item
                raise DropStory("unchanged")
        visit.is_settled = True  # the crawl is stopping, so it stays due
        raise DropStory(POSTPONED)

    def _item_ended(
        self, exception: DropItem | None = None, failure: Failure | None = None
    ) -> None:
        story = current_story.get()
        if not story or not (visit := story.request.meta.get(VISIT)):
            return
        with self._harvest.guard():
            if visit.is_settled:
                pass
            elif failure and isinstance(failure.value, StorageError):
                raise failure.value
            elif failure:
                outcomes.pipeline_failed(visit, failure.getErrorMessage())
            elif isinstance(exception, DropStory):
                stories.drop(visit, story, exception)
            elif exception:
                stories.drop(visit, story, DropStory("pipeline"))
            else:  # the ledger is switched off, so another pipeline has stored it
                stories.commit(visit, story, None)
        if visit in self._passing:
            self._turns.release(self._passing.pop(visit))
