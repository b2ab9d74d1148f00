"""Fit boosted trees with LightGBM, and export them for `Forest`."""

from typing import Any

import lightgbm
import numpy as np

from newsclip.extraction.body.learned.forest import LEAVES, Matrix
from newsclip.extraction.dom.columns import Floats

SEED = 20130516
PAGE_WEIGHT = 40  # against `lambda_l2`
PARAMETERS = {
    "objective": "binary",
    "num_leaves": LEAVES,
    "max_bin": 31,
    "min_data_in_leaf": 50,
    "feature_fraction": 0.25,
    "lambda_l2": 50,
    "boost_from_average": False,
    "seed": SEED,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def fit_trees(
    matrix: Matrix, labels: Floats, weights: Floats, trees: int, rate: float
) -> lightgbm.Booster:
    known = weights > 0
    data = lightgbm.Dataset(
        matrix[:, known].T, labels[known], weight=weights[known] * PAGE_WEIGHT
    )
    return lightgbm.train({**PARAMETERS, "learning_rate": rate}, data, trees)


def export(booster: lightgbm.Booster) -> dict[str, Any]:
    rows = [
        _flatten(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]
    ]
    return {key: [row[key] for row in rows] for key in rows[0]}


def _flatten(root: dict[str, Any]) -> dict[str, list[Any]]:
    tree: dict[str, list[Any]] = {
        "features": [],
        "thresholds": [],
        "ruled_out": [],
        "values": [],
    }

    def visit(node: dict[str, Any]) -> int:
        """Number the leaves from the left, and return those under the node as bits."""
        if "leaf_value" in node:
            tree["values"].append(round(node["leaf_value"], 4))
            return 1 << (len(tree["values"]) - 1)
        left = visit(node["left_child"])
        tree["features"].append(node["split_feature"])
        tree["thresholds"].append(float(str(np.float32(node["threshold"]))))
        tree["ruled_out"].append(left)
        return left | visit(node["right_child"])

    visit(root)
    padding = [0] * (LEAVES - len(tree["values"]))
    return {key: values + padding for key, values in tree.items()}
