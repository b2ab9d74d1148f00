"""The paper's method against numbers worked out on paper."""

import numpy as np
import pytest

from newsclip import Options, extract
from newsclip.extraction.body.pathratio import histogram, kernel, path_ratios, smooth
from newsclip.extraction.dom import parse


def test_ratios():
    tpr, etpr = path_ratios(
        np.array([0, 1, 0]), np.array([400, 9, 245]), np.array([7, 1, 3])
    )
    assert tpr.tolist() == [322.5, 9, 322.5]
    # TPR 322.5 × PPR 5 × σ of lengths 77.5 × σ of marks 2; a path with one node has no deviation
    assert etpr.tolist() == [249_937.5, 0, 249_937.5]


def test_kernel():
    assert kernel(1) == pytest.approx([0.2741, 0.4519, 0.2741], abs=1e-4)
    assert kernel(0).tolist() == [1]


@pytest.mark.parametrize(("alpha", "far_weight"), [(0, 1), (1, 1 / 3), (2, 1 / 9)])
def test_smoothing_is_weighted_by_the_distance_between_paths(alpha, far_weight):
    # body/p is 1 tag from body/p/a, which is 3 tags from body/div/ul/li.
    page = parse(
        "<p>one<a>two</a></p><div><ul><li>three</li></ul></div>", None, Options()
    )
    smoothed = smooth(np.array([100.0, 10, 60]), page.run_nodes, radius=1, alpha=alpha)
    assert smoothed == pytest.approx(
        [100, 27.41 + 4.519 + far_weight * 16.446, 60], abs=0.01
    )


def test_threshold_is_lambda_times_the_deviation():
    page = parse(f"<p>{'x' * 30}</p><div>{'y' * 10}</div>", None, Options())
    assert histogram(page, "tpr", Options()).threshold == pytest.approx(1.7 * 10)
    assert histogram(page, "tpr", Options(threshold=0.5)).threshold == pytest.approx(5)


def test_a_node_at_the_threshold_is_kept():
    html = f"<p>{'x' * 30}</p><div>{'y' * 10}</div>"
    assert (
        extract(html, method="tpr", options=Options(threshold=1)).text
        == f"{'x' * 30}\n\n{'y' * 10}"
    )
    assert extract(html, method="tpr", options=Options(threshold=1.01)).text == "x" * 30


def test_a_paragraph_keeps_its_links():
    html = (
        '<ul><li>Home</li><li>News</li></ul><p>The council met on Monday, as <a href="/a">planned</a>, and voted.</p>'
        "<p>Nobody, it seems, objected; the meeting, a short one, closed at nine.</p>"
    )
    assert extract(html, method="etpr").text.startswith(
        "The council met on Monday, as planned, and voted."
    )
