"""Write records as CSV that a spreadsheet opens as plain text."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from newsclip.records.columns import COLUMNS
from newsclip.records.output import printable
from newsclip.records.reader import Record

# In UTF-16 units. Excel would spill the rest of a longer cell into the cells after it.
MAX_CELL_LENGTH = 32_767
_CUT_MARK = " [cut]"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|\t")


def write_csv(
    records: Iterable[Record], own_columns: Iterable[str], file: IO[bytes]
) -> int:
    """Return the number of cells that had to be cut."""
    # Without the byte-order mark Excel would not take the file for UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    names, cut = [*COLUMNS, *own_columns], 0
    writer.writerow(map(to_cell, names))
    for record in records:
        cells = {name: field_to_cell(name, record.get(name)) for name in names}
        too_long = [name for name, cell in cells.items() if _is_too_long(cell)]
        for name in too_long:
            cells[name] = _cut(cells[name], "" if name == "text" else _CUT_MARK)
        if "text" in too_long:
            cells["complete"] = to_cell(False)
            cells["stop_reason"] = cells["stop_reason"] or "cell_limit"
        cut += len(too_long)
        writer.writerow(cells.values())
    return cut


def field_to_cell(name: str, value: Any) -> str:
    """Return a field's cell. A user's own field is given as JSON if it is nested."""
    entries = value if isinstance(value, list) else [value]
    if name not in COLUMNS and any(isinstance(one, Mapping | list) for one in entries):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return to_cell(value)


def to_cell(value: Any) -> str:
    """Return a value as text that no spreadsheet takes for a formula."""
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, dict):
        value = [f"{key}={label or ''}" for key, label in value.items()]
    if isinstance(value, list):
        value = "; ".join(map(_name_of, value))
    text = printable(str(value).replace("\r\n", "\n").replace("\r", "\n"))
    return f"'{text}" if _FORMULA.match(text) else text


def _name_of(entry: Any) -> str:
    """A picture or a link is given by its URL, and a match by its name."""
    if isinstance(entry, dict):
        return entry.get("url") or entry.get("name") or ""
    return str(entry)


def _is_too_long(cell: str) -> bool:
    may_be = len(cell) > MAX_CELL_LENGTH // 2
    return may_be and len(cell.encode("utf-16-le")) > 2 * MAX_CELL_LENGTH


def _cut(cell: str, mark: str) -> str:
    kept = cell.encode("utf-16-le")[: 2 * (MAX_CELL_LENGTH - len(mark))]
    return kept.decode("utf-16-le", "ignore") + mark
