"""Gaussian smoothing, weighted by the edit distance between tag paths."""

from functools import cache
from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein

from newsclip.extraction.dom import Node
from newsclip.extraction.dom.columns import Floats

_LONGEST_PATH = 64  # tags compared, counted from the text; no real page needs more


def kernel(radius: int) -> Floats:
    offsets = np.arange(-radius, radius + 1)
    weights = np.exp(-(offsets**2) / (2 * max(radius, 1) ** 2))
    return weights / weights.sum()  # type: ignore[no-any-return]


def smooth(values: Floats, nodes: list[Node], radius: int, alpha: float) -> Floats:
    """The paper gives no formula for the weight; ours is 1 / max(1, distance in tags) ** α."""
    count = len(values)
    if count <= 2 * radius:
        return values

    @cache
    def path(node: Node) -> list[str]:
        return [ancestor.tag for ancestor in islice(node.lineage(), _LONGEST_PATH)]

    shape = kernel(radius)
    smoothed = shape[radius] * values
    for offset in range(1, radius + 1):
        pairs = zip(nodes, nodes[offset:], strict=False)
        distances = np.array(
            [Levenshtein.distance(path(one), path(other)) for one, other in pairs],
            float,
        )
        weights = shape[radius + offset] * np.maximum(distances, 1) ** -alpha
        smoothed[:-offset] += weights * values[offset:]
        smoothed[offset:] += weights * values[:-offset]
    return np.concatenate(
        (values[:radius], smoothed[radius : count - radius], values[count - radius :])
    )
