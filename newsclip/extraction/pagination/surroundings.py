"""Where a link stands: a pager pages whatever it sits with, be that the story, comments or teasers."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from operator import attrgetter

from newsclip.extraction.dom import Block, Node, Page, Selection
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.pagination import words
from newsclip.extraction.pagination.addresses import read_address
from newsclip.extraction.pagination.captions import (
    MAX_LEAD_LENGTH,
    are_words_of_prose,
    is_comments_heading,
    is_pager_text,
    is_reply_button,
    may_be_pager_text,
    read_counter,
    short_label,
)

_BLOCKS_BEFORE_END, _BLOCKS_AFTER_END = (
    3,
    8,
)  # the stretch in which a story's own pager nearly always lies
_COUNTER_REACH = 2  # blocks
_MAX_COUNTER_LINE = 60  # characters: the counter, with a link on either side
_MIN_TEASERS = 3
_MIN_LOOSE_TEASERS = (
    12  # outside the pager's box; a story's own pager may follow a few related links
)
_MIN_TEASER_LENGTH = 18  # characters; shorter captions are tags, names and buttons
_TEASER_REACH = 12  # blocks from the last teaser to its pager: a date, a byline, a summary and some buttons
_MAX_LINKS_BACK = 60
_MAX_ANCESTORS = 30
_MAX_HEADINGS = 10
_NEIGHBOUR_RUNS = 4  # enough to pass the spaces and bars between two page numbers
_MAX_TOOLBAR_LENGTH = (
    80  # characters; "12 comments, print, share" may stand above the story's own pager
)

_COMMENT_LABEL = re.compile(words.COMMENT_NAME)
_COMMENT_STATE_LABEL = re.compile(words.COMMENT_STATE_LABEL)
_PAGER_LABEL = re.compile(words.PAGER_LABEL)
_STORY_PAGER_LABEL = re.compile(words.STORY_PAGER_LABEL)
_ASIDE_LABEL = re.compile(words.ASIDE_LABEL)
_LIST_LABEL = re.compile(words.LIST_LABEL)
_NEIGHBOUR_LABEL = re.compile(words.NEIGHBOUR_LABEL)
_NUMBERS_FROM_ONE = re.compile(r"\W*1(?:\W+2(?:\W+\d\d?)*)?\W*")
_INDEX = attrgetter("index")


@dataclass(frozen=True, slots=True)
class Place:
    objection: str | None = None
    in_pager: bool = False
    in_aside: bool = False
    between_stories: bool = False
    at_story: bool = False  # in the body, or just below it
    counter: tuple[int, int] | None = None


class Surroundings:
    def __init__(self, page: Page, selection: Selection, is_listing: bool) -> None:
        self._page = page
        self._selected = selection.blocks
        self.is_listing = is_listing
        end = self._selected[-1] if self._selected else 0
        stretch = page.blocks[
            max(0, end - _BLOCKS_BEFORE_END) : end + _BLOCKS_AFTER_END + 1
        ]
        # "Page 1 of 3", "Next page" and "1 2 3" at the story's end.
        self.pager_lines = list(filter(_is_pager_line, stretch))

    def links_beside_pager_text(self) -> list[Node]:
        """The links around the pager's lines, whatever their addresses."""
        if not self.pager_lines:
            return []
        page, start, end = (
            self._page,
            self.pager_lines[0].index,
            self.pager_lines[-1].index + 1,
        )
        end += len(
            [
                *takewhile(
                    lambda one: one.text.isdecimal(),
                    page.blocks[end : end + _MAX_LINKS_BACK],
                )
            ]
        )
        first = bisect_left(page.links, start - _COUNTER_REACH, key=page.position_of)
        last = bisect_left(page.links, end + _COUNTER_REACH, key=page.position_of)
        return page.links[first : min(last, first + _MAX_LINKS_BACK)]

    def place_of(self, link: Node) -> Place:
        boxes = [
            node
            for node in islice(link.lineage(), _MAX_ANCESTORS)
            if not self._holds_story(node)
        ]
        labels, near_labels = _labels(boxes), _labels(boxes[:4])
        position = self._page.position_of(link)
        nearby = self._page.blocks[
            max(0, position - _COUNTER_REACH) : position + _COUNTER_REACH + 1
        ]
        counter = next(
            filter(None, (read_counter(block.text) for block in nearby)), None
        )
        is_numbered = any(
            is_pager_text(block.text) and "1" in block.text for block in nearby
        )
        claims_story = _STORY_PAGER_LABEL.search(near_labels) is not None

        objection = None
        if not claims_story and (
            _COMMENT_LABEL.search(labels) or self._follows_comments(link, boxes)
        ):
            objection = "it stands among the comments"
        elif _LIST_LABEL.search(labels) or (
            not claims_story and self._follows_teasers(link, boxes)
        ):
            objection = "it pages a list of other stories"
        return Place(
            objection,
            in_pager=is_numbered or _PAGER_LABEL.search(near_labels) is not None,
            in_aside=any(node.tag == "aside" for node in boxes)
            or _ASIDE_LABEL.search(labels) is not None,
            between_stories=_NEIGHBOUR_LABEL.search(near_labels) is not None,
            at_story=bool(self._selected)
            and self._selected[0]
            <= position
            <= self._selected[-1] + _BLOCKS_BEFORE_END,
            counter=counter,
        )

    def is_in_sentence(self, link: Node) -> bool:
        """True of the 2 in "Figure 2 shows". A page number has others beside it, or a pager's words."""
        page = self._page
        if not page.blocks_of(link):
            return False
        block = page.blocks[page.position_of(link)]
        before = page.runs[max(block.start, link.start - _NEIGHBOUR_RUNS) : link.start]
        after = page.runs[link.end : min(block.end, link.end + _NEIGHBOUR_RUNS)]
        return are_words_of_prose(" ".join(before), " ".join(after))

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
        headings = (
            one for one in later if one.node.tag in HEADINGS and not one.node.hidden
        )
        return [one.node for one in headings if is_comments_heading(one.text)][
            :_MAX_HEADINGS
        ]

    def _follows_comments(self, link: Node, boxes: list[Node]) -> bool:
        """Under a heading for comments in the same section of the page, or straight after their list."""
        page = self._page
        blocks = page.blocks_of(boxes[-1] if boxes else link)
        above = page.blocks[
            blocks.start : min(page.position_of(link), blocks.start + _TEASER_REACH)
        ]
        if sum(
            len(one.text) for one in above
        ) > _MAX_TOOLBAR_LENGTH and self._is_comments_title(above[0]):
            return True
        if self._follows_reply_buttons(link):
            return True
        if blocks.start and self._is_in_comment_list(page.blocks[blocks.start - 1]):
            return True
        for heading in self._comments_headings:
            section = next(
                (
                    one
                    for one in heading.lineage()
                    if len(self._page.blocks_of(one)) > 2
                ),
                heading,
            )
            if heading.index < link.index and section.contains(link):
                return True
        return False

    def _follows_reply_buttons(self, link: Node) -> bool:
        page = self._page
        earlier = (
            one
            for one in self._links_before(link)
            if page.position_of(one) > (self._heart or 0)
        )
        brief = (one for one in earlier if one.end - one.start <= 3)
        return (
            sum(
                is_reply_button("".join(page.runs[one.start : one.end]))
                for one in brief
            )
            > 1
        )

    def _links_before(self, link: Node) -> list[Node]:
        end = bisect_left(self._page.links, link.index, key=_INDEX)
        return self._page.links[max(0, end - _MAX_LINKS_BACK) : end]

    def _is_comments_title(self, block: Block) -> bool:
        """A linked "12 comments" is a button of the story's toolbar."""
        is_linked = any(
            node.linked for node in self._page.run_nodes[block.start : block.end][:5]
        )
        return (
            len(block.text) <= MAX_LEAD_LENGTH
            and not is_linked
            and is_comments_heading(block.text)
        )

    def _is_in_comment_list(self, block: Block) -> bool:
        boxes = (
            one
            for one in islice(block.node.lineage(), _MAX_ANCESTORS)
            if not self._holds_story(one)
        )
        return any(
            "list" in label and _COMMENT_LABEL.search(label)
            for label in map(short_label, boxes)
        )

    def _follows_teasers(self, link: Node, boxes: list[Node]) -> bool:
        """Teasers in the link's own box, in the body of what looks like a listing, or in great number."""
        page, box = self._page, boxes[-1] if boxes else link
        story_end = self._selected[-1] if self._selected else 0
        earlier = self._links_before(link)
        own = [one for one in earlier if box.contains(one) or self._is_listed(one)]
        below_story = [one for one in earlier if page.position_of(one) > story_end]
        return self._end_in_teasers(own, link, _MIN_TEASERS) or self._end_in_teasers(
            below_story, link, _MIN_LOOSE_TEASERS
        )

    def _end_in_teasers(self, earlier: list[Node], link: Node, least: int) -> bool:
        page = self._page
        teasers = {
            one.attributes["href"]: page.position_of(one)
            for one in earlier
            if self._is_teaser(one, link)
        }
        if len(teasers) < least:
            return False
        between = page.blocks[max(teasers.values()) : page.position_of(link)][
            :_MAX_LINKS_BACK
        ]
        return sum(not block.text.isdecimal() for block in between) <= _TEASER_REACH

    def _is_listed(self, link: Node) -> bool:
        return self.is_listing and self._page.position_of(link) >= next(
            iter(self._selected), 0
        )

    def _is_teaser(self, link: Node, pager_link: Node) -> bool:
        """A headline that links to another story; a table of contents links to this one."""
        href, paged = link.attributes["href"], pager_link.attributes.get("href", "")
        if href.startswith("#") or (
            len(paged) > 2 * len("/2.html") and href.startswith(paged[:-7])
        ):
            return False
        own = read_address(self._page.url or "")
        if own.names_a_story and own.name in href.lower():
            return False
        is_heading = any(node.tag in HEADINGS for node in islice(link.lineage(), 2))
        is_long = link.end - link.start >= _MIN_TEASER_LENGTH
        return (
            is_heading
            or is_long
            or len(self._page.text_of(link).encode()) >= _MIN_TEASER_LENGTH
        )


def _labels(nodes: list[Node]) -> str:
    return _COMMENT_STATE_LABEL.sub("", " ".join(map(short_label, nodes)))


def _is_pager_line(block: Block) -> bool:
    text = block.text
    if len(text) >= _MAX_COUNTER_LINE:
        return False
    if _NUMBERS_FROM_ONE.fullmatch(text):
        return True
    return read_counter(text) is not None or (
        may_be_pager_text(text) and is_pager_text(text)
    )
