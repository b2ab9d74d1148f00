"""From a page's weighed links to its place among the pages of its story."""

from newsclip.extraction.dom import Page, Selection, clean_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination.addresses import read_address, without_page_number
from newsclip.extraction.pagination.links import NO_ADDRESS, WeighedLink, weigh_links
from newsclip.extraction.pagination.numbering import page_number
from newsclip.extraction.pagination.steps import compare, first_page_guesses
from newsclip.extraction.result import Pager
from newsclip.options import Options

_MAX_INTRODUCTION_LENGTH = (
    30  # characters before a pager's link, such as "On the next page:"
)
_MAX_TITLE_LENGTH = 500


def read_pager(
    page: Page, selection: Selection, metadata: Metadata, options: Options
) -> Pager:
    links = [
        link
        for link in weigh_links(page, selection, metadata, options)
        if link.role != "refused"
    ]
    onward = max(
        (link for link in links if link.role == "next"), key=_merit, default=None
    )
    earlier = sorted(
        (one for one in links if one.role == "earlier"),
        key=lambda one: one.step.after or 0,
    )
    number = page_number(page, selection, links, onward)
    shown = [link.caption.number or 0 for link in links]
    shown += [link.place.counter[1] for link in links if link.place.counter]
    last_number = max(number, *shown) if any(shown) else None

    next_url, dead_end = None, None
    if onward and onward.url.startswith(NO_ADDRESS):
        dead_end = "not_followed"
    elif onward:
        next_url = onward.url.partition("#")[0]
    elif any(link.role == "off_site" for link in links):
        dead_end = "off_site"
    elif any(link.role == "loop" for link in links) and number != last_number:
        dead_end = "loop"

    view = next(
        (link.url.partition("#")[0] for link in links if link.role == "single page"),
        None,
    )
    return Pager(
        number=number,
        next_url=next_url,
        first_urls=_first_urls(
            page.url, metadata.canonical_url, number, earlier, onward
        )
        if page.url
        else (),
        links_back=bool(earlier),
        single_page_url=view if next_url else None,
        last_number=last_number,
        dead_end=dead_end,
        captions=_captions(page, links)
        if onward or dead_end or number > 1
        else frozenset(),
        document_title=clean_text(
            (page.root.findtext("head/title") or "")[:_MAX_TITLE_LENGTH]
        )
        or None,
    )


def _merit(link: WeighedLink) -> tuple[int, bool]:
    return link.points, link.caption.says != "number"


def _first_urls(
    url: str,
    canonical_url: str | None,
    number: int,
    earlier: list[WeighedLink],
    onward: WeighedLink | None,
) -> tuple[str, ...]:
    """The canonical address, the earliest page linked to, or guesses from the page's own address."""
    bare, marker, _ = without_page_number(url) or (None, "", False)
    counted = (onward and onward.step.before) or (
        int(marker) if marker.isdigit() else 0
    )
    # `story_1.html` is as often the second page as the first.
    if number == 1 and counted < 2 and not (bare and (marker == "all" or "_1." in url)):
        return ()
    known = [link.url.partition("#")[0] for link in earlier[:1]]
    if canonical_url:
        own, canonical = read_address(url), read_address(canonical_url)
        step = compare(own, canonical)
        if (
            own.site == canonical.site
            and step.kind == "numbered"
            and step.is_backward
            and not step.after
        ):
            known.insert(0, canonical_url)
    guesses = first_page_guesses(url, counted) if counted > 1 else filter(None, [bare])
    return tuple(dict.fromkeys(known or guesses))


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
        if len(introduction) <= _MAX_INTRODUCTION_LENGTH and introduction.endswith(
            (":", "：")
        ):
            captions.add(line)
    return frozenset(captions)
