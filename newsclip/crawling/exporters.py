"""How our records appear in Scrapy's feeds and in its log."""

import logging
from collections.abc import Mapping
from typing import Any

from scrapy.exporters import JsonLinesItemExporter
from scrapy.logformatter import LogFormatter

from newsclip.records.output import escape_json
from newsclip.storage import StorageError


class SafeJsonLinesExporter(JsonLinesItemExporter):
    """Writes the same lines as `newsclip harvest`, and buffers none of them."""

    def export_item(self, item: Any) -> None:
        # Scrapy made this method public after 2.14.
        serialize = (
            getattr(self, "get_serialized_fields", None) or self._get_serialized_fields  # type: ignore[attr-defined]
        )
        line = escape_json(self.encoder.encode(dict(serialize(item)))) + "\n"
        self.file.write(line.encode(self.encoding or "utf-8"))
        self.file.flush()


class BriefLogFormatter(LogFormatter):
    """Names a story by its address, where Scrapy would log its whole text."""

    def scraped(self, item: Any, *arguments: Any) -> Any:
        return super().scraped(_brief(item), *arguments)

    def dropped(self, item: Any, *arguments: Any) -> Any:
        return super().dropped(_brief(item), *arguments)

    def item_error(self, item: Any, error: BaseException, *arguments: Any) -> Any:
        message = super().item_error(_brief(item), error, *arguments)
        if isinstance(error, StorageError):  # it ends the crawl, with one clear line
            message["level"] = logging.DEBUG
        return message


def _brief(item: Any) -> Any:
    return item.get("url", item) if isinstance(item, Mapping) else item
