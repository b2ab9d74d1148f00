"""How two URLs differ (claims 33 and 36): by a page number, or by more than that."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.url_parts import (
    UrlParts,
    parts_of,
    read_page_number,
    role_of,
    without_page_number,
)

Kind = Literal["same", "numbered", "extended", "similar", "comments", "aside", "unlike"]

# A larger or padded number with no word for "page" is likelier a story's id.
_SMALL_NUMBERS = {form.format(n) for n in range(13) for form in ("{}", "{:02}")}
_MAX_EDIT_SHARE = 0.5  # the limit in Evernote Clearly, which implemented the claims
_MIN_COMMON_SHARE = 0.8  # of the name: all of it but an ending

_DAY_OR_MONTH = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?:/\d\d?){1,3}$")
# How WordPress and Blogger tell apart two posts with one title.
_SLUG_TWIN = re.compile(r"-\d+/?$")
_UNDERSCORED_TWIN = re.compile(r"[a-z]-[a-z]+_\d+(?:\.html)?$")

Tokens = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Step:
    """The difference between two URLs. A page number is None where a URL has none."""

    kind: Kind
    before: int | None = None
    after: int | None = None
    strength: int = 0  # from -1 to 3: how surely the numbers are those of pages

    @property
    def is_variant(self) -> bool:
        """The URL is the page's own with something added, other than a page number."""
        return self.kind == "extended" or (self.after == 1 and self.before is None)

    @property
    def is_forward(self) -> bool:
        """Sites count from 0 or from 1, so 1 or 2 follows an unnumbered page."""
        if self.before is None:
            return self.after in (1, 2)
        return self.after == self.before + 1

    @property
    def is_backward(self) -> bool:
        return self.before is not None and (self.after or 0) < self.before


def compare(own: UrlParts, other: UrlParts) -> Step:
    """Return the step from one URL to another, their sites aside."""
    by_query = _compare_queries(own, other)
    if own.tokens == other.tokens or by_query.kind in ("unlike", "comments"):
        return by_query
    by_path = _compare_paths(own, other)
    is_respelled = by_path.kind == "extended" and by_query.strength == 3
    return replace(by_query, strength=2) if is_respelled else by_path


def has_other_id_and_name(url: str, other_url: str) -> bool:
    """Pages that each have an id differ in nothing else."""
    own, other = parts_of(url), parts_of(other_url)
    _, gone, come = _difference(own.tokens, other.tokens)
    return bool(own.ids and other.ids) and len(gone + come) > 2


def first_page_guesses(url: str, number: int) -> list[str]:
    """Return a page's URL with its number taken out, then with a 1 in its place."""
    url = url.partition("#")[0]
    numbered = without_page_number(url)
    guesses = [numbered[0]] if numbered else []
    start = url.find("/", len("https://"))
    for found in reversed([*re.finditer(rf"(?<![0-9%]){number}(?![0-9])", url)]):
        head, tail = url[: found.start()], url[found.end() :]
        first = f"{head}1{tail}"
        step = compare(parts_of(url), parts_of(first))
        if found.start() > start > 0 and step.strength > 1:
            bare = head.rstrip("/_-,") + tail
            return [*(guesses or ([] if "?" in head else [bare])), first]
    return guesses


def _compare_queries(own: UrlParts, other: UrlParts) -> Step:
    ours, theirs = dict(own.query), dict(other.query)
    kept = set(own.query) & set(other.query)
    is_named = own.is_story or any(x.isdigit() and len(x) > 4 for _, x in kept)
    steps = []
    for name in ours | theirs:
        old, new = ours.get(name), theirs.get(name)
        if old == new or patterns.NOISE_NAME.search(name):
            continue
        role = role_of(name, own)
        before, after = read_page_number(old), read_page_number(new)
        is_counter = (not old or before is not None) and (not new or after is not None)
        signs_of_other_story = bool(new), role == "identity", not is_named
        if role == "comments" and new:
            return Step("comments")
        if role == "page" and is_counter:
            steps.append(Step("numbered", before, after, 3))
        elif role == "aside" and new:
            steps.append(Step("aside"))
        elif role == "unknown" and is_counter and (before, after) != (None, None):
            # Where the rest of the URL names the story, a number has little to count.
            steps.append(Step("numbered", before, after, 2 if is_named else 1))
        elif role == "page":  # such as `all`, or the id of a live blog's entry
            return Step("extended", strength=int(not (new or "").isdigit()))
        elif old and sum(signs_of_other_story) > 1:
            return Step("unlike")
        else:
            steps.append(Step("extended"))
    rank = {"numbered": 1, "aside": 2}
    steps.sort(key=lambda x: (x.strength == 3, rank.get(x.kind, 0), x.is_forward))
    return steps[-1] if steps else Step("same")


