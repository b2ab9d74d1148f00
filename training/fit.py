"""Fit both stages of the body model."""

from typing import Any

import numpy as np

from newsclip.extraction.body.learned.forest import Forest
from newsclip.extraction.body.learned.model import feature_names, second_stage_input
from newsclip.extraction.dom.columns import Floats
from training.corpus import fold_of
from training.examples import Example
from training.trees import SEED, export, fit_trees

FIRST_TREES, FIRST_RATE = 100, 0.18
SECOND_TREES, SECOND_RATE = 200, 0.07
INNER_FOLDS = 3
LONGEST_MENU_ITEM = 40  # letters
MENU_SAMPLE = 0.15  # of the short links outside the body, which are many and alike


def fit(examples: list[Example]) -> dict[str, Any]:
    """Return the content of the model file."""
    return {
        "features": feature_names(),
        "first": _fit_first(examples),
        "second": _fit_second(examples),
    }


def _fit_first(examples: list[Example]) -> dict[str, Any]:
    labels = np.hstack([example.labels for example in examples])
    weights = np.hstack([example.weights for example in examples])
    length = np.hstack([example.layout.length for example in examples])
    linked = np.hstack([example.layout.link_length for example in examples])
    is_menu = (labels == 0) & (length < LONGEST_MENU_ITEM) & (linked == length)
    sampled = np.random.default_rng(SEED).random(len(labels)) < MENU_SAMPLE
    weights = np.where(is_menu, weights * sampled / MENU_SAMPLE, weights)
    matrix = np.hstack([example.matrix for example in examples])
    return export(fit_trees(matrix, labels, weights, FIRST_TREES, FIRST_RATE))


def _fit_second(examples: list[Example]) -> dict[str, Any]:
    columns = []
    for example, probabilities in zip(examples, _held_out(examples), strict=True):
        blocks, own = second_stage_input(example.layout, example.matrix, probabilities)
        columns.append((own, example.labels[blocks], example.weights[blocks]))
    matrix, labels, weights = map(np.hstack, zip(*columns, strict=True))
    return export(fit_trees(matrix, labels, weights, SECOND_TREES, SECOND_RATE))


def _held_out(examples: list[Example]) -> list[Floats]:
    """Return each page's probabilities from a first stage that never saw its site."""
    folds = {one.site: fold_of(one.site, INNER_FOLDS, salt="inner") for one in examples}
    forests = [
        Forest(_fit_first([one for one in examples if folds[one.site] != fold]))
        for fold in range(INNER_FOLDS)
    ]
    return [forests[folds[one.site]].predict(one.matrix) for one in examples]
