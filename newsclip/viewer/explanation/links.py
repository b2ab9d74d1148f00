"""Each link that was weighed as a way to the next page, and what came of it."""

from dataclasses import dataclass

from newsclip.article import Article
from newsclip.extraction.analysis import Analysis
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.pagination import WeighedLink, weigh_links
from newsclip.extraction.pagination.links import NO_ADDRESS
from newsclip.extraction.result import PageResult
from newsclip.options import Options
from newsclip.reasons import in_words
from newsclip.viewer.explanation.alignment import align_elements

_OUTCOMES = {
    "earlier": "an earlier page",
    "later": "a later page",
    "single page": "the story on one page",
    "loop": "refused: it loops back",
}


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    url: str
    outcome: str
    reason: str
    points: int
    node: Node | None  # in the whole page

    @property
    def is_chosen(self) -> bool:
        return self.outcome.startswith(("taken", "chosen"))


def list_links(
    analysis: Analysis, whole: Page, article: Article, options: Options
) -> list[Link]:
    page, selection, result = analysis.page, analysis.selection, analysis.result
    assert page and selection
    same = align_elements(page, whole)
    nodes = {node.element: node for node in whole.nodes}
    shortlist = weigh_links(page, selection, result.metadata, options)
    known = {link.node for link in shortlist}
    every = weigh_links(page, selection, result.metadata, options, all_links=True)
    links = []
    for link in [*shortlist, *(one for one in every if one.node not in known)]:
        outcome, reason = _outcome(link, result, article), link.reason
        if link.node not in known and link.role != "refused":
            outcome, reason = "refused", "its address is unlike the page's"
        node = nodes[same[link.node.element]] if link.node else None
        url = link.url.replace(NO_ADDRESS, "/")
        links.append(Link(link.anchor.text, url, outcome, reason, link.points, node))
    return sorted(
        links,
        key=lambda one: (not one.is_chosen, one.outcome == "refused", -one.points),
    )


def _outcome(link: WeighedLink, result: PageResult, article: Article) -> str:
    if link.role != "next":
        return _OUTCOMES.get(link.role, "refused")
    url = link.url.partition("#")[0]
    if url != result.pager.next_url and not url.startswith(NO_ADDRESS):
        return "outscored by another link"
    if result.url in article.pages[:-1]:
        return "taken"
    why = in_words(article.stop_reason or "title_mismatch")
    return f"chosen, but not merged: {why}"
