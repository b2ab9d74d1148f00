"""How one address differs from another (claims 33 and 36): by a page number, or by more than that."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal

from rapidfuzz.distance import Levenshtein

from newsclip.extraction.pagination import words
from newsclip.extraction.pagination.addresses import (
    COMMENT_NAME,
    LONG_ID,
    Address,
    ending_number,
    has_slug,
    read_address,
    read_page_number,
    role_of,
    without_page_number,
)

Kind = Literal[
    "same", "numbered", "reworded", "extended", "similar", "comments", "aside", "unlike"
]

_MAX_BARE_NUMBER = 12  # above this, a number with nothing to mark it as a page is likelier a story's id
_MAX_PADDED_NUMBER = 30
_MAX_EDIT_SHARE = 0.5  # the limit in Evernote Clearly, which implemented the claims
_MIN_COMMON_SHARE = 0.8  # of the name: all of it but an ending

_NOISE_NAME = re.compile(words.NOISE_NAME)
_SERIES_NAMES = frozenset(words.SERIES_NAMES.split())
_PART_NAMES = frozenset(words.PART_NAMES.split())
_DATE_OPENING = re.compile(r"(?:^|/)(?:19|20)\d\d(?:/\d\d?)?$")
_DAY_OR_MONTH = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?:/\d\d?){1,3}$")
_SHORT_ID = re.compile(r"(?!(?:19|20)\d\d$)[1-9]\d{2,3}")
_SLUG_TWIN = re.compile(
    r"-\d+/?$"
)  # how blog engines tell apart two posts with one title
_UNDERSCORED_TWIN = re.compile(
    r"[a-z]-[a-z]+_\d+(?:\.html)?$"
)  # Blogger's way, but a form of page too


@dataclass(frozen=True, slots=True)
class Step:
    """The difference between two addresses. A page number is None where an address has none."""

    kind: Kind
    before: int | None = None
    after: int | None = None
    strength: int = 0  # from -1 to 3: how surely the numbers are those of pages

    @property
    def is_forward(self) -> bool:
        """Sites count from 0 or from 1, so the page after an unnumbered one is 1 or 2."""
        return (
            self.after in (1, 2)
            if self.before is None
            else self.after == self.before + 1
        )

    @property
    def is_backward(self) -> bool:
        return self.before is not None and (self.after or 0) < self.before


def compare(own: Address, other: Address) -> Step:
    """The step from one address to another, their sites aside."""
    by_query = _compare_queries(own, other)
    if own.tokens == other.tokens or by_query.kind in ("unlike", "comments"):
        return by_query
    if by_query.strength == 3 and _is_respelled(own, other):
        return replace(by_query, strength=2)
    return _compare_paths(own, other)


def differ_by_one_number(own: Address, other: Address) -> bool:
    """True of two stories' ids, and of the pages of a site that gives each page an id."""
    _, gone, come = _difference(own.tokens, other.tokens)
    return len(gone) == len(come) == 1 and (gone[0] + come[0]).isdigit()


def first_page_guesses(url: str, number: int) -> list[str]:
    """The address of page `number` with that number taken out, then with a 1 in its place."""
    url = url.partition("#")[0]
    numbered = without_page_number(url)
    guesses = [numbered[0]] if numbered else []
    start = url.find("/", len("https://"))
    for found in reversed([*re.finditer(rf"(?<![0-9%]){number}(?![0-9])", url)]):
        head, tail = url[: found.start()], url[found.end() :]
        first = f"{head}1{tail}"
        if (
            found.start() > start > 0
            and compare(read_address(url), read_address(first)).strength > 1
        ):
            bare = head.rstrip("/_-,") + tail
            return [*(guesses or ([] if "?" in head else [bare])), first]
    return guesses


