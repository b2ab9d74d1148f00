"""Selectors that would mend a wrong block or link."""

from collections.abc import Sequence

from cssselect import HTMLTranslator

from newsclip.extraction.dom import Block, Node, Page
from newsclip.options import Overrides, is_xpath
from newsclip.urls import host_of
from newsclip.viewer.explanation.blocks import Row
from newsclip.viewer.explanation.selectors import SelectorIndex, is_positional

MAX_CHOICES = 5
# Both chosen by eye. A name that changes more of the body is offered after a position.
MODEST_SHARE = 0.35
STRAY_COST = 4  # characters of the body that one character from outside it cancels


class Fixes:
    """Choices are indexes into `data()["selectors"]`, the best first."""

    def __init__(
        self, page: Page, index: SelectorIndex, rows: Sequence[Row], own: Overrides
    ) -> None:
        self._page, self._index, self._own = page, index, own
        self._lengths = {
            row.block.index: len(row.block.text)
            for row in rows
            if row.status not in ("headline", "caption")
        }
        self._kept = {row.block.index for row in rows if row.is_selected}
        self._body_length = self._length(self._kept)
        self._changes: dict[tuple[str, str], tuple[set[int], int]] = {}
        self._offered: dict[tuple[str, str], int] = {}

    def for_block(self, row: Row) -> list[int]:
        """Offer `drop` selectors for a kept block, `body` selectors for any other."""
        if row.status in ("headline", "caption", "standfirst", "trimmed"):
            return []
        key, node = "drop" if row.status == "kept" else "body", self._holder(row.block)
        by_effect: dict[tuple[bool, bool, int], str] = {}
        for css in (*self._index.around(node), *self._index.exactly(node)):
            changed, length = self._change(key, css)
            excess = length - len(row.block.text)
            # Dropping most of the body mends nothing.
            is_too_wide = key == "drop" and 2 * excess > self._body_length
            if row.block.index in changed and not is_too_wide:
                is_wide = excess > MODEST_SHARE * self._body_length
                by_effect.setdefault((is_wide, is_positional(css), excess), css)
        best = sorted(by_effect)[:MAX_CHOICES]
        return [self._offer(key, by_effect[effect]) for effect in best]

    def for_link(self, node: Node | None) -> list[int]:
        if node is None:
            return []
        choices = [*list(self._index.around(node))[:1], *self._index.exactly(node)]
        return [
            self._offer("next_link", css)
            for css in dict.fromkeys(choices)
            if self._index.match(css)[0] is node  # only the first match is followed
        ]

    def data(self) -> dict[str, object]:
        """Return what the page's script needs. Call it after the last offer."""
        has_body = self._own.body and self._page.select(self._own.body)
        present = [] if has_body else self._present_body()
        host = host_of(self._page.url).removeprefix("www.")
        own = vars(self._own)
        return {
            "domain": host if host and ":" not in host else "*",
            "own": {key: css for key, css in own.items() if css},
            "joins": {
                key: " | " if is_xpath(css) else ", " for key, css in own.items()
            },
            "presentBody": [self._offer("body", css) for css in present],
            "selectors": [self._describe(*offer) for offer in self._offered],
        }

    def _describe(self, key: str, css: str) -> dict[str, object]:
        # CSS cannot be joined to a selector that the site already has in XPath.
        as_xpath = key != "next_link" and is_xpath(getattr(self._own, key))
        return {
            "key": key,
            "text": HTMLTranslator().css_to_xpath(css, "//") if as_xpath else css,
            "isPositional": is_positional(css),
            "changes": [] if key == "next_link" else sorted(self._change(key, css)[0]),
        }

    def _present_body(self) -> list[str]:
        """Return selectors for what is kept, as `body` takes the method's place."""
        found, missing = [], set(self._kept)

        def fit(css: str) -> tuple[bool, int]:
            gain = self._length(self._reach("body", css) & missing)
            cost = STRAY_COST * self._change("body", css)[1]
            return not cost and 2 * gain > self._body_length, gain - cost

        for block in sorted(missing, key=lambda one: -self._lengths.get(one, 0)):
            if block in missing:
                node = self._holder(self._page.blocks[block])
                named = [
                    css
                    for css in self._index.around(node)
                    if block in self._reach("body", css) and fit(css)[1] > 0
                ]
                for css in (
                    [max(named, key=fit)] if named else self._index.exactly(node)
                ):
                    found.append(css)
                    missing -= self._reach("body", css)
        return found

    def _holder(self, block: Block) -> Node:
        """Return the innermost element that holds all of a block's text."""
        page = self._page
        if len(page.blocks_of(block.node)) == 1:
            return block.node
        runs = [run for run in range(block.start, block.end) if page.runs[run].strip()]
        ancestors = page.run_nodes[runs[0]].lineage()
        return next(node for node in ancestors if node.end > runs[-1])

    def _change(self, key: str, css: str) -> tuple[set[int], int]:
        """Return the blocks that would leave or join the body, and their length."""
        if (key, css) not in self._changes:
            reached = self._reach(key, css)
            changed = reached & self._kept if key == "drop" else reached - self._kept
            self._changes[key, css] = changed, self._length(changed)
        return self._changes[key, css]

    def _reach(self, key: str, css: str) -> set[int]:
        # A `body` selector takes hidden text only from an element that is hidden.
        return {
            block
            for node in self._index.match(css)
            for block in self._page.blocks_of(node)
            if block in self._lengths
            and (
                key == "drop" or node.hidden or not self._page.blocks[block].node.hidden
            )
        }

    def _length(self, blocks: set[int]) -> int:
        return sum(self._lengths.get(block, 0) for block in blocks)

    def _offer(self, key: str, css: str) -> int:
        return self._offered.setdefault((key, css), len(self._offered))
