"""Title isolation: the heading that opens the top candidate, or stands just above it."""

from itertools import accumulate, takewhile

from newsclip.extraction.body.candidates.formulas import LINE
from newsclip.extraction.dom import Block, Headline, Page
from newsclip.extraction.dom.tags import HEADINGS

# From Clearly, in characters.
TITLE_LENGTHS = range(6, 3 * LINE)
MOST_TEXT_BEFORE = 6 * LINE
FARTHEST_ABOVE = 9 * LINE
SHARED_WORD_COVER = (
    (25, 0.75),
    (50, 0.65),
    (TITLE_LENGTHS.stop, 0.55),
)  # by the heading's length


def isolate_title(page: Page, blocks: list[int], reference: str) -> Headline | None:
    """`reference` is the title that the page declares."""
    if not blocks:
        return None
    opening = _within([page.blocks[index] for index in blocks], MOST_TEXT_BEFORE)
    above = _within(page.blocks[: blocks[0]][::-1], FARTHEST_ABOVE)
    for stretch in (opening, above):
        headings = (
            block
            for block in stretch
            if block.node.tag in HEADINGS and not block.node.hidden
        )
        for heading in sorted(headings, key=lambda block: block.node.tag):
            if len(heading.text) in TITLE_LENGTHS and (
                heading.node.tag == "h1" or resembles(heading.text, reference)
            ):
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


def _within(blocks: list[Block], reach: int) -> list[Block]:
    """The blocks that have less than `reach` characters before them."""
    before = accumulate((len(block.text) for block in blocks), initial=0)
    return [
        block
        for block, _ in takewhile(
            lambda pair: pair[1] < reach, zip(blocks, before, strict=False)
        )
    ]