def _is_respelled(own: Address, other: Address) -> bool:
    """One story under another section, or with a slug beside its id."""
    is_same_name = own.name == other.name and own.names_a_story
    if own.ids != other.ids or not (
        is_same_name or any(len(one) > 5 for one in own.ids)
    ):
        return False
    new_folders = filter(
        str.isalpha, set(other.path.split("/")) - set(own.path.split("/"))
    )
    return not any(
        role_of(folder, own) in ("comments", "aside") for folder in new_folders
    )


def _compare_queries(own: Address, other: Address) -> Step:
    ours, theirs = dict(own.query), dict(other.query)
    keeps_id = any(
        LONG_ID.fullmatch(value) for _, value in set(own.query) & set(other.query)
    )
    is_named = keeps_id or own.names_a_story
    steps = []
    for name in ours | theirs:
        old, new = ours.get(name), theirs.get(name)
        if old == new or _NOISE_NAME.search(name):
            continue
        role, before, after = (
            role_of(name, own),
            read_page_number(old),
            read_page_number(new),
        )
        is_counter = (not old or before is not None) and (not new or after is not None)
        if role == "comments" and new:
            return Step("comments")
        if role == "page" and is_counter:
            steps.append(Step("numbered", before, after, 3))
        elif role == "page" and "all" in (old, new):
            steps.append(Step("extended"))
        elif role == "aside" and new:
            steps.append(Step("aside"))
        elif role == "unknown" and is_counter and (before, after) != (None, None):
            # Where the rest of the address tells the story, there is little else for a counter to count.
            steps.append(
                Step("numbered", before, after, 2 if is_named and after != 1 else 1)
            )
        elif _names_other_story(role, old, new, is_named):
            return Step("unlike")
    return max(steps, key=_importance, default=Step("same"))


def _names_other_story(
    role: str, old: str | None, new: str | None, is_named: bool
) -> bool:
    """Whether a parameter that changes or goes is the one that tells which story is meant."""
    if old is None:
        return False
    if is_named:
        return bool(role == "identity" and new)
    return bool(role == "identity" or new or old.isdigit() or not old)


def _importance(step: Step) -> tuple[bool, bool, bool]:
    return step.strength == 3, step.kind != "numbered", step.is_forward


def _compare_paths(own: Address, other: Address) -> Step:
    shared, gone, come = _difference(own.tokens, other.tokens)
    roles = {role_of(token, own) for token in come if not token.isdigit()}
    if not gone and "comments" in roles:
        return Step("comments")
    if not gone and "aside" in roles and len(come) <= 3:
        return Step("aside")
    before, after = _last_page_number(gone), _last_page_number(come)
    if (
        _is_marker(gone)
        and _is_marker(come)
        and not (gone and come and len(gone) + len(come) > 2)
    ):
        return _numbered(own, other, shared, gone + come, before, after)

    if own.ids == other.ids and (step := _after_short_id(shared, gone, come)):
        return step
    is_extension = not gone and len(shared) == len(own.tokens) > 0
    has_same_id = bool(own.ids) and own.ids == other.ids
    if own.ids != other.ids or not (
        is_extension or has_same_id or _are_similar(own.name, other.name)
    ):
        return Step("unlike")
    if has_same_id and set(gone) < set(
        come
    ):  # the number that seemed to go has only moved
        before = None
    if (
        (is_extension or has_same_id)
        and (before, after) != (None, None)
        and before != after
    ):
        return Step("reworded", before, after, 1)
    if _is_respelled(own, other) and (before := ending_number(own)) != (
        after := ending_number(other)
    ):
        return Step("reworded", before, after, 1)
    return Step("extended" if is_extension or has_same_id else "similar")


def _after_short_id(
    shared: tuple[str, ...], gone: tuple[str, ...], come: tuple[str, ...]
) -> Step | None:
    """`/856-1/introduction` and `/856-2/results`: the id stays, a number follows, and the slug changes."""
    if not (shared and gone and len(come) > 1 and _SHORT_ID.fullmatch(shared[-1])):
        return None
    before, after = read_page_number(gone[0]), read_page_number(come[0])
    step = Step("reworded", before, after, 1)
    return step if (after or 0) > 1 and step.is_forward else None


