"""Parse a query into a tree. NEAR binds first, then NOT, then AND, then OR."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise

from newsclip.records.queries.folding import SearchText
from newsclip.records.queries.terms import WORD, QueryError, Span, Term

MAX_QUERY_LENGTH = 10_000
_MAX_DEPTH = 50  # of brackets, well within Python's stack

_PLAIN_SIGNS = str.maketrans("（）＊＝，、،；؛＂“”„‟«»「」", "()*=,,,;;" + '"' * 9)
_PIECE = re.compile(
    r"""(?i:title:) | =?"[^"]*"\*? | [(),;|]
    | (?:[^\s()",;|] | (?<=\d),(?=\d))+""",
    re.VERBOSE,
)
_NEAR = re.compile(r"NEAR/([0-9]{1,4})")
_IN_SINGLE_QUOTES = re.compile(r"(?<![^ (])['‘][^ '’]+(?: [^ '’]+)+['’](?![^ )])")
_OPERATORS = ("AND", "OR", "NOT")
_LISTING = "write OR between alternatives, or put a phrase in quotation marks"


@dataclass
class All:
    parts: list["Node"]

    def find(self, story: SearchText) -> list[Span] | None:
        """Return a match of each term that counts, or None if the story fails."""
        spans = []
        for part in self.parts:
            if (found := part.find(story)) is None:
                return None
            spans += found
        return spans

    def keys(self) -> set[str] | None:
        return min(
            filter(None, (one.keys() for one in self.parts)), key=len, default=None
        )


@dataclass
class Either:
    parts: list["Node"]

    def find(self, story: SearchText) -> list[Span] | None:
        found = [spans for one in self.parts if (spans := one.find(story)) is not None]
        return list(chain(*found)) if found else None

    def keys(self) -> set[str] | None:
        keys = [one.keys() for one in self.parts]
        return set(chain(*filter(None, keys))) if all(keys) else None


@dataclass
class Not:
    part: "Node"

    def find(self, story: SearchText) -> list[Span] | None:
        return [] if self.part.find(story) is None else None

    def keys(self) -> None:
        return None


@dataclass
class Near:
    """One of each side's terms, in either order, with at most so many words between."""

    left: list[Term]
    right: list[Term]
    distance: int

    def find(self, story: SearchText) -> list[Span] | None:
        left = sorted(chain(*(term.spans(story) for term in self.left)))
        right = left and sorted(chain(*(term.spans(story) for term in self.right)))
        pairs = (
            next(self._pairs(story, *sides), None)
            for sides in ((left, right), (right, left))
        )
        return min(filter(None, pairs), default=None)

    def _pairs(
        self, story: SearchText, firsts: list[Span], seconds: list[Span]
    ) -> Iterator[list[Span]]:
        for first in firsts:
            if (place := bisect_left(seconds, (first[1], 0))) == len(seconds):
                return
            second = seconds[place]
            # To its first letter, so that a joined prefix is not counted as a word.
            words = WORD.finditer(story.folded, first[1], second[0] + 1)
            too_far = next(islice(words, self.distance, None), None)
            if not too_far or too_far.end() > second[0]:
                yield [first, second]

    def keys(self) -> set[str] | None:
        return Either(list(self.left)).keys() or Either(list(self.right)).keys()


Node = Term | All | Either | Not | Near


def parse(text: str) -> Node:
    if len(text) > MAX_QUERY_LENGTH:
        raise QueryError(f"it is longer than {MAX_QUERY_LENGTH:,} characters")
    text = text.translate(_PLAIN_SIGNS)
    if text.count('"') % 2:
        raise QueryError("a quotation mark is not closed")
    if _IN_SINGLE_QUOTES.search(re.sub(r'"[^"]*"', "", text)):
        raise QueryError(
            'a phrase stands in double quotation marks, as in "flood gate"'
        )
    pieces = _checked(_PIECE.findall(text))
    if not pieces:
        raise QueryError("it has no word to search for")
    if pieces.count("(") != pieces.count(")"):
        raise QueryError("its brackets do not pair up")
    parser = _Parser(pieces)
    root = parser.alternatives(in_title=False, depth=0)
    if parser.pieces:
        raise QueryError("its brackets do not pair up")
    return root


def _checked(pieces: list[str]) -> list[str]:
    """Refuse what other search boxes give a meaning, and drop bare punctuation."""
    kept = []
    for before, piece, after in zip(
        ["(", *pieces], pieces, [*pieces[1:], ")"], strict=False
    ):
        is_between = before not in ("(", *_OPERATORS) and after not in (
            ")",
            *_OPERATORS,
        )
        if piece == "|" or (piece in (",", ";", "/") and is_between):
            raise QueryError(f"{piece!r} is not an operator; {_LISTING}")
        if piece.upper() in ("OR", "NOT") and not piece.isupper() and is_between:
            raise QueryError(
                f'write {piece.upper()} in capitals, or "{piece}" for the word itself'
            )
        if re.fullmatch(r"NEAR|(?i:near/.*)|~\d+", piece) and not _NEAR.fullmatch(
            piece
        ):
            raise QueryError("write NEAR/5 for at most five words between two others")
        if re.match(r"[-!][^\W\d]", piece):
            raise QueryError(f"write NOT {piece[1:]} to leave a word out")
        if re.match(r"\+[^\W\d]", piece):
            raise QueryError(f'write {piece[1:]}, or "{piece}" if the + is part of it')
        if re.fullmatch(r"\w+\?+\w+", piece):
            raise QueryError("? is no wildcard; write each spelling, with OR between")
        if piece == "=":
            raise QueryError("a = stands right before a word or phrase, as in =WHO")
        if piece == "and" and is_between:
            kept.append("AND")
        elif piece in "()" or _term(piece, in_title=False):
            kept.append(piece)
    return kept


def _term(piece: str, in_title: bool) -> Term:
    stem = piece.rstrip('"*')
    is_prefix = "*" in piece[len(stem) :]
    term = Term(stem, is_prefix=is_prefix, exact=piece[0] == "=", in_title=in_title)
    if "*" in stem or (is_prefix and not term):
        raise QueryError("a * can only stand at the end of a word or phrase")
    return term


class _Parser:
    def __init__(self, pieces: list[str]) -> None:
        self.pieces = deque(pieces)

    def alternatives(self, in_title: bool, depth: int) -> Node:
        if depth > _MAX_DEPTH:
            raise QueryError(f"its brackets are more than {_MAX_DEPTH} deep")
        parts = [self._conjunction(in_title, depth)]
        while self._take("OR"):
            parts.append(self._conjunction(in_title, depth))
        return Either(parts) if parts[1:] else parts[0]

    def _conjunction(self, in_title: bool, depth: int) -> Node:
        parts: list[Node] = []
        while not parts or self._take("AND") or self._next() not in ("", "OR", ")"):
            is_negated, part = self._take("NOT"), self._proximity(in_title, depth)
            parts.append(Not(part) if is_negated else part)
        return All(parts) if parts[1:] else parts[0]

    def _proximity(self, in_title: bool, depth: int) -> Node:
        operands, distances = [self._operand(in_title, depth)], []
        while near := _NEAR.fullmatch(self._next()):
            self.pieces.popleft()
            distances.append(int(near[1]))
            operands.append(self._operand(in_title, depth))
        if not distances:
            return operands[0]
        pairs = zip(pairwise(map(_terms_of, operands)), distances, strict=True)
        return All([Near(*sides, distance) for sides, distance in pairs])

    def _operand(self, in_title: bool, depth: int) -> Node:
        while self._next().lower() == "title:":
            in_title = self._take(self._next())
        if self._take("("):
            inner = self.alternatives(in_title, depth + 1)
            if not self._take(")"):
                raise QueryError("its brackets do not pair up")
            return inner
        if (piece := self._next()) in ("", ")", *_OPERATORS) or _NEAR.fullmatch(piece):
            place = f"before {piece}" if piece else "at its end"
            raise QueryError(f"a word is missing {place}")
        return _term(self.pieces.popleft(), in_title)

    def _next(self) -> str:
        return self.pieces[0] if self.pieces else ""

    def _take(self, piece: str) -> bool:
        return self._next() == piece and bool(self.pieces.popleft())


def _terms_of(node: Node) -> list[Term]:
    if isinstance(node, Term):
        return [node]
    if isinstance(node, Either):
        return [term for part in node.parts for term in _terms_of(part)]
    raise QueryError("each side of NEAR is a word, a phrase, or several joined by OR")
