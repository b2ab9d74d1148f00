"""The overrides that would mend a wrong block or link. The browser joins those that the user picks."""

from collections.abc import Sequence
from itertools import groupby

from cssselect import HTMLTranslator

from newsclip.extraction.dom import Block, Node, Page
from newsclip.options import Overrides, is_xpath
from newsclip.urls import host_of
from newsclip.viewer.explaining.blocks import Row
from newsclip.viewer.explaining.selectors import Selector, Selectors

MOST_CHOICES = 5
MODEST_SHARE = 0.35  # Ours: a name that changes more of the body than this is offered after the position.
STRAY_COST = (
    4  # Ours: characters of the body that one character from outside it cancels.
)

_NEVER_BODY = ("headline", "caption")


class Fixes:
    """Each method gives choices as indexes into `data["selectors"]`, the best first."""

    def __init__(
        self,
        page: Page,
        selectors: Selectors,
        rows: Sequence[Row],
        kept: frozenset[int],
        own: Overrides,
    ) -> None:
        self._page, self._selectors, self._kept, self._own = page, selectors, kept, own
        self._lengths = {
            row.block.index: len(row.block.text)
            for row in rows
            if row.fate not in _NEVER_BODY
        }
        self._body_length = sum(self._lengths.get(index, 0) for index in kept)
        self._changes: dict[tuple[str, str], tuple[list[int], int]] = {}
        self._offered: dict[tuple[str, str], tuple[int, Selector]] = {}

    def for_block(self, row: Row) -> list[int]:
        """`drop` selectors for a block of the body, and `body` selectors for one that was left out."""
        if row.fate in _NEVER_BODY or row.fate in ("standfirst", "trimmed"):
            return []
        key, node = "drop" if row.fate == "kept" else "body", self._holder(row.block)

        def excess(selector: Selector) -> int:
            return self._change(key, selector)[1] - len(row.block.text)

        def rank(selector: Selector) -> tuple[bool, bool, int]:
            return (
                excess(selector) > MODEST_SHARE * self._body_length,
                selector.is_positional,
                excess(selector),
            )

        # Dropping most of the body mends nothing, but the true body may be a large box elsewhere.
        fitting = (
            one
            for one in (
                *self._selectors.around(node),
                *filter(None, [self._selectors.exactly(node)]),
            )
            if (
                2 * excess(one) <= self._body_length
                if key == "drop"
                else self._shows(one, row.block)
            )
        )
        by_effect: dict[tuple[int, bool], Selector] = {}
        for one in sorted(fitting, key=rank):
            by_effect.setdefault((excess(one), one.is_positional), one)
        return [
            self._offer(key, one) for one in list(by_effect.values())[:MOST_CHOICES]
        ]

    def for_link(self, node: Node | None) -> list[int]:
        if node is None:
            return []
        # Of several matches, the first link is taken.
        named = next(self._selectors.around(node), None)
        choices = [
            named if named and named.nodes[0] is node else None,
            self._selectors.exactly(node),
        ]
        return list(
            dict.fromkeys(self._offer("next_link", one) for one in choices if one)
        )

    def data(self) -> dict[str, object]:
        """To be called last, since it lists what has been offered."""
        present = (
            []
            if self._own.body and self._page.select(self._own.body)
            else self._present_body()
        )
        host = host_of(self._page.url).removeprefix("www.")
        own = {key: getattr(self._own, key) for key in ("body", "drop", "next_link")}
        return {
            "domain": host if host and ":" not in host else "*",
            "own": {key: selector for key, selector in own.items() if selector},
            "joins": {
                key: " | " if is_xpath(selector) else ", "
                for key, selector in own.items()
            },
            "presentBody": [self._offer("body", one) for one in present],
            "selectors": [
                {
                    "key": key,
                    "text": self._spelling(key, one),
                    "isPositional": one.is_positional,
                    "changes": _ranges(self._change(key, one)[0])
                    if key != "next_link"
                    else [],
                }
                for (key, _), (_, one) in self._offered.items()
            ],
        }

    def _present_body(self) -> list[Selector]:
        """Few selectors that match what is kept now, since a `body` selector takes the method's place."""
        found, covered = [], set[int]()
        for index in sorted(self._kept, key=lambda index: -self._lengths.get(index, 0)):
            if index in covered:
                continue
            node = self._holder(block := self._page.blocks[index])
            named = (
                one for one in self._selectors.around(node) if self._shows(one, block)
            )
            best = max(named, key=lambda one: self._fit(one, covered), default=None)
            is_worthwhile = best and self._fit(best, covered)[1] > 0
            if selector := best if is_worthwhile else self._selectors.exactly(node):
                found.append(selector)
                covered |= self._reach("body", selector)
        return found

    def _fit(self, selector: Selector, covered: set[int]) -> tuple[bool, int]:
        """Best is most of the body and nothing else; failing that, a name is worth a few stray blocks."""
        (kept, gain), cost = (
            self._change("drop", selector),
            STRAY_COST * self._change("body", selector)[1],
        )
        if gain > cost:
            gain = sum(self._lengths[index] for index in kept if index not in covered)
        return not cost and 2 * gain > self._body_length, gain - cost

    def _holder(self, block: Block) -> Node:
        """The innermost element with all the block's text. A line between two <br> may have a span."""
        if len(self._page.blocks_of(block.node)) == 1:
            return block.node
        runs = [
            run for run in range(block.start, block.end) if self._page.runs[run].strip()
        ]
        return next(
            node
            for node in self._page.run_nodes[runs[0]].lineage()
            if node.end > runs[-1]
        )

    def _shows(self, selector: Selector, block: Block) -> bool:
        """A `body` selector takes hidden text only from an element that is itself hidden."""
        return not block.node.hidden or any(
            one.hidden and one.contains(block.node) for one in selector.nodes
        )

    def _change(self, key: str, selector: Selector) -> tuple[list[int], int]:
        """The blocks that would leave the body or join it, and their length."""
        if (key, selector.css) not in self._changes:
            reached = self._reach(key, selector)
            changed = reached & self._kept if key == "drop" else reached - self._kept
            self._changes[key, selector.css] = (
                sorted(changed),
                sum(self._lengths[one] for one in changed),
            )
        return self._changes[key, selector.css]

    def _reach(self, key: str, selector: Selector) -> set[int]:
        page = self._page
        return {
            index
            for node in selector.nodes
            for index in page.blocks_of(node)
            if index in self._lengths
            and (key == "drop" or node.hidden or not page.blocks[index].node.hidden)
        }

    def _offer(self, key: str, selector: Selector) -> int:
        return self._offered.setdefault(
            (key, selector.css), (len(self._offered), selector)
        )[0]

    def _spelling(self, key: str, selector: Selector) -> str:
        """CSS cannot be joined to a selector that the site already has in XPath."""
        is_joined = key != "next_link" and is_xpath(getattr(self._own, key))
        return (
            HTMLTranslator().css_to_xpath(selector.css, "//")
            if is_joined
            else selector.css
        )


def _ranges(indexes: list[int]) -> list[tuple[int, int]]:
    runs = (
        [index for _, index in run]
        for _, run in groupby(enumerate(indexes), lambda pair: pair[1] - pair[0])
    )
    return [(run[0], run[-1]) for run in runs]
