"""How two URLs differ (claims 33 and 36): by a page number, or by more than that."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.url_parts import (
    LONG_ID,
    UrlParts,
    ending_number,
    parts_of,
    read_page_number,
    role_of,
    without_page_number,
)

Kind = Literal[
    "same", "numbered", "reworded", "extended", "similar", "comments", "aside", "unlike"
]

_MAX_BARE_NUMBER = 12  # a larger unmarked number is likelier a story's id
_MAX_PADDED_NUMBER = 30
_MAX_EDIT_SHARE = 0.5  # the limit in Evernote Clearly, which implemented the claims
_MIN_COMMON_SHARE = 0.8  # of the name: all of it but an ending

_DATE_OPENING = re.compile(r"(?:^|/)(?:19|20)\d\d(?:/\d\d?)?$")
_DAY_OR_MONTH = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?:/\d\d?){1,3}$")
_SHORT_ID = re.compile(r"(?!(?:19|20)\d\d$)[1-9]\d{2,3}")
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
    if by_query.strength == 3 and _is_respelled(own, other):
        return replace(by_query, strength=2)
    return _compare_paths(own, other)


def differ_by_one_number(own: UrlParts, other: UrlParts) -> bool:
    """True of two stories' ids, and of pages that each have an id."""
    _, gone, come = _difference(own.tokens, other.tokens)
    return len(gone) == len(come) == 1 and (gone[0] + come[0]).isdigit()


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


def _is_respelled(own: UrlParts, other: UrlParts) -> bool:
    """One story under another section, or with a slug beside its id."""
    is_same = (own.name == other.name and own.is_story) or any(
        len(n) > 5 for n in own.ids
    )
    if own.ids != other.ids or not is_same:
        return False
    folders = filter(str.isalpha, set(other.path.split("/")) - set(own.path.split("/")))
    return not any(role_of(name, own) in ("comments", "aside") for name in folders)


def _compare_queries(own: UrlParts, other: UrlParts) -> Step:
    ours, theirs = dict(own.query), dict(other.query)
    kept = set(own.query) & set(other.query)
    is_named = own.is_story or any(LONG_ID.fullmatch(value) for _, value in kept)
    steps = []
    for name in ours | theirs:
        old, new = ours.get(name), theirs.get(name)
        if old == new or patterns.NOISE_NAME.search(name):
            continue
        role = role_of(name, own)
        before, after = read_page_number(old), read_page_number(new)
        is_counter = (not old or before is not None) and (not new or after is not None)
        if role == "comments" and new:
            return Step("comments")
        if role == "page" and is_counter:
            steps.append(Step("numbered", before, after, 3))
        elif role == "aside" and new:
            steps.append(Step("aside"))
        elif role == "unknown" and is_counter and (before, after) != (None, None):
            # Where the rest of the URL names the story, a number has little to count.
            steps.append(Step("numbered", before, after, 2 if is_named else 1))
        elif role != "page" and _names_other_story(role, old, new, is_named):
            return Step("unlike")
        else:
            steps.append(Step("extended"))
    return max(steps, key=_importance, default=Step("same"))


def _names_other_story(
    role: str, old: str | None, new: str | None, is_named: bool
) -> bool:
    """Return whether a parameter that changes or goes says which story is meant."""
    if old is None:
        return False
    if is_named:
        return bool(role == "identity" and new)
    return bool(role == "identity" or new or old.isdigit() or not old)


def _importance(step: Step) -> tuple[bool, bool, bool]:
    return step.strength == 3, step.kind == "aside", step.is_forward


def _compare_paths(own: UrlParts, other: UrlParts) -> Step:
    shared, gone, come = _difference(own.tokens, other.tokens)
    roles = {role_of(token, own) for token in come if not token.isdigit()}
    if not gone and "comments" in roles:
        return Step("comments")
    if not gone and "aside" in roles and len(come) <= 3:
        return Step("aside")
    before, after = _last_page_number(gone), _last_page_number(come)
    swaps_words = gone and come and len(gone) + len(come) > 2
    if _is_marker(gone) and _is_marker(come) and not swaps_words:
        return _numbered(own, other, shared, gone + come, before, after)

    if own.ids == other.ids and (step := _after_short_id(shared, gone, come)):
        return step
    if own.ids != other.ids:
        return Step("unlike")
    extends = own.ids or (not gone and len(shared) == len(own.tokens) > 0)
    if not (extends or _are_similar(own.name, other.name)):
        return Step("unlike")
    if own.ids and set(gone) < set(come):  # the number has only moved
        before = None
    if extends and before != after:
        return Step("reworded", before, after, 1)
    before, after = ending_number(own), ending_number(other)
    if before != after and _is_respelled(own, other):
        return Step("reworded", before, after, 1)
    return Step("extended") if extends else Step("similar", strength=-1)


def _after_short_id(shared: Tokens, gone: Tokens, come: Tokens) -> Step | None:
    """From `/856-1/introduction` to `/856-2/results`, the slug changes too."""
    if not (shared and gone and len(come) > 1 and _SHORT_ID.fullmatch(shared[-1])):
        return None
    before, after = read_page_number(gone[0]), read_page_number(come[0])
    step = Step("reworded", before, after, 1)
    return step if (after or 0) > 1 and step.is_forward else None


def _numbered(
    own: UrlParts,
    other: UrlParts,
    shared: Tokens,
    marker: Tokens,
    before: int | None,
    after: int | None,
) -> Step:
    is_change = before is not None and after is not None
    in_comments = any(map(patterns.COMMENT_NAME.search, shared[-2:]))
    if is_change and in_comments and "page" in shared[-1:]:
        return Step("comments")
    in_date = _DATE_OPENING.search("/".join(shared[-2:]))
    if is_change and in_date and len(own.tokens) > len(shared) + 1:
        return Step("unlike")
    names = [one for one in (shared[-1:] if is_change else marker) if not one.isdigit()]
    highest = max(before or 0, after or 0)
    numbered_path = other.path if before is None else own.path
    if any(role_of(name, own) == "page" for name in names):
        strength = 3
    elif is_change and _counts_stories(own, shared, marker[0]):
        strength = -1
    elif any(len(token) == 3 and token[0] == "0" for token in marker):
        strength = 0 if highest <= _MAX_PADDED_NUMBER else -1  # `002` may be a serial
    elif is_change and patterns.PART_NAMES.intersection(names):
        strength = 1
    elif is_change:
        follows_slug = without_page_number(f"https://site{other.path}")
        strength = 2 if follows_slug or highest <= _MAX_BARE_NUMBER else 0
    elif names or _SLUG_TWIN.search(numbered_path):
        strength = 2 if names and own.ids else 1
    elif not own.ids and _UNDERSCORED_TWIN.search(numbered_path):
        strength = 2
    else:
        strength = 3 if before is None or other.has_slug else 2
    return Step("numbered", before, after, strength)


def _counts_stories(own: UrlParts, shared: Tokens, number: str) -> bool:
    """Return whether a number ends a date, follows one, or follows "episode"."""
    is_named = own.is_story or (own.has_slug and not own.name[:1].isdigit())
    if is_named and own.path.rstrip("/").endswith(f"/{number}"):
        return False
    if shared and patterns.SERIES_NAME.fullmatch(shared[-1]):
        return True
    return _DAY_OR_MONTH.search("/".join((*shared[-3:], number))) is not None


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
