"""Where a link stands: with the story, among comments, or under teasers."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from newsclip.extraction.dom import Block, Node, Page, Selection
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.anchors import (
    MAX_LEAD_LENGTH,
    are_words_of_prose,
    ends_in_ellipsis,
    is_comments_heading,
    is_pager_text,
    is_reply_button,
    short_label,
)
from newsclip.extraction.pagination.counters import (
    PageCounter,
    button_counter,
    counters_in,
)
from newsclip.extraction.pagination.url_parts import parts_of

_BLOCKS_BEFORE_END, _BLOCKS_AFTER_END = 3, 8  # where a story's own pager lies
_BLOCKS_AROUND_START = 4  # where a counter may stand above the text
_COUNTER_REACH = 2  # blocks
_MAX_COUNTER_LINE = 60  # characters: the counter, with a link on either side
_MIN_TEASERS = 3
_MIN_LOOSE_TEASERS = 12  # outside the pager's box; a few may be related links
_MIN_TEASER_LENGTH = 18  # characters; shorter links are tags, names and buttons
_TEASER_REACH = 12  # blocks from the last teaser's link to its pager
_MAX_LINKS_BACK = 60
_MAX_ANCESTORS = 30
_MAX_HEADINGS = 10
_NEIGHBOUR_RUNS = 4  # enough to pass the spaces and bars between two page numbers
_MAX_TOOLBAR_LENGTH = 80  # "12 comments, print, share" may stand above a pager


@dataclass(frozen=True, slots=True)
class Place:
    objection: str | None = None
    in_pager: bool = False
    in_aside: bool = False
    between_stories: bool = False
    at_story: bool = False  # in the body, or just below it
    at_end: bool = False  # on the body's last line, or just below it
    after_ellipsis: bool = False  # and that line breaks off
    counter: PageCounter | None = None
    with_counter: bool = False  # on its line or in its box


class Surroundings:
    def __init__(self, page: Page, selection: Selection, is_listing: bool) -> None:
        self._page = page
        self._selected = selection.blocks or [0]
        self.is_listing = is_listing
        end = self._selected[-1]
        stop = end + _BLOCKS_AFTER_END + 1
        below = (block.text for block in page.blocks[stop : stop + _MAX_LINKS_BACK])
        stop += len([*takewhile(str.isdecimal, below)])
        self._ending = range(max(0, end - _BLOCKS_BEFORE_END), stop)
        stretch = page.blocks[self._ending.start : stop]
        # "Page 1 of 3", "Next page" and "1 2 3" at the story's end.
        self.pager_lines = [block for block in stretch if _is_pager_line(block.text)]
        self.counter = next(filter(self._is_the_storys, self._counters()), None)

    def links_beside_pager(self) -> list[Node]:
        """Return the links around the pager's lines, whatever their URLs."""
        page, lines = self._page, [block.index for block in self.pager_lines]
        if self.counter:
            lines.append(self.counter.block)
        end = self._selected[-1]
        if self.counter or any(
            "…" in x.text or "..." in x.text for x in page.blocks[end : end + 1]
        ):
            lines.append(end)
        reach = range(-_COUNTER_REACH, _COUNTER_REACH + 1)
        links = []
        for at in sorted({line + step for line in lines for step in reach}):
            first = bisect_left(page.links, at, key=page.position_of)
            links += page.links[
                first : bisect_left(page.links, at + 1, key=page.position_of)
            ]
        return links[: 2 * _MAX_LINKS_BACK]

    def place_of(self, link: Node) -> Place:
        page, body = self._page, self._selected
        boxes, at = self._boxes_around(link), page.position_of(link)
        near_labels = _labels(boxes[:4])
        nearby = page.blocks[max(0, at - _COUNTER_REACH) : at + _COUNTER_REACH + 1]
        is_numbered = any("1" in one.text and is_pager_text(one.text) for one in nearby)
        at_story = body[0] <= at <= body[-1] + _BLOCKS_BEFORE_END
        at_end = at_story and at >= body[-1]
        line = page.blocks[body[-1]].text if at_end and page.blocks else ""
        counter, with_counter = self.counter, False
        if counter:
            distance = abs(at - counter.block)
            with_counter = distance == 0 or any(x.contains(counter.node) for x in boxes)
            if not (with_counter or at_story or distance <= _COUNTER_REACH):
                counter = None
        return Place(
            self._objection_to(link, boxes),
            in_pager=is_numbered or bool(patterns.PAGER_LABEL.search(near_labels)),
            in_aside=self._is_aside(boxes),
            between_stories=bool(patterns.NEIGHBOUR_LABEL.search(near_labels)),
            at_story=at_story,
            at_end=at_end,
            after_ellipsis=ends_in_ellipsis(line.removesuffix(page.text_of(link))),
            counter=counter,
            with_counter=with_counter,
        )

    def _counters(self) -> Iterator[PageCounter]:
        page, start = self._page, self._selected[0]
        for counter in counters_in(page, self._ending):
            # A bare "1 / 4" is no rating, and without a picture it counts pages.
            box = [counter.node, *self._boxes_around(counter.node)][-1]
            is_bare = counter.number == 1 and not (
                box and any(map(box.contains, page.media))
            )
            yield replace(counter, is_plain=counter.is_plain or is_bare)
        first = bisect_left(page.nodes, self._selected[-1], key=page.position_of)
        for node in page.nodes[first : first + _MAX_LINKS_BACK]:
            is_near = node.attributes and page.position_of(node) in self._ending
            if is_near and patterns.PAGER_LABEL.search(short_label(node)):
                yield from filter(None, [button_counter(page, node)])
        opening = range(max(0, start - _BLOCKS_AROUND_START), start + 1)
        yield from counters_in(page, opening)

    def _is_the_storys(self, counter: PageCounter) -> bool:
        boxes = self._boxes_around(counter.node)
        is_apart = self._objection_to(counter.node, boxes) or self._is_aside(boxes)
        return counter.last > 1 and not (is_apart or self.is_listing)

    def _objection_to(self, node: Node, boxes: list[Node]) -> str | None:
        labels = _labels(boxes)
        is_unclaimed = not patterns.STORY_PAGER_LABEL.search(_labels(boxes[:4]))
        if is_unclaimed and (
            patterns.COMMENT_NAME.search(labels) or self._follows_comments(node, boxes)
        ):
            return "it stands among the comments"
        if patterns.LIST_LABEL.search(labels) or (
            is_unclaimed and self._follows_teasers(node, boxes)
        ):
            return "it pages a list of other stories"
        return None

    def _is_aside(self, boxes: list[Node]) -> bool:
        """A gallery's controls are the story's own if the story is in the gallery."""
        labels = _labels(boxes)
        if patterns.ASIDE_LABEL.search(labels) or any(x.tag == "aside" for x in boxes):
            return True
        if not patterns.GALLERY_LABEL.search(labels):
            return False
        holders = [*islice(boxes[-1].lineage(), 1, 3)]
        return not patterns.GALLERY_LABEL.search(_labels(holders))

    def is_in_sentence(self, link: Node) -> bool:
        """True of the 2 in "Figure 2 shows", which has no pager's words beside it."""
        page = self._page
        if not page.blocks_of(link):
            return False
        block = page.blocks[page.position_of(link)]
        before = page.runs[max(block.start, link.start - _NEIGHBOUR_RUNS) : link.start]
        after = page.runs[link.end : min(block.end, link.end + _NEIGHBOUR_RUNS)]
        return are_words_of_prose(" ".join(before), " ".join(after))

    @cached_property
    def _core_block(self) -> int | None:
        """The block a quarter of the way through the body, which is surely story."""
        blocks = self._page.blocks
        lengths = [len(blocks[index].text) if blocks else 0 for index in self._selected]
        left = sum(lengths) / 4
        for index, length in zip(self._selected, lengths, strict=True):
            left -= length
            if left <= 0:
                return index
        return None

    def _boxes_around(self, node: Node) -> list[Node]:
        """Return a node and its ancestors, short of those that hold the story."""
        return [
            box
            for box in islice(node.lineage(), _MAX_ANCESTORS)
            if box.tag not in ("html", "body")
            and self._core_block not in self._page.blocks_of(box)
        ]

    @cached_property
    def _comments_headings(self) -> list[Node]:
        later = self._page.blocks[(self._core_block or 0) + 1 :]
        shown = (x for x in later if x.node.tag in HEADINGS and not x.node.hidden)
        return [x.node for x in shown if is_comments_heading(x.text)][:_MAX_HEADINGS]

    def _follows_comments(self, link: Node, boxes: list[Node]) -> bool:
        """Under a heading for comments, or after their list or reply buttons."""
        page = self._page
        start = page.blocks_of(boxes[-1] if boxes else link).start
        above = page.blocks[start : min(page.position_of(link), start + _TEASER_REACH)]
        is_toolbar = sum(len(block.text) for block in above) <= _MAX_TOOLBAR_LENGTH
        if not is_toolbar and self._is_comments_title(above[0]):
            return True
        if sum(map(self._is_reply_button, self._links_before(link))) > 1:
            return True
        before = self._boxes_around(page.blocks[start - 1].node) if start else []
        labels = map(short_label, before)
        if any("list" in one and patterns.COMMENT_NAME.search(one) for one in labels):
            return True
        for heading in self._comments_headings:
            sections = (x for x in heading.lineage() if len(page.blocks_of(x)) > 2)
            if heading.index < link.index and next(sections, heading).contains(link):
                return True
        return False

    def _is_reply_button(self, link: Node) -> bool:
        is_below = self._page.position_of(link) > (self._core_block or 0)
        runs = self._page.runs[link.start : link.end]
        return is_below and len(runs) <= 3 and is_reply_button("".join(runs))

    def _links_before(self, link: Node) -> list[Node]:
        end = bisect_left(self._page.links, link.index, key=lambda one: one.index)
        return self._page.links[max(0, end - _MAX_LINKS_BACK) : end]

    def _is_comments_title(self, block: Block) -> bool:
        """A linked "12 comments" is a button of the story's toolbar."""
        nodes = self._page.run_nodes[block.start : block.end][:5]
        is_plain = len(block.text) <= MAX_LEAD_LENGTH and not any(
            n.linked for n in nodes
        )
        return is_plain and is_comments_heading(block.text)

    def _follows_teasers(self, link: Node, boxes: list[Node]) -> bool:
        """Teasers in the link's own box, in a listing's body, or in great number."""
        page, box, body = (
            self._page,
            boxes[-1] if boxes else link,
            self._selected,
        )
        own, loose = {}, {}
        for one in self._links_before(link):
            at = page.position_of(one)
            is_own = box.contains(one) or (self.is_listing and at >= body[0])
            if (is_own or at > body[-1]) and self._is_teaser(one, link):
                if is_own:
                    own[one.attributes["href"]] = at
                if at > body[-1]:
                    loose[one.attributes["href"]] = at
        for teasers, least in ((own, _MIN_TEASERS), (loose, _MIN_LOOSE_TEASERS)):
            if len(teasers) >= least:
                between = page.blocks[max(teasers.values()) : page.position_of(link)]
                texts = (block.text for block in between[:_MAX_LINKS_BACK])
                if sum(not text.isdecimal() for text in texts) <= _TEASER_REACH:
                    return True
        return False

    def _is_teaser(self, link: Node, pager_link: Node) -> bool:
        """A teaser links to another story, and a table of contents to this one."""
        href, own = link.attributes["href"], parts_of(self._page.url or "")
        stem = pager_link.attributes.get("href", "")[: -len("/2.html")]
        is_this_story = len(stem) > len("/2.html") and href.startswith(stem)
        if (
            is_this_story
            or href[:1] == "#"
            or (own.is_story and own.name in href.lower())
        ):
            return False
        return (
            any(node.tag in HEADINGS for node in islice(link.lineage(), 2))
            or link.end - link.start >= _MIN_TEASER_LENGTH
            or len(self._page.text_of(link).encode()) >= _MIN_TEASER_LENGTH
        )


def _labels(nodes: list[Node]) -> str:
    return patterns.COMMENT_STATE_LABEL.sub("", " ".join(map(short_label, nodes)))


def _is_pager_line(text: str) -> bool:
    return len(text) < _MAX_COUNTER_LINE and is_pager_text(text)
