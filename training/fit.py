"""Both stages of the model from a list of examples."""

from typing import Any

import numpy as np

from newsclip.extraction.body.learned.context import describe_context
from newsclip.extraction.body.learned.forest import Forest
from newsclip.extraction.body.learned.model import contenders, second_matrix
from newsclip.extraction.dom.columns import Floats
from training.corpus import fold_of
from training.examples import Example
from training.trees import SEED, fit_trees

FIRST_TREES, FIRST_RATE = 100, 0.18
SECOND_TREES, SECOND_RATE = 200, 0.07
INNER_FOLDS = 3
MENU_SAMPLE = 0.15  # of the short links outside the body, which are many and alike


def fit(examples: list[Example]) -> dict[str, Any]:
    """The second stage learns from chances that were given without sight of the page's own site."""
    chances = _held_out_chances(examples)
    matrices, labels, weights = [], [], []
    for example, own in zip(examples, chances, strict=True):
        blocks = contenders(own)
        matrices.append(second_matrix(example.layout, example.matrix, own, blocks))
        labels.append(example.labels[blocks])
        weights.append(example.weights[blocks])
    return {
        "features": [
            *examples[0].names,
            *dict(describe_context(examples[0].layout, chances[0])),
        ],
        "first": fit_first(examples),
        "second": fit_trees(
            np.hstack(matrices),
            np.hstack(labels),
            np.hstack(weights),
            SECOND_TREES,
            SECOND_RATE,
        ),
    }


def fit_first(examples: list[Example]) -> dict[str, Any]:
    labels = np.hstack([example.labels for example in examples])
    weights = np.hstack([example.weights for example in examples])
    length = np.hstack([example.layout.length for example in examples])
    linked = np.hstack([example.layout.link_length for example in examples])
    is_menu = (labels == 0) & (length < 40) & (linked == length)
    sampled = np.random.default_rng(SEED).random(len(labels)) < MENU_SAMPLE
    weights = np.where(is_menu, weights * sampled / MENU_SAMPLE, weights)
    return fit_trees(
        np.hstack([example.matrix for example in examples]),
        labels,
        weights,
        FIRST_TREES,
        FIRST_RATE,
    )


def _held_out_chances(examples: list[Example]) -> list[Floats]:
    folds = {
        example.site: fold_of(example.site, INNER_FOLDS, salt="inner")
        for example in examples
    }
    forests = [
        Forest(fit_first([one for one in examples if folds[one.site] != fold]))
        for fold in range(INNER_FOLDS)
    ]
    return [
        forests[folds[example.site]].predict(example.matrix) for example in examples
    ]
