"""Each link that was weighed as a way to the next page, and what came of it."""

from dataclasses import dataclass

from newsclip.article import Article
from newsclip.extraction.analysis import Analysis
from newsclip.extraction.dom import Node, Page
from newsclip.extraction.pagination import WeighedLink, weigh_links
from newsclip.extraction.pagination.links import NO_ADDRESS
from newsclip.options import Options
from newsclip.viewer.explaining.alignment import twin_elements

_OUTCOMES = {
    "earlier": "an earlier page",
    "later": "a later page",
    "single page": "the story on one page",
    "loop": "refused: it loops back",
    "off_site": "refused",
    "refused": "refused",
}


@dataclass(frozen=True, slots=True)
class Link:
    caption: str
    address: str
    outcome: str
    is_chosen: bool
    reason: str
    points: int
    node: Node | None  # in the whole page


def list_links(
    analysis: Analysis, whole: Page, article: Article, options: Options
) -> list[Link]:
    page, selection, result = analysis.page, analysis.selection, analysis.result
    assert page and selection
    twins, nodes = (
        twin_elements(page, whole),
        {node.element: node for node in whole.nodes},
    )
    shortlisted = weigh_links(page, selection, result.metadata, options)
    known = {link.node for link in shortlisted}
    unread = [
        link
        for link in weigh_links(
            page, selection, result.metadata, options, all_links=True
        )
        if link.node not in known
    ]

    def describe(link: WeighedLink, outcome: str, reason: str) -> Link:
        node = nodes[twins[link.node.element]] if link.node else None
        address = link.url.replace(NO_ADDRESS, "/")
        return Link(
            link.caption.text,
            address,
            outcome,
            outcome.startswith(("taken", "chosen")),
            reason,
            link.points,
            node,
        )

    links = [
        describe(link, _outcome(link, analysis, article), link.reason)
        for link in shortlisted
    ]
    links += [
        describe(
            link,
            "refused",
            link.reason
            if link.role == "refused"
            else "its address is unlike the page's",
        )
        for link in unread
    ]
    return sorted(
        links,
        key=lambda link: (not link.is_chosen, link.outcome == "refused", -link.points),
    )


def _outcome(link: WeighedLink, analysis: Analysis, article: Article) -> str:
    if link.role != "next":
        return _OUTCOMES[link.role]
    result = analysis.result
    if link.url.partition("#")[0] != result.pager.next_url and not link.url.startswith(
        NO_ADDRESS
    ):
        return "outscored by another link"
    if result.url not in article.pages[:-1]:
        return f"chosen, but not merged: {article.stop_reason or 'it is no further part of this story'}"
    return "taken"
