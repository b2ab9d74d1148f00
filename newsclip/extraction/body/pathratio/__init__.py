"""Wu, Li, Hu and Wu, "Web News Extraction via Path Ratios", CIKM 2013."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.pathratio.ratios import path_ratios
from newsclip.extraction.body.pathratio.smoothing import smooth
from newsclip.extraction.dom import Page, Selection
from newsclip.extraction.dom.columns import Floats
from newsclip.extraction.dom.counts import Integers
from newsclip.options import Options

__all__ = ["THRESHOLDS", "Histogram", "histogram", "path_ratios", "select"]

THRESHOLDS = {"tpr": 1.7, "etpr": 0.7, "setpr": 0.8}  # the paper's λ for each


@dataclass(frozen=True, slots=True)
class Histogram:
    runs: Integers  # the page's visible text nodes that are not blank
    raw: Floats
    smoothed: Floats  # the same as `raw` for a method that does not smooth
    threshold: float  # τ = λσ


def histogram(page: Page, method: str, options: Options) -> Histogram:
    runs = np.flatnonzero((page.counts.length > 0) & ~page.columns.run_hidden)
    paths = page.columns.node_path[page.columns.run_node[runs]]
    tpr, etpr = path_ratios(paths, page.counts.length[runs], page.counts.marks[runs])
    if method != "tpr" and _is_blind(etpr, tpr, page.counts.length[runs]):
        method = "tpr"
    raw = tpr if method == "tpr" else etpr
    smoothed = raw
    if method == "setpr":
        smoothed = smooth(
            raw, [page.run_nodes[run] for run in runs], options.radius, options.alpha
        )
    factor = THRESHOLDS[method] if options.threshold is None else options.threshold
    threshold = factor * float(smoothed.std()) if len(runs) else 0.0
    return Histogram(runs, raw, smoothed, threshold)


def select(page: Page, method: str, options: Options) -> Selection:
    found = histogram(page, method, options)
    length = page.counts.length
    scores = np.zeros(len(page.runs))
    scores[found.runs] = found.smoothed
    passing = np.zeros(len(page.runs), bool)
    passing[found.runs] = found.smoothed >= found.threshold

    # A block goes with most of its text, so that no sentence loses its links or its emphasis.
    block_length = np.maximum(page.columns.per_block(length), 1)
    kept = np.flatnonzero(
        page.columns.per_block(length * passing) / block_length >= 0.5
    )
    return Selection(
        kept.tolist(), (page.columns.per_block(scores * length) / block_length).tolist()
    )


def _is_blind(etpr: Floats, tpr: Floats, lengths: Integers) -> bool:
    """ETPR is 0 on a path whose nodes are all alike, or that has only one, as in a one-paragraph article.

    It is blind when such paths hold more of the long text nodes' text than all others do.
    """
    long = tpr >= tpr.max(initial=0) / 3
    return bool(lengths[long & (etpr == 0)].sum() >= lengths[long & (etpr > 0)].sum())
