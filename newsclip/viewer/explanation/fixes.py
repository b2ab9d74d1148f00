"""Selectors that would mend a wrong block or link, checked against every page."""

from collections.abc import Sequence
from functools import cache
from itertools import filterfalse

from cssselect import HTMLTranslator

from newsclip.extraction.dom import Node
from newsclip.options import is_xpath
from newsclip.urls import host_of
from newsclip.viewer.explanation.blocks import Row
from newsclip.viewer.explanation.page import Explanation
from newsclip.viewer.explanation.selectors import is_for_one, is_generated, kind_of

# All chosen by eye, on real pages.
MAX_CHOICES = 5
MODEST_SHARE = 0.35  # a selector that changes more of the body is offered last
MIN_WORDING = 20  # bytes; a shorter phrase may occur in another story's text

# The likeliest to hold across a site come first.
_KINDS = ("name", "wording", "tag", "position")


class Fixes:
    """Choices are indexes into `data()["selectors"]`, the best first."""

    def __init__(self, pages: Sequence[Explanation]) -> None:
        self._pages, self._own = pages, pages[0].overrides
        rows = [row for page in pages for row in page.rows]
        self._numbers = {row: number for number, row in enumerate(rows)}
        self._kept = {row for row in rows if row.status == "kept"}
        self._body_length = _length(self._kept)
        self._by_text = [{row.block.text: row for row in page.rows} for page in pages]
        self._offered: dict[tuple[str, str], int] = {}
        self._reach, self._change = cache(self._find_reach), cache(self._find_change)
        self._held = cache(lambda css: _length(self._reach("drop", css) & self._kept))

    def for_block(self, page: Explanation, row: Row) -> list[int]:
        """Offer `drop` selectors for a kept block, and `keep` ones for any other."""
        if not row.is_fixable:
            return []
        key, node = "drop" if row in self._kept else "keep", page.holder_of(row)
        choices = [*page.index.around(node), *page.index.by_position(node)]
        if key == "drop":
            choices = [
                *filterfalse(self._goes_by_place_in_story, choices),
                *page.index.by_wording(node, MIN_WORDING),
                *page.index.by_position_and_wording(node),
            ]
        # What a template repeats on each page should go, or come, on all of them.
        others = (
            by_text.get(row.block.text)
            for other, by_text in zip(self._pages, self._by_text, strict=True)
            if other is not page
        )
        copies = {row, *filter(None, others)}
        meant = {*copies, *page.rows_of(node)}

        by_rank: dict[tuple[bool, bool, int, int], str] = {}
        for css in choices:
            changed, length = self._change(key, css)
            excess, kind = length - _length(changed & copies), kind_of(css)
            if row not in changed or (is_for_one(css) and not changed <= meant):
                continue
            if key == "drop" and 2 * excess > self._body_length:
                continue  # dropping most of the body mends nothing
            is_wide = excess > MODEST_SHARE * self._body_length
            misses_copy = not copies <= self._reach(key, css)
            by_rank.setdefault((is_wide, misses_copy, _KINDS.index(kind), excess), css)
        return [self._offer(key, by_rank[one]) for one in sorted(by_rank)[:MAX_CHOICES]]

    def for_link(self, page: Explanation, node: Node | None) -> list[int]:
        """Offer `next_link` selectors that still lead through the earlier pages."""
        if node is None:
            return []
        index, earlier = page.index, self._pages[: self._pages.index(page)]
        choices = [*list(index.around(node))[:1], *index.by_wording(node, 1)]
        return [
            self._offer("next_link", css)
            for css in dict.fromkeys([*choices, *index.by_position(node)])
            if index.match(css)[:1] == [node]  # only the first match is followed
            and all(one.leads_on_by(css) for one in earlier)
        ]

    def data(self) -> dict[str, object]:
        """Return what the page's script needs. Call it after the last offer."""
        own = vars(self._own)
        return {
            "domain": self.domain,
            "own": {key: css for key, css in own.items() if css},
            "joins": {
                key: " | " if is_xpath(css) else ", " for key, css in own.items()
            },
            "selectors": [self._describe(*offer) for offer in self._offered],
        }

    @property
    def domain(self) -> str:
        host = host_of(self._pages[0].page.url).removeprefix("www.")
        return host if host and ":" not in host else "*"

    def _describe(self, key: str, css: str) -> dict[str, object]:
        reached = set() if key == "next_link" else self._reach(key, css)
        # CSS cannot be joined to a selector that the site already has in XPath.
        as_xpath = key != "next_link" and is_xpath(getattr(self._own, key))
        return {
            "key": key,
            "text": HTMLTranslator().css_to_xpath(css, "//") if as_xpath else css,
            "kind": kind_of(css),
            "isGenerated": is_generated(css),
            "rows": sorted(self._numbers[row] for row in reached if row.is_fixable),
        }

    def _find_change(self, key: str, css: str) -> tuple[set[Row], int]:
        """Return the blocks that would leave or join the body, and their length.

        There are none if the selector would also move a headline, standfirst or such.
        """
        reached = self._reach(key, css)
        if key == "keep":
            is_harmful = not all(row.is_fixable for row in reached)
            changed = reached - self._kept
        else:
            is_harmful = any(page.needs(css) for page in self._pages)
            changed = reached & self._kept
        return (set(), 0) if is_harmful else (changed, _length(changed))

    def _goes_by_place_in_story(self, css: str) -> bool:
        """Whether it names only the story's box, where other stories have text too."""
        box = css.partition(" ")[0]
        return box != css and 2 * self._held(box) > self._body_length

    def _find_reach(self, key: str, css: str) -> set[Row]:
        # A `keep` selector takes hidden text only from an element that is hidden.
        return {
            row
            for page in self._pages
            for node in page.index.match(css)
            for row in page.rows_of(node)
            if key == "drop" or node.hidden or not row.block.node.hidden
        }

    def _offer(self, key: str, css: str) -> int:
        return self._offered.setdefault((key, css), len(self._offered))


def _length(rows: set[Row]) -> int:
    return sum(len(row.block.text) for row in rows)
