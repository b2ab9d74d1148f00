"""The item that holds a story, and what travels beside it through the pipelines."""

import json
from collections.abc import Mapping, MutableMapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from itemadapter import ItemAdapter
from scrapy import Request
from scrapy.exceptions import DropItem
from scrapy.http import Response, TextResponse

from newsclip.storage.values import Validators


class ArticleItem(dict[str, Any]):
    """Yield one, and `ArticlePipeline` fills it with the record of the page's story."""

    def __str__(self) -> str:
        """Return JSON, since a CSV feed writes a nested record through `str`."""
        return json.dumps(self, ensure_ascii=False, default=str)


class DropStory(DropItem):
    """Drops a story quietly, and counts it under `newsclip/dropped/<reason>`.

    With `offer_again`, the pipelines see the story whenever it is fetched in full,
    which suits a filter that the user may change. Otherwise only a change brings it.
    """

    def __init__(self, reason: str, *, offer_again: bool = False) -> None:
        super().__init__(reason, log_level="DEBUG")
        self.reason, self.offer_again = reason, offer_again


@dataclass
class Story:
    request: Request
    extracted: Mapping[str, Any]  # the record, before its id and revision are settled
    urls: Sequence[str] = ()  # all that belong to it
    validators: Sequence[Validators] = ()  # of the pages fetched, the request's first
    openings: Sequence[str] | None = None  # of the blocks on its pages
    is_attributed: bool = False  # the page itself gives a date or an author
    misses_selector: bool = False
    response: Response | None = None  # of the request

    def __post_init__(self) -> None:
        self.record = dict(self.extracted)  # whatever a pipeline does to the item

    def text_nodes(self) -> list[str]:
        """Parse the page again, for the rare change whose author is in doubt."""
        if not isinstance(self.response, TextResponse):
            return []
        return self.response.xpath("//body//*[not(self::script)]/text()").getall()


@dataclass
class ItemContext:
    """What our pipelines tell each other about one item."""

    story: Story | None = None  # if the item is an `ArticleItem`
    record: dict[str, Any] | None = None  # if a host's item has no field for it
    searched: Mapping[str, Any] | None = None  # its record, as the watchlist saw it
    new_source: str | None = None  # its id, if it has just entered the reprint index


# It follows one item down the pipelines, even if one of them returns a new object.
item_context: ContextVar[ItemContext | None] = ContextVar("item_context", default=None)


def current_context() -> ItemContext:
    return item_context.get() or ItemContext()


def current_story() -> Story | None:
    return current_context().story


def record_in(item: Any, field: str) -> MutableMapping[str, Any] | None:
    """Return the record that an item is, or that a host's item was filled from."""
    if not ItemAdapter.is_item(item):
        return None
    adapter = ItemAdapter(item)
    if current_story():
        return adapter
    record = adapter.get(field)
    if isinstance(record, dict) and "content_hash" in record:
        return record
    return current_context().record
