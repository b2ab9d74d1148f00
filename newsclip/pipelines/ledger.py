"""The item pipeline that appends to the JSONL output, and then tells the state."""

import os
from typing import IO, Any

from itemadapter import ItemAdapter
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FileFeedStorage

from newsclip.crawling.responses import visit_of
from newsclip.harvest.run import Harvest
from newsclip.items import ArticleItem, DropStory, current_story
from newsclip.pipelines.revisions import rule_for


class LedgerPipeline:
    """Writes the item as the pipelines before it have left it."""

    def __init__(self, harvest: Harvest) -> None:
        self.harvest = harvest

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "LedgerPipeline":
        return cls(Harvest.of(crawler))

    def process_item(self, item: Any) -> Any:
        story = current_story()
        if not ItemAdapter.is_item(item):
            raise TypeError(f"a pipeline returned {item!r} in place of the item")
        if isinstance(item, ArticleItem) and not story:
            raise TypeError("a harvest needs ArticlePipeline in ITEM_PIPELINES")
        with self.harvest.guard():
            if not story or not (visit := visit_of(story.request)):
                self.harvest.ledger.append(ItemAdapter(item))  # a subclass's own item
                return item
            poll, rule = self.harvest.poll_of(visit), rule_for(story, visit)
            if self.harvest.ledger.commit(poll, visit, rule, story.record, item):
                return item
        raise DropStory("duplicate")


class LedgerFeedStorage(FileFeedStorage):
    """Leaves one feed to the ledger, since a kill can lose what Scrapy exports."""

    def open(self, spider: Spider) -> IO[bytes]:
        pipeline = spider.crawler.get_item_pipeline(LedgerPipeline)
        if pipeline and self.path == pipeline.harvest.config.output:
            self.path = os.devnull
        return super().open(spider)
