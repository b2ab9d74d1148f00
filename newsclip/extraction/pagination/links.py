"""Which link, if any, leads to the next page of the same story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import cast

from lxml import etree

from newsclip.extraction.dom import Node, Page, Selection
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination import words
from newsclip.extraction.pagination.addresses import (
    MAX_URL_LENGTH,
    read_address,
    without_page_number,
)
from newsclip.extraction.pagination.captions import Caption, read_caption
from newsclip.extraction.pagination.menus import pages_in_menu
from newsclip.extraction.pagination.points import PASS_MARK, Role, score
from newsclip.extraction.pagination.shortlist import MAX_LINKS, links_like
from newsclip.extraction.pagination.steps import Step, compare, differ_by_one_number
from newsclip.extraction.pagination.surroundings import Place, Surroundings
from newsclip.options import Options
from newsclip.urls import absolute_url

_MAX_LINKS_EXPLAINED = 3000
NO_ADDRESS = "http://unknown.invalid/"  # what the links of a page with no address are resolved against
_ENDS_IN_NUMBER = re.compile(r"[/_=,][0-9]{1,2}(?:/|\.[a-z]{3,5})?$")
_DECLARED_NEXT = etree.XPath("head[1]/link[@rel='next']", regexp=False)
_COMMENT_ANCHOR = re.compile(words.COMMENT_NAME)
_UNLIKE = {
    "same": "it leads to this same page",
    "comments": "its address pages the comments",
    "aside": "its address changes a gallery, a widget or the view",
    "unlike": "its address is that of another story",
}


@dataclass(frozen=True, slots=True)
class WeighedLink:
    url: str
    role: Role
    reason: str
    points: int
    caption: Caption
    step: Step
    place: Place
    node: Node | None  # None for a <link> in the head, or an option of a menu


def weigh_links(
    page: Page,
    selection: Selection,
    metadata: Metadata,
    options: Options,
    *,
    all_links: bool = False,
) -> list[WeighedLink]:
    """The links that might belong to a pager, in document order, each with its role and the reason.

    `all_links` adds those that are refused unread, since nothing in their address is like the page's.
    """
    selector = options.overrides_for(page.url).next_link
    scales = _Scales(
        page, Surroundings(page, selection, metadata.page_kind == "listing")
    )
    weighed = [
        link for node in scales.candidates(all_links) if (link := scales.weigh(node))
    ]
    weighed += scales.weigh_head(weighed)
    if not any(link.role in ("next", "earlier") for link in weighed):
        weighed += scales.weigh_menu()
    if selector:
        overruled = "the site's next_link selector does not match it"
        weighed = [
            replace(link, role="refused", reason=overruled)
            if link.role in ("next", "loop", "off_site")
            else link
            for link in weighed
        ]
        weighed += scales.choose(selector)
    return weighed


class _Scales:
    def __init__(self, page: Page, surroundings: Surroundings) -> None:
        self._page = page
        self._surroundings = surroundings
        self._url = page.url or page.base_url
        self._in_pager = surroundings.links_beside_pager_text()

    def candidates(self, all_links: bool) -> list[Node]:
        links = self._page.links
        if all_links:
            return links[:_MAX_LINKS_EXPLAINED]
        if self._url is None:
            return [
                link for link in links if without_page_number(link.attributes["href"])
            ][:MAX_LINKS]
        return sorted(
            {*links_like(self._url, links), *self._in_pager},
            key=lambda link: link.index,
        )

    def weigh(self, node: Node) -> WeighedLink | None:
        caption = read_caption(self._page, node)
        href = node.attributes["href"]
        if caption.says == caption.hints == "nothing" and not _ENDS_IN_NUMBER.search(
            href[-20:]
        ):
            return None
        url = self._resolve(href)
        return self._judge(url, caption, node) if url else None

    def weigh_head(self, weighed: list[WeighedLink]) -> Iterator[WeighedLink]:
        """`<link rel=next>` is a hint, and counts only where no link in the page says otherwise."""
        for element in cast(list[etree._Element], _DECLARED_NEXT(self._page.root))[
            :MAX_LINKS
        ]:
            url = self._resolve(element.get("href"))
            if url is None:
                continue
            caption = Caption("<link rel=next>", "nothing", hints="next")
            link = self._judge(url, caption, None)
            twins = (one for one in weighed if one.step == link.step)
            objection = next(
                (
                    one.reason
                    for one in twins
                    if one.place.objection or one.caption.says == "other"
                ),
                None,
            )
            if (link.step.before, link.step.after) == (None, 1):
                objection = "alone, rel=next to a page 1 is no sign of a second page"
            yield replace(link, role="refused", reason=objection) if objection else link

    def weigh_menu(self) -> Iterator[WeighedLink]:
        """A menu beside a line such as "Page 1 of 3". Looking elsewhere would cost every page a search."""
        for line in self._surroundings.pager_lines[:1]:
            for href, caption in pages_in_menu(line.node) or pages_in_menu(
                line.node.parent or line.node
            ):
                if url := self._resolve(href):
                    yield replace(self._judge(url, caption, line.node), node=None)

    def choose(self, selector: str) -> list[WeighedLink]:
        """The first link that the site's selector matches, or that lies in or around a match."""
        page = self._page
        for match in page.select(selector):
            for node in (*page.nodes[match.index : match.after], *match.lineage()):
                if url := self._resolve(node.attributes.get("href")):
                    step, is_offsite = self._step_to(url)
                    if url.partition("#")[0] != self._url:
                        role: Role = "off_site" if is_offsite else "next"
                        reason = "the site's next_link selector matches it"
                        caption = read_caption(page, node)
                        return [
                            WeighedLink(
                                url,
                                role,
                                reason,
                                PASS_MARK,
                                caption,
                                step,
                                Place(),
                                node,
                            )
                        ]
        return []

    def _resolve(self, href: str | None) -> str | None:
        fits = href is not None and len(href) <= MAX_URL_LENGTH
        return absolute_url(href, self._page.base_url or NO_ADDRESS) if fits else None

    def _step_to(self, url: str) -> tuple[Step, bool]:
        """The step to an address, and whether it leaves the site."""
        other = read_address(url)
        if self._url is None:
            # A saved page is taken for the first of whatever pages it links to.
            numbered = without_page_number(url)
            return compare(read_address(numbered[0]), other) if numbered else Step(
                "unlike"
            ), False
        own = read_address(self._url)
        return compare(own, other), own.site != other.site

    def _counter_implied_by(self, link: Node, url: str) -> tuple[int, int] | None:
        """Where each page has an id, a "Next page" that leads where "3" leads is as good as "Page 2 of…"."""
        if not differ_by_one_number(read_address(self._url or ""), read_address(url)):
            return None
        numbers = {
            number: one.attributes["href"]
            for one in self._in_pager
            if (number := read_caption(self._page, one).number)
        }
        onward = next(
            (
                n
                for n, href in numbers.items()
                if href == link.attributes["href"] and n > 1
            ),
            None,
        )
        return (onward - 1, max(numbers)) if onward else None

    def _step_between_ids(self, url: str, number: int) -> Step | None:
        """Where each page has an id, a pager that links to this very page tells this page's number."""
        if self._url is None or not differ_by_one_number(
            read_address(self._url), read_address(url)
        ):
            return None
        own = (
            one
            for one in self._in_pager
            if self._resolve(one.attributes["href"]) == self._url
        )
        before = next(
            filter(None, (read_caption(self._page, one).number for one in own)), None
        )
        return Step("numbered", before, number) if before else None

    def _judge(self, url: str, caption: Caption, node: Node | None) -> WeighedLink:
        step, is_offsite = self._step_to(url)
        if caption.number and step.kind == "unlike" and node in self._in_pager:
            step = self._step_between_ids(url, caption.number) or step
        place, objection = Place(), self._objection_to_step(url, caption, step)
        if outright := self._objection_on_sight(url, caption):
            objection = outright
        elif (
            node
            and step.kind == "unlike"
            and caption.says == "next page"
            and node in self._in_pager
        ):
            place = self._surroundings.place_of(node)
            if not (place.objection or is_offsite or _is_listing_address(url)):
                place = replace(
                    place, counter=place.counter or self._counter_implied_by(node, url)
                )
                if place.counter:
                    step, objection = Step("similar"), None
        elif node and objection is None:
            place = self._surroundings.place_of(node)
            objection = place.objection
            if (
                caption.text.isdecimal()
                and not place.in_pager
                and self._surroundings.is_in_sentence(node)
            ):
                objection = "its number is part of a sentence"
        if self._surroundings.is_listing and not (objection or place.at_story):
            objection = "it pages a listing"
        if objection:
            return WeighedLink(url, "refused", objection, 0, caption, step, place, node)

        role, points, reason = score(url, step, caption, place)
        if is_offsite and role != "refused":
            role, reason = (
                "off_site" if role == "next" else "refused",
                "it leaves the site",
            )
        return WeighedLink(url, role, reason, points, caption, step, place, node)

    def _objection_on_sight(self, url: str, caption: Caption) -> str | None:
        if caption.says == "other":
            return "its caption names something other than a page"
        if self._surroundings.is_listing and _is_listing_address(url):
            return "it pages a listing"
        return (
            "it leads to the comments"
            if _COMMENT_ANCHOR.search(url.partition("#")[2].lower())
            else None
        )

    def _objection_to_step(self, url: str, caption: Caption, step: Step) -> str | None:
        is_other_view = (
            step.kind in ("same", "aside") and url.partition("#")[0] != self._url
        )
        return (
            None
            if is_other_view and caption.says == "single page"
            else _UNLIKE.get(step.kind)
        )


def _is_listing_address(url: str) -> bool:
    """The short first page of a story can look like a listing, so the address must look like one too."""
    address = read_address(url)
    return not address.names_a_story and bool(address.query or "page" in address.tokens)
