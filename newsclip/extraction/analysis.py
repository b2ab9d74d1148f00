"""The steps from markup to an article."""

from dataclasses import dataclass, replace

from newsclip.article import Article
from newsclip.extraction import body as content
from newsclip.extraction import metadata
from newsclip.extraction.dom import Headline, LimitExceeded, Page, Selection, parse
from newsclip.extraction.pagination import Chain, read_pager
from newsclip.extraction.result import Pager, PageResult
from newsclip.options import Options, check_method

_DEFAULTS = Options()


@dataclass(frozen=True, slots=True)
class Analysis:
    """A reading with the page that it came from, for callers that need more and must not parse again."""

    result: PageResult
    page: Page | None = None  # None for a page past a limit
    headline: Headline | None = None
    selection: Selection | None = None


def extract(
    html: str | bytes,
    url: str | None = None,
    *,
    method: str = "auto",
    options: Options | None = None,
) -> Article:
    """The article on one page. Nothing is fetched, so a story that goes on elsewhere is not `complete`."""
    options = options or _DEFAULTS
    return Chain(analyse(html, url, method, options).result, options).merge()


def find_next_page(html: str | bytes, url: str) -> str | None:
    """The absolute address of the article's next page, or None."""
    return analyse(html, url, "auto", _DEFAULTS).result.pager.next_url


def analyse(
    html: str | bytes, url: str | None, method: str, options: Options
) -> Analysis:
    check_method(method)
    try:
        page = parse(html, url, options, skip_menus=method == "auto")
    except LimitExceeded as refusal:
        facts = metadata.Metadata(page_kind="too_large")
        return Analysis(
            PageResult(
                url,
                len(html),
                facts,
                content.Body(),
                Pager(),
                method,
                0.0,
                refusal.limit,
            )
        )

    declared = metadata.read_declared(page)
    headline = metadata.find_headline(page, declared)
    selection = content.select(page, headline, declared.description, method, options)
    headline = headline or selection.headline
    body = content.write_body(page, selection, headline, declared.description, options)
    if method == "auto" and (
        declared_body := content.body_in_place_of(
            body, declared.article_body, url, options
        )
    ):
        body, selection = (
            declared_body,
            replace(selection, blocks=[], confidence=content.DECLARED_CONFIDENCE),
        )
    facts = metadata.describe(page, declared, headline, selection, body.text)
    body = content.with_lead_picture(body, facts.lead_image)
    pager = read_pager(page, selection, facts, options)
    flaw = "truncated" if page.truncated else None
    result = PageResult(
        url, len(html), facts, body, pager, method, selection.confidence, flaw
    )
    return Analysis(result, page, headline, selection)
