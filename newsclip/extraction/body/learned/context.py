"""The second stage's features: what the first made of the blocks around each block."""

import numpy as np

from newsclip.extraction.body.learned.features import Features
from newsclip.extraction.body.learned.layout import (
    Layout,
    group_total,
    share,
    shifted,
    window_total,
)
from newsclip.extraction.dom.columns import Floats, running_total

SURE = 0.6  # the probability above which a block anchors its neighbours
BULK_OF_BODY = 0.8
OPENING = 400  # letters into the body, past any standfirst


def context_features(layout: Layout, probabilities: Floats) -> Features:
    length, body = layout.length, layout.length * probabilities
    total = body.sum()
    yield "probability", probabilities
    yield "best probability", probabilities.max()
    yield "body length", total
    for by in (-1, 1):
        yield f"probability {by:+}", shifted(probabilities, by)
    for window in ((-6, 0), (1, 7)):
        nearby = share(window_total(body, window), window_total(length, window))
        yield f"probability {window}", nearby

    for name, groups in (
        ("tag path", layout.tag_path),
        ("class path", layout.class_path),
        ("style", layout.style),
        ("element", layout.node_style[layout.node]),
    ):
        others = group_total(groups, body) - body
        yield f"{name} probability", share(others, group_total(groups, length) - length)
        yield f"{name} body share", share(others, total)
    node_body, node_length = layout.per_node(body), layout.per_node(length)
    for level, node in enumerate(layout.ancestors, 1):
        others = share(node_body[node] - body, node_length[node] - length)
        yield f"ancestor {level} probability", others
        yield f"ancestor {level} body share", share(node_body[node], total)
    depth = layout.over_holders(node_body < BULK_OF_BODY * total)
    yield "depth below body's holder", depth
    yield "depth below body's own", depth - share((depth * body).sum(), total)

    before, other = running_total(body), running_total(length - body)[:-1]
    yield "body share before", share(before[:-1], total)
    yield "body after", total - before[1:]
    yield "body before", before[:-1]
    opening = int(before[1:-1].searchsorted(min(total / 4, OPENING)))
    yield "other text from body's opening", other - other[opening]
    yield "in style of body's opening", layout.class_path == layout.class_path[opening]
    holders = layout.holders(opening)
    yield "height of opening's holder", holders.sum() - layout.over_holders(holders)

    position, sure = np.arange(len(body)), np.flatnonzero(probabilities > SURE)
    anchors = np.concatenate([[np.nan], sure, [np.nan]])
    yield "blocks since sure", position - anchors[sure.searchsorted(position)]
    yield "blocks until sure", anchors[sure.searchsorted(position + 1) + 1] - position
