"""What the second stage adds: the first stage's view of the blocks around each block."""

import numpy as np

from newsclip.extraction.body.learned.features import Features
from newsclip.extraction.body.learned.layout import (
    Layout,
    group_total,
    share,
    shifted,
    window_totals,
)
from newsclip.extraction.dom.columns import Floats, running_total

SURE = 0.6  # the chance above which a block anchors its neighbours
MOST_OF_BODY = 0.8
OPENING = 400  # letters into the body, past any standfirst
WINDOWS = ((-4, 0), (1, 5), (-12, 0), (1, 13))


def describe_context(layout: Layout, chances: Floats) -> Features:
    length, mass = layout.length, layout.length * chances
    total, position = mass.sum(), np.arange(len(chances))
    yield "chance", chances
    yield "best chance", chances.max()
    yield "body length", total
    for by in (-1, 1):
        yield f"chance {by:+}", shifted(chances, by)
    for (start, stop), (body, text) in zip(
        WINDOWS, window_totals([mass, length], WINDOWS), strict=True
    ):
        yield f"chance {start:+} to {stop:+}", share(body, text)

    for name, groups in (
        ("tag path", layout.tag_path),
        ("class path", layout.class_path),
        ("style", layout.style),
    ):
        others = group_total(groups, mass) - mass
        yield f"{name} chance", share(others, group_total(groups, length) - length)
        yield f"{name} body share", share(others, total)
    node_mass, node_length = layout.per_node(mass), layout.per_node(length)
    for level, node in enumerate(layout.ancestors, 1):
        yield (
            f"ancestor {level} chance",
            share(node_mass[node] - mass, node_length[node] - length),
        )
        yield f"ancestor {level} body share", share(node_mass[node], total)
    holds_body = node_mass >= MOST_OF_BODY * total
    yield "depth below body's holder", (depth := layout.over_holders(~holds_body))
    yield "depth below body's own", depth - share((depth * mass).sum(), total)

    body_before, other_before = running_total(mass), running_total(length - mass)
    yield "body share before", share(body_before[:-1], total)
    yield "body after", total - body_before[1:]
    yield "body before", body_before[:-1]
    middle = min(int(np.searchsorted(body_before[1:], total / 2)), position[-1])
    yield "other text from body's middle", other_before[:-1] - other_before[middle]
    opening = min(
        int(np.searchsorted(body_before[1:], min(total / 4, OPENING))), position[-1]
    )
    yield "other text from body's opening", other_before[:-1] - other_before[opening]
    yield "in style of body's opening", layout.class_path == layout.class_path[opening]
    holders = layout.holders(opening)
    yield "height of opening's holder", holders.sum() - layout.over_holders(holders)
    sure = chances > SURE
    previous = np.maximum.accumulate(np.where(sure, position, -1))
    following = np.minimum.accumulate(np.where(sure, position, len(sure))[::-1])[::-1]
    previous, following = (
        np.append(-1, previous[:-1]),
        np.append(following[1:], len(sure)),
    )
    yield "blocks since sure", np.where(previous < 0, np.nan, position - previous)
    yield (
        "blocks until sure",
        np.where(following == len(sure), np.nan, following - position),
    )
