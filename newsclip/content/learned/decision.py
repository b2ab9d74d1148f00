"""From each block's chance to the blocks that are kept, and how sure we are of them."""

import numpy as np

from newsclip.content.learned.layout import Layout
from newsclip.page.columns import Flags, Floats
from newsclip.page.counts import Integers

LEAST_HIDDEN_BLOCKS = 3


def decide(layout: Layout, chances: Floats, hidden: Flags) -> tuple[Integers, float]:
    """The choice with the highest expected F1 over the body's text, and that F1."""
    # Hidden text counts only where it is most of the story, which a script would then reveal.
    likely = layout.length * (chances > 0.5)
    if (
        np.count_nonzero(likely[hidden]) < LEAST_HIDDEN_BLOCKS
        or likely[hidden].sum() <= likely[~hidden].sum()
    ):
        chances = chances * ~hidden
    order = np.argsort(-chances, kind="stable")
    length = layout.length[order]
    right = np.cumsum(length * chances[order])
    expected = 2 * right / (np.cumsum(length) + right[-1] + 1e-9)
    best = int(expected.argmax())
    return np.sort(order[: best + 1 if right[-1] else 0]), float(expected[best])
