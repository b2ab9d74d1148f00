"""Which link, if any, leads to the next page of the same story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from newsclip.extraction.dom import Node, Page, Selection, clean_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.anchors import Anchor, read_anchor
from newsclip.extraction.pagination.points import PASS_MARK, Role, score
from newsclip.extraction.pagination.shortlist import MAX_LINKS, links_like
from newsclip.extraction.pagination.steps import Step, compare, differ_by_one_number
from newsclip.extraction.pagination.surroundings import Place, Surroundings
from newsclip.extraction.pagination.url_parts import (
    MAX_URL_LENGTH,
    parts_of,
    without_page_number,
)
from newsclip.options import Options
from newsclip.urls import absolute_url

_MAX_LINKS_EXPLAINED = 3000
NO_ADDRESS = "http://unknown.invalid/"  # the base of a page that has no URL
_ENDS_IN_NUMBER = re.compile(r"[/_=,][0-9]{1,2}(?:/|\.[a-z]{3,5})?$")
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
    anchor: Anchor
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
    """Return the links that might belong to a pager, each with its role and why.

    `all_links` adds those whose URLs are too unlike the page's to be looked at.
    """
    selector = options.overrides_for(page.url).next_link
    is_listing = metadata.page_kind == "listing"
    judge = _LinkJudge(page, Surroundings(page, selection, is_listing))
    nodes = page.links[:_MAX_LINKS_EXPLAINED] if all_links else judge.candidates()
    weighed = [*filter(None, map(judge.weigh, nodes))]
    weighed += judge.weigh_head(weighed)
    if not any(link.role in ("next", "earlier") for link in weighed):
        weighed += judge.weigh_menu()
    if selector:
        overruled = "the site's next_link selector does not match it"
        weighed = [
            replace(link, role="refused", reason=overruled)
            if link.role in ("next", "loop", "off_site")
            else link
            for link in weighed
        ]
        weighed += judge.choose(selector)
    return weighed


class _LinkJudge:
    def __init__(self, page: Page, surroundings: Surroundings) -> None:
        self._page = page
        self._surroundings = surroundings
        self._url = page.url or page.base_url
        self._in_pager = surroundings.links_beside_pager_text()

    def candidates(self) -> list[Node]:
        links = self._page.links
        if self._url is None:
            numbered = (a for a in links if without_page_number(a.attributes["href"]))
            return [*islice(numbered, MAX_LINKS)]
        alike = {*links_like(self._url, links), *self._in_pager}
        return sorted(alike, key=lambda link: link.index)

    def weigh(self, node: Node) -> WeighedLink | None:
        anchor, href = read_anchor(self._page, node), node.attributes["href"]
        is_silent = anchor.says == anchor.hints == "nothing"
        if is_silent and not _ENDS_IN_NUMBER.search(href[-20:]):
            return None
        url = self._resolve(href)
        return self._judge(url, anchor, node) if url else None

    def weigh_head(self, weighed: list[WeighedLink]) -> Iterator[WeighedLink]:
        """`<link rel=next>` counts only where no link in the page says otherwise."""
        for element in self._page.root.findall("head/link[@rel='next']")[:MAX_LINKS]:
            if not (url := self._resolve(element.get("href"))):
                continue
            link = self._judge(url, Anchor("<link rel=next>", "nothing", hints="next"))
            twins = (one for one in weighed if one.step == link.step)
            barred = (x for x in twins if x.place.objection or x.anchor.says == "other")
            objection = next((one.reason for one in barred), None)
            if (link.step.before, link.step.after) == (None, 1):
                objection = "alone, rel=next to a page 1 is no sign of a second page"
            yield replace(link, role="refused", reason=objection) if objection else link

    def weigh_menu(self) -> Iterator[WeighedLink]:
        """Weigh a `<select>` beside a line such as "Page 1 of 3", option by option."""
        for line in self._surroundings.pager_lines[:1]:
            boxes = (box.element for box in islice(line.node.lineage(), 2))
            menus = [menu for box in boxes for menu in box.iter("select")]
            options = islice(menus[0].iter("option") if menus else (), MAX_LINKS)
            linked = (x for x in options if set(x.get("value", "")) & set("/?."))
            for number, option in enumerate(linked, start=1):
                if url := self._resolve(option.get("value")):
                    anchor = Anchor(clean_text(option.text or ""), "number", number)
                    yield replace(self._judge(url, anchor, line.node), node=None)

    def choose(self, selector: str) -> Iterator[WeighedLink]:
        """Yield the first link in or around a match of the site's selector."""
        page, reason = self._page, "the site's next_link selector matches it"
        for match in page.select(selector):
            for node in (*page.nodes[match.index : match.after], *match.lineage()):
                url = self._resolve(node.attributes.get("href"))
                if url and url.partition("#")[0] != self._url:
                    step, is_offsite = self._step_to(url)
                    role: Role = "off_site" if is_offsite else "next"
                    anchor = read_anchor(page, node)
                    yield WeighedLink(
                        url, role, reason, PASS_MARK, anchor, step, Place(), node
                    )
                    return

    def _resolve(self, href: str | None) -> str | None:
        fits = href is not None and len(href) <= MAX_URL_LENGTH
        return absolute_url(href, self._page.base_url or NO_ADDRESS) if fits else None

    def _step_to(self, url: str) -> tuple[Step, bool]:
        """Return the step to a URL, and whether it leaves the site."""
        other = parts_of(url)
        if self._url is None:
            # A saved page is taken for the first of whatever pages it links to.
            numbered = without_page_number(url)
            step = compare(parts_of(numbered[0]), other) if numbered else Step("unlike")
            return step, False
        own = parts_of(self._url)
        return compare(own, other), own.site != other.site

    def _numbers_of(self, url: str | None) -> list[int]:
        """Return the numbers under which the pager links to a URL."""
        links = (
            a for a in self._in_pager if self._resolve(a.attributes["href"]) == url
        )
        return [n for link in links if (n := read_anchor(self._page, link).number)]

    def _implied_counter(self, url: str) -> tuple[int, int] | None:
        """A "Next page" that leads where "3" leads is as good as "Page 2 of…"."""
        onward = next((number for number in self._numbers_of(url) if number > 1), None)
        numbers = (read_anchor(self._page, a).number or 0 for a in self._in_pager)
        return (onward - 1, max(numbers)) if onward else None

    def _judge(self, url: str, anchor: Anchor, node: Node | None = None) -> WeighedLink:
        step, is_offsite = self._step_to(url)
        # Where each page has an id of its own, only the pager tells their order.
        is_unlike = step.kind == "unlike" and node in self._in_pager
        own = parts_of(self._url or "")
        has_other_id = is_unlike and differ_by_one_number(own, parts_of(url))
        if has_other_id and anchor.number and (numbers := self._numbers_of(self._url)):
            step = Step("numbered", numbers[0], anchor.number)
        place, objection = Place(), self._objection_to_step(url, anchor, step)
        if outright := self._objection_on_sight(url, anchor):
            objection = outright
        elif node and is_unlike and anchor.says == "next page":
            place = self._surroundings.place_of(node)
            if not (place.objection or is_offsite or _is_listing_url(url)):
                if has_other_id and not place.counter:
                    place = replace(place, counter=self._implied_counter(url))
                if place.counter:
                    step, objection = Step("similar"), None
        elif node and objection is None:
            place = self._surroundings.place_of(node)
            objection = place.objection
            is_loose = anchor.text.isdecimal() and not place.in_pager
            if is_loose and self._surroundings.is_in_sentence(node):
                objection = "its number is part of a sentence"
        if self._surroundings.is_listing and not (objection or place.at_story):
            objection = "it pages a listing"
        if objection:
            return WeighedLink(url, "refused", objection, 0, anchor, step, place, node)

        role, points, reason = score(url, step, anchor, place)
        if is_offsite and role != "refused":
            role = "off_site" if role == "next" else "refused"
            reason = "it leaves the site"
        return WeighedLink(url, role, reason, points, anchor, step, place, node)

    def _objection_on_sight(self, url: str, anchor: Anchor) -> str | None:
        if anchor.says == "other":
            return "its text names something other than a page"
        if self._surroundings.is_listing and _is_listing_url(url):
            return "it pages a listing"
        in_comments = patterns.COMMENT_NAME.search(url.partition("#")[2].lower())
        return "it leads to the comments" if in_comments else None

    def _objection_to_step(self, url: str, anchor: Anchor, step: Step) -> str | None:
        is_view = step.kind in ("same", "aside") and anchor.says == "single page"
        if is_view and url.partition("#")[0] != self._url:
            return None
        return _UNLIKE.get(step.kind)


def _is_listing_url(url: str) -> bool:
    """A story's short first page can look like a listing, so the URL must agree."""
    address = parts_of(url)
    return not address.is_story and bool(address.query or "page" in address.tokens)
