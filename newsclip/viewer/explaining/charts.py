"""The paper's histogram as SVG paths, one unit wide for each column and `HEIGHT` high."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.pathratio import histogram
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Floats
from newsclip.options import Options

HEIGHT = 100
MOST_COLUMNS = 1200  # about a screen's width; beyond it a column shows the highest of its text nodes


@dataclass(frozen=True, slots=True)
class Chart:
    method: str
    nodes: int
    columns: int
    top: float
    threshold: float
    threshold_y: float
    raw: str
    smoothed: str | None
    body: str  # a strip under the text nodes that the story's own method kept


def chart_of(page: Page, method: str, kept: Collection[int], options: Options) -> Chart:
    found = histogram(page, method, options)
    count = len(found.runs)
    starts = np.arange(0, count, max(1, -(-count // MOST_COLUMNS)))
    top = max(float(found.raw.max(initial=0)), found.threshold) or 1.0
    in_body = np.zeros(len(page.runs))
    for index in kept:
        in_body[page.blocks[index].start : page.blocks[index].end] = 1

    def peaks(values: Floats) -> list[float]:
        return np.maximum.reduceat(values, starts).tolist() if count else []

    def heights(values: Floats) -> list[str]:
        return [f"{HEIGHT * (1 - peak / top):.1f}" for peak in peaks(values)]

    line = " ".join(f"{x + 0.5},{y}" for x, y in enumerate(heights(found.smoothed)))
    return Chart(
        method=method,
        nodes=count,
        columns=max(len(starts), 1),
        top=top,
        threshold=found.threshold,
        threshold_y=round(HEIGHT * (1 - found.threshold / top), 1),
        raw=f"M0,{HEIGHT}{''.join(f'V{y}h1' for y in heights(found.raw))}V{HEIGHT}z",
        smoothed=line if method == "setpr" else None,
        body="".join(
            f"M{x},{HEIGHT + 3}h1v4h-1z"
            for x, on in enumerate(peaks(in_body[found.runs]))
            if on
        ),
    )
