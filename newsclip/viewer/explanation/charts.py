"""The paper's histogram, scaled for drawing."""

from collections.abc import Collection

import numpy as np

from newsclip.extraction.body.pathratio import histogram
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Floats
from newsclip.options import Options

MAX_COLUMNS = 1200  # about a screen's width; past it, a column shows its highest node


def chart_of(
    page: Page, method: str, kept: Collection[int], options: Options
) -> dict[str, object]:
    """Heights are SVG coordinates: 0 is the top and 100 the axis."""
    found = histogram(page, method, options)
    count = len(found.runs)
    starts = np.arange(0, count, 1 + count // MAX_COLUMNS)
    top = max(float(found.raw.max(initial=0)), found.threshold) or 1.0
    in_body = np.zeros(len(page.runs))
    for index in kept:
        in_body[page.blocks[index].start : page.blocks[index].end] = top

    def heights(values: Floats) -> list[float]:
        peaks = np.maximum.reduceat(values, starts).tolist() if count else []
        return [round(100 * (1 - peak / top), 1) for peak in peaks]

    return {
        "method": method,
        "nodes": count,
        "top": top,
        "threshold": found.threshold,
        "raw": heights(found.raw),
        "smoothed": heights(found.smoothed) if method == "setpr" else None,
        "in_body": [height == 0 for height in heights(in_body[found.runs])],
    }
