"""How our records appear in Scrapy's feeds and in its log."""

import logging
import re
from collections.abc import Mapping
from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exporters import (
    CsvItemExporter,
    JsonLinesItemExporter,
    XmlItemExporter,
)
from scrapy.logformatter import LogFormatter

from newsclip.config import read_config
from newsclip.records.output import escape_json, printable
from newsclip.storage import StorageError

# The letters that every edition of XML allows in a name, in its common scripts.
_NOT_IN_XML_NAME = re.compile(
    r"[^-.0-9A-Z_a-zÀ-ÖØ-öø-ıΑ-ΡΣ-ώЁ-ЌЎ-яё-ќўџא-תء-غف-يぁ-ゔァ-ヺ一-龥가-힣]"
)


class SafeJsonLinesExporter(JsonLinesItemExporter):
    """Writes the same lines as `newsclip harvest`, and buffers none of them."""

    def export_item(self, item: Any) -> None:
        fields = dict(self.get_serialized_fields(item))
        line = escape_json(self.encoder.encode(fields)) + "\n"
        self.file.write(line.encode(self.encoding or "utf-8"))
        self.file.flush()


class ArticleColumnExporter(CsvItemExporter):
    """Scrapy's CSV, with the add-on's columns even if the first item has no article."""

    _columns: list[str]

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, *arguments: Any, **options: Any
    ) -> "ArticleColumnExporter":
        exporter = cls(*arguments, **options)
        config = read_config(crawler.settings)
        exporter._columns = [*(config.fields or ()), config.field]
        return exporter

    def export_item(self, item: Any) -> None:
        # Scrapy takes the columns from the first item, unless the user has named them.
        if not self.fields_to_export and self.include_headers_line:
            names = ItemAdapter(item).field_names()
            lacking = {name: "" for name in self._columns if name not in names}
            if lacking and "content_hash" not in names:  # or it is a flat record
                item = dict(self.get_serialized_fields(item, "", True)) | lacking
        super().export_item(item)


class SafeXmlExporter(XmlItemExporter):
    """Writes well-formed XML, whatever a label is named and a page holds."""

    def _export_xml_field(self, name: str, serialized_value: Any, depth: int) -> None:
        name = _NOT_IN_XML_NAME.sub(_escape_in_name, str(name))
        if isinstance(serialized_value, str):
            serialized_value = re.sub("[\ufffe\uffff]", "", printable(serialized_value))
        is_bad_start = re.match(r"[-.0-9]|$", name)
        super()._export_xml_field(
            "_" * bool(is_bad_start) + name, serialized_value, depth
        )


def _escape_in_name(character: re.Match[str]) -> str:
    """Give `_` for a space, and else the escape of SQL/XML, such as `_x002F_`."""
    return "_" if character[0] == " " else f"_x{ord(character[0]):04X}_"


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
