"""How our records appear in Scrapy's feeds and in its log."""

from collections.abc import Mapping
from typing import Any

from scrapy import Spider
from scrapy.exporters import JsonLinesItemExporter
from scrapy.logformatter import LogFormatter

from newsclip.output import escape_json


class SafeJsonLinesExporter(JsonLinesItemExporter):
    """Writes the same lines as `newsclip harvest`, and keeps none of them in a buffer."""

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

    def scraped(self, item: Any, response: Any, spider: Spider) -> Any:
        brief = item.get("url", item) if isinstance(item, Mapping) else item
        return super().scraped(brief, response, spider)
