"""An address in its parts, and the page number that it may hold."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, unquote, urlsplit

from newsclip.extraction.pagination import words
from newsclip.urls import absolute_url
from newsclip.urls.identity import address_key, site_key, without_trackers

MAX_URL_LENGTH = 2083  # Scrapy's own limit
_MAX_MARKER_LENGTH = 20
_MAX_PAGE_NUMBER = 200
_MAX_NAME_LENGTH = 150  # bounds the two similarity measures, which are quadratic

_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")
_PAGE_NAME = re.compile(words.PAGE_NAME)
COMMENT_NAME = re.compile(words.COMMENT_NAME)
_ASIDE_NAME = re.compile(words.ASIDE_NAME)
_IDENTITY_NAME = re.compile(words.IDENTITY_NAME)
_STORY_ID_NAME = re.compile(words.STORY_ID_NAME)
_SILENT_TOKENS = frozenset(words.SILENT_TOKENS.split())
LONG_ID = re.compile(r"[0-9]{5,}")  # fewer digits may be a year or a day
_DATE = re.compile(r"(?:19|20)\d\d[01]\d(?:[0-3]\d)?")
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


@lru_cache(maxsize=256)
def read_address(url: str) -> Address:
    try:
        parts = urlsplit(without_trackers(url[:MAX_URL_LENGTH]))
    except ValueError:
        return Address("", url, (url,), (), "")
    path = unquote(parts.path).lower().partition(";jsessionid=")[0]
    tokens = tuple(
        token for token in _TOKEN.findall(path) if token not in _SILENT_TOKENS
    )
    segments = (
        segment.partition(".")[0]
        for segment in reversed(_PATH_MARKER.sub("", path).split("/"))
    )
    name = next(
        (one for one in segments if one and one not in _SILENT_TOKENS), ""
    ).removesuffix("_index")
    query = (
        tuple(parse_qsl(parts.query.lower(), keep_blank_values=True))
        if parts.query
        else ()
    )
    ids = frozenset(
        number for number in LONG_ID.findall(path) if not _DATE.fullmatch(number)
    )
    # Links come with an international name in its ASCII form; a caller may give the other.
    site = site_key(url if parts.netloc.isascii() else absolute_url(url, None) or url)
    return Address(site, path, tokens, query, name[:_MAX_NAME_LENGTH], ids)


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
        is_counter = value == "all" or read_page_number(value) is not None
        if is_counter and role_of(name, read_address(url)) == "page":
            rest = "&".join(other for other in pairs if other != pair)
            return f"{address}?{rest}" if rest else address, value, len(name) > 1
    marker = _PATH_MARKER.search(address, max(0, len(address) - _MAX_MARKER_LENGTH))
    if marker is None:
        return None
    bare = (
        address[: marker.start()]
        + (marker["end"] or "")
        + (f"?{query}" if query else "")
    )
    is_marked = len(marker["word"] or "") > 1
    if not (is_marked or marker[0][0] == "_" or has_slug(read_address(bare))):
        return None
    return bare, marker["number"].lower(), is_marked


def could_continue_a_story(url: str) -> bool:
    """Whether the address has any sign of a later page or a single-page view. It errs towards yes."""
    address = read_address(url)
    endings = (*address.tokens[-1:], *(value for _, value in address.query))
    return any(
        read_page_number(one) is not None or one in words.VIEW_NAMES.split()
        for one in endings
    )


def has_slug(address: Address) -> bool:
    return bool(address.ids) or "-" in address.name or "_" in address.name


def read_page_number(text: str | None) -> int | None:
    digits = (text or "").rpartition(",")[
        2
    ]  # Drupal writes one number for each pager: `page=0,1`
    if (
        digits.isascii()
        and digits.isdigit()
        and len(digits) <= 3
        and int(digits) <= _MAX_PAGE_NUMBER
    ):
        return int(digits)
    return None


def role_of(name: str, own: Address) -> str:
    """What a name in a query or a path stands for."""
    if COMMENT_NAME.search(name):
        return "comments"
    if _ASIDE_NAME.search(name):
        return "aside"
    if name == "p" and not own.tokens:  # WordPress's `/?p=7` is a post
        return "identity"
    if not _PAGE_NAME.search(name):
        return "identity" if _IDENTITY_NAME.search(name) else "unknown"
    if not name.endswith("id"):
        return "page"
    # `PageID` names the story, unless something else in the address does.
    others = (
        value
        for other, value in own.query
        if other != name and _STORY_ID_NAME.search(other)
    )
    return "unknown" if own.ids or any(others) else "identity"


def ending_number(address: Address) -> int | None:
    marker = _PATH_MARKER.search(address.path[-_MAX_MARKER_LENGTH:])
    return read_page_number(marker["number"]) if marker else None