def _numbered(
    own: Address,
    other: Address,
    shared: tuple[str, ...],
    marker: tuple[str, ...],
    before: int | None,
    after: int | None,
) -> Step:
    is_change = before is not None and after is not None
    if (
        is_change
        and any(map(COMMENT_NAME.search, shared[-2:]))
        and "page" in shared[-1:]
    ):
        return Step("comments")
    if (
        is_change
        and _DATE_OPENING.search("/".join(shared[-2:]))
        and len(own.tokens) > len(shared) + 1
    ):
        return Step("unlike")
    names = [
        token for token in (shared[-1:] if is_change else marker) if not token.isdigit()
    ]
    if any(role_of(name, own) == "page" for name in names):
        strength = 3
    elif is_change and _counts_stories(own, shared, marker[0]):
        strength = -1
    elif any(
        len(token) == 3 and token[0] == "0" for token in marker
    ):  # `002.html` is as often a serial
        strength = 0 if max(before or 0, after or 0) <= _MAX_PADDED_NUMBER else -1
    elif is_change and _PART_NAMES.intersection(names):
        strength = 1
    elif is_change:
        follows_slug = without_page_number(f"https://site{other.path}") is not None
        strength = (
            2 if follows_slug or max(before or 0, after or 0) <= _MAX_BARE_NUMBER else 0
        )
    elif names and own.ids:
        strength = 2
    elif names or _SLUG_TWIN.search(other.path if before is None else own.path):
        strength = 1
    elif not own.ids and _UNDERSCORED_TWIN.search(
        other.path if before is None else own.path
    ):
        strength = 2
    else:
        strength = 3 if before is None or has_slug(other) else 2
    return Step("numbered", before, after, strength)


def _counts_stories(own: Address, shared: tuple[str, ...], number: str) -> bool:
    """Whether a number ends a date, numbers the stories of a day, or follows a word such as "episode"."""
    is_named = own.names_a_story or (has_slug(own) and not own.name[:1].isdigit())
    if is_named and own.path.rstrip("/").endswith(f"/{number}"):
        return False
    if shared and shared[-1] in _SERIES_NAMES:
        return True
    return _DAY_OR_MONTH.search("/".join((*shared[-3:], number))) is not None


def _difference(
    ours: tuple[str, ...], theirs: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...], tuple[str, ...]]:
    """The common opening, and what each has between that and the common ending."""
    shortest = min(len(ours), len(theirs))
    start = next((i for i in range(shortest) if ours[i] != theirs[i]), shortest)
    end = next(
        (i for i in range(shortest - start) if ours[-1 - i] != theirs[-1 - i]),
        shortest - start,
    )
    return (
        ours[:start],
        ours[start : len(ours) - end],
        theirs[start : len(theirs) - end],
    )


def _is_marker(tokens: tuple[str, ...]) -> bool:
    """Nothing at all, or a page number with at most a word and a pager's own number: `pgno/0/1`."""
    numbers = [token for token in tokens if token.isdigit()]
    fits = 1 <= len(numbers) <= 2 and len(tokens) - len(numbers) <= 1
    return not tokens or (
        fits and all(read_page_number(number) is not None for number in numbers)
    )


def _last_page_number(tokens: tuple[str, ...]) -> int | None:
    return next(
        (
            number
            for number in map(read_page_number, reversed(tokens))
            if number is not None
        ),
        None,
    )


def _are_similar(ours: str, theirs: str) -> bool:
    """Claim 36's measures: edit distance, then the longest common substring."""
    if Levenshtein.normalized_distance(ours, theirs) <= _MAX_EDIT_SHARE:
        return True
    common = (
        SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match().size
    )
    return common >= _MIN_COMMON_SHARE * len(ours) > 0
