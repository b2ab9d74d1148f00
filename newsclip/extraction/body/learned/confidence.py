"""The probability that a body is right, by a logistic regression on signs of doubt."""

import json
import math
from functools import cache
from importlib.resources import files

import numpy as np

from newsclip.extraction.body.learned.layout import Layout
from newsclip.extraction.dom.columns import Flags, Floats

WEIGHTS_FILE = files("newsclip") / "data" / "confidence_weights.json"
NEARBY = 10  # blocks before and after the body
NEGLIGIBLE = 0.01  # a share of the body; it keeps the logarithms finite

Signs = dict[str, float]


def of(signs: Signs) -> float:
    log_odds = sum(_weights()[name] * value for name, value in signs.items())
    return 1 / (1 + math.exp(-log_odds))


def signs_of_doubt(
    layout: Layout, kept: Flags, first_stage: Floats, second_stage: Floats
) -> Signs:
    """Return the inputs of the regression, for a body of one block or more."""
    first, last = np.flatnonzero(kept)[[0, -1]]
    body = layout.length[kept].sum() + 1
    unlikely = 1 - second_stage
    nearby = slice(max(0, first - NEARBY), last + 1 + NEARBY)
    shares = {
        # The root lets slight doubts count: the trees are surer than they should be.
        "doubt in the text kept": layout.length @ (kept * unlikely**0.5) / body,
        "disagreement of the stages": layout.length @ abs(first_stage - kept) / body,
        "text left out within": (layout.length * ~kept)[first:last].sum() / body,
        "prose left out nearby": (layout.prose * ~kept)[nearby].sum() / body,
    }
    logarithms = {name: math.log(one + NEGLIGIBLE) for name, one in shares.items()}
    return {"constant": 1.0, **logarithms}


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads(WEIGHTS_FILE.read_bytes()))
