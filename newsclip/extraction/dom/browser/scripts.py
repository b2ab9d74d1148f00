"""The JSON in a page's scripts, read without running them."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

MAX_FAILURES = 50  # places in a script that only look like JSON

_JSON_START = re.compile(r"""\{\s*"|(?<=[:=(,\[])\s*["']""")
_SINGLE_QUOTED = re.compile(r"'([^'\\\n]*(?:\\.[^'\\\n]*)*)'")
_ESCAPE_OR_QUOTE = re.compile(r'\\.|"')
_PAYLOAD_PIECE = re.compile(
    r'\s*self\.__next_f\.push\(\[1,\s*"(.*)"\]\);?\s*', re.DOTALL
)
_AS_JSON = {'"': '\\"', "\\'": "'"}
_DECODER = json.JSONDecoder(strict=False)
_TEXT_ROW = re.compile(r":T([0-9a-f]{1,6}),(?=<)")  # in React's payload, by its size

Record = dict[str, Any]


def with_whole_payload(scripts: Sequence[str]) -> Iterator[str]:
    """Join the pieces in which Next.js sends its payload. They may end anywhere."""
    pieces = []
    for script in scripts:
        if piece := _PAYLOAD_PIECE.fullmatch(script):
            pieces.append(piece[1])
        else:
            yield script
    yield f'["{"".join(pieces)}"]'


def json_values(script: str) -> Iterator[Any]:
    """Yield the JSON objects in a script, the strings beside them, and their JSON."""
    script, at, failures = script.replace('":undefined', '":null'), 0, 0
    while failures < MAX_FAILURES and (found := _JSON_START.search(script, at)):
        start = found.start() if found[0][0] == "{" else found.end() - 1
        try:
            value, at = _decode(script, start)
        except (ValueError, RecursionError):
            at, failures = found.end(), failures + 1
            continue
        if isinstance(value, str) and ('{"' in value or _TEXT_ROW.search(value)):
            yield from json_values(value)
            yield from _text_rows(value)
        else:
            yield value


def _text_rows(payload: str) -> Iterator[str]:
    for row in islice(_TEXT_ROW.finditer(payload), MAX_FAILURES):
        size = int(row[1], 16)  # in bytes
        text = payload[row.end() : row.end() + size].encode(errors="replace")
        yield text[:size].decode(errors="ignore")


def _decode(script: str, start: int) -> tuple[Any, int]:
    """Return the value that starts at a place, and the place of its end."""
    if quoted := _SINGLE_QUOTED.match(script, start):
        text = _ESCAPE_OR_QUOTE.sub(lambda m: _AS_JSON.get(m[0], m[0]), quoted[1])
        return _DECODER.decode(f'"{text}"'), quoted.end()
    return _DECODER.raw_decode(script, start)


def records_in(values: list[Any]) -> Iterator[Record]:
    waiting = list(values)
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            yield value
            waiting += value.values()
            if isinstance(body := value.get("body"), str) and body.startswith('{"'):
                waiting += json_values(body)  # a stored response, as in SvelteKit
        elif isinstance(value, list):
            waiting += value
