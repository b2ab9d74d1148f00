"""From a page's weighed links to its place among the pages of its story."""

import re

from newsclip.extraction.dom import Page, Selection, clean_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination.counters import PageCounter, title_counter
from newsclip.extraction.pagination.links import (
    NO_ADDRESS,
    OTHER_PAGER,
    LinkJudge,
    WeighedLink,
)
from newsclip.extraction.pagination.paywall import breaks_off_at_paywall
from newsclip.extraction.pagination.points import PASS_MARK
from newsclip.extraction.pagination.steps import compare, first_page_guesses
from newsclip.extraction.pagination.surroundings import Surroundings
from newsclip.extraction.pagination.url_parts import parts_of, without_page_number
from newsclip.extraction.result import Pager
from newsclip.options import Options
from newsclip.urls import host_of

_INTRODUCTION = re.compile(r".{0,30}[:：]\s*")  # "On the next page:"
_MAX_TITLE_LENGTH = 500
_PAGING = ("next", "next page", "previous", "number")


def read_pager(
    page: Page, selection: Selection, metadata: Metadata, options: Options
) -> Pager:
    around = Surroundings(page, selection, metadata)
    weighed = LinkJudge(page, around).weigh_all(options)
    links = [link for link in weighed if link.role != "refused"]
    has_selector = options.overrides_for(page.url).next_link
    counter = _confirmed(around.counter, weighed)
    title = clean_text((page.root.findtext("head/title") or "")[:_MAX_TITLE_LENGTH])
    headline = next((x.text for x in page.blocks if x.node.tag == "h1"), "")
    outlet = f"{metadata.outlet} {host_of(page.url)}"
    in_title = title_counter(title, outlet) or title_counter(headline, outlet)
    at_paywall = breaks_off_at_paywall(page, selection, metadata)

    earlier = [link for link in links if link.role == "earlier"]
    earlier.sort(key=lambda link: (link.anchor.number != 1, link.step.after or 0))
    views = [link for link in links if link.role == "single page"]
    nexts = (link for link in links if link.role == "next")
    onward = max(nexts, key=lambda x: (x.points, not x.anchor.number), default=None)
    number = counter.number if counter else next(iter(in_title), 0)
    number = number or _number_in_url(page.url or page.base_url, links, onward)
    if not onward and number == 1 and not has_selector:
        rests = (x for x in views if x.place.at_end and x.step.is_variant)
        onward = next(rests, None)
    if at_paywall and onward and not counter and onward.anchor.says not in _PAGING:
        onward = None  # it leads to the same barrier
    shown = [link.anchor.number or 0 for link in links if onward] + in_title[1:]
    shown += [counter.last] if counter else []
    if not (shown or onward or earlier) and around.shows_scripted_next():
        shown = [2]

    next_url = onward.url.partition("#")[0] if onward else None
    dead_end = "off_site" if any(x.role == "off_site" for x in links) else None
    if next_url and next_url.startswith(NO_ADDRESS):
        next_url, dead_end = None, "not_followed"
    counted = (onward and onward.step.before) or number
    return Pager(
        number=number,
        next_url=next_url,
        first_urls=_first_urls(page.url, metadata, counted, earlier),
        links_back=bool(earlier),
        single_page_url=views[0].url.partition("#")[0] if views and next_url else None,
        last_number=None if has_selector else max(shown, default=0) or None,
        dead_end=None if next_url else dead_end,
        at_paywall=at_paywall,
        anchor_texts=_anchor_texts(page, links),
        document_title=title or None,
    )


def _confirmed(
    counter: PageCounter | None, weighed: list[WeighedLink]
) -> PageCounter | None:
    """Return the counter, unless it is a rating or its links page something else."""
    beside = [link for link in weighed if link.place.counter]
    if counter is None or any(x.role in ("next", "earlier") for x in beside):
        return counter
    is_others = any(
        x.reason in OTHER_PAGER and x.anchor.says in _PAGING for x in beside
    )
    return counter if counter.is_plain and not is_others else None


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
    url: str | None, metadata: Metadata, number: int, earlier: list[WeighedLink]
) -> tuple[str, ...]:
    """Return the canonical URL and the earliest page linked to, or else guesses."""
    bare, marker, _ = without_page_number(url or "") or (None, "", False)
    number = int(marker) if marker.isdigit() else number
    # `story_1.html` is as often the second page as the first.
    if not url or not (number > 1 or earlier or marker == "all" or "_1." in url):
        return ()
    known = [link.url.partition("#")[0] for link in earlier[:1]]
    declared = metadata.canonical_url or url
    own, canonical = parts_of(url), parts_of(declared)
    step = compare(own, canonical)
    is_bare = step.is_backward or (step.kind == "extended" and not canonical.query)
    is_first = is_bare and not (step.after or without_page_number(declared))
    if is_first and own.site == canonical.site:
        known.insert(0, declared)
    guesses = first_page_guesses(url, number) if number > 1 else filter(None, [bare])
    return tuple(dict.fromkeys(known or guesses))


def _anchor_texts(page: Page, links: list[WeighedLink]) -> frozenset[str]:
    """Return the pager's anchor texts, and each line that only introduces one."""
    texts = {link.anchor.text for link in links if link.anchor.number is None}
    for link in links:
        for at in page.blocks_of(link.node)[:1] if link.node else ():
            line = page.blocks[at].text
            if _INTRODUCTION.fullmatch(line.removesuffix(link.anchor.text)):
                texts.add(line)
    return frozenset(texts)
