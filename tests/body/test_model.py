"""The model file, and our evaluation of the trees that LightGBM trains."""

import json

import numpy as np
import pytest

from newsclip.extraction.body.learned.forest import BATCH, Forest
from newsclip.extraction.body.learned.model import MISSING, MODEL_FILE, Model


@pytest.mark.recipes
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [300, 12 * BATCH + 1])  # few blocks give small trees
def test_the_forest_agrees_with_the_trainer(seed, count):
    from training.trees import export, fit_trees

    rng = np.random.default_rng(seed)
    matrix = rng.normal(size=(8, 2 * count)).astype(np.float32)
    matrix[:3] = matrix[:3].round()  # counts and flags
    matrix[3, ::5] = MISSING
    labels = 1.0 * (matrix[0] + matrix[3].clip(-1) + matrix[4] * matrix[5] > 0)
    seen = np.arange(2 * count) < count
    booster = fit_trees(matrix, labels, 1.0 * seen, trees=40, rate=0.3)

    expected = booster.predict(matrix.T)
    forest = Forest(json.loads(json.dumps(export(booster))))
    assert expected.std() > 0.1
    assert forest.predict(matrix) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    "change",
    [lambda names: names[::-1], lambda names: names[1:], lambda names: [*names, "new"]],
    ids=["reordered", "one missing", "one more"],
)
def test_a_model_of_other_features_is_refused(change):
    data = json.loads(MODEL_FILE.read_bytes())
    Model(data)
    with pytest.raises(ValueError, match="trained on other features"):
        Model({**data, "features": change(data["features"])})
