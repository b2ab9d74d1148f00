"""The model's two stages, and the file that holds them."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from newsclip.extraction.body.learned.context import context_features
from newsclip.extraction.body.learned.features import Features, block_features
from newsclip.extraction.body.learned.forest import Forest, Matrix
from newsclip.extraction.body.learned.layout import Layout, lay_out
from newsclip.extraction.dom import parse
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.options import Options

MODEL_FILE = files("newsclip") / "data" / "body_model.json"
MISSING = -1e6  # the value of a feature that a page lacks
HOPELESS = 0.01  # of the best probability; the second stage skips blocks below it


class Model:
    def __init__(self, data: dict[str, Any]) -> None:
        if data["features"] != feature_names():
            raise ValueError("the model was trained on other features; rebuild it")
        self._first, self._second = Forest(data["first"]), Forest(data["second"])

    def predict(self, layout: Layout, matrix: Matrix) -> tuple[Floats, Floats]:
        """Return each block's probability of being body, after each stage."""
        first = self._first.predict(matrix)
        blocks, second_matrix = second_stage_input(layout, matrix, first)
        second = first.copy()
        second[blocks] = self._second.predict(second_matrix)
        return first, second


@cache
def shipped_model() -> Model:
    return Model(json.loads(MODEL_FILE.read_bytes()))


def feature_names() -> list[str]:
    page = parse("<p>Any page", None, Options())
    layout = lay_out(page)
    first = block_features(page, layout, None, None)
    return [*dict(first), *dict(context_features(layout, np.ones(1)))]


def to_matrix(features: Features, layout: Layout) -> Matrix:
    row = np.dtype((np.float32, layout.length.shape))
    matrix: Matrix = np.fromiter((values for _, values in features), row)
    return np.fmax(matrix, MISSING, out=matrix)  # which replaces NaN


def second_stage_input(
    layout: Layout, matrix: Matrix, probabilities: Floats
) -> tuple[Flags, Matrix]:
    """Return which blocks deserve a second look, and their features."""
    blocks = probabilities >= HOPELESS * probabilities.max()
    context = to_matrix(context_features(layout, probabilities), layout)
    return blocks, np.vstack([matrix[:, blocks], context[:, blocks]])
