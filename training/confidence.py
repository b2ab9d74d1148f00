"""Fit the weights of `confidence` on pages that the model at hand has not seen."""

from collections import Counter

import numpy as np

from newsclip import Options
from newsclip.extraction import metadata
from newsclip.extraction.body.learned import select_with
from newsclip.extraction.body.learned.model import Model
from newsclip.extraction.dom import parse
from newsclip.extraction.dom.columns import Floats
from training.corpus import Row, fold_of
from training.labels import RUN, tokens

MIN_RIGHT_F1 = 0.8  # below it, a user would call the body wrong
RIDGE = 1.0  # the penalty on the squared weights, since wrong bodies are few
NEWTON_STEPS = 20


def fit_confidence(rows: list[Row], models: list[Model]) -> dict[str, float]:
    """`models` has, for each fold of sites, a model that was trained without it."""
    inputs, outcomes = [], []
    for row in rows:
        page = parse(row["html"], row["url"], Options(), skip_menus=True)
        if not page.blocks:
            continue
        declared = metadata.read_declared(page)
        headline = metadata.find_headline(page, declared)
        model = models[fold_of(row["site"], len(models))]
        selection, signs = select_with(model, page, headline, declared.description)
        if signs:
            text = "\n".join(page.blocks[index].text for index in selection.blocks)
            inputs.append(signs)
            outcomes.append(_f1(text, row["text"]) >= MIN_RIGHT_F1)
    matrix = np.array([[*signs.values()] for signs in inputs])
    weights = _logistic_regression(matrix, np.array(outcomes, float))
    return dict(zip(inputs[0], weights.round(3).tolist(), strict=True))


def _f1(text: str, label: str) -> float:
    found, wanted = (
        Counter(zip(*(words[start:] for start in range(RUN)), strict=False))
        for words in (tokens(text), tokens(label))
    )
    return 2 * (found & wanted).total() / (found.total() + wanted.total() or 1)


def _logistic_regression(matrix: Floats, outcomes: Floats) -> Floats:
    weights = np.zeros(matrix.shape[1])
    for _ in range(NEWTON_STEPS):
        predicted = 1 / (1 + np.exp(-matrix @ weights))
        gradient = matrix.T @ (predicted - outcomes) + RIDGE * weights
        hessian = (matrix.T * predicted * (1 - predicted)) @ matrix
        weights -= np.linalg.solve(hessian + RIDGE * np.eye(len(weights)), gradient)
    return weights
