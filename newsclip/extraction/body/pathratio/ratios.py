"""The text to tag path ratio and its extension."""

import numpy as np

from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import Integers


def path_ratios(
    paths: Integers, lengths: Integers, marks: Integers
) -> tuple[Floats, Floats]:
    """TPR and ETPR of each text node's path, given each node's path number, length and punctuation."""
    nodes_on_path = np.bincount(paths)[paths]

    def mean(values: Integers | Floats) -> Floats:
        return np.bincount(paths, values)[paths] / nodes_on_path

    tpr, ppr = mean(lengths), mean(marks)
    length_deviation = np.sqrt(mean((lengths - tpr) ** 2))
    marks_deviation = np.sqrt(mean((marks - ppr) ** 2))
    return tpr, tpr * ppr * length_deviation * marks_deviation
