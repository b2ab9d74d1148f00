"""Whether a fetched page is a new part of the same story (claims 37 and 38)."""

import re
import unicodedata
from collections.abc import Iterable

from rapidfuzz.distance import Indel

from newsclip.extraction.metadata.titles import strip_page_counter
from newsclip.extraction.pagination.url_parts import is_same_page
from newsclip.extraction.result import PageResult
from newsclip.text.languages import any_word
from newsclip.urls.hints import is_front_page

_MIN_TITLE_SIMILARITY = 0.95  # a corrected letter or two, but not another word
_MIN_CONTAINED_LENGTH = 10  # bytes; a shorter title turns up in others by chance
_MAX_TITLE_LENGTH = 500
_MAX_REPEATED_SHARE = 0.9  # a clock or a teaser may change between two fetches
_MIN_SHARE_IN_VIEW = 0.8  # of the first page; two selections seldom agree fully
_MIN_GROWTH_PER_PAGE = 0.3  # of the first page's length; a last page can be short

_CJK = r"\u3040-\u30ff\u3400-\u9fff"
_TITLE_WORD = re.compile(rf"[\u0e00-\u0e7f{_CJK}]|\d+|[^\W\d_{_CJK}]+")
_CONTINUED = re.compile(rf"(?i)\W+{any_word('pager.continued')}\W*$")


def title_words(title: str | None) -> str:
    """Return a title's words, without case, punctuation or a page counter."""
    bare = _CONTINUED.sub("", strip_page_counter((title or "")[:_MAX_TITLE_LENGTH]))
    return " ".join(_TITLE_WORD.findall(unicodedata.normalize("NFKC", bare).casefold()))


def is_same_story(earlier: PageResult, later: PageResult) -> bool:
    ours, theirs = (title_words(page.metadata.title) for page in (earlier, later))
    return (
        not (ours and theirs)
        or _are_alike(ours, theirs)
        or _contains(theirs, ours)
        or _contains(title_words(later.pager.document_title), ours)
        or _contains(title_words(earlier.pager.document_title), theirs)
        or _names_as_canonical(later, earlier)
    )


def _are_alike(ours: str, theirs: str) -> bool:
    """Instalments and daily reports differ in nothing but a number."""
    if re.findall(r"\d+", ours) != re.findall(r"\d+", theirs):
        return False
    return Indel.normalized_similarity(ours, theirs) >= _MIN_TITLE_SIMILARITY


def _contains(whole: str, title: str) -> bool:
    return len(title.encode()) >= _MIN_CONTAINED_LENGTH and f" {title} " in f" {whole} "


def _names_as_canonical(later: PageResult, earlier: PageResult) -> bool:
    canonical = later.metadata.canonical_url
    if not canonical or is_front_page(canonical):  # some sites name that everywhere
        return False
    return earlier.url is not None and is_same_page(canonical, earlier.url)


def is_repeated(result: PageResult, others: Iterable[PageResult]) -> bool:
    known = {line for other in others for line in _lines(other)}
    return _share(_lines(result), known) >= _MAX_REPEATED_SHARE


def lines_held(opening: PageResult, whole: PageResult) -> set[str]:
    """Return a page's lines if they hold nearly all of an opening, which may be cut."""
    ours, theirs = _lines(opening), set(_lines(whole))
    cut = opening.body.text.rpartition("\n")[2]
    if any(line.startswith(cut.rstrip(" .…[]()")) for line in theirs):
        theirs.add(cut)
    return theirs if _share(ours, theirs) >= _MIN_SHARE_IN_VIEW else set()


def is_whole_story(view: PageResult, first: PageResult) -> bool:
    """A single-page view must hold the first page and more, and lead no further."""
    later_pages = max(1, (first.pager.last_number or 2) - 1)
    return (
        view.flaw is None
        and not (view.pager.next_url or view.pager.at_paywall)
        and is_same_story(first, view)
        and bool(lines_held(first, view))
        and len(view.body.text)
        >= len(first.body.text) * (1 + _MIN_GROWTH_PER_PAGE * later_pages)
    )


def _share(lines: list[str], known: set[str]) -> float:
    total = sum(map(len, lines))
    return sum(len(line) for line in lines if line in known) / total if total else 1.0


def _lines(result: PageResult) -> list[str]:
    """Return a page's lines or, if it has none, its pictures."""
    body = result.body
    lines = [*body.text.splitlines(), body.standfirst or ""]
    return lines if any(lines) else [picture.url for picture in body.pictures]
