"""Which page of its story a page is."""

from newsclip.extraction.dom import Node, Page, Selection
from newsclip.extraction.pagination.anchors import read_anchor
from newsclip.extraction.pagination.links import WeighedLink
from newsclip.extraction.pagination.points import PASS_MARK
from newsclip.extraction.pagination.surroundings import Surroundings
from newsclip.extraction.pagination.url_parts import (
    parts_of,
    read_page_number,
    without_page_number,
)

_RUNS_AFTER_LINK = 4
_PAGER_MARKS = " \t\r\n\xa0|[]-"


def page_number(
    page: Page,
    selection: Selection,
    links: list[WeighedLink],
    onward: WeighedLink | None,
) -> int:
    url = page.url or page.base_url  # a saved page has only the URL that it declares
    number = _number_counted(url, links, onward) if url else 1
    if url and number == 1 and page.url is None:
        return _number_shown(page, selection, url)
    return number


def _number_counted(
    url: str, links: list[WeighedLink], onward: WeighedLink | None
) -> int:
    """Go by the page's counter, or else by a page number in its URL."""
    if counter := next(filter(None, (link.place.counter for link in links)), None):
        return counter[0]
    earlier = [link for link in links if link.role == "earlier"]
    _, marker, is_marked = without_page_number(url) or (None, "", False)
    befores = (link.step.before for link in links if link.step.before is not None)
    counted = next(befores, int(marker) if marker.isdigit() else 0)
    if not counted or not (
        earlier or is_marked or (onward and onward.points > PASS_MARK)
    ):
        return 1
    # Where URLs count from 0, "2" leads to `?page=1`, and that page links back.
    pairs = ((link.anchor.number, link.step.after) for link in links)
    offsets = [shown - in_url for shown, in_url in pairs if shown and in_url]
    goes_back = any(link.anchor.says == "previous" or not onward for link in earlier)
    return max(1, counted + min(offsets, default=counted == 1 and goes_back))


def _number_shown(page: Page, selection: Selection, canonical_url: str) -> int:
    """Later pages often declare the first page's URL, so only their pager tells."""
    name = parts_of(canonical_url).name
    surroundings = Surroundings(page, selection, is_listing=False)
    links = surroundings.links_beside_pager_text()
    for link in links:
        anchor, url = read_anchor(page, link), page.resolve(link.attributes["href"])
        leads_back = anchor.number == 1 or anchor.says == "previous"
        if leads_back and parts_of(url or "").name == name:
            place = surroundings.place_of(link)
            if place.objection or place.in_aside:
                continue
            return (
                place.counter[0] if place.counter else _unlinked(page, link, links[-1])
            )
    return 1


def _unlinked(page: Page, first: Node, last: Node) -> int:
    """Return the number in a pager that is no link, which is the page's own."""
    previous = None
    for at in range(first.start, min(last.end + _RUNS_AFTER_LINK, len(page.runs))):
        if number := read_page_number(page.runs[at].strip(_PAGER_MARKS)):
            if number - 1 == previous and not page.run_nodes[at].linked:
                return number
            previous = number
    return 1
