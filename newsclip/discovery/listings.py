"""Find the next page of a listing, such as a section's page of stories."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import unquote

from newsclip.text.languages import any_word
from newsclip.urls import is_same_site
from newsclip.urls.hints import is_media
from newsclip.urls.identity import address_key

_MAX_URL_LENGTH = 2_083  # Scrapy's own limit
_MAX_TEXT_LENGTH = 30  # a longer text is a headline, even if it says "next"
_MAX_TEXT_NODES = 8  # a pager's link holds a word, an arrow and their wrappers

_TOKEN = re.compile(r"[0-9]{1,9}|[^\W\d_]+")
_FILE_TOKENS = frozenset("index default html htm shtml php asp aspx jsp".split())
_PAGE_NAME = re.compile(rf"{any_word('pager.page')}|.*page(?:d|n[oru].*)?")
_OFFSET_NAMES = ("start", "limitstart", "offset", "skip")
_COUNTER = re.compile(r"\d(?:\.\w+)?/?(?:$|[?&/])")  # a number that ends a URL's part
_YEAR = re.compile(r"(?:19|20)\d\d")
_OLDER = re.compile(rf"\W*{any_word('listing.older')}\W*")
_MORE = re.compile(rf"\W*{any_word('listing.more')}\W*")
# An attribute's whole value, or a string in its script, that is written as an address.
_ADDRESS = re.compile(
    r"""(?:^|['"])((?:https?://|\.{0,2}/|\?)[^\s'"{}<>]+)(?:$|['"])"""
)
_NEXT = re.compile(
    rf"\b{any_word('pager.next')}(?![a-z])|^{any_word('listing.more')}\W*$|^[>›→]$"
)


class _Link(NamedTuple):
    url: str
    text: str  # in lower case
    is_rel_next: bool


class _Step(NamedTuple):
    """The one number in which two URLs differ, and the word before it."""

    name: str
    before: int | None
    after: int


def next_listing_page(
    root: Any, url: str, resolve: Callable[[str], str | None]
) -> str | None:
    """Return the URL of the page that goes on with older stories, if there is one.

    `root` is the listing's lxml tree, and `resolve` makes an `href` absolute.
    """
    links = list(_links(root, url, resolve))
    for link in links:
        if link.is_rel_next or _OLDER.fullmatch(link.text):
            return link.url
    own = _tokens(url)
    steps = [(_step(own, _tokens(link.url)), link) for link in links]
    # The numbers decide before the words do: "Previous entries" often leads onward.
    onward = [
        (step.after, link.url)
        for step, link in steps
        if step and _is_onward(step, link.text)
    ]
    if onward:
        return min(onward)[1]
    for step, link in steps:
        if step and _PAGE_NAME.fullmatch(step.name):
            continue  # its number has ruled it out
        if _NEXT.search(link.text) and _is_same_listing(url, link.url):
            return link.url
    targets = map(resolve, _load_more_addresses(root))
    return next((one for one in targets if one and _is_other_page(url, one)), None)


def _load_more_addresses(root: Any) -> Iterator[str]:
    """Yield the addresses that "load more" buttons carry for their scripts."""
    for element in root.iter("button", "a", "div", "span", "input"):
        addresses = [
            found[1]
            for name, value in element.items()
            if name.startswith(("data-", "hx-get", "formaction", "onclick"))
            and len(value) <= _MAX_URL_LENGTH
            and (found := _ADDRESS.search(value))
            and not is_media(found[1])
        ]
        if addresses:
            text = _text(element) or element.get("value", "").lower()
            if _MORE.fullmatch(text) or _OLDER.fullmatch(text):
                yield from addresses


def _is_other_page(url: str, other: str) -> bool:
    return is_same_site(url, other) and address_key(other) != address_key(url)


def _links(
    root: Any, url: str, resolve: Callable[[str], str | None]
) -> Iterator[_Link]:
    """Yield the links to the site's other pages that could be a pager's."""
    for element in root.iter("link", "a"):
        href = element.get("href", "").partition("#")[0]
        is_rel_next = "next" in element.get("rel", "").lower().split()
        text = _text(element)
        is_pager = element.tag == "a" and _may_be_pager(href, text)
        if not (is_rel_next or is_pager) or len(href) > _MAX_URL_LENGTH:
            continue
        target = resolve(href)
        if target and _is_other_page(url, target):
            yield _Link(target, text, is_rel_next)


def _may_be_pager(href: str, text: str) -> bool:
    """A quick test, which spares most links the cost of resolving them."""
    if len(text) > _MAX_TEXT_LENGTH:
        return False
    return bool(_COUNTER.search(href) or _NEXT.search(text) or _OLDER.fullmatch(text))


def _text(link: Any) -> str:
    text = " ".join("".join(islice(link.itertext(), _MAX_TEXT_NODES)).split())
    if not re.search(r"\w", text):
        text = link.get("aria-label") or link.get("title") or text
    return text.lower()


def _tokens(url: str) -> list[str]:
    place = unquote(re.sub(r"^[^/?]*", "", address_key(url))).lower()
    return [token for token in _TOKEN.findall(place) if token not in _FILE_TOKENS]


def _step(own: list[str], other: list[str]) -> _Step | None:
    """Match a changed number, or an added one with at most a word before it."""
    pairs = enumerate(zip(own, other, strict=False))
    start = next((index for index, (a, b) in pairs if a != b), len(own))
    added = len(other) - len(own)
    end = start + (added or 1)
    if not 0 <= added <= 2 or end > len(other) or other[end:] != own[end - added :]:
        return None
    before, after = None if added else own[start], other[end - 1]
    if not f"{before or ''}{after}".isdecimal():
        return None
    name = other[end - 2] if end > 1 else ""
    if added == 2 and not (name in ("p", *_OFFSET_NAMES) or _PAGE_NAME.fullmatch(name)):
        return None
    return _Step(name, None if before is None else int(before), int(after))


def _is_onward(step: _Step, text: str) -> bool:
    if step.name in _OFFSET_NAMES:
        return step.after > (step.before or 0)
    if _YEAR.fullmatch(step.name) or _YEAR.fullmatch(str(step.after)):
        return False  # a calendar
    number = re.sub(r"\D", "", text)
    if step.before is None and step.after == 1:  # the second page, if counted from 0
        return number == "2" or bool(_NEXT.search(text))
    is_pager = number in (str(step.after), str(step.after + 1)) or _NEXT.search(text)
    follows = step.after == (1 if step.before is None else step.before) + 1
    return follows and bool(is_pager or _PAGE_NAME.fullmatch(step.name))


def _is_same_listing(url: str, other: str) -> bool:
    """True if only the query differs, as with a cursor, or a page below is named."""
    own_path, path = (address_key(one).partition("?")[0] for one in (url, other))
    names_page = any(map(_PAGE_NAME.fullmatch, _tokens(other)[-2:-1]))
    return path == own_path or (names_page and path.startswith(f"{own_path}/"))
