"""The item pipeline that lets only new and changed stories pass."""

from functools import partial
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from twisted.python.failure import Failure

from newsclip.crawling.locks import Locks
from newsclip.crawling.responses import DECISION, is_detour, visit_of
from newsclip.harvest.ledger import differences
from newsclip.harvest.policy import outcomes, pages
from newsclip.harvest.policy.revisions import Fetch
from newsclip.harvest.policy.stories import Drop
from newsclip.harvest.policy.visit import Effects, Visit
from newsclip.harvest.poll import Rule
from newsclip.harvest.run import Harvest
from newsclip.items import DropStory, Story, current_story
from newsclip.reasons import Reason
from newsclip.storage import StorageError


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
        story = current_story()
        if not story or not (visit := visit_of(story.request)):
            return item
        await self._turns.acquire(turn := story.record["title"] or story.record["id"])
        self._passing[visit], poll = turn, self._harvest.poll_of(visit)
        if story.record["complete"] or self._crawler.engine.running:
            with self._harvest.guard():
                effects = await poll.decide(visit, rule_for(story, visit))
                if not effects.record:
                    poll.settle(visit, effects)
                    raise DropStory("unchanged")
                item.update(differences(story.record, effects.record))
                story.record = dict(effects.record)
                return item
        poll.settle(visit, Effects(), is_stored=True)  # the crawl is stopping
        raise DropStory(Reason.POSTPONED)

    def _item_ended(
        self, exception: DropItem | None = None, failure: Failure | None = None
    ) -> None:
        story = current_story()
        if not story or not (visit := visit_of(story.request)):
            return
        poll, ledger = self._harvest.poll_of(visit), self._harvest.ledger
        decision = poll, visit, rule_for(story, visit), story.record
        with self._harvest.guard():
            if poll.is_settled(visit):
                pass
            elif failure and isinstance(failure.value, StorageError):
                raise failure.value
            elif failure:
                poll.settle(visit, outcomes.pipeline_failed(failure.getErrorMessage()))
            elif isinstance(exception, DropStory):
                ledger.drop(*decision, Drop(exception.reason, exception.offer_again))
            elif exception:
                ledger.drop(*decision, Drop(Reason.PIPELINE, offer_again=False))
            else:  # the ledger is switched off, so another pipeline has stored it
                ledger.commit(*decision, None)
        if visit in self._passing:
            self._turns.release(self._passing.pop(visit))


def rule_for(story: Story, visit: Visit) -> Rule[Effects]:
    """Return the rule that decides whether a story's record is written."""
    if decision := story.request.meta.get(DECISION):
        rule: Rule[Effects] = decision[1]
        return rule
    fetch = Fetch(
        story.extracted,
        story.urls,
        story.validators,
        story.is_attributed,
        bool(story.response and is_detour(story.response)),
        story.misses_selector,
        story.openings,
        story.text_nodes,
    )
    return partial(pages.read_fetch, visit, fetch)
