"""The places where a story is signed and dated: around its headline, and just after its text."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from newsclip.extraction.dom import Block, Headline, Node, Page, Selection
from newsclip.extraction.dom.tags import HEADINGS

# Counted in blocks, and set on the development pages.
BEFORE_HEADLINE = 4
AFTER_HEADLINE = 25
INTO_BODY = 3
CREDIT_LINES = 8
AFTER_BODY = 16
MAX_LINE_LENGTH = 200  # anything longer is prose
PARAGRAPH_LENGTH = 120
MAX_STORY_BLOCKS = 300
MAX_NODES = 400
MAX_DEPTH = 14
CARD_NODES = 16  # a teaser: a picture, a linked headline, a name and a date
HEADLINE_WORDS = 4

_ELSEWHERE = re.compile(
    r"sidebar|side-bar|related|recommend|comment(?!ary)|kommentar|most-?(?:read|popular)|trending"
    r"|popular|latest|recent|masthead|caption|newsletter|breadcrumb|promo|more-stories|read-?next"
)
_OWN_DETAILS = re.compile(r"byline|author|meta|date")
_LANDMARKS = frozenset({"header", "footer"})


class Byline:
    """Lines and elements that belong to the story itself, the nearest to its headline first."""

    def __init__(
        self, page: Page, headline: Headline | None, selection: Selection
    ) -> None:
        self.page = page
        self._body = selection.blocks
        self.headline = headline.blocks if headline else range(0)
        first = self.headline or self._body
        self._anchor = page.blocks[first[0]].node if first else None
        self._belonging: dict[Node, bool] = {}

    @cached_property
    def opening(self) -> list[range]:
        """Below the headline, then above it; and where the text starts, if that is far from both."""
        blocks, spans = self.page.blocks, []
        start = self.headline.stop
        if (
            self._body and self.headline.start > self._body[-1]
        ):  # a heading below the text is not its top
            return [_around_start(self._body[0])]
        prose = (
            i
            for i in self._body
            if i >= start and len(blocks[i].text) >= PARAGRAPH_LENGTH
        )
        paragraphs = list(islice(prose, 2))  # the first may be a standfirst
        first = paragraphs[0] if paragraphs else self._body[0] if self._body else start
        if self.headline:
            last = paragraphs[-1] if paragraphs else first
            spans.append(
                range(start, min(start + AFTER_HEADLINE, max(last, start) + INTO_BODY))
            )
            spans.append(
                range(self.headline.start - BEFORE_HEADLINE, self.headline.start)
            )
        if self._body and (not self.headline or first > start + AFTER_HEADLINE):
            spans.append(_around_start(first))
        elif self._body and self.headline.start > self._body[len(self._body) // 2]:
            spans.append(
                _around_start(self._body[0])
            )  # most of the text comes before the headline
        return spans

    @property
    def closing(self) -> list[range]:
        return (
            [range(self._body[-1] - 1, self._body[-1] + 1 + AFTER_BODY)]
            if self._body
            else []
        )

    @property
    def story(self) -> list[range]:
        """All of the element that holds both headline and text, unless that is the whole page."""
        if self._anchor is None or not self._body:
            return []
        last = self.page.blocks[self._body[-1]].node
        holder = next(node for node in self._anchor.lineage() if node.contains(last))
        return (
            []
            if holder.tag in ("body", "html")
            else [self.page.blocks_of(holder)[:MAX_STORY_BLOCKS]]
        )

    def lines(self, spans: list[range]) -> Iterator[Block]:
        """The short blocks. Ask `belongs` about those that matter: it is the slow part."""
        for span in spans:
            blocks = self.page.blocks[max(0, span.start) : span.stop]
            for block in (
                reversed(blocks)
                if self.headline and span.stop == self.headline.start
                else blocks
            ):
                if len(block.text) <= MAX_LINE_LENGTH:
                    yield block

    def nodes(self, spans: list[range]) -> Iterator[Node]:
        page = self.page
        for span in spans:
            if blocks := page.blocks[max(0, span.start) : span.stop]:
                first = page.run_nodes[blocks[0].start].index
                while first and page.nodes[first - 1].start == blocks[0].start:
                    first -= 1
                for node in page.nodes[first : first + MAX_NODES]:
                    if node.start >= blocks[-1].end:
                        break
                    if node.start >= blocks[0].start:
                        yield node

    def belongs(self, node: Node) -> bool:
        """False inside a sidebar, menu, comment, teaser or the site's own header."""
        if node not in self._belonging:
            self._belonging[node] = self._anchor is not None and self._reaches(
                node, self._anchor
            )
        return self._belonging[node]

    def _reaches(self, node: Node, anchor: Node) -> bool:
        in_landmark = in_details = False
        for one in islice(node.lineage(), MAX_DEPTH):
            if one.contains(anchor):
                return not (in_landmark and one.tag in ("body", "html"))
            if self._body and one.contains(
                self.page.blocks[self._body[len(self._body) // 2]].node
            ):
                return True
            label = one.label[:MAX_LINE_LENGTH]
            if one.tag in (
                "nav",
                "figcaption",
                "blockquote",
                "article",
            ) or _ELSEWHERE.search(label):
                return False
            in_details = in_details or "meta" in label or "byline" in label
            is_aside = one.tag == "aside" and not _OWN_DETAILS.search(label)
            # With no link in it, a teaser is the story's own standfirst.
            is_teaser = "teaser" in label and (
                one.linked or one.element.find(".//a") is not None
            )
            if (is_aside or is_teaser) and not (
                in_details and self._adjoins_headline(one)
            ):
                return False
            if one.after - one.index <= CARD_NODES and self._leads_elsewhere(
                one, is_suspect=False
            ):
                return False
            in_landmark = in_landmark or one.tag in _LANDMARKS
        return True

    def _leads_elsewhere(self, node: Node, is_suspect: bool) -> bool:
        """Whether an element holds a linked headline. Where a teaser is expected, any long link will do."""
        page = self.page
        runs = zip(
            page.runs[node.start : node.end],
            page.run_nodes[node.start : node.end],
            strict=True,
        )
        return any(
            is_suspect or any(one.tag in HEADINGS for one in islice(owner.lineage(), 3))
            for run, owner in runs
            if owner.linked and len(run.split(maxsplit=HEADLINE_WORDS)) > HEADLINE_WORDS
        )

    def _adjoins_headline(self, node: Node) -> bool:
        """A few short lines that touch the headline are its credits, whatever element holds them."""
        held, headline = self.page.blocks_of(node), self.headline
        return (
            0 < len(held) <= CREDIT_LINES
            and (
                held.start == headline.stop
                or headline.start - 1 <= held.stop <= headline.start
            )
            and not (node.linked or self._leads_elsewhere(node, is_suspect=True))
            and all(self.page.blocks[index].node.tag not in HEADINGS for index in held)
        )

    @cached_property
    def _microdata(self) -> list[Node]:
        return [node for node in self.page.nodes if "itemprop" in node.attributes]

    def properties(self, name: str) -> Iterator[Node]:
        """The story's microdata properties with a name in lower case."""
        named = (
            node
            for node in self._microdata
            if name in node.attributes["itemprop"].lower().split()
        )
        return filter(self.belongs, named)


def _around_start(block: int) -> range:
    """Where the credits stand when the text starts at this block, with no headline close above it."""
    return range(block - BEFORE_HEADLINE, block + INTO_BODY)
