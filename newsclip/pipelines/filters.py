"""The item pipeline that drops the stories that a filter leaves out."""

from dataclasses import replace
from typing import Any

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured

from newsclip.config import read_config
from newsclip.crawling.responses import visit_of
from newsclip.items import DropStory, current_story
from newsclip.records.filters import Filters, read_filters


class FilterPipeline:
    """Applies what only the whole record can tell, such as its language."""

    def __init__(self, filters: Filters) -> None:
        self._filters = filters

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "FilterPipeline":
        filters = read_filters(read_config(crawler.settings))
        if filters == Filters():
            raise NotConfigured
        return cls(filters)

    def process_item(self, item: Any) -> Any:
        story = current_story()
        if not story or story.record["revision"] > 1:  # a stored story gets its changes
            return item
        filters = self._filters
        if visit := visit_of(story.request):
            filters = replace(filters, since=visit.outlet.since)
        if reason := filters.check(story.record):
            raise DropStory(reason, offer_again=True)
        return item
