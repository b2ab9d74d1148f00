"""The page for one story: the reader, its clips, and why each page was read so."""

from collections.abc import Sequence
from html import escape

from newsclip.article import Article
from newsclip.config import Config
from newsclip.extraction.pagination.merging import merge
from newsclip.extraction.pagination.trimming import without_pager
from newsclip.extraction.render.clipping import Portion, heading_html, portions
from newsclip.extraction.render.markdown import (
    element_to_markdown,
    opening_markdown,
    source_markdown,
)
from newsclip.extraction.result import PageResult
from newsclip.output import to_record
from newsclip.viewer.document import write_document
from newsclip.viewer.explanation import Explanation
from newsclip.viewer.records import Story
from newsclip.viewer.sanitising import Sanitiser

_ASSETS = "clip.css explanation.css tabs.js clip.js marking.js fixes.js".split()


def story_page(
    article: Article,
    pages: Sequence[tuple[str | None, str | bytes]],
    config: Config,
    remote: bool,
) -> bytes:
    """`pages` holds the URL and the markup of each page of the article."""
    record = to_record(article, markdown=config.markdown)
    story, parts = Story(record), portions(article.text, article.html)
    explanations = [
        Explanation(html, url, article, config.options) for url, html in pages
    ]
    clean = Sanitiser(remote, config.options.video_hosts).clean
    clipping = {
        "record": record,
        "parts": [_clip_part(part) for part in parts],
        "opening": opening_markdown(article),
        "source": {"markdown": source_markdown(article), "html": heading_html(article)},
    }
    return write_document(
        "story.html",
        _ASSETS,
        remote,
        story=story,
        lead=clean(_lead_picture(article)),
        parts=[(part.number, clean(part.html)) for part in parts],
        page_starts=_page_starts(article, [one.result for one in explanations]),
        explanations=explanations,
        clipping=clipping,
    )


def _clip_part(part: Portion) -> dict[str, object]:
    """Each form is written here, so that the browser only has to choose and join."""
    return {
        "number": part.number,
        "text": part.text,
        "html": part.html,
        "markdown": element_to_markdown(part.element),
        "pictures": part.pictures,
    }


def _lead_picture(article: Article) -> str:
    """A lead picture that the page only declares has no place in the body."""
    source = f'src="{escape(article.images[0]["url"])}"' if article.images else ""
    return "" if source in article.html else f"<figure><img {source}></figure>"


def _page_starts(
    article: Article, results: Sequence[PageResult]
) -> dict[int, tuple[int, str | None]]:
    """Map the position of each later page's first part to its number and URL."""
    pages = list(map(without_pager, results))
    if len(pages) < 2 or merge(pages, None).html != article.html:
        return {}  # it was read from a view of the whole story on one page
    heads = (merge(pages[:count], None) for count in range(1, len(pages)))
    return {
        len(portions(head.text, head.html)): (number, page.url)
        for number, (head, page) in enumerate(zip(heads, pages[1:], strict=True), 2)
    }
