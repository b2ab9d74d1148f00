"""Whether a fetched page is a new part of the same story (claims 37 and 38)."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz.distance import Indel

from newsclip.extraction.metadata import strip_page_counter
from newsclip.extraction.pagination.addresses import is_same_page, read_address
from newsclip.extraction.result import PageResult

_MIN_TITLE_SIMILARITY = 0.95  # a corrected letter or two, but not another word
_MIN_CONTAINED_LENGTH = 10  # bytes; a shorter title turns up in others by chance
_MAX_TITLE_LENGTH = 500
_MAX_REPEATED_SHARE = (
    0.9  # leaves room for a clock or a teaser that changes between two fetches
)
_MIN_SHARE_IN_VIEW = (
    0.8  # of the first page; the two selections seldom agree to the paragraph
)
_MIN_GROWTH_PER_PAGE = 0.3  # of the first page's length; a last page can be short

_TITLE_WORD = re.compile(
    r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|\d+|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+"
)
_CONTINUED = re.compile(
    r"\W+(?:continued|cont'?d|fortsetzung|suite|续|續|続き)\W*$", re.IGNORECASE
)


def title_words(title: str | None) -> str:
    """What is compared of a title: its words, less case, marks and any page counter."""
    bare = _CONTINUED.sub("", strip_page_counter((title or "")[:_MAX_TITLE_LENGTH]))
    return " ".join(_TITLE_WORD.findall(unicodedata.normalize("NFKC", bare).casefold()))


def is_same_story(earlier: PageResult, later: PageResult) -> bool:
    ours, theirs = (
        title_words(earlier.metadata.title),
        title_words(later.metadata.title),
    )
    if not ours or not theirs or _are_alike(ours, theirs):
        return True
    our_window, their_window = (
        title_words(one.pager.document_title) for one in (earlier, later)
    )
    return (
        _contains(theirs, ours)
        or _contains(their_window, ours)
        or _contains(our_window, theirs)
        or _names_as_canonical(later, earlier)
    )


def _are_alike(ours: str, theirs: str) -> bool:
    """Instalments and daily reports differ in nothing but a number."""
    same_numbers = re.findall(r"\d+", ours) == re.findall(r"\d+", theirs)
    return (
        same_numbers
        and Indel.normalized_similarity(ours, theirs) >= _MIN_TITLE_SIMILARITY
    )


def _contains(whole: str, title: str) -> bool:
    return len(title.encode()) >= _MIN_CONTAINED_LENGTH and f" {title} " in f" {whole} "


def _names_as_canonical(later: PageResult, earlier: PageResult) -> bool:
    canonical = later.metadata.canonical_url
    if (
        not canonical or not read_address(canonical).tokens
    ):  # some sites name their home page everywhere
        return False
    return earlier.url is not None and is_same_page(canonical, earlier.url)


def is_repeated(result: PageResult, others: Iterable[PageResult]) -> bool:
    return _share_found(result, others) >= _MAX_REPEATED_SHARE


def is_whole_story(view: PageResult, first: PageResult) -> bool:
    """A single-page view works if it holds the first page, enough besides, and leads no further."""
    later_pages = max(1, (first.pager.last_number or 2) - 1)
    return (
        view.flaw is None
        and not view.pager.next_url
        and (first.metadata.paywalled or not view.metadata.paywalled)
        and is_same_story(first, view)
        and _share_found(first, [view]) >= _MIN_SHARE_IN_VIEW
        and len(view.body.text)
        >= len(first.body.text) * (1 + _MIN_GROWTH_PER_PAGE * later_pages)
    )


def _share_found(result: PageResult, others: Iterable[PageResult]) -> float:
    """The share of a page's text that stands in the others. Pictures count where there is no text."""
    known = {line for other in others for line in _lines(other)}
    lines = _lines(result)
    total = sum(map(len, lines))
    return sum(len(line) for line in lines if line in known) / total if total else 1.0


def _lines(result: PageResult) -> list[str]:
    body = result.body
    lines = [*body.text.splitlines(), body.standfirst or ""]
    return lines if any(lines) else [picture.url for picture in body.pictures]
