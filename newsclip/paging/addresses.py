"""How one address differs from another (claims 33 and 36): by a page number, or by more than that."""

import re
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal
from urllib.parse import parse_qsl, unquote, urlsplit

from rapidfuzz.distance import Levenshtein

from newsclip.identity import address_key, site_key, without_trackers
from newsclip.paging import words
from newsclip.urls import absolute_url

Kind = Literal["same", "numbered", "reworded", "extended", "similar", "comments", "aside", "unlike"]

MAX_URL_LENGTH = 2083  # Scrapy's own limit
_MAX_MARKER_LENGTH = 20
_MAX_PAGE_NUMBER = 200
_MAX_BARE_NUMBER = 12  # above this, a number with nothing to mark it as a page is likelier a story's id
_MAX_NAME_LENGTH = 150  # bounds the two similarity measures, which are quadratic
_MAX_EDIT_SHARE = 0.5  # the limit in Evernote Clearly, which implemented the claims
_MIN_COMMON_SHARE = 0.8  # of the name: all of it but an ending

_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")
_PAGE_NAME = re.compile(words.PAGE_NAME)
_COMMENT_NAME = re.compile(words.COMMENT_NAME)
_ASIDE_NAME = re.compile(words.ASIDE_NAME)
_IDENTITY_NAME = re.compile(words.IDENTITY_NAME)
_NOISE_NAME = re.compile(words.NOISE_NAME)
_SERIES_NAMES = frozenset(words.SERIES_NAMES.split())
_PART_NAMES = frozenset(words.PART_NAMES.split())
_SILENT_TOKENS = frozenset(words.SILENT_TOKENS.split())
_ID = re.compile(r"[0-9]{5,}")  # fewer digits may be a year or a day
_DATE = re.compile(r"(?:19|20)\d\d[01]\d(?:[0-3]\d)?")
_DATE_OPENING = re.compile(r"(?:^|/)(?:19|20)\d\d(?:/\d\d?)?$")
_DAY_OR_MONTH = re.compile(r"(?:^|/)(?:19|20)\d\d(?:[01]\d[0-3]\d)?(?:/\d\d?){1,3}$")
_SHORT_ID = re.compile(r"(?!(?:19|20)\d\d$)[1-9]\d{2,3}")
_SLUG_TWIN = re.compile(r"-\d+/?$")  # how blog engines tell apart two posts with one title
_PATH_MARKER = re.compile(
    r"(?:[/_,-](?P<word>page|pagina|seite|strona|p)[/_,-]?|[/_])(?P<number>\d{1,2}|all)(?P<end>/|\.[a-z]{3,5})?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Address:
    site: str
    path: str
    tokens: tuple[str, ...]  # the words and numbers of the path
    query: tuple[tuple[str, str], ...]
    name: str  # the last non-empty segment of the path that is more than a page number
    ids: frozenset[str] = frozenset()  # the long numbers of the path, dates aside

    @property
    def names_a_story(self) -> bool:
        """The path alone tells the story from others, by an id or a slug."""
        return bool(self.ids) or self.name.count("-") + self.name.count("_") >= 2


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
        return self.after in (1, 2) if self.before is None else self.after == self.before + 1

    @property
    def is_backward(self) -> bool:
        return self.before is not None and (self.after or 0) < self.before


@lru_cache(maxsize=256)
def read_address(url: str) -> Address:
    try:
        parts = urlsplit(without_trackers(url[:MAX_URL_LENGTH]))
    except ValueError:
        return Address("", url, (url,), (), "")
    path = unquote(parts.path).lower().partition(";jsessionid=")[0]
    tokens = tuple(token for token in _TOKEN.findall(path) if token not in _SILENT_TOKENS)
    segments = (segment.partition(".")[0] for segment in reversed(_PATH_MARKER.sub("", path).split("/")))
    name = next((one for one in segments if one and one not in _SILENT_TOKENS), "").removesuffix("_index")
    query = tuple(parse_qsl(parts.query.lower(), keep_blank_values=True)) if parts.query else ()
    ids = frozenset(number for number in _ID.findall(path) if not _DATE.fullmatch(number))
    # Links come with an international name in its ASCII form; a caller may give the other.
    site = site_key(url if parts.netloc.isascii() else absolute_url(url, None) or url)
    return Address(site, path, tokens, query, name[:_MAX_NAME_LENGTH], ids)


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


def is_same_site(one: str, other: str) -> bool:
    return read_address(one).site == read_address(other).site


def is_same_page(one: str, other: str) -> bool:
    return address_key(one) == address_key(other)


def without_page_number(url: str) -> tuple[str, str, bool] | None:
    """The address less its page number (or "all"), that number, and whether a word marks it as one."""
    address, _, query = url.partition("#")[0].partition("?")
    pairs = query.split("&")
    for pair in pairs:
        name, _, value = pair.lower().partition("=")
        if (value == "all" or _page_number(value) is not None) and _role(name, read_address(url)) == "page":
            rest = "&".join(other for other in pairs if other != pair)
            return f"{address}?{rest}" if rest else address, value, len(name) > 1
    marker = _PATH_MARKER.search(address, max(0, len(address) - _MAX_MARKER_LENGTH))
    if marker is None:
        return None
    bare = address[: marker.start()] + (marker["end"] or "") + (f"?{query}" if query else "")
    is_marked = len(marker["word"] or "") > 1
    if not (is_marked or marker[0][0] == "_" or _has_slug(read_address(bare))):
        return None
    return bare, marker["number"].lower(), is_marked


def could_continue_a_story(url: str) -> bool:
    """Whether the address has any sign of a later page or a single-page view. It errs towards yes."""
    address = read_address(url)
    endings = (*address.tokens[-1:], *(value for _, value in address.query))
    return any(_page_number(one) is not None or one in words.VIEW_NAMES.split() for one in endings)


def first_page_guesses(url: str, number: int) -> list[str]:
    """The address of page `number` with that number taken out, then with a 1 in its place."""
    url = url.partition("#")[0]
    numbered = without_page_number(url)
    guesses = [numbered[0]] if numbered else []
    start = url.find("/", len("https://"))
    for found in reversed([*re.finditer(rf"(?<![0-9%]){number}(?![0-9])", url)]):
        head, tail = url[: found.start()], url[found.end() :]
        first = f"{head}1{tail}"
        if found.start() > start > 0 and compare(read_address(url), read_address(first)).strength > 1:
            bare = head.rstrip("/_-,") + tail
            return [*(guesses or ([] if "?" in head else [bare])), first]
    return guesses


def _is_respelled(own: Address, other: Address) -> bool:
    """One story under another section, or with a slug beside its id."""
    is_same_name = own.name == other.name and own.names_a_story
    if own.ids != other.ids or not (is_same_name or any(len(one) > 5 for one in own.ids)):
        return False
    new_folders = filter(str.isalpha, set(other.path.split("/")) - set(own.path.split("/")))
    return not any(_role(folder, own) in ("comments", "aside") for folder in new_folders)


def _has_slug(address: Address) -> bool:
    return bool(address.ids) or "-" in address.name or "_" in address.name


def _page_number(text: str | None) -> int | None:
    digits = (text or "").rpartition(",")[2]  # Drupal writes one number for each pager: `page=0,1`
    is_short = len(digits) <= 2 or (len(digits) == 3 and digits[0] != "0")
    if digits.isascii() and digits.isdigit() and is_short and int(digits) <= _MAX_PAGE_NUMBER:
        return int(digits)
    return None


def _role(name: str, own: Address) -> str:
    """What a name in a query or a path stands for."""
    if _COMMENT_NAME.search(name):
        return "comments"
    if _ASIDE_NAME.search(name):
        return "aside"
    if name == "p" and not own.tokens:  # WordPress's `/?p=7` is a post
        return "identity"
    if _PAGE_NAME.search(name) and not name.endswith("id"):
        return "page"
    return "identity" if _IDENTITY_NAME.search(name) else "unknown"


def _compare_queries(own: Address, other: Address) -> Step:
    ours, theirs = dict(own.query), dict(other.query)
    keeps_id = any(_ID.fullmatch(value) for _, value in set(own.query) & set(other.query))
    is_named = keeps_id or own.names_a_story
    steps = []
    for name in ours | theirs:
        old, new = ours.get(name), theirs.get(name)
        if old == new or _NOISE_NAME.search(name):
            continue
        role, before, after = _role(name, own), _page_number(old), _page_number(new)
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
            steps.append(Step("numbered", before, after, 2 if is_named and after != 1 else 1))
        elif _names_other_story(role, old, new, is_named):
            return Step("unlike")
    return max(steps, key=_importance, default=Step("same"))


def _names_other_story(role: str, old: str | None, new: str | None, is_named: bool) -> bool:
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
    roles = {_role(token, own) for token in come if not token.isdigit()}
    if not gone and "comments" in roles:
        return Step("comments")
    if not gone and "aside" in roles and len(come) <= 3:
        return Step("aside")
    before, after = _last_page_number(gone), _last_page_number(come)
    if _is_marker(gone) and _is_marker(come) and not (gone and come and len(gone) + len(come) > 2):
        return _numbered(own, other, shared, gone + come, before, after)

    if own.ids == other.ids and (step := _after_short_id(shared, gone, come)):
        return step
    is_extension = not gone and len(shared) == len(own.tokens) > 0
    has_same_id = bool(own.ids) and own.ids == other.ids
    if own.ids != other.ids or not (is_extension or has_same_id or _are_similar(own.name, other.name)):
        return Step("unlike")
    if (is_extension or has_same_id) and (before, after) != (None, None) and before != after:
        return Step("reworded", before, after, 1)
    if _is_respelled(own, other) and (before := _ending_number(own)) != (after := _ending_number(other)):
        return Step("reworded", before, after, 1)
    return Step("extended" if is_extension or has_same_id else "similar")


def _ending_number(address: Address) -> int | None:
    marker = _PATH_MARKER.search(address.path[-_MAX_MARKER_LENGTH:])
    return _page_number(marker["number"]) if marker else None


def _after_short_id(shared: tuple[str, ...], gone: tuple[str, ...], come: tuple[str, ...]) -> Step | None:
    """`/856-1/introduction` and `/856-2/results`: the id stays, a number follows, and the slug changes."""
    if not (shared and gone and len(come) > 1 and _SHORT_ID.fullmatch(shared[-1])):
        return None
    before, after = _page_number(gone[0]), _page_number(come[0])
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
    if is_change and any(map(_COMMENT_NAME.search, shared[-2:])) and "page" in shared[-1:]:
        return Step("comments")
    if is_change and _DATE_OPENING.search("/".join(shared[-2:])) and len(own.tokens) > len(shared) + 1:
        return Step("unlike")
    names = [token for token in (shared[-1:] if is_change else marker) if not token.isdigit()]
    if any(_role(name, own) == "page" for name in names):
        strength = 3
    elif is_change and _counts_stories(own, shared, marker[0]):
        strength = -1
    elif is_change and _PART_NAMES.intersection(names):
        strength = 1
    elif is_change:
        follows_slug = without_page_number(f"https://site{other.path}") is not None
        strength = 2 if follows_slug or max(before or 0, after or 0) <= _MAX_BARE_NUMBER else 0
    elif names and own.ids:
        strength = 2
    elif names or _SLUG_TWIN.search(other.path if before is None else own.path):
        strength = 1
    else:
        strength = 3 if before is None or _has_slug(other) else 2
    return Step("numbered", before, after, strength)


def _counts_stories(own: Address, shared: tuple[str, ...], number: str) -> bool:
    """Whether a number ends a date, numbers the stories of a day, or follows a word such as "episode"."""
    is_named = own.names_a_story or (_has_slug(own) and not own.name[:1].isdigit())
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
    end = next((i for i in range(shortest - start) if ours[-1 - i] != theirs[-1 - i]), shortest - start)
    return ours[:start], ours[start : len(ours) - end], theirs[start : len(theirs) - end]


def _is_marker(tokens: tuple[str, ...]) -> bool:
    """Nothing at all, or a page number with at most a word and a pager's own number: `pgno/0/1`."""
    numbers = [token for token in tokens if token.isdigit()]
    fits = 1 <= len(numbers) <= 2 and len(tokens) - len(numbers) <= 1
    return not tokens or (fits and all(_page_number(number) is not None for number in numbers))


def _last_page_number(tokens: tuple[str, ...]) -> int | None:
    return next((number for number in map(_page_number, reversed(tokens)) if number is not None), None)


def _are_similar(ours: str, theirs: str) -> bool:
    """Claim 36's measures: edit distance, then the longest common substring."""
    if Levenshtein.normalized_distance(ours, theirs) <= _MAX_EDIT_SHARE:
        return True
    common = SequenceMatcher(None, ours, theirs, autojunk=False).find_longest_match().size
    return common >= _MIN_COMMON_SHARE * len(ours) > 0
