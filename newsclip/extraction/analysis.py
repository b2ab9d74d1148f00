"""The steps from markup to an article."""

import gc
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from newsclip.article import Article
from newsclip.extraction import body as content
from newsclip.extraction import metadata
from newsclip.extraction.dom import (
    Headline,
    LimitExceeded,
    Page,
    Selection,
    parse,
    with_footnotes,
)
from newsclip.extraction.dom.parsing import is_url
from newsclip.extraction.pagination import Chain, read_pager
from newsclip.extraction.result import Pager, PageResult
from newsclip.options import Options, check_method

_DEFAULTS = Options()
_URL_AS_PAGE = (
    "newsclip.extract() takes a page's HTML, and was given a URL. "
    "To download and read the page, call newsclip.fetch(url)."
)


@dataclass(frozen=True, slots=True)
class Analysis:
    """A result, with the parsed page that it came from."""

    result: PageResult
    page: Page | None = None  # None past a limit
    headline: Headline | None = None
    selection: Selection | None = None


def extract(
    html: str | bytes,
    url: str | None = None,
    *,
    method: str = "auto",
    options: Options | None = None,
) -> Article:
    """Return the article on one page. Its further pages are not fetched."""
    options = options or _DEFAULTS
    if is_url(html):
        warnings.warn(_URL_AS_PAGE, stacklevel=3)  # past the public `extract`
    with _without_garbage_collection():
        return Chain(analyse(html, url, method, options).result, options).merge()


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Pause the collector, which would only search a page's thousands of objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def find_next_page(html: str | bytes, url: str) -> str | None:
    """Return the URL of the article's next page, or None."""
    return analyse(html, url, "auto", _DEFAULTS).result.pager.next_url


def analyse(
    html: str | bytes,
    url: str | None,
    method: str,
    options: Options,
    content_type: str | None = None,
) -> Analysis:
    check_method(method)
    size = len(html)
    try:
        page = parse(
            html, url, options, skip_menus=method == "auto", content_type=content_type
        )
    except LimitExceeded as limit:
        facts, body = metadata.Metadata(page_kind="too_large"), content.Body()
        return Analysis(
            PageResult(url, size, facts, body, Pager(), method, 0.0, str(limit))
        )

    declared = metadata.read_declared(page)
    headline = metadata.find_headline(page, declared)
    selection = content.select(page, headline, declared.description, method, options)
    if not options.overrides_for(url).body:
        selection = with_footnotes(page, selection)
    headline = headline or selection.headline
    timed = content.with_absolute_times(page, selection.blocks, declared.stories)
    body = content.write_body(timed, selection, headline, declared.description, options)
    if method == "auto" and (
        fuller := content.body_in_place_of(body, declared.article_body, url, options)
    ):
        body = fuller
        selection = replace(
            selection, blocks=[], confidence=content.DECLARED_CONFIDENCE
        )
    facts = metadata.describe(page, declared, headline, selection, body.text)
    body = content.with_lead_picture(body, facts.lead_image)
    pager = read_pager(page, selection, facts, options)
    flaw = "truncated" if page.truncated else None
    result = PageResult(
        url, size, facts, body, pager, method, selection.confidence, flaw
    )
    return Analysis(result, page, headline, selection)
