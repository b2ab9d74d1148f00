"""The exporter for `scrapy crawl news -O stories.csv`."""

from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter

from newsclip.records.export.spreadsheet import field_to_cell


class SpreadsheetExporter(CsvItemExporter):
    """Joins lists and disarms formulas, as `newsclip export` does."""

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> str:
        return field_to_cell(name, value)
