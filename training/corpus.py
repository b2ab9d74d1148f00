"""A corpus folder: one xz-compressed JSONL file of labelled pages for each set."""

import json
import lzma
import zlib
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def read_set(folder: Path, name: str) -> list[Row]:
    with lzma.open(
        folder / f"{name}.jsonl.xz", "rt", encoding="utf-8", newline="\n"
    ) as lines:
        return [json.loads(line) for line in lines]


def fold_of(site: str, folds: int, salt: str = "") -> int:
    """All pages of a site fall in one fold, whichever set they are in."""
    return (
        zlib.adler32(zlib.crc32(f"{salt}{site}".encode()).to_bytes(4, "big"))
        % 65521
        % folds
    )
