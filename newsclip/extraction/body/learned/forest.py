"""Boosted trees, evaluated by QuickScorer (Lucchese and others, SIGIR 2015).

Each split has a bit mask of the leaves that are ruled out if its test fails. A walk
from the root would end at the lowest leaf that is left. In NumPy, the masks are
several times as fast as that walk.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsclip.extraction.dom.columns import Floats

LEAVES = 16  # one bit of a uint16 each
BATCH = 256  # blocks; it bounds the memory that a huge page needs

Matrix = NDArray[np.float32]  # a row for each feature, a column for each block

_MASKS = np.arange(1 << LEAVES)
_LOWEST_CLEAR_BIT = np.log2(~_MASKS & (_MASKS + 1)).astype(np.uint8)


class Forest:
    def __init__(self, trees: dict[str, Any]) -> None:
        # Trees share many tests. Trying each only once halves the time.
        splits = np.dstack([trees["features"], trees["thresholds"]]).reshape(-1, 2)
        tests, test_of_split = np.unique(splits, axis=0, return_inverse=True)
        self._features = tests[:, 0].astype(int)
        self._thresholds = tests[:, 1:].astype(np.float32)
        self._tests = test_of_split.reshape(-1, LEAVES - 1).T.copy()
        self._ruled_out = np.array(trees["ruled_out"], np.uint16).T[..., None].copy()
        self._values = np.array(trees["values"], np.float32)
        self._first_leaf = LEAVES * np.arange(len(self._values))[:, None]

    def predict(self, matrix: Matrix) -> Floats:
        """Return the probability for each column."""
        log_odds = np.empty(matrix.shape[1])
        for start in range(0, len(log_odds), BATCH):
            batch = slice(start, start + BATCH)
            failed = matrix[:, batch].take(self._features, axis=0) > self._thresholds
            masks = failed.astype(np.uint16).take(self._tests, axis=0)
            masks *= self._ruled_out
            leaves = _LOWEST_CLEAR_BIT.take(np.bitwise_or.reduce(masks))
            log_odds[batch] = self._values.take(self._first_leaf + leaves).sum(axis=0)
        return np.asarray(1 / (1 + np.exp(-log_odds)))
