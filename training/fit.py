"""Fit both stages of the body model."""

from itertools import compress
from typing import Any

import numpy as np

from newsclip.extraction.body.learned.forest import Forest
from newsclip.extraction.body.learned.model import (
    Model,
    feature_names,
    second_stage_input,
)
from newsclip.extraction.dom.columns import Floats
from training.corpus import fold_of
from training.examples import Example
from training.trees import SEED, export, fit_trees

FIRST_TREES, FIRST_RATE = 110, 0.17
SECOND_TREES, SECOND_RATE = 300, 0.06
FOLDS, INNER_FOLDS = 4, 3
LEAST_WEIGHT = 0.012  # of a page


def fit(examples: list[Example]) -> dict[str, Any]:
    """Return the content of the model file."""
    folds = [fold_of(one.site, INNER_FOLDS, salt="inner") for one in examples]
    _, held_out = _first_stages(examples, folds)
    return _model(_fit_first(examples), _fit_second(examples, held_out))


def fit_folds(examples: list[Example]) -> list[Model]:
    """Return, for each fold of sites, a model that is trained without it.

    The second stages share one set of held-out inputs, which takes a third of the
    time of nested folds.
    """
    folds = [fold_of(one.site, FOLDS) for one in examples]
    first_stages, held_out = _first_stages(examples, folds)
    models = []
    for fold, first in enumerate(first_stages):
        used = [one != fold for one in folds]
        second = _fit_second([*compress(examples, used)], [*compress(held_out, used)])
        models.append(Model(_model(first, second)))
    return models


def _model(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    return {"features": feature_names(), "first": first, "second": second}


def _first_stages(
    examples: list[Example], folds: list[int]
) -> tuple[list[dict[str, Any]], list[Floats]]:
    """Fit a first stage without each fold, and have it judge that fold's pages."""
    stages = [
        _fit_first([*compress(examples, (one != fold for one in folds))])
        for fold in range(max(folds) + 1)
    ]
    forests = [*map(Forest, stages)]
    pages = zip(examples, folds, strict=True)
    return stages, [forests[fold].predict(one.matrix) for one, fold in pages]


def _fit_first(examples: list[Example]) -> dict[str, Any]:
    labels = np.hstack([example.labels for example in examples])
    weights = np.hstack([example.weights for example in examples])
    matrix = np.hstack([example.matrix for example in examples])
    return export(fit_trees(matrix, labels, _thinned(weights), FIRST_TREES, FIRST_RATE))


def _fit_second(examples: list[Example], held_out: list[Floats]) -> dict[str, Any]:
    columns = []
    for example, probabilities in zip(examples, held_out, strict=True):
        blocks, own = second_stage_input(example.layout, example.matrix, probabilities)
        columns.append((own, example.labels[blocks], example.weights[blocks]))
    matrix, labels, weights = map(np.hstack, zip(*columns, strict=True))
    return export(
        fit_trees(matrix, labels, _thinned(weights), SECOND_TREES, SECOND_RATE)
    )


def _thinned(weights: Floats) -> Floats:
    """Sample the light blocks, which are many and alike, and keep their weight."""
    sampled = np.random.default_rng(SEED).random(len(weights)) * LEAST_WEIGHT < weights
    return np.maximum(weights, LEAST_WEIGHT) * sampled
