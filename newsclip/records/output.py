"""Records and messages in a form in which no page can break a reader or a terminal."""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from newsclip.article import Article
from newsclip.extraction.render.markdown import to_markdown

# JSON lets these stand, but terminals obey them and `splitlines` breaks at some.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNSAFE_ON_SCREEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def to_record(article: Article, *, markdown: bool = False) -> dict[str, Any]:
    # Not `to_dict`, whose deep copy would be wasted.
    record = {one.name: getattr(article, one.name) for one in fields(article)}
    if markdown:
        record["markdown"] = to_markdown(article)
    return record


def to_line(
    record: Mapping[str, Any], encoder: type[json.JSONEncoder] | None = None
) -> bytes:
    """One line of JSONL, with its line feed."""
    document = json.dumps(dict(record), ensure_ascii=False, cls=encoder)
    return escape_json(document).encode() + b"\n"


def to_compact_line(record: Mapping[str, Any]) -> bytes:
    """Return a line of JSONL without spaces, by which `guard_output` knows a copy."""
    document = json.dumps(dict(record), ensure_ascii=False, separators=(",", ":"))
    return escape_json(document).encode() + b"\n"


def escape_json(document: str) -> str:
    """A lone surrogate is replaced, because DuckDB and jq refuse even its escape."""
    document = _SURROGATE.sub("\ufffd", document)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", document)


def printable(text: str) -> str:
    """The text without control characters, apart from tabs and line feeds."""
    return _UNSAFE_ON_SCREEN.sub("\ufffd", text)
