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
from newsclip.text.languages import words_by_language

_MAX_NODES = 200
_MAX_BARE_LINE = 28  # bytes
_MAX_TITLE_LENGTH = 400
_DIGIT = re.compile(r"\d")
_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")
_PAGE_WORDS = words_by_language("pager.page")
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


def counters_in(
    page: Page, blocks: list[Block], language: str
) -> Iterator[PageCounter]:
    """Yield the counters in a stretch of blocks, those in words first."""
    if blocks:
        yield from filter(None, (_read_line(page, x, language) for x in blocks[::-1]))
        yield from _read_rows(page, blocks)
        yield from _read_controls(page, blocks)


def _read_line(page: Page, block: Block, language: str) -> PageCounter | None:
    if len(block.text) > anchors.MAX_PAGER_LENGTH or not _DIGIT.search(block.text):
        return None
    end, parts = block.end, page.blocks[block.index : block.index + 3]
    if block.text.isdecimal() and all(
        x.node.parent is block.node.parent for x in parts
    ):
        end = parts[-1].end  # "1", "of" and "3" may each have a box
    # Short links on its line may be in any words. By a headline, "1/12" is a date.
    own = [at for at in range(block.start, end) if not page.run_nodes[at].linked]
    run = next((at for at in own if _DIGIT.search(page.runs[at])), None)
    if run is None:
        return None
    text, node = " ".join(page.runs[at] for at in own), page.run_nodes[run]
    if numbers := anchors.read_counter(text):
        is_plain = anchors.has_pager_word(block.text) or _is_in_pager(node)
        fits = is_plain or len(block.text.encode()) <= _MAX_BARE_LINE
    elif numbers := anchors.read_counter_by_shape(text):
        # Where we know the word for "page", any other counts parts, steps or votes.
        is_plain = _is_in_pager(node)
        fits = is_plain or anchors.names_page(text) or language not in _PAGE_WORDS
    if not (numbers and fits):
        return None
    return PageCounter(*numbers, node, block.index, run, is_plain=is_plain)


def _read_rows(page: Page, blocks: list[Block]) -> Iterator[PageCounter]:
    row: list[tuple[int, Node]] = []
    for at in range(blocks[0].start, blocks[-1].end)[-2 * _MAX_NODES :]:
        text = page.runs[at].strip()[-20:]
        found = _ENDING_NUMBER.search(text) if text else None
        before = text[: found.start()] if found else text
        if row and anchors.is_prose(before):
            yield from _read_row(page, row)
            row = []
        row += [(int(found[1]), page.run_nodes[at])] if found else []
    yield from _read_row(page, row)


def _read_controls(page: Page, blocks: list[Block]) -> Iterator[PageCounter]:
    """Read the page numbers on buttons and in menus, which are in no block."""
    for box in page.nodes[blocks[0].node.index :][:_MAX_NODES]:
        if box.start > blocks[-1].end:
            break
        for control in islice(box.element.iterchildren("button", "select"), 1):
            is_menu, name = control.tag == "select", control.get("name", "")
            around = box.parent if box.tag == "li" and box.parent else box
            texts = (control if is_menu else around.element).itertext()
            text = " ".join(map(str, islice(texts, _MAX_NODES)))
            shown = [int(x) for x in _NUMBER.findall(text)]
            is_named = anchors.names_page(f"{name} {text[:_MAX_BARE_LINE]}")
            if shown[:2] == [1, 2] and (_is_in_pager(box) or (is_menu and is_named)):
                chosen = (x for x in control.iter("option") if "selected" in x.attrib)
                own = [int(n) for x in chosen for n in _NUMBER.findall(x.text or "")]
                yield PageCounter([*own, 1][0], max(shown), box, page.position_of(box))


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
