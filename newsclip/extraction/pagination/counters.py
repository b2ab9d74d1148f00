"""What a page shows of its own number: "2 of 5", a row such as "1 2 3", or a title."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from unicodedata import normalize

from newsclip.extraction.dom import Block, Node, Page
from newsclip.extraction.metadata.titles import letters_of, strip_page_counter
from newsclip.extraction.pagination import anchors, patterns
from newsclip.extraction.pagination.url_parts import is_same_page

_MAX_NODES = 200
_MAX_BARE_LINE = 28  # bytes
_MAX_TITLE_LENGTH = 400
_DIGIT = re.compile(r"\d")
_ENDING_NUMBER = re.compile(r"(?<![\d.,:/])(\d{1,3})\W*$")


@dataclass(frozen=True, slots=True)
class PageCounter:
    number: int
    last: int
    node: Node
    block: int
    run: int | None = None  # where its words stand; None for a row of numbers
    counts_down: bool = False  # a row such as "3 2 1"; `number` counts from its left
    is_plain: bool = True  # it surely counts pages, as a rating of 4/5 does not


def counters_in(page: Page, blocks: list[Block]) -> Iterator[PageCounter]:
    """Yield the counters in a stretch of blocks, those in words first."""
    for block in reversed(blocks):
        if len(block.text) > anchors.MAX_PAGER_LENGTH or not _DIGIT.search(block.text):
            continue
        # Short links on its line may be in any words. By a headline, "1/12" is a date.
        own = [x for x in range(block.start, block.end) if not page.run_nodes[x].linked]
        if numbers := anchors.read_counter(" ".join(page.runs[at] for at in own)):
            run = next(at for at in own if _DIGIT.search(page.runs[at]))
            node = page.run_nodes[run]
            is_plain = anchors.has_pager_word(block.text) or _is_in_pager(node)
            if is_plain or len(block.text.encode()) <= _MAX_BARE_LINE:
                yield PageCounter(*numbers, node, block.index, run, is_plain=is_plain)
    row: list[tuple[int, Node]] = []
    for at in (
        range(blocks[0].start, blocks[-1].end)[-2 * _MAX_NODES :] if blocks else ()
    ):
        text = page.runs[at].strip()[-20:]
        found = _ENDING_NUMBER.search(text) if text else None
        before = text[: found.start()] if found else text
        if row and anchors.is_prose(before):
            yield from _read_row(page, row)
            row = []
        row += [(int(found[1]), page.run_nodes[at])] if found else []
    yield from _read_row(page, row)
    # Buttons have no text in the page, and only a script can follow them.
    for box in page.nodes[blocks[0].node.index :][:_MAX_NODES] if blocks else ():
        if box.start > blocks[-1].end:
            break
        is_box = (
            box.tag in ("nav", "div", "li") and box.element.find("button") is not None
        )
        if is_box and _is_in_pager(box):
            pager = (box.parent if box.tag == "li" and box.parent else box).element
            digits = " ".join(map(str, pager.itertext())).split()
            shown = [int(x) for x in digits if x.isdecimal() and len(x) <= 3]
            if shown[:2] == [1, 2]:
                yield PageCounter(1, max(shown), box, page.position_of(box))


def _read_row(page: Page, row: list[tuple[int, Node]]) -> Iterator[PageCounter]:
    """In a row of page numbers, all but the page's own are links."""
    numbers = [number for number, _ in row]
    rising = sorted(set(numbers))
    is_ordered = numbers in (rising, rising[::-1])
    if (
        not is_ordered
        or 0 in rising
        or all(high - low > 1 for low, high in pairwise(rising))
    ):
        return
    links = ((x for x in node.lineage() if x.tag == "a") for _, node in row)
    hrefs = [next((x.attributes.get("href", "") for x in one), "") for one in links]
    # Footnotes and the dots of a carousel have no addresses either.
    is_scripted = all(href[:1] in "#" or "script:" in href for href in hrefs)
    if (is_scripted or rising[0] != 1) and not _is_in_pager(row[0][1]):
        return
    own = page.url or page.base_url or ""
    marked = [any(map(_is_current, islice(node.lineage(), 2))) for _, node in row]
    unlinked = [not node.linked for _, node in row]
    here = [is_same_page(page.resolve(href) or own, own) for href in hrefs]
    if signs := next((x for x in (marked, unlinked, here) if sum(x) == 1), None):
        (number, node), last, down = (
            row[signs.index(True)],
            rising[-1],
            numbers != rising,
        )
        number = last + 1 - number if down else number
        yield PageCounter(number, last, node, page.position_of(node), counts_down=down)


def title_counter(title: str, outlet: str) -> list[int]:
    """Return the numbers of "Page 2" or "Page 2 of 5" in a title. "(2)" is a sequel."""
    if len(title) > _MAX_TITLE_LENGTH or (bare := strip_page_counter(title)) == title:
        return []
    tokens, kept = (Counter(anchors.tokens_of(one)) for one in (title, bare))
    cut = [*(tokens - kept).elements()]
    piece, name = (letters_of(normalize("NFKD", x)) for x in ("".join(cut), outlet))
    if piece in name or not anchors.has_pager_word(" ".join(cut)):  # as in Página 12
        return []
    return sorted(int(token) for token in cut if token.isdecimal())


def _is_current(node: Node) -> bool:
    is_marked = node.attributes.get("aria-current", "false") != "false"
    return is_marked or bool(patterns.CURRENT_LABEL.search(anchors.short_label(node)))


def _is_in_pager(node: Node) -> bool:
    labels = map(anchors.short_label, islice(node.lineage(), 4))
    return any(map(patterns.PAGER_LABEL.search, labels))
