"""From each block's chance to the blocks that are kept, and how sure we are of them."""

import numpy as np

from newsclip.extraction.body.learned.corrections import corrected
from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.body.learned.live import with_whole_entries
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import Integers


def decide(page: Page, layout: Layout, chances: Floats) -> tuple[Integers, float]:
    """The choice with the highest expected F1 over the body's text, and that F1."""
    chances = corrected(page, layout, chances)
    order = np.argsort(-chances, kind="stable")
    length = layout.length[order]
    right = np.cumsum(length * chances[order])
    expected = 2 * right / (np.cumsum(length) + right[-1] + 1e-9)
    best = int(expected.argmax())
    kept = np.zeros(len(chances), bool)
    kept[order[: best + 1 if right[-1] else 0]] = True
    return np.flatnonzero(with_whole_entries(page, layout, kept, chances)), float(
        expected[best]
    )
