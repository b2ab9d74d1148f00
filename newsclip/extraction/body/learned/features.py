"""The first stage's features. Each function yields one family, by name."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from newsclip.extraction.body.learned import wording
from newsclip.extraction.body.learned.layout import (
    PROSE_LENGTH,
    Layout,
    group_total,
    share,
    shifted,
    window_total,
)
from newsclip.extraction.body.vocabulary import NAME_GROUPS
from newsclip.extraction.dom import Headline, Page
from newsclip.extraction.dom.columns import Floats, running_total
from newsclip.extraction.dom.counts import STOPS, Integers

Features = Iterator[tuple[str, ArrayLike]]

OPENED = 300  # letters of prose after the headline
STAMP_DIGITS = 5  # in a short line, they make a date or a time
COMPARED_OPENING = 40  # characters
MAX_FRAMED = 3  # blocks beside a picture: a caption, a credit and a button

# What a block adds to the density of its ancestors. These were tuned on the corpus.
MAX_CREDIT = 1000  # letters
DOUBTFUL_CREDIT, PLAIN_CREDIT = 0.2, 0.01
ANCESTOR_CREDITS = (1, 0.4, 0.15)

# Tags that behave alike have one number, and kindred ones neighbouring numbers.
_KINDS = """p, blockquote, pre, td th, dd dt, li, h4 h5 h6, h3, h2, h1,
    figcaption figure, article, table, ul ol, b strong, i em""".split(",")
_KIND = {tag: kind for kind, tags in enumerate(_KINDS, 1) for tag in tags.split()}
_ENDING = (
    dict.fromkeys(STOPS, 1)
    | dict.fromkeys("\"'”’»“」』", 2)
    | {")": 3, ":": 4, "：": 4, "]": 5, "…": 6}
)


@dataclass(frozen=True, slots=True)
class Measures:
    """What several families of features share."""

    page: Page
    layout: Layout
    kind: Integers  # of each node
    prose: Floats  # the plain length of each block that has enough of it
    density: Floats  # of each node: the prose close beneath it, the best being 1
    core: int  # the node of highest density


def block_features(
    page: Page,
    layout: Layout,
    headline: Headline | None,
    description: str | None,
) -> Features:
    measures = _measure(page, layout)
    yield from _text(measures, description)
    yield from _cues(measures, headline)
    yield from _topic(measures, headline)
    yield from _neighbours(measures)
    yield from _ancestors(measures)
    yield from _names(measures)
    yield from _groups(measures)
    yield from _place(measures, headline)


def _measure(page: Page, layout: Layout) -> Measures:
    columns = page.columns
    kind = np.array([_KIND.get(tag, 0) for tag in columns.tags])[columns.node_tag]
    plain, prose = layout.length - layout.link_length, layout.prose
    # Comments and hidden text are often the longest prose on a page.
    doubtful = columns.block_hidden | (
        layout.over_holders(layout.named["comments"]) > 0
    )
    credit = np.minimum(prose, MAX_CREDIT) * np.where(doubtful, DOUBTFUL_CREDIT, 1)
    credit += PLAIN_CREDIT * plain
    density = np.zeros(len(kind))
    for ancestor, weight in zip(layout.ancestors, ANCESTOR_CREDITS, strict=True):
        density += weight * np.bincount(ancestor, credit, len(kind))
    return Measures(
        page, layout, kind, prose, share(density, density.max()), int(density.argmax())
    )


def _text(measures: Measures, description: str | None) -> Features:
    page, layout, texts = measures.page, measures.layout, measures.layout.texts
    columns, counts = page.columns, page.counts
    letters = columns.per_block(counts.length)
    yield "length", layout.length
    yield "plain length", layout.length - layout.link_length
    yield "link share", share(layout.link_length, layout.length)
    yield "runs", columns.per_block(counts.length > 0)
    yield "marks", share(columns.per_block(counts.marks), layout.length)
    yield "stops", columns.per_block(counts.stops)
    yield "capitals", share(columns.per_block(counts.capitals), letters)
    endings = ("…" if text.endswith("...") else text[-1:] for text in texts)
    yield "ending", [_ENDING.get(ending, 0) for ending in endings]
    yield "tag", measures.kind[layout.node]
    yield "hidden", columns.block_hidden
    opener = measures.kind[columns.run_node[columns.block_start]]
    yield "opens in bold", opener == _KIND["b"]
    yield "opens in italics", opener == _KIND["i"]
    last_runs = np.append(columns.block_start[1:], len(page.runs)) - 1
    yield "ends in link", columns.run_linked[last_runs]
    yield "digits", share(columns.per_block(counts.digits), letters)
    repeats = Counter(texts)
    yield "repeats", [repeats[text] for text in texts]
    opening = (description or "")[:COMPARED_OPENING]
    yield "is description", [t.startswith(opening) for t in texts] if opening else -1


def _cues(measures: Measures, headline: Headline | None) -> Features:
    page, layout = measures.page, measures.layout
    cues = wording.find_cues(
        layout.texts, page.columns.per_block(page.counts.unspaced) > 0
    )
    # Short lines of furniture that come after the first prose tend to close the story.
    start = layout.first[measures.core]
    start = headline.blocks.stop if headline and headline.blocks else start
    prose = running_total(measures.prose)
    closing = (prose[:-1] - prose[start] > OPENED) & (layout.length < PROSE_LENGTH)
    for group, cue in zip(wording.CUES, cues, strict=True):
        yield f"cue {group}", cue
        yield f"cues passed {group}", (cue & closing).cumsum()
    digits = page.columns.per_block(page.counts.digits)
    stamp = (digits >= STAMP_DIGITS) & (layout.length < 2 * PROSE_LENGTH)
    yield "stamps passed", (stamp & closing).cumsum()
    yield "stamps in ancestor", layout.per_node(stamp)[layout.ancestors[0]]


def _topic(measures: Measures, headline: Headline | None) -> Features:
    """A story uses the words of its headline; notices and other stories do not."""
    layout, prose = measures.layout, np.flatnonzero(measures.prose)
    overlap = np.zeros(len(layout.node))
    texts = [layout.texts[block] for block in prose.tolist()]
    overlap[prose] = wording.headline_overlap(texts, headline.text if headline else "")
    overlap = share(overlap, overlap.max())
    yield "headline words", overlap
    best = np.zeros(len(measures.kind))
    np.maximum.at(best, layout.ancestors[0], overlap)
    yield "headline words in ancestor", best[layout.ancestors[0]]


def _neighbours(measures: Measures) -> Features:
    page, layout, columns = measures.page, measures.layout, measures.page.columns
    link_share = share(layout.link_length, layout.length)
    media = [node.index for node in page.media]
    passed = columns.node_start[media].searchsorted(columns.block_start, side="right")
    yield "media before", passed - shifted(passed, -1)
    has_media = columns.inside(np.bincount(media, minlength=len(page.nodes))) > 0
    is_small = layout.last - layout.first <= MAX_FRAMED
    yield "framed with media", layout.over_holders(has_media & is_small)
    opener = columns.run_node[columns.block_start]
    yield "elements before", opener - shifted(opener, -1)
    for by in (-1, 1):
        yield f"length {by:+}", shifted(layout.length, by)
        yield f"link share {by:+}", shifted(link_share, by)
        yield f"tag {by:+}", shifted(measures.kind[layout.node], by)
    for window in ((-4, 0), (1, 5)):
        yield f"prose {window}", window_total(measures.prose, window)
        linked = window_total(layout.link_length, window)
        yield f"link share {window}", share(linked, window_total(layout.length, window))


def _ancestors(measures: Measures) -> Features:
    layout = measures.layout
    length, linked, prose = map(
        layout.per_node, (layout.length, layout.link_length, measures.prose)
    )
    link_share = share(layout.link_length, layout.length)
    held, position = layout.last - layout.first, np.arange(len(layout.node))
    for level, node in enumerate(layout.ancestors, 1):
        yield f"ancestor {level} prose share", share(prose[node], prose[0])
        yield f"ancestor {level} link share", share(linked[node], length[node])
        yield f"ancestor {level} mean length", share(length[node], held[node])
        yield f"ancestor {level} density", measures.density[node]
    nearest = layout.ancestors[0]
    yield "blocks before in ancestor", position - layout.first[nearest]
    yield "blocks after in ancestor", layout.last[nearest] - position
    yield "ancestor opens with link", link_share[layout.first[nearest]]
    yield "page prose", prose[0]


def _names(measures: Measures) -> Features:
    layout = measures.layout
    # A name on a wrapper of the whole story, such as "has-sidebar", says nothing.
    first, last = layout.first, layout.last
    local = (first > first[measures.core]) | (last < last[measures.core])
    for group in NAME_GROUPS:
        yield f"name {group}", layout.over_holders(layout.named[group] & local)
    yield "wrappers named body", layout.over_holders(layout.named["body"] & ~local)
    for name, kind in (("table", _KIND["table"]), ("list", _KIND["ul"])):
        yield f"in local {name}", layout.over_holders((measures.kind == kind) & local)
    yield "depth below core's holder", layout.over_holders(local)
    yield "height of core's holder", (~local).sum() - layout.over_holders(~local)


def _groups(measures: Measures) -> Features:
    layout = measures.layout
    linked = layout.link_length
    siblings = layout.ancestors[0] * len(_KIND) + measures.kind[layout.node]
    for name, groups in (
        ("tag path", layout.tag_path),
        ("class path", layout.class_path),
        ("siblings", siblings),
    ):
        size, length = np.bincount(groups)[groups], group_total(groups, layout.length)
        prose = group_total(groups, measures.prose)
        yield f"{name} size", size
        yield f"{name} mean length", length / size
        yield f"{name} prose", share(prose, prose.max())
        yield f"{name} link share", share(group_total(groups, linked), length)
    nearest = layout.ancestors[0]
    # Comments and teasers repeat one small wrapper many times; a body seldom does.
    opens_wrapper = nearest != shifted(nearest, -1)
    yield "class path spread", group_total(layout.class_path, opens_wrapper)


def _place(measures: Measures, headline: Headline | None) -> Features:
    layout = measures.layout
    position, prose = np.arange(len(layout.node)), running_total(measures.prose)
    before, total = prose[:-1], prose[-1]
    start, stop = layout.first[measures.core], layout.last[measures.core]
    yield "prose before", share(before, total)
    yield "blocks past core", position - position.clip(start, stop - 1)
    yield "prose past core", share(before - before.clip(*prose[[start, stop]]), total)

    shown = headline is not None and bool(headline.blocks)
    at = headline.blocks[-1] if headline and shown else 0
    holders = layout.holders(at)
    # The prose of the smallest node that holds both the block and the headline.
    common = layout.over_holders(holders) - 1
    node_prose = layout.per_node(measures.prose)[holders]
    linked = running_total(layout.link_length)
    rivals = running_total(measures.kind[layout.node] == measures.kind[layout.node[at]])
    is_article = measures.kind == _KIND["article"]
    own = is_article & holders
    from_headline: dict[str, Floats | Integers] = {
        "blocks from headline": position - at,
        "prose from headline": before - prose[at],
        "links from headline": linked[:-1] - linked[at],
        "rival headlines between": rivals[1:] - rivals[at + 1],
        "prose around with headline": share(node_prose[common], total),
        "prose nearer to headline": share(np.append(node_prose, 0)[common + 1], total),
        "in another article": layout.over_holders(is_article & ~holders),
        "outside headline's article": own.sum() - layout.over_holders(own),
    }
    for name, values in from_headline.items():
        yield name, values if shown else np.nan
