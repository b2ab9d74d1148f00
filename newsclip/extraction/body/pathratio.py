"""Wu, Li, Hu and Wu, "Web News Extraction via Path Ratios", CIKM 2013."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein

from newsclip.extraction.dom import Node, Page, Selection
from newsclip.extraction.dom.columns import Flags, Floats
from newsclip.extraction.dom.counts import Integers
from newsclip.options import Options

THRESHOLDS = {"tpr": 1.7, "etpr": 0.7, "setpr": 0.8}  # the paper's λ for each
MAX_PATH_LENGTH = 64  # tags compared, counted from the text; no real page needs more


@dataclass(frozen=True, slots=True)
class Histogram:
    runs: Integers  # the page's visible text nodes that are not blank
    raw: Floats
    smoothed: Floats  # the same as `raw` for a method that does not smooth
    threshold: float  # τ = λσ


def select(page: Page, method: str, options: Options) -> Selection:
    found, length = histogram(page, method, options), page.counts.length

    def block_means(values: Floats | Flags) -> Floats:
        weighted = np.bincount(found.runs, values, len(length)) * length
        per_block = page.columns.per_block
        return per_block(weighted) / np.maximum(per_block(length), 1)

    # A block goes with most of its text, so that no sentence loses its links.
    kept = block_means(found.smoothed >= found.threshold) >= 0.5
    scores = block_means(found.smoothed)
    return Selection(np.flatnonzero(kept).tolist(), scores.tolist())


def histogram(page: Page, method: str, options: Options) -> Histogram:
    runs = np.flatnonzero((page.counts.length > 0) & ~page.columns.run_hidden)
    lengths = page.counts.length[runs]
    paths = page.columns.node_path[page.columns.run_node[runs]]
    tpr, etpr = path_ratios(paths, lengths, page.counts.marks[runs])
    # ETPR is 0 on a path whose nodes are all alike, as in a one-paragraph article.
    long = tpr >= tpr.max(initial=0) / 3
    if lengths[long & (etpr == 0)].sum() >= lengths[long & (etpr > 0)].sum():
        method = "tpr"
    raw = smoothed = tpr if method == "tpr" else etpr
    if method == "setpr":
        nodes = [page.run_nodes[run] for run in runs]
        smoothed = smooth(raw, nodes, options.radius, options.alpha)
    factor = THRESHOLDS[method] if options.threshold is None else options.threshold
    threshold = factor * float(smoothed.std()) if len(runs) else 0.0
    return Histogram(runs, raw, smoothed, threshold)


def path_ratios(
    paths: Integers, lengths: Integers, marks: Integers
) -> tuple[Floats, Floats]:
    """Return the TPR and ETPR of each text node's path."""

    def mean(values: Integers | Floats) -> Floats:
        return np.bincount(paths, values)[paths] / np.bincount(paths)[paths]

    tpr, ppr = mean(lengths), mean(marks)
    deviations = np.sqrt(mean((lengths - tpr) ** 2) * mean((marks - ppr) ** 2))
    return tpr, tpr * ppr * deviations


def kernel(radius: int) -> Floats:
    weights = np.exp(-(np.arange(-radius, radius + 1) ** 2) / (2 * max(radius, 1) ** 2))
    return weights / float(weights.sum())


def smooth(values: Floats, nodes: list[Node], radius: int, alpha: float) -> Floats:
    """Smooth with a Gaussian, weighted by 1 / max(1, edit distance in tags) ** α."""
    if not 0 < 2 * radius < len(values):
        return values
    paths = [
        [up.tag for up in islice(node.lineage(), MAX_PATH_LENGTH)] for node in nodes
    ]
    shape = kernel(radius)
    smoothed: Floats = shape[radius] * values
    for offset in range(1, radius + 1):
        distances = [*map(Levenshtein.distance, paths, paths[offset:])]
        weights = shape[radius + offset] * np.maximum(distances, 1.0) ** -alpha
        smoothed[:-offset] += weights * values[offset:]
        smoothed[offset:] += weights * values[:-offset]
    smoothed[:radius], smoothed[-radius:] = values[:radius], values[-radius:]
    return smoothed
