"""From each block's chance to the blocks that are kept, and how sure we are of them."""

import numpy as np

from newsclip.content.learned.formulaic import is_formulaic
from newsclip.content.learned.layout import Layout
from newsclip.page.columns import Flags, Floats
from newsclip.page.counts import Integers

LEAST_HIDDEN_BLOCKS = 3
LEAST_COPY = 60  # letters; shorter lines repeat by nature
CONTENDER = 0.05  # the chance below which a block cannot be kept anyway
BEYOND_DOUBT = 0.98  # the chance above which no wording counts against a block


def decide(layout: Layout, chances: Floats, hidden: Flags) -> tuple[Integers, float]:
    """The choice with the highest expected F1 over the body's text, and that F1."""
    chances = _without_copies(layout, _without_formulas(layout, _without_hidden(layout, chances, hidden)))
    order = np.argsort(-chances, kind="stable")
    length = layout.length[order]
    right = np.cumsum(length * chances[order])
    expected = 2 * right / (np.cumsum(length) + right[-1] + 1e-9)
    best = int(expected.argmax())
    return np.sort(order[: best + 1 if right[-1] else 0]), float(expected[best])


def _without_hidden(layout: Layout, chances: Floats, hidden: Flags) -> Floats:
    """Hidden text counts only where it is most of the story, which a script would then reveal."""
    likely = layout.length * (chances > 0.5)
    revealed = (
        np.count_nonzero(likely[hidden]) >= LEAST_HIDDEN_BLOCKS
        and likely[hidden].sum() > likely[~hidden].sum()
    )
    return chances * (revealed | ~hidden)


def _without_formulas(layout: Layout, chances: Floats) -> Floats:
    doubted = np.flatnonzero((chances > CONTENDER) & (chances < BEYOND_DOUBT) & ~layout.in_table)
    chances = chances.copy()
    chances[[block for block in doubted.tolist() if is_formulaic(layout.texts[block])]] = 0
    return chances


def _without_copies(layout: Layout, chances: Floats) -> Floats:
    """A passage set again in another style is a pull quote, or a copy for another screen size."""
    contending = np.flatnonzero((chances > CONTENDER) & (layout.length >= LEAST_COPY))
    standing = np.bincount(layout.class_path, layout.length * chances)[layout.class_path]
    style_of: dict[str, int] = {}
    chances = chances.copy()
    for block in contending[np.argsort(-standing[contending], kind="stable")].tolist():
        style = layout.class_path[block]
        if style_of.setdefault(layout.texts[block], style) != style and not layout.in_table[block]:
            chances[block] = 0
    return chances
