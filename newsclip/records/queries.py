"""Search queries over a story's headline, standfirst and text.

SQLite's FTS5 parses and runs them. This module splits the words for it, because its
own tokenizers neither fold every script nor split those written without spaces.
"""

import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from newsclip.article import Match
from newsclip.text.tokens import GAP, WORD_OR_GAP, fold

MAX_QUERY_LENGTH = 10_000
_INDEXED_PREFIX = 4  # letters; each length of prefix costs a pass over a story's words
_SNIPPET_MARGIN = 80  # characters on each side of the match: about a line

_PLAIN_SIGNS = str.maketrans("（）＊＂“”„‟«»「」", "()*" + '"' * 9)
_PIECE = re.compile(r'"[^"]*"\*?|[()]|[^\s()"]+')
_BEFORE_OPERAND = ("", "(", "AND", "OR", "NOT")
# FTS5 has only `a NOT b`, so a lone NOT subtracts from a word that every story has.
_EVERY_STORY = "∀"
_HIGHLIGHT = "\x01"
_SEARCH = f"SELECT highlight(story, 0, '{_HIGHLIGHT}', '') FROM story(?)"


class QueryError(ValueError):
    """A query cannot be used. The message says why."""


class Query:
    """Words, "phrases" and prefix*, with AND (also implied), OR, NOT and brackets."""

    def __init__(self, text: str) -> None:
        self.text = text
        try:
            pieces = _pieces(text)
            self.expression = " ".join(_fts5_pieces(pieces))
            _index().execute(_SEARCH, [self.expression]).fetchall()
        except (QueryError, sqlite3.OperationalError) as error:
            reason = error if isinstance(error, QueryError) else _syntax_hint(error)
            raise QueryError(f"{text[:200]!r} is not a query: {reason}") from None
        self.triggers = _triggers(pieces)

    def __repr__(self) -> str:
        return f"Query({self.text!r})"

    def matches(self, record: Mapping[str, Any]) -> bool:
        return _Story(record).snippet(self) is not None


class Watchlist:
    """Named queries. For speed, only those with a word in the story are run."""

    def __init__(self, queries: Mapping[str, Query]) -> None:
        self._queries = list(queries.items())
        self._always_run: list[int] = []
        self._by_word: dict[str, list[tuple[int, str]]] = defaultdict(list)
        empty = _Story({})
        for number, query in enumerate(queries.values()):
            if empty.snippet(query) is not None:
                self._always_run.append(number)
            for term in query.triggers:
                longest = max(term.split(), key=len)
                if longest.endswith("*"):
                    longest = longest[:-1][:_INDEXED_PREFIX] + "*"
                self._by_word[longest].append((number, term.rstrip("*")))
        self._prefix_lengths = {len(w) - 1 for w in self._by_word if w.endswith("*")}

    def matches(self, record: Mapping[str, Any]) -> list[Match]:
        """Return the queries that the story matches, in the watchlist's order."""
        story = _Story(record)
        words = set(story.words)
        words |= {
            w[:n] + "*" for n in self._prefix_lengths for w in words if w[n - 1 :]
        }
        candidates = {
            number
            for word in words & self._by_word.keys()
            for number, term in self._by_word[word]
            if term in story.folded
        }
        found = []
        for number in sorted(candidates.union(self._always_run)):
            name, query = self._queries[number]
            if (snippet := story.snippet(query)) is not None:
                found.append(Match(name=name, snippet=snippet))
        return found


def story_text(record: Mapping[str, Any]) -> str:
    """Return the headline, standfirst and text, as paragraphs."""
    fields = (record.get(name) for name in ("title", "summary", "text"))
    return "\n\n".join(one for one in fields if one and isinstance(one, str))


