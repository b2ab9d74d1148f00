"""From a page's weighed links to its place among the pages of its story."""

from newsclip.extraction.dom import Page, Selection, clean_text
from newsclip.extraction.dom.tree import opening_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination.counters import PageCounter, title_counter
from newsclip.extraction.pagination.links import (
    NO_ADDRESS,
    OTHER_PAGER,
    WeighedLink,
    weigh_links,
)
from newsclip.extraction.pagination.paywall import breaks_off_at_paywall
from newsclip.extraction.pagination.points import PASS_MARK
from newsclip.extraction.pagination.steps import compare, first_page_guesses
from newsclip.extraction.pagination.surroundings import Surroundings
from newsclip.extraction.pagination.url_parts import parts_of, without_page_number
from newsclip.extraction.result import Pager
from newsclip.options import Options
from newsclip.urls import host_of

_MAX_INTRODUCTION_LENGTH = 30  # "On the next page:"
_MAX_TITLE_LENGTH = 500
_OFFERS = ("rest", "single page", "nothing")


def read_pager(
    page: Page, selection: Selection, metadata: Metadata, options: Options
) -> Pager:
    around = Surroundings(page, selection, metadata.page_kind == "listing")
    weighed = weigh_links(page, selection, metadata, options, surroundings=around)
    links = [link for link in weighed if link.role != "refused"]
    has_selector = options.overrides_for(page.url).next_link
    counter = _confirmed(around.counter, weighed)
    title = clean_text((page.root.findtext("head/title") or "")[:_MAX_TITLE_LENGTH])
    heading = next(page.root.iter("h1"), None)
    headline = "" if heading is None else clean_text(opening_text(heading))
    outlet = f"{metadata.outlet} {host_of(page.url)}"
    in_title = title_counter(title, outlet) or title_counter(headline, outlet)
    at_paywall = breaks_off_at_paywall(page, selection, metadata)

    earlier = [link for link in links if link.role == "earlier"]
    earlier.sort(key=lambda link: (link.anchor.number != 1, link.step.after or 0))
    views = [link for link in links if link.role == "single page"]
    onward = max((x for x in links if x.role == "next"), key=_merit, default=None)
    number = counter.number if counter else next(iter(in_title), 0)
    number = number or _number_in_url(page.url or page.base_url, links, onward)
    if not onward and number == 1 and not has_selector:
        rests = (x for x in views if x.place.at_end and x.step.is_variant)
        onward = next(rests, None)
    if at_paywall and onward and not counter and onward.anchor.says in _OFFERS:
        onward = None  # it leads to the same barrier
    shown = [link.anchor.number or 0 for link in links if onward] + in_title[1:]
    shown += [counter.last] if counter else []

    next_url, dead_end = None, None
    if onward and onward.url.startswith(NO_ADDRESS):
        dead_end = "not_followed"
    elif onward:
        next_url = onward.url.partition("#")[0]
    elif any(link.role == "off_site" for link in links):
        dead_end = "off_site"
    is_paged = onward or dead_end or number > 1
    return Pager(
        number=number,
        next_url=next_url,
        first_urls=_first_urls(page.url, metadata, number, earlier, onward),
        links_back=bool(earlier),
        single_page_url=views[0].url.partition("#")[0] if views and next_url else None,
        last_number=None if has_selector else max(shown, default=0) or None,
        dead_end=dead_end,
        at_paywall=at_paywall,
        anchor_texts=_anchor_texts(page, links if is_paged else []),
        document_title=title or None,
    )


def _merit(link: WeighedLink) -> tuple[int, bool]:
    return link.points, link.anchor.says != "number"


def _confirmed(
    counter: PageCounter | None, weighed: list[WeighedLink]
) -> PageCounter | None:
    """Return the counter, unless it is a rating or its links page something else."""
    beside = [link for link in weighed if link.place.counter]
    if counter is None or any(x.role in ("next", "earlier") for x in beside):
        return counter
    own = (x for x in beside if x.place.with_counter or x.anchor.says != "nothing")
    if any(link.reason in OTHER_PAGER for link in own):
        return None
    return counter if counter.is_plain else None


def _number_in_url(
    url: str | None, links: list[WeighedLink], onward: WeighedLink | None
) -> int:
    """Return the URL's page number if a word or the pager bears it out, or else 1."""
    earlier = [link for link in links if link.role == "earlier"]
    _, marker, is_marked = without_page_number(url or "") or (None, "", False)
    befores = (link.step.before for link in links if link.step.before is not None)
    counted = next(befores, int(marker) if marker.isdigit() else 0)
    is_sure = earlier or is_marked or (onward and onward.points > PASS_MARK)
    # Where URLs count from 0, `?page=1` links back.
    return max(1, counted + (counted == 1 and bool(earlier))) if is_sure else 1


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
    counted = (onward and onward.step.before) or in_url or number
    # `story_1.html` is as often the second page as the first.
    may_be_later = earlier or (bare and (marker == "all" or "_1." in url))
    if counted < 2 and number == 1 and not may_be_later:
        return ()
    known = [link.url.partition("#")[0] for link in earlier[:1]]
    if canonical_url := metadata.canonical_url:
        own, canonical = parts_of(url), parts_of(canonical_url)
        step = compare(own, canonical)
        is_first = step.kind == "numbered" and step.is_backward and not step.after
        is_first |= number > 1 and step.kind == "extended" and not canonical.query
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
