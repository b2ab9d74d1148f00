"""From a story's pages to its record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from html import escape
from itertools import dropwhile, takewhile

from newsclip.article import Article, Image
from newsclip.extraction.body import Body, Part, Picture
from newsclip.extraction.pagination.confirmation import lines_held, title_words
from newsclip.extraction.pagination.url_parts import without_page_number
from newsclip.extraction.render.links import links_in
from newsclip.extraction.result import PageResult
from newsclip.extraction.version import EXTRACTOR
from newsclip.text.dates import in_utc
from newsclip.urls import host_of, without_userinfo
from newsclip.urls.identity import digest, story_id

_MAX_END_MATTER = 6  # parts
_MIN_REPEAT_LENGTH = 40  # a shorter line, such as "Verdict", may stand on every page


def merge(
    pages: Sequence[PageResult], stop_reason: str | None, first_url: str | None = None
) -> Article:
    """`first_url` names a missing first page."""
    first, metadata, body = pages[0], pages[0].metadata, _join(pages)
    kind = next((one.metadata for one in pages if one.metadata.is_article), metadata)
    stop_reason = stop_reason or next((x.flaw for x in pages if x.flaw), None)
    url = first_url or _story_url(first)
    text = body.text
    content_hash = digest(metadata.title or "", body.standfirst or "", text)
    return Article(
        id=story_id(url, metadata.canonical_url, content_hash),
        url=first.url and without_userinfo(first.url),
        canonical_url=metadata.canonical_url,
        site=host_of(first.url or metadata.canonical_url) or None,
        outlet=metadata.outlet,
        title=metadata.title,
        summary=body.standfirst,
        description=metadata.description,
        authors=list(metadata.authors),
        tags=list(metadata.tags),
        published=metadata.published,
        published_utc=in_utc(metadata.published),
        modified=metadata.modified,
        language=metadata.language,
        section=metadata.section,
        text=text,
        html=body.html,
        links=links_in(body.html),
        images=[Image(url=p.url, caption=p.caption, alt=p.alt) for p in body.pictures],
        pages=[without_userinfo(result.url) for result in pages if result.url],
        complete=stop_reason is None,
        stop_reason=stop_reason,
        is_article=kind.is_article,
        page_kind=kind.page_kind,
        paywalled=any(result.metadata.paywalled for result in pages),
        license=metadata.license,
        opt_outs=sorted({name for one in pages for name in one.metadata.opt_outs}),
        confidence=round(min(result.confidence for result in pages), 3),
        method=first.method,
        extractor=EXTRACTOR,
        content_hash=content_hash,
    )


def _story_url(first: PageResult) -> str | None:
    """`/story?page=1` is `/story`."""
    numbered = without_page_number(first.url or "") if first.pager.is_paged else None
    return numbered[0] if numbered and numbered[1] in ("0", "1") else first.url


def _join(pages: Sequence[PageResult]) -> Body:
    first = pages[0]
    if len(pages) == 1:
        return first.body
    # The whole story takes the place of its opening.
    held = lines_held(first, pages[1])
    opening = [x for x in first.body.parts if not held.issuperset(x.text.split("\n"))]
    opening = [] if held and first.pager.single_page_url else opening
    end_matter = set() if held else _end_matter(pages)
    parts: list[Part] = []
    pictures: dict[str, Picture] = {}
    seen = {first.body.standfirst or ""}
    for page in pages:
        shown = {_source_of(part) for part in parts} - {""}
        new = opening if page is first else _with_opening(page, seen)
        new = [part for part in new if _source_of(part) not in shown]
        if page is not pages[-1]:
            tail = new[-_MAX_END_MATTER:]
            new[-_MAX_END_MATTER:] = [x for x in tail if x.text not in end_matter]
        if page is not first:
            new = _own_heading(page, first) + _without_repeats(new, seen, first)
        parts += new
        seen.update(part.text or part.html for part in new)
        for picture in page.body.pictures:
            pictures.setdefault(picture.url, picture)
    moved = {
        x.text: x for page in pages for x in page.body.parts if x.text in end_matter
    }
    parts += [part for text, part in moved.items() if text not in seen]
    return replace(first.body, parts=tuple(parts), pictures=tuple(pictures.values()))


def _end_matter(pages: Sequence[PageResult]) -> set[str]:
    """Return the texts that every page has or all but one end with, at a page's end."""
    texts = [[part.text for part in page.body.parts if part.text] for page in pages]
    common = set(texts[0]).intersection(*texts[1:])
    last = Counter(text for one in texts for text in one[-1:])
    common |= {text for text, n in last.items() if n >= max(2, len(pages) - 1)}
    # A short line, such as a verdict, must follow a long one or end every page.
    at_foot = set(texts[0][-2:]).intersection(*(one[-2:] for one in texts))
    matter: set[str] = set()
    for one in texts:
        closing = [*takewhile(common.__contains__, one[::-1])][::-1]
        matter.update(dropwhile(lambda text: len(text) < _MIN_REPEAT_LENGTH, closing))
        matter.update(at_foot.intersection(closing))
    return matter


def _with_opening(page: PageResult, seen: set[str]) -> list[Part]:
    """A story has one standfirst. Whatever else a later page opens with is body."""
    opening = page.body.standfirst
    if not opening or opening in seen:
        return list(page.body.parts)
    html = f"<p>{escape(opening, quote=False)}</p>"
    return [Part("paragraph", opening, html), *page.body.parts]


def _own_heading(page: PageResult, first: PageResult) -> list[Part]:
    """A later page's headline that is not the story's is a subheading of it."""
    title = page.metadata.title
    if not title or title_words(first.metadata.title) in title_words(title):
        return []
    if title_words(title) in title_words(first.pager.document_title):
        return []
    return [Part("heading", title, f"<h2>{escape(title, quote=False)}</h2>")]


def _source_of(part: Part) -> str:
    source = part.html.partition("src=")[2].partition(" ")[0]
    return source if part.kind == "figure" else ""


def _without_repeats(
    parts: list[Part], seen: set[str], first: PageResult
) -> list[Part]:
    """Drop repeats at the top and foot of a page. One in between is the author's."""
    headline = title_words(first.metadata.title) or None
    parts = [x for x in parts if x.text != first.body.standfirst]
    parts = [x for x in parts if title_words(x.text) != headline]
    prose = [at for at, x in enumerate(parts) if x.text and x.text not in seen]
    inside = range(prose[0], prose[-1]) if prose else ()
    return [
        part
        for at, part in enumerate(parts)
        if (part.text or part.html) not in seen
        or (part.text and (at in inside or len(part.text) < _MIN_REPEAT_LENGTH))
    ]
