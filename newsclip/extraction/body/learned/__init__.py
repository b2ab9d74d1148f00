"""The learned method: boosted trees give each block a probability of being body."""

from dataclasses import replace

import numpy as np

from newsclip.extraction.body.learned import confidence
from newsclip.extraction.body.learned.corrections import correct, without_small_print
from newsclip.extraction.body.learned.features import block_features
from newsclip.extraction.body.learned.layout import Layout, lay_out
from newsclip.extraction.body.learned.live import with_whole_entries
from newsclip.extraction.body.learned.model import Model, shipped_model, to_matrix
from newsclip.extraction.body.learned.notes import with_fact_boxes, with_notes
from newsclip.extraction.body.structure import with_whole_quotations
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.extraction.dom.columns import Flags, Floats


def select(page: Page, headline: Headline | None, description: str | None) -> Selection:
    selection, signs = select_with(shipped_model(), page, headline, description)
    return replace(selection, confidence=confidence.of(signs)) if signs else selection


def select_with(
    model: Model, page: Page, headline: Headline | None, description: str | None
) -> tuple[Selection, confidence.Signs | None]:
    """Return the body's blocks, and the signs of doubt if there are any blocks."""
    layout = lay_out(page)
    features = block_features(page, layout, headline, description)
    first_stage, predicted = model.predict(layout, to_matrix(features, layout))
    start = headline.blocks.stop if headline else 0
    probabilities = correct(page, layout, predicted, start)

    kept = _best_choice(layout, probabilities)
    if not kept.any():
        return Selection([], predicted.tolist()), None
    kept = with_whole_entries(page, layout, kept, probabilities)
    kept = without_small_print(page, layout, kept)
    kept = with_fact_boxes(page, layout, kept)
    kept = with_notes(page, layout, kept, start)
    blocks = with_whole_quotations(page, np.flatnonzero(kept).tolist())
    signs = confidence.signs_of_doubt(layout, kept, first_stage, predicted)
    return Selection(blocks, predicted.tolist()), signs


def _best_choice(layout: Layout, probabilities: Floats) -> Flags:
    """Return the blocks that give the highest expected F1."""
    order = np.argsort(-probabilities, kind="stable")
    right = np.cumsum((layout.length * probabilities)[order])
    expected_f1 = 2 * right / (np.cumsum(layout.length[order]) + right[-1] + 1e-9)
    kept = np.zeros(len(order), bool)
    kept[order[: expected_f1.argmax() + 1]] = right[-1] > 0
    return kept
