"""The page for one story: the reader, its clips, and why each page was read so."""

from bisect import bisect_right
from collections.abc import Sequence
from html import escape
from itertools import pairwise

from newsclip.article import Article
from newsclip.config import Config
from newsclip.extraction.analysis import analyse
from newsclip.extraction.pagination.merging import merge
from newsclip.extraction.pagination.trimming import without_pager
from newsclip.extraction.render.clipping import (
    Portion,
    heading_html,
    portions,
    wrapper_html,
)
from newsclip.extraction.render.links import links_in
from newsclip.extraction.render.markdown import (
    element_to_markdown,
    opening_markdown,
    source_markdown,
)
from newsclip.extraction.result import PageResult
from newsclip.records.output import to_record
from newsclip.viewer.document import write_document
from newsclip.viewer.explanation import Explanation, Fixes
from newsclip.viewer.sanitising import Sanitiser
from newsclip.viewer.stories import Story

_ASSETS = (
    "clip.css explanation.css tabs.js clip.js marking.js fixes.js blocks.js".split()
)


def story_page(
    article: Article,
    pages: Sequence[tuple[str | None, str | bytes]],
    config: Config,
    remote: bool,
) -> bytes:
    """`pages` holds the URL and the markup of each page of the article."""
    record, options = to_record(article, markdown=config.markdown), config.options
    story, parts = Story(record), portions(article.text, article.html)
    results = [
        analyse(html, url, article.method, options).result for url, html in pages
    ]
    starts = _page_starts(article, results)
    shares = [parts[start:end] for start, end in pairwise([*starts, None])]
    texts = ["".join(part.text for part in share) for share in shares]
    explanations = [
        Explanation(html, url, article, text, options)
        for (url, html), text in zip(
            pages, texts or [article.text] * len(pages), strict=True
        )
    ]
    clean = Sanitiser(remote, options.video_hosts).clean
    clipping = {
        "record": record,
        "parts": [
            _clip_part(part, bisect_right(starts, at)) for at, part in enumerate(parts)
        ],
        "wrapper": wrapper_html(article),
        "opening": opening_markdown(article),
        "source": {"markdown": source_markdown(article), "html": heading_html(article)},
    }
    pieces = write_document(
        "story.html",
        _ASSETS,
        remote,
        story=story,
        lead=clean(_lead_picture(article)),
        parts=[(part.number, clean(part.html)) for part in parts],
        page_starts={start: number for number, start in enumerate(starts[1:], 2)},
        fixes=Fixes(explanations),
        explanations=explanations,
        clipping=clipping,
    )
    return b"".join(pieces)


def _clip_part(part: Portion, page: int) -> dict[str, object]:
    """Return a part in each format, for the browser to join. `page` is 0 if unknown."""
    return {
        "number": part.number,
        "text": part.text,
        "html": part.html,
        "markdown": element_to_markdown(part.element),
        "pictures": part.pictures,
        "links": links_in(part.html),
        "page": page,
    }


def _lead_picture(article: Article) -> str:
    """Return the declared picture, unless the body has one, which may be its copy."""
    if not article.images or "<img" in article.html:
        return ""
    return f'<figure><img src="{escape(article.images[0]["url"])}"></figure>'


def _page_starts(article: Article, results: Sequence[PageResult]) -> list[int]:
    """Return the position of each page's first part, if the pages were joined."""
    pages = list(map(without_pager, results))
    if len(pages) < 2 or merge(pages, None).html != article.html:
        return []  # one page, or a view of the whole story on one page
    heads = (merge(pages[:count], None) for count in range(1, len(pages)))
    return [0, *(len(portions(head.text, head.html)) for head in heads)]
