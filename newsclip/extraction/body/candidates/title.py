"""Title isolation: the heading that opens the top candidate or stands above it."""

from collections.abc import Iterator

from newsclip.extraction.body.candidates.formulas import LINE
from newsclip.extraction.dom import Block, Headline, Page
from newsclip.extraction.dom.tags import HEADINGS

# From Clearly, in characters.
TITLE_LENGTHS = range(6, 3 * LINE)
MAX_TEXT_BEFORE = 6 * LINE
FARTHEST_ABOVE = 9 * LINE
# The share of a heading, by its length, that words of the declared title must cover.
SHARED_WORD_COVER = ((25, 0.75), (50, 0.65), (TITLE_LENGTHS.stop, 0.55))


def isolate_title(page: Page, blocks: list[int], reference: str) -> Headline | None:
    """`reference` is the title that the page declares."""
    if not blocks:
        return None
    opening = _headings([page.blocks[index] for index in blocks], MAX_TEXT_BEFORE)
    above = _headings(page.blocks[: blocks[0]][::-1], FARTHEST_ABOVE)
    for headings in (opening, above):
        for heading in sorted(headings, key=lambda block: block.node.tag):
            if heading.node.tag == "h1" or resembles(heading.text, reference):
                return Headline(heading.text, range(heading.index, heading.index + 1))
    return None


def resembles(heading: str, reference: str) -> bool:
    heading, reference = heading.casefold(), reference.casefold()
    if len(heading) > 20 and heading in reference:
        return True
    if len(heading) > 10 and (
        reference.startswith(heading) or reference.endswith(heading)
    ):
        return True
    if not len(reference) / 2 <= len(heading) <= 2 * len(reference):
        return False
    words, known = heading.split(), set(reference.split())
    cover = sum(len(word) for word in words if word in known) / sum(map(len, words))
    return cover >= next(
        least for length, least in SHARED_WORD_COVER if len(heading) < length
    )


def _headings(blocks: list[Block], reach: int) -> Iterator[Block]:
    """Yield the headings that have less than `reach` characters before them."""
    for block in blocks:
        is_heading = block.node.tag in HEADINGS and not block.node.hidden
        if is_heading and len(block.text) in TITLE_LENGTHS:
            yield block
        if (reach := reach - len(block.text)) <= 0:
            return
