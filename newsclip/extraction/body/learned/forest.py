"""Boosted trees as plain arrays, evaluated for all blocks at once.

Each split knows, as bits, the leaves that are out of reach once its test fails. The lowest leaf that no
failed test rules out is where a walk from the root would end (Lucchese and others, QuickScorer, SIGIR 2015).
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsclip.extraction.dom.columns import Floats

LEAVES = 16  # one bit of a uint16 each
_BATCH = 256  # blocks; it keeps the work in the processor's cache

Matrix = NDArray[np.float32]  # one row for each feature, one column for each block


class Forest:
    def __init__(self, data: Mapping[str, Any]) -> None:
        """`data` has a row for each tree under `features`, `thresholds`, `ruled_out` and `values`."""
        # Trees share many tests, so each distinct pair of feature and threshold is tried once.
        tests, which = np.unique(
            np.ravel(data["features"]) + 1j * np.ravel(data["thresholds"]),
            return_inverse=True,
        )
        self._features = tests.real.astype(np.intp)
        self._thresholds = tests.imag.astype(np.float32)[:, None]
        self._tests = which.reshape(-1, LEAVES - 1).T.copy()
        self._ruled_out = np.array(data["ruled_out"], np.uint16).T[:, :, None].copy()
        self._values = np.array(data["values"], np.float32).ravel()
        self._offsets = LEAVES * np.arange(self._tests.shape[1])[:, None]

    def predict(self, matrix: Matrix) -> Floats:
        """The chance of each column."""
        batches = (
            matrix[:, start : start + _BATCH]
            for start in range(0, matrix.shape[1], _BATCH)
        )
        return 1 / (  # type: ignore[no-any-return]
            1 + np.exp(-np.concatenate([*map(self._log_odds, batches)], dtype=float))
        )

    def _log_odds(self, matrix: Matrix) -> NDArray[np.float32]:
        failed = (matrix.take(self._features, axis=0) > self._thresholds).astype(
            np.uint16
        )
        by_split = failed.take(self._tests, axis=0)
        by_split *= self._ruled_out
        ruled_out = np.bitwise_or.reduce(by_split, axis=0)
        return self._values.take(  # type: ignore[no-any-return]
            _lowest_clear_bit().take(ruled_out) + self._offsets
        ).sum(axis=0)


@cache
def _lowest_clear_bit() -> NDArray[np.uint8]:
    masks = np.arange(1 << LEAVES)
    return np.log2(~masks & (masks + 1)).astype(np.uint8)  # type: ignore[no-any-return]
