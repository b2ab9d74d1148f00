"""Where a link stands: a pager pages whatever it sits with, be that the story, comments or teasers."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import attrgetter

from newsclip.page import Node, Page, Selection
from newsclip.page.tags import HEADINGS
from newsclip.paging import words
from newsclip.paging.captions import is_comments_heading, is_pager_text, read_counter

_BLOCKS_BEFORE_END, _BLOCKS_AFTER_END = 3, 8  # the stretch in which a story's own pager nearly always lies
_COUNTER_REACH = 2  # blocks
_MAX_COUNTER_LINE = 60  # characters: the counter, with a link on either side
_MIN_TEASERS = 3
_MIN_TEASER_LENGTH = 18  # characters; shorter captions are tags, names and buttons
_TEASER_REACH = 12  # blocks from the last teaser to its pager: a date, a byline and the first page numbers
_MAX_LINKS_BACK = 60
_MAX_ANCESTORS = 30
_MAX_HEADINGS = 10

_COMMENT_LABEL = re.compile(words.COMMENT_NAME)
_PAGER_LABEL = re.compile(words.PAGER_LABEL)
_STORY_PAGER_LABEL = re.compile(words.STORY_PAGER_LABEL)
_ASIDE_LABEL = re.compile(words.ASIDE_LABEL)
_LIST_LABEL = re.compile(words.LIST_LABEL)
_NEIGHBOUR_LABEL = re.compile(words.NEIGHBOUR_LABEL)
_INDEX = attrgetter("index")


@dataclass(frozen=True, slots=True)
class Place:
    objection: str | None = None
    in_pager: bool = False
    in_aside: bool = False
    counter: tuple[int, int] | None = None


class Surroundings:
    def __init__(self, page: Page, selection: Selection, is_listing: bool) -> None:
        self._page = page
        self._selected = selection.blocks
        self.is_listing = is_listing

    def links_beside_counter(self) -> list[Node]:
        """The links around a "Page 1 of 3" at the end of the story, whatever their addresses."""
        page, end = self._page, self._selected[-1] if self._selected else 0
        stretch = page.blocks[max(0, end - _BLOCKS_BEFORE_END) : end + _BLOCKS_AFTER_END + 1]
        counter = next(
            (one.index for one in stretch if len(one.text) < _MAX_COUNTER_LINE and read_counter(one.text)),
            None,
        )
        if counter is None:
            return []
        first = bisect_left(page.links, counter - _COUNTER_REACH, key=page.position_of)
        last = bisect_left(page.links, counter + _COUNTER_REACH + 1, key=page.position_of)
        return page.links[first : min(last, first + _MAX_LINKS_BACK)]

    def place_of(self, link: Node) -> Place:
        boxes = [node for node in islice(link.lineage(), _MAX_ANCESTORS) if not self._holds_story(node)]
        labels, near_labels = (" ".join(node.label for node in some) for some in (boxes, boxes[:4]))
        position = self._page.position_of(link)
        nearby = self._page.blocks[max(0, position - _COUNTER_REACH) : position + _COUNTER_REACH + 1]
        counter = next(filter(None, (read_counter(block.text) for block in nearby)), None)
        is_numbered = any(is_pager_text(block.text) and "1" in block.text for block in nearby)
        claims_story = _STORY_PAGER_LABEL.search(near_labels) is not None

        objection = None
        if not claims_story and (_COMMENT_LABEL.search(labels) or self._follows_comments(link)):
            objection = "it stands among the comments"
        elif _LIST_LABEL.search(labels) or (not claims_story and self._follows_teasers(link, boxes)):
            objection = "it pages a list of other stories"
        return Place(
            objection,
            in_pager=is_numbered or _PAGER_LABEL.search(near_labels) is not None,
            in_aside=any(node.tag == "aside" for node in boxes)
            or bool(_ASIDE_LABEL.search(labels) or _NEIGHBOUR_LABEL.search(near_labels)),
            counter=counter,
        )

    @cached_property
    def _heart(self) -> int | None:
        """A block a quarter of the way through the body's text, which even a rough selection gets right."""
        lengths = [len(self._page.blocks[index].text) for index in self._selected]
        left = sum(lengths) / 4
        for index, length in zip(self._selected, lengths, strict=True):
            left -= length
            if left <= 0:
                return index
        return None

    def _holds_story(self, node: Node) -> bool:
        if node.tag in ("html", "body"):
            return True
        return self._heart is not None and self._heart in self._page.blocks_of(node)

    @cached_property
    def _comments_headings(self) -> list[Node]:
        later = self._page.blocks[(self._heart or 0) + 1 :]
        headings = (one for one in later if one.node.tag in HEADINGS and not one.node.hidden)
        return [one.node for one in headings if is_comments_heading(one.text)][:_MAX_HEADINGS]

    def _follows_comments(self, link: Node) -> bool:
        """Under a heading for comments, in the same section of the page."""
        for heading in self._comments_headings:
            section = next((one for one in heading.lineage() if len(self._page.blocks_of(one)) > 2), heading)
            if heading.index < link.index and section.contains(link):
                return True
        return False

    def _follows_teasers(self, link: Node, boxes: list[Node]) -> bool:
        """Teasers in the link's own box, or in the body of a page that looks like a listing."""
        page, box = self._page, boxes[-1] if boxes else link
        end = bisect_left(page.links, link.index, key=_INDEX)
        earlier = page.links[max(0, end - _MAX_LINKS_BACK) : end]
        teasers = {
            one.attributes["href"]: page.position_of(one)
            for one in earlier
            if (box.contains(one) or self._is_listed(one)) and self._is_teaser(one, link)
        }
        if len(teasers) < _MIN_TEASERS:
            return False
        return page.position_of(link) - max(teasers.values()) <= _TEASER_REACH

    def _is_listed(self, link: Node) -> bool:
        return self.is_listing and self._page.position_of(link) >= next(iter(self._selected), 0)

    def _is_teaser(self, link: Node, pager_link: Node) -> bool:
        """A headline that links to another story; a table of contents links to this one."""
        href, paged = link.attributes["href"], pager_link.attributes["href"]
        if href.startswith("#") or (len(paged) > 2 * len("/2.html") and href.startswith(paged[:-7])):
            return False
        is_heading = any(node.tag in HEADINGS for node in islice(link.lineage(), 2))
        return is_heading or len(self._page.text_of(link).encode()) >= _MIN_TEASER_LENGTH
