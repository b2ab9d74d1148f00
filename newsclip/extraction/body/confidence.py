"""Confidence for the methods that have no estimate of their own."""

from collections.abc import Sequence

from newsclip.extraction.dom import Page

AMPLE_LENGTH = 1000  # characters; a shorter body is more often a wrong one


def plausibility(page: Page, blocks: Sequence[int]) -> float:
    """A true body is long, has few links, and leaves out little of the stretch that it spans."""
    if not blocks:
        return 0.0
    columns, chosen = page.columns, list(blocks)
    length = columns.per_block(page.counts.length)
    plain = columns.per_block(page.counts.length * ~columns.run_linked)[chosen].sum()
    spanned = max(length[chosen[0] : chosen[-1] + 1].sum(), 1)
    return float(plain / spanned * min(1, plain / AMPLE_LENGTH) ** 0.5)
