"""A URL in its parts, and the page number that it may hold."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from newsclip.extraction.pagination import patterns
from newsclip.urls import absolute_url, site_key, split_url, without_trackers
from newsclip.urls.hints import looks_like_story
from newsclip.urls.identity import address_key

MAX_URL_LENGTH = 2083  # Scrapy's own limit
_MAX_MARKER_LENGTH = 20
_MAX_PAGE_NUMBER = 200
_MAX_NAME_LENGTH = 150  # bounds the two similarity measures, which are quadratic

_TOKEN = re.compile(r"[0-9]+|[^\W\d_]+")
_LONG_ID = re.compile(r"[0-9]{5,}")  # fewer digits may be a year or a day
_DATE = re.compile(r"(?:19|20)\d\d[01]\d(?:[0-3]\d)?")
_PATH_MARKER = re.compile(
    r"(?:[/_,-](?P<word>page|pagina|seite|strona|p)[/_,-]?|[/_])"
    r"(?P<number>\d{1,2}|all)(?P<end>/|\.[a-z]{3,5})?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class UrlParts:
    site: str
    path: str
    tokens: tuple[str, ...]  # the words and numbers of the path
    query: tuple[tuple[str, str], ...]
    name: str  # the last non-empty segment of the path that is more than a page number
    ids: frozenset[str]  # the long numbers of the path, dates aside
    is_story: bool  # the path alone tells the story from others, by an id or a slug

    @property
    def has_slug(self) -> bool:
        return bool(self.ids) or "-" in self.name or "_" in self.name


@lru_cache(maxsize=256)
def parts_of(url: str) -> UrlParts:
    parts = split_url(without_trackers(url[:MAX_URL_LENGTH]))
    path = unquote(parts.path).lower().partition(";jsessionid=")[0]
    silent = patterns.SILENT_NAMES
    tokens = tuple(token for token in _TOKEN.findall(path) if token not in silent)
    segments = reversed(_PATH_MARKER.sub("", path).split("/"))
    stems = (segment.partition(".")[0] for segment in segments)
    name = next((stem for stem in stems if stem and stem not in silent), "")
    name = name.removesuffix("_index")[:_MAX_NAME_LENGTH]
    query = tuple(parse_qsl(parts.query.lower(), keep_blank_values=True))
    ids = frozenset(n for n in _LONG_ID.findall(path) if not _DATE.fullmatch(n))
    # Links have an international name in its ASCII form; a caller may give the other.
    site = site_key(url if parts.netloc.isascii() else absolute_url(url, None) or url)
    is_story = bool(ids) or (looks_like_story(f"/{name}") and not name.isdigit())
    return UrlParts(site, path, tokens, query, name, ids, is_story)


def is_same_site(one: str, other: str) -> bool:
    return parts_of(one).site == parts_of(other).site


def is_same_page(one: str, other: str) -> bool:
    return address_key(one) == address_key(other)


def without_page_number(url: str) -> tuple[str, str, bool] | None:
    """Return the rest of a URL, its page number or "all", and if a word marks that."""
    address, _, query = url.partition("#")[0].partition("?")
    pairs = query.split("&")
    for pair in pairs:
        name, _, value = pair.lower().partition("=")
        is_counter = value == "all" or read_page_number(value) is not None
        if is_counter and role_of(name, parts_of(url)) == "page":
            rest = "&".join(other for other in pairs if other != pair)
            return f"{address}?{rest}" if rest else address, value, len(name) > 1
    marker = _PATH_MARKER.search(address, max(0, len(address) - _MAX_MARKER_LENGTH))
    if marker is None:
        return None
    bare = address[: marker.start()] + (marker["end"] or "") + (query and f"?{query}")
    is_marked = len(marker["word"] or "") > 1
    if not (is_marked or marker[0][0] == "_" or parts_of(bare).has_slug):
        return None
    return bare, marker["number"].lower(), is_marked


def could_continue_a_story(url: str) -> bool:
    """Return whether a URL has any sign of a later page or of a single-page view."""
    parts = parts_of(url)
    endings = (*parts.tokens[-1:], *(value for _, value in parts.query))
    has_number = any(read_page_number(one) is not None for one in endings)
    return has_number or not patterns.VIEW_NAMES.isdisjoint(endings)


def read_page_number(text: str | None) -> int | None:
    digits = (text or "").rpartition(",")[2]  # Drupal numbers each pager: `page=0,1`
    is_number = digits.isascii() and digits.isdigit() and len(digits) <= 3
    return int(digits) if is_number and int(digits) <= _MAX_PAGE_NUMBER else None


def role_of(name: str, own: UrlParts) -> str:
    """Return what a name in a query or a path stands for."""
    if patterns.COMMENT_NAME.search(name):
        return "comments"
    if patterns.ASIDE_NAME.search(name):
        return "aside"
    if name == "p" and not own.tokens:  # WordPress's `/?p=7` is a post
        return "identity"
    if patterns.PAGE_NAME.search(name) and not name.endswith("id"):
        return "page"
    return "identity" if patterns.IDENTITY_NAME.search(name) else "unknown"
