"""What a page shows of its own number: "2 of 5", a row such as "1 2 3", or a title."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from unicodedata import normalize

from newsclip.extraction.dom import Node, Page
from newsclip.extraction.metadata.titles import letters_of, strip_page_counter
from newsclip.extraction.pagination import patterns
from newsclip.extraction.pagination.anchors import (
    MAX_PAGER_LENGTH,
    has_pager_word,
    is_pager_text,
    read_counter,
    short_label,
    tokens_of,
)
from newsclip.extraction.pagination.url_parts import is_same_page

_MAX_RUNS = 400
_MAX_RUN_LENGTH = 20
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
    is_plain: bool = True  # it says that it counts pages, as a rating of 4/5 does not


def counters_in(page: Page, blocks: range) -> Iterator[PageCounter]:
    """Yield the counters in a stretch of blocks, those in words first."""
    stretch = page.blocks[blocks.start : blocks.stop]
    for block in reversed(stretch):
        if len(block.text) > MAX_PAGER_LENGTH or not _DIGIT.search(block.text):
            continue
        # The links on its line may be in any words.
        own = [x for x in range(block.start, block.end) if not page.run_nodes[x].linked]
        text = " ".join(" ".join(page.runs[at] for at in own).split())
        if numbers := read_counter(text):
            run = next(at for at in own if _DIGIT.search(page.runs[at]))
            node = page.run_nodes[run]
            is_plain = has_pager_word(block.text) or _is_in_pager(node)
            yield PageCounter(*numbers, node, block.index, run, is_plain=is_plain)
    runs = range(stretch[0].start, stretch[-1].end)[-_MAX_RUNS:] if stretch else ()
    row: list[tuple[int, Node]] = []
    for at in runs:
        text = page.runs[at].strip()[-_MAX_RUN_LENGTH:]
        found = _ENDING_NUMBER.search(text)
        before = text[: found.start()] if found else text
        if row and any(map(str.isalnum, before)) and not is_pager_text(before):
            yield from _read_row(page, row)
            row = []
        if found:
            row.append((int(found[1]), page.run_nodes[at]))
    yield from _read_row(page, row)


def _read_row(page: Page, row: list[tuple[int, Node]]) -> Iterator[PageCounter]:
    """In a row of page numbers, all but the page's own are links."""
    numbers = [number for number, _ in row]
    rising = sorted(set(numbers))
    is_ordered = numbers in (rising, rising[::-1]) and rising[:1] == [1]
    if not is_ordered or all(high - low > 1 for low, high in pairwise(rising)):
        return
    hrefs = [_href_of(node) for _, node in row]
    # Footnotes and the dots of a carousel have no addresses either.
    is_scripted = all(href[:1] in "#" or "script:" in href for href in hrefs)
    if is_scripted and not _is_in_pager(row[0][1]):
        return
    own = page.url or page.base_url or ""
    marked = [_is_marked_current(node) for _, node in row]
    unlinked = [not node.linked for _, node in row]
    here = [is_same_page(page.resolve(href) or own, own) for href in hrefs]
    if signs := next((x for x in (marked, unlinked, here) if sum(x) == 1), None):
        (number, node), last = row[signs.index(True)], rising[-1]
        counts_down = numbers != rising
        number = last + 1 - number if counts_down else number
        block = page.position_of(node)
        yield PageCounter(number, last, node, block, counts_down=counts_down)


def button_counter(page: Page, box: Node) -> PageCounter | None:
    """Read a pager of numbered buttons, which only a script can follow."""
    if box.element.find(".//button") is None:
        return None
    texts = (str(text).strip() for text in box.element.itertext())
    numbers = [int(text) for text in texts if text.isdecimal() and len(text) <= 3]
    is_row = numbers[:2] == [1, 2] and numbers == sorted(numbers)
    return PageCounter(1, numbers[-1], box, page.position_of(box)) if is_row else None


def title_counter(title: str, outlet: str) -> list[int]:
    """Return the numbers of "Page 2" or "Page 2 of 5" in a title. "(2)" is a sequel."""
    if (bare := strip_page_counter(title)) == title:
        return []
    cut = [*(Counter(tokens_of(title)) - Counter(tokens_of(bare))).elements()]
    piece, name = (letters_of(normalize("NFKD", x)) for x in ("".join(cut), outlet))
    is_name = piece in name  # such as Página 12
    is_worded = has_pager_word(" ".join(cut)) and not is_name
    return sorted(int(token) for token in cut if token.isdecimal()) if is_worded else []


def _href_of(node: Node) -> str:
    links = (one for one in node.lineage() if node.linked and one.tag == "a")
    return next((link.attributes.get("href", "") for link in links), "")


def _is_marked_current(node: Node) -> bool:
    return any(
        one.attributes.get("aria-current", "false") != "false"
        or patterns.CURRENT_LABEL.search(short_label(one))
        for one in filter(None, (node, node.parent))
    )


def _is_in_pager(node: Node) -> bool:
    labels = map(short_label, islice(node.lineage(), 4))
    return any(map(patterns.PAGER_LABEL.search, labels))
