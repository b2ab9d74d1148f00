"""From a page's weighed links to its place among the pages of its story."""

from newsclip.extraction.dom import Page, Selection, clean_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination.links import NO_ADDRESS, WeighedLink, weigh_links
from newsclip.extraction.pagination.numbering import page_number
from newsclip.extraction.pagination.steps import compare, first_page_guesses
from newsclip.extraction.pagination.url_parts import parts_of, without_page_number
from newsclip.extraction.result import Pager
from newsclip.options import Options

_MAX_INTRODUCTION_LENGTH = 30  # "On the next page:"
_MAX_TITLE_LENGTH = 500


def read_pager(
    page: Page, selection: Selection, metadata: Metadata, options: Options
) -> Pager:
    weighed = weigh_links(page, selection, metadata, options)
    links = [link for link in weighed if link.role != "refused"]
    onward = max((x for x in links if x.role == "next"), key=_merit, default=None)
    earlier = [link for link in links if link.role == "earlier"]
    earlier.sort(key=lambda link: link.step.after or 0)
    number = page_number(page, selection, links, onward)
    shown = [link.anchor.number or 0 for link in links]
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

    views = (link.url.partition("#")[0] for link in links if link.role == "single page")
    title = (page.root.findtext("head/title") or "")[:_MAX_TITLE_LENGTH]
    is_paged = onward or dead_end or number > 1
    return Pager(
        number=number,
        next_url=next_url,
        first_urls=_first_urls(page.url, metadata, number, earlier, onward),
        links_back=bool(earlier),
        single_page_url=next(views, None) if next_url else None,
        last_number=last_number,
        dead_end=dead_end,
        anchor_texts=_anchor_texts(page, links if is_paged else []),
        document_title=clean_text(title) or None,
    )


def _merit(link: WeighedLink) -> tuple[int, bool]:
    return link.points, link.anchor.says != "number"


def _first_urls(
    url: str | None,
    metadata: Metadata,
    number: int,
    earlier: list[WeighedLink],
    onward: WeighedLink | None,
) -> tuple[str, ...]:
    """Return the canonical URL and the earliest page linked to, or else guesses."""
    if not url:
        return ()
    bare, marker, _ = without_page_number(url) or (None, "", False)
    in_url = int(marker) if marker.isdigit() else 0
    counted = (onward and onward.step.before) or in_url
    # `story_1.html` is as often the second page as the first.
    if number == 1 and counted < 2 and not (bare and (marker == "all" or "_1." in url)):
        return ()
    known = [link.url.partition("#")[0] for link in earlier[:1]]
    if canonical_url := metadata.canonical_url:
        own, canonical = parts_of(url), parts_of(canonical_url)
        step = compare(own, canonical)
        is_first = step.kind == "numbered" and step.is_backward and not step.after
        if is_first and own.site == canonical.site:
            known.insert(0, canonical_url)
    guesses = first_page_guesses(url, counted) if counted > 1 else filter(None, [bare])
    return tuple(dict.fromkeys(known or guesses))


def _anchor_texts(page: Page, links: list[WeighedLink]) -> frozenset[str]:
    """Return the pager's anchor texts, and each line that only introduces one."""
    anchor_texts = set()
    for link in links:
        if link.node is None or not page.blocks_of(link.node):
            continue
        line = page.blocks[page.position_of(link.node)].text
        if link.anchor.number is None:
            anchor_texts.add(link.anchor.text)
        before = line.removesuffix(link.anchor.text).rstrip()
        if len(before) <= _MAX_INTRODUCTION_LENGTH and before.endswith((":", "：")):
            anchor_texts.add(line)
    return frozenset(anchor_texts)
