"""Which page of its story a page is."""

from itertools import pairwise

from newsclip.extraction.dom import Node, Page, Selection
from newsclip.extraction.pagination.addresses import (
    read_address,
    read_page_number,
    without_page_number,
)
from newsclip.extraction.pagination.captions import read_caption
from newsclip.extraction.pagination.links import WeighedLink
from newsclip.extraction.pagination.points import PASS_MARK
from newsclip.extraction.pagination.surroundings import Surroundings

_RUNS_AFTER_LINK = 4
_PAGER_MARKS = " \t\r\n\xa0|[]-"


def page_number(
    page: Page,
    selection: Selection,
    links: list[WeighedLink],
    onward: WeighedLink | None,
) -> int:
    address = (
        page.url or page.base_url
    )  # a saved page has only the address that it declares
    if not address:
        return 1
    number = _number_counted(address, links, onward)
    return (
        _number_shown(page, selection, address)
        if number == 1 and page.url is None
        else number
    )


def _number_counted(
    url: str, links: list[WeighedLink], onward: WeighedLink | None
) -> int:
    """By the page's counter, or else by the number in its address where that is surely a page's."""
    if counter := next(
        (link.place.counter for link in links if link.place.counter), None
    ):
        return counter[0]
    links_back = any(link.role == "earlier" for link in links)
    _, marker, is_marked = without_page_number(url) or (None, "", False)
    in_address = int(marker) if marker.isdigit() else 0
    counted = next(
        (link.step.before for link in links if link.step.before is not None), in_address
    )
    if not counted or not (
        links_back or is_marked or (onward and onward.points > PASS_MARK)
    ):
        return 1
    # Where addresses count from 0, the link to `?page=1` is captioned 2, and `?page=1` links back.
    offsets = [
        one.caption.number - one.step.after
        for one in links
        if one.caption.number and one.step.after
    ]
    goes_back = any(
        link.role == "earlier" and link.caption.says == "previous" for link in links
    )
    offset = min(
        offsets, default=int(counted == 1 and links_back and (goes_back or not onward))
    )
    return max(1, counted + offset)


def _number_shown(page: Page, selection: Selection, canonical_url: str) -> int:
    """Later pages often declare the first page's address, and then only their pager tells them from it."""
    name = read_address(canonical_url).name
    surroundings = Surroundings(page, selection, is_listing=False)
    links = surroundings.links_beside_pager_text()
    for link in links:
        caption = read_caption(page, link)
        leads_back = caption.number == 1 or caption.says == "previous"
        if (
            leads_back
            and read_address(page.resolve(link.attributes["href"]) or "").name == name
        ):
            place = surroundings.place_of(link)
            if not (place.objection or place.in_aside):
                return (
                    place.counter[0]
                    if place.counter
                    else _unlinked_number(page, link, links[-1])
                )
    return 1


def _unlinked_number(page: Page, first: Node, last: Node) -> int:
    """A pager links to every page but the one that it stands on, which may come after its last link."""
    span = range(first.start, min(last.end + _RUNS_AFTER_LINK, len(page.runs)))
    numbers = [
        (read_page_number(page.runs[at].strip(_PAGER_MARKS)), page.run_nodes[at].linked)
        for at in span
    ]
    pairs = pairwise(one for one in numbers if one[0])
    return next(
        (
            n
            for (earlier, _), (n, linked) in pairs
            if n and not linked and n - 1 == earlier
        ),
        1,
    )
