"""Which link, if any, leads to the next page of the same story."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from posixpath import dirname

from newsclip.extraction.dom import Node, Page, Selection, clean_text
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination import patterns, url_parts
from newsclip.extraction.pagination.anchors import Anchor, Says, read_anchor
from newsclip.extraction.pagination.points import PASS_MARK, Role, score
from newsclip.extraction.pagination.shortlist import MAX_LINKS, links_like
from newsclip.extraction.pagination.steps import Step, compare, has_other_id_and_name
from newsclip.extraction.pagination.surroundings import Place, Surroundings
from newsclip.extraction.pagination.url_parts import parts_of, without_page_number
from newsclip.options import Options
from newsclip.urls import absolute_url

_MAX_SHOWN = 3000  # links that the viewer explains
_PAGE_SIGN = re.compile(r"(?:[/_=,][0-9]{1,2}|=all|=full)(?:/|\.[a-z]{3,5})?$")
_IN_HEAD = Anchor("<link rel=next>", "nothing", hints="next")
NO_ADDRESS = "http://unknown.invalid/"  # the base of a page that has no URL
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
) -> list[WeighedLink]:
    """Return the links that might belong to a pager, each with its role and why.

    `all_links` adds those whose URLs are too unlike the page's to be looked at.
    """
    surroundings = Surroundings(page, selection, metadata)
    return LinkJudge(page, surroundings).weigh_all(options, all_links)


class LinkJudge:
    def __init__(self, page: Page, surroundings: Surroundings) -> None:
        self._page, self._surroundings = page, surroundings
        self._url = page.url or page.base_url
        self._in_pager = set(surroundings.links_beside_pager())

    def weigh_all(self, options: Options, every: bool = False) -> list[WeighedLink]:
        page = self._page
        alike = page.links[:_MAX_SHOWN] if every else links_like(self._url, page.links)
        weighed = []
        for node in sorted({*alike, *self._in_pager}, key=lambda link: link.index):
            anchor, href = read_anchor(page, node), node.attributes["href"]
            has_sign = node in self._in_pager or _PAGE_SIGN.search(href[-40:])
            if (has_sign or not anchor.is_mute) and (url := self._resolve(href)):
                weighed.append(self._judge(url, anchor, node))
        # `<link rel=next>` counts only where no link in the page says otherwise.
        barred = {
            x.url for x in weighed if x.place.objection or x.anchor.says == "other"
        }
        for element in page.root.findall("head/link[@rel='next']")[:1]:
            if (url := self._resolve(element.get("href"))) and url not in barred:
                weighed.append(self._judge(url, _IN_HEAD))
        if not any(link.role in ("next", "earlier") for link in weighed):
            weighed += self._weigh_menu()
        if selector := options.overrides_for(self._page.url).next_link:
            reason = "the site's next_link selector does not match it"
            for at, link in enumerate(weighed):
                if link.role in ("next", "off_site"):
                    weighed[at] = replace(link, role="refused", reason=reason)
            weighed += self._choose(selector)
        return weighed

    def _weigh_menu(self) -> Iterator[WeighedLink]:
        """Weigh a `<select>` beside a line such as "Page 1 of 3", option by option."""
        around = self._surroundings
        nodes = [line.node for line in around.pager_lines]
        for node in (nodes + ([around.counter.node] if around.counter else []))[:1]:
            boxes = (box.element for box in islice(node.lineage(), 2))
            menus = [menu for box in boxes for menu in box.iter("select")]
            options = islice(menus[0].iter("option") if menus else (), MAX_LINKS)
            linked = (x for x in options if set(x.get("value", "")) & set("/?."))
            for number, option in enumerate(linked, start=1):
                if url := self._resolve(option.get("value")):
                    anchor = Anchor(clean_text(option.text or ""), "number", number)
                    yield replace(self._judge(url, anchor, node), node=None)

    def _choose(self, selector: str) -> Iterator[WeighedLink]:
        """Yield the first link in or around a match of the site's selector."""
        page, reason = self._page, "the site's next_link selector matches it"
        for match in page.select(selector):
            for node in (*page.nodes[match.index : match.after], *match.lineage()):
                url = self._resolve(node.attributes.get("href"))
                if url and url.partition("#")[0] != self._url:
                    link = self._judge(url, read_anchor(page, node), node)
                    role: Role = "off_site" if self._leaves_site(url) else "next"
                    yield replace(link, role=role, reason=reason, points=PASS_MARK)
                    return

    def _resolve(self, href: str | None) -> str | None:
        fits = href is not None and len(href) <= url_parts.MAX_URL_LENGTH
        return absolute_url(href, self._page.base_url or NO_ADDRESS) if fits else None

    def _leaves_site(self, url: str) -> bool:
        return self._url is not None and not url_parts.is_same_site(self._url, url)

    def _judge(self, url: str, anchor: Anchor, node: Node | None = None) -> WeighedLink:
        # A saved page with no URL is taken for the first of whatever pages it links to.
        own = self._url or (without_page_number(url) or (NO_ADDRESS,))[0]
        step = compare(parts_of(own), parts_of(url))
        if anchor.says in ("nothing", "other") and patterns.VIEW_QUERY.search(url):
            anchor = Anchor(anchor.text, "single page")
        has_place = node in self._in_pager or step.kind not in ("same", "unlike")
        place = self._surroundings.place_of(node) if node and has_place else Place()
        # In any words, such as "Older", the link after a counter leads on.
        run = place.counter.run if place.counter and place.with_counter else None
        is_unread = anchor.says in ("nothing", "other") and anchor.hints == "nothing"
        is_same_path = parts_of(own).path == parts_of(url).path
        is_own = is_same_path or step.kind == "extended" or step.strength == 3
        is_own |= not anchor.text and dirname(url) == dirname(own)  # a drawn arrow
        if node and run is not None and is_unread and is_own:
            side: Says = "next" if node.start > run else "previous"
            anchor = Anchor(anchor.text, "nothing", hints=side)
        if objection := self._objection(own, url, anchor, step, place):
            return WeighedLink(url, "refused", objection, 0, anchor, step, place, node)
        role, points, reason = score(url, step, anchor, place)
        if role != "refused" and self._leaves_site(url):
            is_offer = place.after_ellipsis or anchor.says == "rest"
            role = "off_site" if role == "next" and not is_offer else "refused"
            reason = "it leaves the site"
        return WeighedLink(url, role, reason, points, anchor, step, place, node)

    def _objection(
        self, own: str, url: str, anchor: Anchor, step: Step, place: Place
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
        is_row = place.counter and place.counter.run is None and step.kind == "unlike"
        is_outside = anchor.number is None and not place.with_counter
        is_story = is_row and (is_outside or has_other_id_and_name(own, url))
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
