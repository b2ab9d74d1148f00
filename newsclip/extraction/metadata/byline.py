"""Where a story is signed and dated: around its headline, and just after its text."""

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
PROSE_LENGTH = 120
MAX_STORY_BLOCKS = 300
MAX_NODES = 400
MAX_DEPTH = 14
CARD_NODES = 16  # a teaser: a picture, a linked headline, a name and a date
HEADLINE_WORDS = 4

_ELSEWHERE = re.compile(
    r"side-?bar|related|recommend|comment(?!ary)|kommentar|most-?read|trending|popular"
    r"|latest|recent|masthead|caption|newsletter|breadcrumb|promo|more-stories"
    r"|read-?next"
)
_OWN_DETAILS = re.compile(r"byline|author|meta|date")
_ELSEWHERE_TAGS = ("nav", "figcaption", "blockquote", "article")


class Byline:
    """The story's own lines and elements, the nearest to its headline first."""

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
        """Below the headline, above it, and where the text starts if that is far."""
        blocks, body, headline = self.page.blocks, self._body, self.headline
        if body and headline.start > body[-1]:  # a heading below the text
            return [_around(body[0])]
        start, spans = headline.stop, []
        prose = (i for i in body if i >= start and len(blocks[i].text) >= PROSE_LENGTH)
        # The first paragraph may be a standfirst.
        paragraphs = [*islice(prose, 2)] or body[:1] or [start]
        if headline:
            end = min(start + AFTER_HEADLINE, max(paragraphs[-1], start) + INTO_BODY)
            above = range(headline.start - BEFORE_HEADLINE, headline.start)
            spans += [range(start, end), above]
        if body and (not headline or paragraphs[0] > start + AFTER_HEADLINE):
            spans.append(_around(paragraphs[0]))
        elif body and headline.start > body[len(body) // 2]:
            spans.append(_around(body[0]))  # most of the text is above the headline
        return spans

    @property
    def closing(self) -> list[range]:
        return [range(last - 1, last + 1 + AFTER_BODY) for last in self._body[-1:]]

    @property
    def story(self) -> list[range]:
        """The element that holds headline and text, unless that is the whole page."""
        if self._anchor is None or not self._body:
            return []
        last = self.page.blocks[self._body[-1]].node
        holder = next(node for node in self._anchor.lineage() if node.contains(last))
        if holder.tag in ("body", "html"):
            return []
        return [self.page.blocks_of(holder)[:MAX_STORY_BLOCKS]]

    def lines(self, spans: list[range]) -> Iterator[Block]:
        """Yield the short blocks. `belongs` is slow, so it is left to the caller."""
        for span in spans:
            blocks = self.page.blocks[max(0, span.start) : span.stop]
            if self.headline and span.stop == self.headline.start:
                blocks.reverse()
            yield from (block for block in blocks if len(block.text) <= MAX_LINE_LENGTH)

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
            self._belonging[node] = self._is_in_story(node)
        return self._belonging[node]

    def _is_in_story(self, node: Node) -> bool:
        if self._anchor is None:
            return False
        body, in_landmark, in_details = self._body, False, False
        middle = self.page.blocks[body[len(body) // 2]].node if body else None
        for one in islice(node.lineage(), MAX_DEPTH):
            if one.contains(self._anchor):
                return not (in_landmark and one.tag in ("body", "html"))
            if middle and one.contains(middle):
                return True
            label = one.label[:MAX_LINE_LENGTH]
            if one.tag in _ELSEWHERE_TAGS or _ELSEWHERE.search(label):
                # A byline may share its box with a count of comments.
                may_be_own = one.tag == "nav" or _OWN_DETAILS.search(label)
                return bool(may_be_own) and self._is_below_headline(one)
            in_details = in_details or "meta" in label or "byline" in label
            is_aside = one.tag == "aside" and not _OWN_DETAILS.search(label)
            # With no link in it, a teaser is the story's own standfirst.
            is_teaser = "teaser" in label and (
                one.linked or one.element.find(".//a") is not None
            )
            if (is_aside or is_teaser) and not (in_details and self._is_credits(one)):
                return False
            if one.after - one.index <= CARD_NODES and any(
                above.tag in HEADINGS
                for link in self._long_links(one)
                for above in islice(link.lineage(), 3)
            ):
                return False
            in_landmark = in_landmark or one.tag in ("header", "footer")
        return True

    def _long_links(self, node: Node) -> Iterator[Node]:
        """Yield the linked elements whose text is as long as a headline."""
        for at in range(node.start, node.end):
            owner = self.page.run_nodes[at]
            if owner.linked and len(self.page.runs[at].split()) > HEADLINE_WORDS:
                yield owner

    def _is_below_headline(self, node: Node) -> bool:
        """True of a few lines between headline and text that lead to no other story."""
        held, text = self.page.blocks_of(node), self._body[:2]
        return (
            bool(self.headline and text)
            and self.headline.stop <= held.start < held.stop <= text[-1]
            and len(held) <= CREDIT_LINES
            and not (node.linked or any(self._long_links(node)))
        )

    def _is_credits(self, node: Node) -> bool:
        """A few short lines that touch the headline are credits, in any element."""
        held, headline = self.page.blocks_of(node), self.headline
        return (
            0 < len(held) <= CREDIT_LINES
            and (held.start == headline.stop or headline.start - held.stop in (0, 1))
            and not (node.linked or any(self._long_links(node)))
            and all(self.page.blocks[index].node.tag not in HEADINGS for index in held)
        )

    @cached_property
    def _microdata(self) -> list[Node]:
        return [node for node in self.page.nodes if "itemprop" in node.attributes]

    def properties(self, name: str) -> Iterator[Node]:
        """Yield the story's microdata properties that have a name, in lower case."""
        for node in self._microdata:
            names = node.attributes["itemprop"].lower().split()
            if name in names and self.belongs(node):
                yield node


def _around(block: int) -> range:
    return range(block - BEFORE_HEADLINE, block + INTO_BODY)