class _Story:
    """The story being searched. The index holds one at a time."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._text = story_text(record)
        self._parts = WORD_OR_GAP.split(self._text)  # the words are at the odd places
        self.words = list(map(fold, self._parts[1::2]))
        self.folded = " ".join(self.words)
        self._is_indexed = False

    def snippet(self, query: Query) -> str | None:
        """Return the text around the first match, or None if there is no match."""
        if not self._is_indexed:
            _index().rollback()  # of the story before
            _index().execute(
                "INSERT INTO story VALUES (?, ?)", [self.folded, _EVERY_STORY]
            )
            self._is_indexed = True
        if not (rows := _index().execute(_SEARCH, [query.expression]).fetchall()):
            return None
        before, is_highlighted, _ = rows[0][0].partition(_HIGHLIGHT)
        parts_before = 2 * before.count(" ") + 1 if is_highlighted else 0
        return _text_around(self._text, len("".join(self._parts[:parts_before])))


def _index() -> sqlite3.Connection:
    return _index_of_thread(threading.get_ident())


@cache
def _index_of_thread(thread_id: int) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    # The ascii tokenizer splits at our spaces, and leaves all other scripts alone.
    connection.execute(
        "CREATE VIRTUAL TABLE story USING fts5(words, every_story, tokenize=ascii)"
    )
    return connection


def _text_around(text: str, position: int) -> str:
    """Return the part of the paragraph around the position, cut at spaces if any."""
    before = text[text.rfind("\n", 0, position) + 1 : position]
    after = text[position:].partition("\n")[0]
    if len(before) > _SNIPPET_MARGIN:
        before = "…" + before[-_SNIPPET_MARGIN:].split(" ", 1)[-1]
    if len(after) > 2 * _SNIPPET_MARGIN:
        kept, rest = (
            after[:_SNIPPET_MARGIN],
            after[_SNIPPET_MARGIN : 2 * _SNIPPET_MARGIN],
        )
        after = kept + rest.rsplit(" ", 1)[0] + "…"
    return before + after


def _pieces(text: str) -> list[str]:
    """Return the query's operators, brackets and terms, each term as folded words."""
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"it is longer than {MAX_QUERY_LENGTH:,} characters")
    text = text.translate(_PLAIN_SIGNS)
    if text.count('"') % 2:
        raise QueryError("a quotation mark is not closed")
    pieces = [
        piece if _is_syntax(piece) else _term(piece) for piece in _PIECE.findall(text)
    ]
    if pieces.count("(") != pieces.count(")"):
        raise QueryError("its brackets do not pair up")
    if not any(pieces):
        raise QueryError("it has no word to search for")
    return list(filter(None, pieces))


def _is_syntax(piece: str) -> bool:
    return piece in ("(", ")", "AND", "OR", "NOT")


def _term(piece: str) -> str:
    """Return the folded words of a word or phrase, with the star of a prefix."""
    # Other search boxes give these a meaning, so ignoring them would mislead.
    if re.match(r"[-!][^\W\d]", piece):
        raise QueryError(f"write NOT {piece[1:]} to leave a word out")
    if piece in ("|", "||") or re.fullmatch(r"NEAR(/\d+)?", piece):
        raise QueryError(f"{piece} is not an operator; there are AND, OR and NOT")
    stem = piece.rstrip('"*')
    is_prefix = "*" in piece[len(stem) :]
    words = " ".join(map(fold, WORD_OR_GAP.findall(stem.replace("\n", " "))))
    if "*" in stem or (is_prefix and not words):
        raise QueryError("a * can only stand at the end of a word or phrase")
    return words.strip(GAP + " ") + "*" * is_prefix


def _fts5_pieces(pieces: list[str]) -> Iterator[str]:
    """Quote the terms, and spell out what FTS5 does not imply."""
    for before, piece in zip(["", *pieces], pieces, strict=False):
        if before not in _BEFORE_OPERAND and piece not in (")", "AND", "OR"):
            yield "AND"
        if piece == "NOT" and before != "NOT":
            yield _EVERY_STORY
        if _is_syntax(piece):
            yield piece
        else:
            yield f'"{piece[:-1]}"*' if piece.endswith("*") else f'"{piece}"'


def _triggers(pieces: list[str]) -> list[str]:
    """Return terms of which every match has one, unless an empty story matches too."""
    outside_brackets, depth = [], 0
    for before, piece in zip(["", *pieces], pieces, strict=False):
        depth += (piece == "(") - (piece == ")")
        if depth == 0 and before != "NOT":
            outside_brackets.append(piece)
    required = [piece for piece in outside_brackets if not _is_syntax(piece)]
    if required and "OR" not in outside_brackets:
        return [max(required, key=len)]  # a long term tends to be a rare one
    return [piece for piece in pieces if not _is_syntax(piece)]


def _syntax_hint(error: sqlite3.OperationalError) -> str:
    if not (near := re.search(r'syntax error near "(.*)"', str(error))):
        return f"SQLite says: {error}"
    return f"a word is missing {f'before {near[1]}' if near[1] else 'at its end'}"
