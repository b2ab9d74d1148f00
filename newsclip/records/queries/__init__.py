"""Search queries over a story's headline, standfirst and text.

`folding` makes text comparable, `terms` finds a word or phrase in it, and `syntax`
combines terms. `viewer/assets/query.js` does the same in the report.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from newsclip.article import Match
from newsclip.records.queries.folding import SearchText, story_text
from newsclip.records.queries.syntax import parse
from newsclip.records.queries.terms import QueryError, Span, word_keys

__all__ = ["Query", "QueryError", "SearchText", "Watchlist", "story_text"]

_SNIPPET_MARGIN = 80  # characters on each side of the match: about a line


class Query:
    """Words and phrases, with AND (also implied), OR, NOT, NEAR/n and brackets."""

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            self.root = parse(text)
        except QueryError as error:
            raise QueryError(f"{text[:200]!r} is not a query: {error}") from None

    def __repr__(self) -> str:
        return f"Query({self.text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Query) and other.text == self.text

    def __hash__(self) -> int:
        return hash(self.text)

    def matches(self, record: Mapping[str, Any]) -> bool:
        return self.root.find(SearchText(record)) is not None

    def snippet(self, story: SearchText) -> tuple[str, list[Span]] | None:
        """Return the text around the first match and the matches in it, if any."""
        if (found := self.root.find(story)) is None:
            return None
        spans = sorted(map(story.original_span, found))
        text, position = story.original, spans[0][0] if spans else 0
        start, end, is_cut_before, is_cut_after = _window(text, position)
        shift = start - is_cut_before
        return (
            "…" * is_cut_before + text[start:end] + "…" * is_cut_after,
            [(a - shift, min(b, end) - shift) for a, b in spans if a < end],
        )


class Watchlist:
    """Named queries. For speed, only those with a word in the story are run."""

    def __init__(self, queries: Mapping[str, Query]) -> None:
        self._queries = list(queries.items())
        self._by_key: dict[str | None, list[int]] = defaultdict(list)
        for number, query in enumerate(queries.values()):
            for key in query.root.keys() or [None]:
                self._by_key[key].append(number)

    def matches(self, record: Mapping[str, Any]) -> list[Match]:
        """Return the queries that the story matches, in the watchlist's order."""
        story = SearchText(record)
        keys = self._by_key.keys() & {None, *word_keys(story)}
        found = []
        for number in sorted({one for key in keys for one in self._by_key[key]}):
            name, query = self._queries[number]
            if snippet := query.snippet(story):
                found.append(Match(name=name, snippet=snippet[0]))
        return found


def _window(text: str, position: int) -> tuple[int, int, bool, bool]:
    """Return the part of the paragraph to show, and whether each of its ends is cut.

    It is cut at spaces, if there are any.
    """
    position = position or len(text) - len(text.lstrip("\n"))
    start = text.rfind("\n", 0, position) + 1
    end = found if (found := text.find("\n", position)) >= 0 else len(text)
    if is_cut_before := position - start > _SNIPPET_MARGIN:
        start = position - _SNIPPET_MARGIN
        start = max(start, text.find(" ", start, position) + 1)
    if is_cut_after := end - position > 2 * _SNIPPET_MARGIN:
        end = position + 2 * _SNIPPET_MARGIN
        end = (
            space if (space := text.rfind(" ", end - _SNIPPET_MARGIN, end)) > 0 else end
        )
    return start, end, is_cut_before, is_cut_after
