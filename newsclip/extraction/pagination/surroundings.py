"""Where a link stands: with the story, among comments, or under teasers."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, islice

from newsclip.extraction.dom import Block, Node, Page, Selection
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.metadata import Metadata
from newsclip.extraction.pagination import anchors, patterns
from newsclip.extraction.pagination.counters import PageCounter, counters_in
from newsclip.extraction.pagination.url_parts import parts_of

_BLOCKS_BEFORE_END, _BLOCKS_AFTER_END = 3, 8  # where a story's own pager lies
_BLOCKS_BEFORE_START = 4  # where a counter may stand above the text
_REACH = 2  # blocks between the parts of one pager
_MIN_TEASERS = 3
_MIN_LOOSE_TEASERS = 12  # outside the pager's box; a few may be related links
_MIN_TEASER_LENGTH = 18  # bytes; shorter links are tags, names and buttons
_MAX_LINKS = 60
_MAX_PAGER_LINE = 60  # characters: a counter, with a link on either side
_MAX_ANCESTORS = 30


@dataclass(frozen=True, slots=True)
class Place:
    objection: str | None = None
    in_pager: bool = False
    in_aside: bool = False
    in_sentence: bool = False
    between_stories: bool = False
    at_story: bool = False  # in the body, or just below it
    at_end: bool = False  # on the body's last line, or just below it
    after_ellipsis: bool = False  # and that line breaks off
    counter: PageCounter | None = None
    with_counter: bool = False  # on its line or in its box


class Surroundings:
    def __init__(self, page: Page, selection: Selection, metadata: Metadata) -> None:
        self._page, self._body = page, selection.blocks or [0]
        self._language = (metadata.language or "").partition("-")[0]
        self.is_listing = is_listing = metadata.page_kind == "listing"
        end = self._body[-1]
        # Tags, share buttons and page numbers put no distance between text and pager.
        below = page.blocks[end + 1 : end + 1 + _MAX_LINKS]
        lines = accumulate(not _is_label(page, block) for block in below)
        stop = end + 1 + sum(count <= _BLOCKS_AFTER_END for count in lines)
        self._ending = page.blocks[max(0, end - _BLOCKS_BEFORE_END) : stop]
        self._last_line = page.blocks[end].text[-200:] if selection.blocks else ""
        short = (x for x in self._ending if len(x.text) < _MAX_PAGER_LINE)
        self.pager_lines = [x for x in short if anchors.is_pager_text(x.text)]
        self.counter = None if is_listing else next(self._counters(), None)

    def links_beside_pager(self) -> list[Node]:
        """Return the links around a counter, a pager's lines or a text that is cut."""
        lines = [block.index for block in self.pager_lines]
        lines += [self.counter.block] if self.counter else []
        if self.counter or "…" in self._last_line or "..." in self._last_line:
            lines.append(self._body[-1])
        links, position = self._page.links, self._page.position_of
        starts = ((bisect_left(links, at - _REACH, key=position), at) for at in lines)
        near = ((x, at) for start, at in starts for x in links[start:][:_MAX_LINKS])
        return [*dict.fromkeys(x for x, at in near if position(x) <= at + _REACH)]

    def shows_scripted_next(self) -> bool:
        """Return whether a lone "Next page" below the text works only by script."""
        page, end = self._page, self._body[-1]
        start = page.blocks[end].node.index if page.blocks else len(page.nodes)
        for box in page.nodes[start : start + _MAX_LINKS]:
            if page.position_of(box) > end + _BLOCKS_BEFORE_END:
                break
            for control in islice(box.element.iterchildren("button", "a"), 1):
                href = control.get("href", "")
                is_scripted = control.tag == "button" or href.startswith("javascript:")
                state = f"{control.get('class')} {control.keys()}"
                if not is_scripted or "disabled" in state or box.hidden:
                    continue
                text = "".join(map(str, islice(control.itertext(), 5))).strip()
                if anchors.read_wording(text[:_MAX_PAGER_LINE])[0] == "next page":
                    boxes = self._boxes_around(box)
                    return not (_is_aside(boxes) or self._objection_to(box, boxes))
        return False

    def place_of(self, link: Node) -> Place:
        page, end, counter = self._page, self._body[-1], self.counter
        boxes, at = self._boxes_around(link), page.position_of(link)
        labels = _labels(boxes[:4])
        text = page.text_of(link) if link.end - link.start < _MAX_LINKS else ""
        nearby = (x.text for x in page.blocks[max(0, at - _REACH) : at + _REACH + 1])
        is_numbered = any("1" in one and anchors.is_pager_text(one) for one in nearby)
        line = page.blocks[at].text[:500] if page.blocks_of(link) else ""
        at_story = self._body[0] <= at <= end + _BLOCKS_BEFORE_END
        at_end = at_story and at >= end
        is_cut = anchors.ends_in_ellipsis(self._last_line.removesuffix(text))
        with_counter = counter is not None and (
            at == counter.block or any(box.contains(counter.node) for box in boxes)
        )
        is_near = counter and (at_story or abs(at - counter.block) <= _REACH)
        return Place(
            self._objection_to(link, boxes),
            in_pager=is_numbered or bool(patterns.PAGER_LABEL.search(labels)),
            in_aside=_is_aside(boxes),
            in_sentence=text.isdecimal() and anchors.is_prose(line),
            between_stories=bool(patterns.NEIGHBOUR_LABEL.search(labels)),
            at_story=at_story,
            at_end=at_end,
            after_ellipsis=at_end and is_cut,
            counter=counter if with_counter or is_near else None,
            with_counter=with_counter,
        )

    def _counters(self) -> Iterator[PageCounter]:
        """Yield the counters at the story's end, then at its start, that may be its."""
        page, start = self._page, self._body[0]
        opening = page.blocks[max(0, start - _BLOCKS_BEFORE_START) : start + 1]
        for stretch in (self._ending, opening):
            for counter in counters_in(page, stretch, self._language):
                boxes = self._boxes_around(counter.node)
                is_apart = _is_aside(boxes) or self._objection_to(counter.node, boxes)
                if is_apart or counter.last == 1:
                    continue
                # A bare "1 / 4" is no rating, and with no picture it counts pages.
                has_picture = boxes and any(map(boxes[-1].contains, page.media))
                is_first = counter.number == 1 and stretch is self._ending
                is_plain = counter.is_plain or (is_first and not has_picture)
                yield replace(counter, is_plain=is_plain)

    @cached_property
    def _core_block(self) -> int:
        """The block a quarter of the way through the body, which is surely story."""
        blocks = self._page.blocks
        sums = [*accumulate(len(blocks[at].text) if blocks else 0 for at in self._body)]
        return self._body[bisect_left(sums, sums[-1] / 4)]

    def _boxes_around(self, node: Node) -> list[Node]:
        """Return a node and its ancestors, short of those that hold the story."""
        lineage, blocks_of = (
            islice(node.lineage(), _MAX_ANCESTORS),
            self._page.blocks_of,
        )
        boxes = (box for box in lineage if box.tag not in ("html", "body"))
        return [box for box in boxes if self._core_block not in blocks_of(box)]

    def _objection_to(self, node: Node, boxes: list[Node]) -> str | None:
        labels = _labels(boxes)
        is_unclaimed = not patterns.STORY_PAGER_LABEL.search(_labels(boxes[:4]))
        above = (x.parent or x for x in self._comments_headings if x.index < node.index)
        in_section = any(box.contains(node) for box in above)
        if is_unclaimed and (in_section or patterns.COMMENT_NAME.search(labels)):
            return "it stands among the comments"
        is_list = is_unclaimed and self._follows_teasers(node, [node, *boxes][-1])
        if is_list or patterns.LIST_LABEL.search(labels):
            return "it pages a list of other stories"
        return None

    @cached_property
    def _comments_headings(self) -> list[Node]:
        later = self._page.blocks[self._core_block + 1 :]
        headings = (x for x in later if x.node.tag in HEADINGS and not x.node.hidden)
        return [x.node for x in headings if anchors.names_comments(x.text)][:_MAX_LINKS]

    def _follows_teasers(self, node: Node, box: Node) -> bool:
        """Teasers in a link's own box, in a listing's body, or in great number."""
        page, own, loose = self._page, set[str](), set[str]()
        end = bisect_left(page.links, node.index, key=lambda one: one.index)
        for link in page.links[max(0, end - _MAX_LINKS) : end]:
            at, href = page.position_of(link), link.attributes["href"]
            is_own = box.contains(link) or (self.is_listing and at >= self._body[0])
            if (is_own or at > self._body[-1]) and self._is_teaser(link, href):
                (own if is_own else loose).add(href)
        return len(own) >= _MIN_TEASERS or len(loose) >= _MIN_LOOSE_TEASERS

    def _is_teaser(self, link: Node, href: str) -> bool:
        """A teaser links to another story, and a table of contents to this one."""
        own = parts_of(self._page.url or "")
        if href[:1] in "#?" or (own.is_story and own.name in href.lower()):
            return False
        is_long = link.end - link.start >= _MIN_TEASER_LENGTH
        return is_long or len(self._page.text_of(link).encode()) >= _MIN_TEASER_LENGTH


def _is_label(page: Page, block: Block) -> bool:
    is_short = len(block.text.encode()) < _MIN_TEASER_LENGTH
    return is_short and (block.text.isdecimal() or page.run_nodes[block.start].linked)


def _is_aside(boxes: list[Node]) -> bool:
    """A gallery's controls are the story's if the gallery holds it, or no picture."""
    labels = _labels(boxes)
    if patterns.GALLERY_LABEL.search(labels):
        holders = _labels([*islice(boxes[-1].lineage(), 1, 3)])
        is_control = "nav" in labels and boxes[-1].element.find(".//img") is None
        return not (is_control or patterns.GALLERY_LABEL.search(holders))
    return any(x.tag == "aside" for x in boxes) or bool(
        patterns.ASIDE_LABEL.search(labels)
    )


def _labels(nodes: list[Node]) -> str:
    labels = " ".join(map(anchors.short_label, nodes))
    return patterns.COMMENT_STATE_LABEL.sub("", labels)
