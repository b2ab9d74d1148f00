"""The learned method: boosted trees give each block a probability of being body."""

import numpy as np

from newsclip.extraction.body.learned.corrections import correct
from newsclip.extraction.body.learned.features import block_features
from newsclip.extraction.body.learned.layout import lay_out
from newsclip.extraction.body.learned.live import with_whole_entries
from newsclip.extraction.body.learned.model import shipped_model, to_matrix
from newsclip.extraction.body.structure import with_whole_quotations
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.options import Options


def select(
    page: Page, headline: Headline | None, description: str | None, options: Options
) -> Selection:
    """Select the blocks that give the highest expected F1."""
    layout = lay_out(page)
    features = block_features(page, layout, headline, description, options)
    predicted = shipped_model().predict(layout, to_matrix(features, layout))
    probabilities = correct(page, layout, predicted)

    order = np.argsort(-probabilities, kind="stable")
    right = np.cumsum((layout.length * probabilities)[order])
    expected_f1 = 2 * right / (np.cumsum(layout.length[order]) + right[-1] + 1e-9)
    kept = np.zeros(len(order), bool)
    kept[order[: expected_f1.argmax() + 1]] = right[-1] > 0

    kept = with_whole_entries(page, layout, kept, probabilities)
    blocks = with_whole_quotations(page, np.flatnonzero(kept).tolist())
    return Selection(blocks, predicted.tolist(), float(expected_f1.max()))
