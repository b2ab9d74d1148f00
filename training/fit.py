"""Both stages of the model from a list of examples."""

from typing import Any

import numpy as np

from newsclip.content.learned.forest import Forest
from newsclip.content.learned.model import contenders, second_features, second_matrix
from newsclip.page.columns import Floats
from training.corpus import fold_of
from training.examples import Example
from training.trees import SEED, fit_trees
from training.words import fit_lexicon, gather

FIRST_TREES, FIRST_RATE = 120, 0.15
SECOND_TREES, SECOND_RATE = 300, 0.05
INNER_FOLDS = 3
MENU_SAMPLE = 0.15  # of the short links outside the body, which are many and alike


def fit(examples: list[Example]) -> dict[str, Any]:
    """The second stage learns from chances and word weights that were made without the page's own site."""
    folds = [fold_of(example.site, INNER_FOLDS, salt="inner") for example in examples]
    chances = _held_out_chances(examples, folds)
    evidence = [(example.site, gather(example, own)) for example, own in zip(examples, chances, strict=True)]
    lexicons = [fit_lexicon(_outside(evidence, folds, fold)) for fold in range(INNER_FOLDS)]

    matrices, labels, weights = [], [], []
    for example, own, fold in zip(examples, chances, folds, strict=True):
        blocks = contenders(own)
        matrices.append(second_matrix(example.layout, example.matrix, own, blocks, lexicons[fold]))
        labels.append(example.labels[blocks])
        weights.append(example.weights[blocks])
    added = second_features(examples[0].layout, chances[0], contenders(chances[0]), lexicons[0])
    return {
        "features": [*examples[0].names, *(name for name, _ in added)],
        "first": fit_first(examples),
        "second": fit_trees(
            np.hstack(matrices), np.hstack(labels), np.hstack(weights), SECOND_TREES, SECOND_RATE
        ),
        "lexicon": fit_lexicon(evidence),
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
        np.hstack([example.matrix for example in examples]), labels, weights, FIRST_TREES, FIRST_RATE
    )


def _held_out_chances(examples: list[Example], folds: list[int]) -> list[Floats]:
    forests = [Forest(fit_first(_outside(examples, folds, fold))) for fold in range(INNER_FOLDS)]
    return [forests[fold].predict(example.matrix) for example, fold in zip(examples, folds, strict=True)]


def _outside(items: list[Any], folds: list[int], fold: int) -> list[Any]:
    return [item for item, own in zip(items, folds, strict=True) if own != fold]
