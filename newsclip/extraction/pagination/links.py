"""Which link, if any, leads to the next page of the same story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from newsclip.extraction.dom import Node, Page, Selection, clean_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.anchors import Anchor, Says, read_anchor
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
OTHER_PAGER = "it pages a listing", "its address pages the comments"
_UNLIKE = {
    "same": "it leads to this same page",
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
    surroundings: Surroundings | None = None,
) -> list[WeighedLink]:
    """Return the links that might belong to a pager, each with its role and why.

    `all_links` adds those whose URLs are too unlike the page's to be looked at.
    """
    selector = options.overrides_for(page.url).next_link
    is_listing = metadata.page_kind == "listing"
    judge = _LinkJudge(page, surroundings or Surroundings(page, selection, is_listing))
    nodes = page.links[:_MAX_LINKS_EXPLAINED] if all_links else judge.candidates()
    weighed = [*filter(None, map(judge.weigh, nodes))]
    weighed += judge.weigh_head(weighed)
    if not any(link.role in ("next", "earlier") for link in weighed):
        weighed += judge.weigh_menu()
    if selector:
        overruled = "the site's next_link selector does not match it"
        weighed = [
            replace(link, role="refused", reason=overruled)
            if link.role in ("next", "off_site")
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
        self._in_pager = set(surroundings.links_beside_pager())

    def candidates(self) -> list[Node]:
        links = self._page.links
        if self._url is None:
            numbered = (a for a in links if without_page_number(a.attributes["href"]))
            alike = [*islice(numbered, MAX_LINKS)]
        else:
            alike = links_like(self._url, links)
        return sorted({*alike, *self._in_pager}, key=lambda link: link.index)

    def weigh(self, node: Node) -> WeighedLink | None:
        anchor, href = read_anchor(self._page, node), node.attributes["href"]
        has_sign = node in self._in_pager or _ENDS_IN_NUMBER.search(href[-20:])
        if anchor.says == anchor.hints == "nothing" and not has_sign:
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

    def _judge(self, url: str, anchor: Anchor, node: Node | None = None) -> WeighedLink:
        step, is_offsite = self._step_to(url)
        has_place = step.kind not in ("same", "unlike") or node in self._in_pager
        place = self._surroundings.place_of(node) if node and has_place else Place()
        # In any words, such as "Older", the link after a counter leads on.
        run = place.counter.run if place.counter and place.with_counter else None
        is_unread = anchor.says in ("nothing", "other") and anchor.hints == "nothing"
        is_own = step.kind == "extended" or step.strength == 3
        if node and run is not None and is_unread and is_own:
            side: Says = "next" if node.start > run else "previous"
            anchor = Anchor(anchor.text, "nothing", hints=side)
        if objection := self._objection(url, anchor, step, place):
            return WeighedLink(url, "refused", objection, 0, anchor, step, place, node)
        role, points, reason = score(url, step, anchor, place)
        if is_offsite and role != "refused":
            is_offer = place.after_ellipsis or anchor.says == "rest"
            role = "off_site" if role == "next" and not is_offer else "refused"
            reason = "it leaves the site"
        return WeighedLink(url, role, reason, points, anchor, step, place, node)

    def _objection(
        self, url: str, anchor: Anchor, step: Step, place: Place
    ) -> str | None:
        """Return why a link is refused whatever its points."""
        fragment = url.partition("#")[2].lower()
        if step.kind == "comments" or patterns.COMMENT_NAME.search(fragment):
            return OTHER_PAGER[1]
        is_listing = self._surroundings.is_listing
        if (is_listing or step.kind == "unlike") and _is_listing_url(url):
            return OTHER_PAGER[0]
        if anchor.says == "other":
            return "its text names something other than a page"
        # A counter vouches for any address, but stories too stand in numbered rows.
        own, other = parts_of(self._url or ""), parts_of(url)
        is_row = place.counter and place.counter.run is None and step.kind == "unlike"
        is_story = (
            is_row and own.ids and other.ids and not differ_by_one_number(own, other)
        )
        is_view = step.kind == "aside" and anchor.says == "single page"
        is_vouched = step.kind != "same" and (place.counter or is_view) and not is_story
        if step.kind in _UNLIKE and not is_vouched:
            return _UNLIKE[step.kind]
        is_list = is_listing and not place.at_story
        return place.objection or (OTHER_PAGER[0] if is_list else None)


def _is_listing_url(url: str) -> bool:
    """A story's short first page can look like a listing, so the URL must agree."""
    address = parts_of(url)
    return not address.is_story and bool(address.query or "page" in address.tokens)
