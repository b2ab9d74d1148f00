"""The two stages, and the file that holds what they learned."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from newsclip.extraction.body.learned.context import describe_context
from newsclip.extraction.body.learned.features import Features
from newsclip.extraction.body.learned.forest import Forest, Matrix
from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import Integers

UNKNOWN = -1e6  # stands for a feature that a page lacks, below every real value
MOST_FEATURES = 110  # of one stage
HOPELESS = 0.01  # the second stage spends no time on blocks below this share of the best chance


class Model:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self._first, self._second = Forest(data["first"]), Forest(data["second"])

    def chances(self, layout: Layout, matrix: Matrix) -> Floats:
        """The chance that each block belongs to the body."""
        chances = self._first.predict(matrix)
        blocks = contenders(chances)
        chances[blocks] = self._second.predict(
            second_matrix(layout, matrix, chances, blocks)
        )
        return chances


@cache
def shipped_model() -> Model:
    return Model(
        json.loads(
            files("newsclip.extraction.body.learned")
            .joinpath("model.json")
            .read_bytes()
        )
    )


def to_matrix(features: Features, blocks: int) -> Matrix:
    # Each row is stored as it comes, since a list of them all would treble the memory of a huge page.
    matrix, rows = np.empty((MOST_FEATURES, blocks), np.float32), 0
    for _, values in features:
        matrix[rows] = values
        rows += 1
    matrix = matrix[:rows]
    matrix[np.isnan(matrix)] = UNKNOWN
    return matrix


def contenders(chances: Floats) -> Integers:
    return np.flatnonzero(chances >= HOPELESS * chances.max())


def second_matrix(
    layout: Layout, first: Matrix, chances: Floats, blocks: Integers
) -> Matrix:
    added = to_matrix(describe_context(layout, chances), len(chances))
    matrix = np.empty((len(first) + len(added), len(blocks)), np.float32)
    first.take(
        blocks, axis=1, out=matrix[: len(first)], mode="clip"
    )  # any other mode makes a copy first
    matrix[len(first) :] = added.take(blocks, axis=1)
    return matrix
