"""Write records as CSV that a spreadsheet opens as plain text."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import IO, Any

from newsclip.records.columns import COLUMNS
from newsclip.records.output import printable
from newsclip.records.reader import Record

# In UTF-16 units. Excel would spill the rest of a longer cell into the cells after it.
MAX_CELL_LENGTH = 32_767
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|\t")


def write_csv(records: Iterable[Record], file: IO[bytes]) -> int:
    """Return the number of cells that had to be cut."""
    # Without the byte-order mark Excel would not take the file for UTF-8.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file), quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    cut = 0
    for record in records:
        cells = [to_cell(record.get(name)) for name in COLUMNS]
        fitted = list(map(_fitted, cells))
        cut += sum(one != other for one, other in zip(cells, fitted, strict=True))
        writer.writerow(fitted)
    return cut


def to_cell(value: Any) -> str:
    """Return a field as text that no spreadsheet takes for a formula."""
    if value is None:
        return ""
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


def _fitted(cell: str) -> str:
    if len(cell) <= MAX_CELL_LENGTH // 2:
        return cell
    return cell.encode("utf-16-le")[: 2 * MAX_CELL_LENGTH].decode("utf-16-le", "ignore")
