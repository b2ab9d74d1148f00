"""Match up two parses of one page, of which one may have skipped its menus."""

from collections import Counter
from collections.abc import Iterator

from newsclip.extraction.dom import Page
from newsclip.extraction.dom.model import Element


def align_elements(page: Page, whole: Page) -> dict[Element, Element]:
    return dict(zip(page.root.iter(), whole.root.iter(), strict=True))


def align_blocks(page: Page, whole: Page) -> list[int]:
    """Return the index in `whole` of each block of `page`."""
    same = align_elements(page, whole)
    indexes = {place: index for index, place in enumerate(_places(whole))}
    return [indexes[same[element], nth] for element, nth in _places(page)]


def _places(page: Page) -> Iterator[tuple[Element, int]]:
    seen: Counter[Element] = Counter()
    for block in page.blocks:
        seen[element := block.node.element] += 1
        yield element, seen[element]