def _compare_paths(own: UrlParts, other: UrlParts) -> Step:
    shared, gone, come = _difference(own.tokens, other.tokens)
    roles = {role_of(token, own) for token in come if not token.isdigit()}
    if "comments" in roles and (not gone or own.name == other.name):
        return Step("comments")
    if "aside" in roles and not gone and len(come) <= 3:
        return Step("aside")
    before, after = _last_page_number(gone), _last_page_number(come)
    swaps_words = gone and come and len(gone) + len(come) > 2
    if _is_marker(gone) and _is_marker(come) and not swaps_words:
        strength = _strength(own, other, shared, gone, come)
        return Step("numbered", before, after, strength)
    if own.ids != other.ids:
        return Step("unlike")
    is_whole = not gone and len(shared) == len(own.tokens) > 0
    if own.ids or is_whole or (own.is_story and own.name == other.name):
        before = None if set(gone) < set(come) else before  # it has only moved
        return (
            Step("extended") if before == after else Step("numbered", before, after, 1)
        )
    return (
        Step("similar", strength=-1)
        if _are_similar(own.name, other.name)
        else Step("unlike")
    )


def _strength(
    own: UrlParts, other: UrlParts, shared: Tokens, gone: Tokens, come: Tokens
) -> int:
    """Return how surely a number that a path gains, loses or changes is a page's."""
    changes, marker = bool(gone and come), gone + come
    names = [one for one in (shared[-1:] if changes else marker) if not one.isdigit()]
    path = own.path if gone else other.path
    follows_slug = own.is_story and path.rstrip("/").endswith(f"/{marker[0]}")
    is_dated = _DAY_OR_MONTH.search("/".join((*shared[-3:], marker[0])))
    is_serial = is_dated or any(map(patterns.SERIES_NAME.fullmatch, names))
    is_small = marker[0] in _SMALL_NUMBERS
    table = (
        (any(role_of(name, own) == "page" for name in names), 3),
        (changes and follows_slug and is_small and not is_serial, 3),
        (changes and is_serial and not follows_slug, -1),
        (changes and (is_small or without_page_number(f"https://site{path}")), 2),
        (changes, -1),
        (names or _SLUG_TWIN.search(path), 1),
        (not own.ids and _UNDERSCORED_TWIN.search(path), 2),
        (come or other.has_slug, 3),
    )
    return next((strength for holds, strength in table if holds), 2)


def _difference(ours: Tokens, theirs: Tokens) -> tuple[Tokens, Tokens, Tokens]:
    """Return the common opening, and what each has before the common ending."""
    start = Prefix.similarity(ours, theirs)
    end = Postfix.similarity(ours[start:], theirs[start:])
    return (
        ours[:start],
        ours[start : len(ours) - end],
        theirs[start : len(theirs) - end],
    )


def _is_marker(tokens: Tokens) -> bool:
    """Nothing, or a page number with at most a word and another number: `pgno/0/1`."""
    numbers = [read_page_number(token) for token in tokens if token.isdigit()]
    fits = 1 <= len(numbers) <= 2 and len(tokens) - len(numbers) <= 1
    return not tokens or (fits and None not in numbers)


def _last_page_number(tokens: Tokens) -> int | None:
    numbers = map(read_page_number, reversed(tokens))
    return next((number for number in numbers if number is not None), None)


def _are_similar(ours: str, theirs: str) -> bool:
    """Claim 36's measures: edit distance, then the longest common substring."""
    if Levenshtein.normalized_distance(ours, theirs) <= _MAX_EDIT_SHARE:
        return True
    common = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match()
    return common.size >= _MIN_COMMON_SHARE * len(ours) > 0
