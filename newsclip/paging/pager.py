"""From a page's weighed links to its place among the pages of its story."""

from newsclip.metadata import Metadata
from newsclip.options import Options
from newsclip.page import Page, Selection, clean_text
from newsclip.paging.addresses import compare, read_address, without_page_number
from newsclip.paging.links import NO_ADDRESS, WeighedLink, weigh_links
from newsclip.reading import Pager

_MAX_INTRODUCTION_LENGTH = 30  # characters before a pager's link, such as "On the next page:"
_MAX_TITLE_LENGTH = 500


def read_pager(page: Page, selection: Selection, metadata: Metadata, options: Options) -> Pager:
    links = [link for link in weigh_links(page, selection, metadata, options) if link.role != "refused"]
    onward = max((link for link in links if link.role == "next"), key=_merit, default=None)
    number, first_url = _look_back(page.url, metadata.canonical_url, links, onward)
    shown = [link.caption.number or 0 for link in links]
    shown += [link.place.counter[1] for link in links if link.place.counter]
    last_number = max(number, *shown) if any(shown) else None

    next_url, dead_end = None, None
    if onward and onward.url.startswith(NO_ADDRESS):
        dead_end = "not_followed"
    elif onward:
        next_url = onward.url.partition("#")[0]
    elif any(link.role == "offsite" for link in links):
        dead_end = "offsite"
    elif any(link.role == "loop" for link in links) and number != last_number:
        dead_end = "loop"

    view = next((link.url.partition("#")[0] for link in links if link.role == "single page"), None)
    return Pager(
        number=number,
        next_url=next_url,
        first_url=first_url,
        single_page_url=view if next_url else None,
        last_number=last_number,
        dead_end=dead_end,
        captions=_captions(page, links) if onward or dead_end or number > 1 else frozenset(),
        document_title=clean_text((page.root.findtext("head/title") or "")[:_MAX_TITLE_LENGTH]) or None,
    )


def _merit(link: WeighedLink) -> tuple[int, bool]:
    return link.points, link.caption.says != "number"


def _look_back(
    url: str | None, canonical_url: str | None, links: list[WeighedLink], onward: WeighedLink | None
) -> tuple[int, str | None]:
    """The page's number, and the address of the earliest page that it leads to."""
    if url is None:
        return 1, None
    earlier = sorted(
        (link for link in links if link.role == "earlier"), key=lambda link: link.step.after or 0
    )
    bare, marker, is_marked = without_page_number(url) or (None, "", False)
    in_address = int(marker) if marker.isdigit() else None
    counted = next((link.step.before for link in links if link.step.before is not None), in_address)
    # Where a site's addresses count from 0, the link to `?page=1` is captioned 2.
    offsets = {
        link.caption.number - link.step.after for link in links if link.caption.number and link.step.after
    }
    counter = next((link.place.counter for link in links if link.place.counter), None)

    number = 1
    if counter:
        number = counter[0]
    elif counted and earlier:
        number = counted + (min(offsets) if offsets else counted == 1 and onward is None)
    elif counted and (is_marked or (onward and onward.step.strength == 3)):
        number = counted + min(offsets, default=0)

    if number == 1 and counted in (0, 1) and (counter or offsets or not earlier) and not _is_suffix_one(url):
        return 1, None
    if canonical_url and (number > 1 or bare):
        own, canonical = read_address(url), read_address(canonical_url)
        step = compare(own, canonical)
        if own.site == canonical.site and step.kind == "numbered" and step.is_backward and not step.after:
            return number, canonical_url
    if earlier and (number > 1 or counted):
        return number, earlier[0].url.partition("#")[0]
    return number, bare


def _is_suffix_one(url: str) -> bool:
    """`story_1.html` is as often the second page as the first."""
    return "_1." in url.rpartition("/")[2]


def _captions(page: Page, links: list[WeighedLink]) -> frozenset[str]:
    """The captions of the pager's links, and each line that only introduces one."""
    captions = set()
    for link in links:
        if link.node is None or not page.blocks_of(link.node):
            continue
        line = page.blocks[page.position_of(link.node)].text
        if link.caption.number is None:
            captions.add(link.caption.text)
        introduction = line.removesuffix(link.caption.text).rstrip()
        if len(introduction) <= _MAX_INTRODUCTION_LENGTH and introduction.endswith((":", "：")):
            captions.add(line)
    return frozenset(captions)
