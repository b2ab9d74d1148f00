"""The same element or block in two parses of one page, one of which may have skipped its menus."""

from collections import Counter

from newsclip.extraction.dom import Page
from newsclip.extraction.dom.model import Element


def twin_elements(page: Page, other: Page) -> dict[Element, Element]:
    """For each element of `page`, its twin in `other`. Trees are never edited, so their order is the same."""
    return dict(zip(page.root.iter(), other.root.iter(), strict=True))


def twin_blocks(page: Page, whole: Page) -> list[int]:
    """For each block of `page`, its index in `whole`. A block is the n-th of the element that owns it."""
    twins = twin_elements(page, whole)
    indexes = {place: index for index, place in enumerate(_places(whole))}
    return [indexes[twins[element], nth] for element, nth in _places(page)]


def _places(page: Page) -> list[tuple[Element, int]]:
    seen: Counter[Element] = Counter()
    places = []
    for block in page.blocks:
        seen[block.node.element] += 1
        places.append((block.node.element, seen[block.node.element]))
    return places
