"""The first stage's features. Each function yields one family, by name."""

import re
from collections import Counter
from collections.abc import Iterator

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
from newsclip.extraction.body.vocabulary import FOREIGN_GROUPS, NAME_GROUPS
from newsclip.extraction.dom import Headline, Page
from newsclip.extraction.dom.columns import Floats, running_total
from newsclip.extraction.dom.counts import STOPS, Integers
from newsclip.urls import host_of

Features = Iterator[tuple[str, ArrayLike]]

OPENED = 300  # letters of prose after the headline
STAMP_DIGITS = 5  # in a short line, they make a date or a time
COMPARED_OPENING = 40  # characters
BULK = 0.5  # of the page's prose
MIN_TITLE_LENGTH = 15  # letters
MAX_STANDFIRST = 700  # letters between the headline and the body
MAX_FRAMED = 3  # blocks beside a picture: a caption, a credit and a button

# What a block adds to the density of its ancestors. These were tuned on the corpus.
MAX_CREDIT = 1000  # letters
DOUBTED_CREDIT, PLAIN_CREDIT = 0.2, 0.01
ANCESTOR_CREDITS = (1, 0.4, 0.15)

# Tags that behave alike have one number, and kindred ones neighbouring numbers.
_KINDS = """p, blockquote, pre, td th, dd dt, li, h4 h5 h6, h3, h2, h1,
    figcaption figure, article, table, ul ol, header""".split(",")
_KIND = {tag: kind for kind, tags in enumerate(_KINDS, 1) for tag in tags.split()}
_ENDING = (
    dict.fromkeys(STOPS, 1)
    | dict.fromkeys("\"'”’»“」』", 2)
    | {")": 3, ":": 4, "：": 4, "]": 5, "…": 6}
)
_OPENING = (
    dict.fromkeys("\"'“„«»‘「『", 1)
    | dict.fromkeys("([（【", 2)
    | dict.fromkeys("■□▶▷►▸◆◇●○★☆※☞→➡👉*>©|", 3)
)
_SITE_NAME = re.compile(r"([^.]*)\.(?:(?:com?|org?|net?|ac|gov)\.)?[^.]*$|$")


class Measures:
    """What several families of features share."""

    def __init__(self, page: Page, layout: Layout, headline: Headline | None) -> None:
        self.page, self.layout, columns = page, layout, page.columns
        self.headline = headline or Headline("", range(0))
        self.heads = layout.holders(max(self.headline.blocks, default=0))  # its nodes
        kinds = np.array([_KIND.get(tag, 0) for tag in columns.tags])
        self.kind = kinds[columns.node_tag]  # of each node
        self.letters = columns.per_block(page.counts.length)
        self.digits = columns.per_block(page.counts.digits)
        self.link_share = share(layout.link_length, layout.length)
        self.is_title = (self.link_share > 0.99) & (layout.length >= MIN_TITLE_LENGTH)

        # Comments, dialogs and hidden text are often the longest prose on a page.
        apart = (layout.named["comments"] | layout.named["overlay"]) & ~self.heads
        doubted = columns.block_hidden | (layout.over_holders(apart) > 0)
        credit = layout.prose.clip(0, MAX_CREDIT) * np.where(doubted, DOUBTED_CREDIT, 1)
        credit += PLAIN_CREDIT * (layout.length - layout.link_length)
        density = np.zeros(len(self.kind))  # the prose close beneath each node
        for ancestor, weight in zip(layout.ancestors, ANCESTOR_CREDITS, strict=True):
            density += weight * np.bincount(ancestor, credit, len(density))
        self.density, self.core = share(density, density.max()), int(density.argmax())


def block_features(
    page: Page, layout: Layout, headline: Headline | None, description: str | None
) -> Features:
    measures = Measures(page, layout, headline)
    yield from _text(measures, description)
    for family in _links, _cues, _topic, _neighbours, _ancestors, _names, _groups:
        yield from family(measures)
    yield from _place(measures)


def _text(measures: Measures, description: str | None) -> Features:
    page, layout, texts = measures.page, measures.layout, measures.layout.texts
    columns, counts, letters = page.columns, page.counts, measures.letters
    yield "length", layout.length
    yield "plain length", layout.length - layout.link_length
    yield "runs", columns.per_block(counts.length > 0)
    yield "marks", share(columns.per_block(counts.marks), layout.length)
    yield "stops", columns.per_block(counts.stops)
    yield "capitals", share(columns.per_block(counts.capitals), letters)
    endings = ("…" if text.endswith("...") else text[-1:] for text in texts)
    yield "ending", [_ENDING.get(ending, 0) for ending in endings]
    yield "tag", measures.kind[layout.node]
    yield "hidden", columns.block_hidden
    yield "opening", [_OPENING.get(text[:1], 0) for text in texts]
    for name, tags in (("bold", ("b", "strong")), ("italics", ("i", "em"))):
        styled = columns.around(columns.has_tag(tags))[columns.run_node] > 0
        yield name, share(columns.per_block(counts.length * styled), letters)
    yield "digits", share(measures.digits, letters)
    repeats = Counter(texts)
    yield "repeats", [repeats[text] for text in texts]
    opening = (description or "")[:COMPARED_OPENING]
    yield "is description", [t.startswith(opening) for t in texts] if opening else -1


def _links(measures: Measures) -> Features:
    """Pointers lead to the site's other stories; a story's own links often leave it."""
    page, layout, columns = measures.page, measures.layout, measures.page.columns
    site = next(_SITE_NAME.finditer(host_of(page.base_url)[-80:]))[1] or ""
    is_inward = np.zeros(len(page.nodes))
    is_inward[columns.link_node] = [
        site in href[:60] if "//" in href[:8] else not href.startswith(("#", "mailto"))
        for href in (link.attributes["href"] for link in page.links)
    ]
    inward = page.counts.length * (columns.around(is_inward)[columns.run_node] > 0)
    has_link = layout.link_length > 0
    inward_share = share(columns.per_block(inward), measures.letters) * has_link
    yield "link share", measures.link_share
    yield "inward link share", inward_share
    last_runs = np.append(columns.block_start[1:], len(page.runs)) - 1
    yield "ends in link", columns.run_linked[last_runs] & has_link
    # An excerpt follows the linked title of its story.
    is_title = measures.is_title & (inward_share > 0)
    position = np.arange(len(is_title))
    title = np.maximum.accumulate(np.where(is_title, position, -100))
    yield "blocks since linked title", position - title
    titles, held = layout.per_node(is_title), layout.last - layout.first
    for level, node in enumerate(layout.ancestors[:2], 1):
        yield f"ancestor {level} linked titles", share(titles[node], held[node])


def _cues(measures: Measures) -> Features:
    page, layout, shown = measures.page, measures.layout, measures.headline.blocks
    cues, nearest = wording.count_cues(layout.texts), layout.ancestors[0]
    channels = cues[wording.CUES.index("channel")]
    channels *= layout.link_length > 0  # an invitation links to the network it names
    # Short lines of furniture that come after the first prose tend to close the story.
    start = shown.stop if shown else layout.first[measures.core]
    prose = running_total(layout.prose)
    closing = (prose[:-1] - prose[start] > OPENED) & (layout.length < PROSE_LENGTH)
    passed = ((cues > 0) & closing).cumsum(axis=1)
    for group, cue, before in zip(wording.CUES, cues, passed, strict=True):
        yield f"cue {group}", cue
        yield f"cues passed {group}", before
    yield "channels in core", channels[layout.blocks_of(measures.core)].sum() - channels
    # Lines that are parted by single breaks, or share a small box, are one notice.
    passage = np.cumsum([not block.continues for block in page.blocks])
    yield "lines in passage", np.bincount(passage)[passage]
    for name, groups in (("passage", passage), ("ancestor", nearest)):
        appeals = group_total(groups, cues[wording.CUES.index("appeal")] + channels)
        yield f"appeals in {name}", share(appeals, group_total(groups, layout.length))
    replies = group_total(nearest, cues[wording.CUES.index("discussion")])
    yield "replies in ancestor", share(replies, np.bincount(nearest)[nearest])
    stamp = (measures.digits >= STAMP_DIGITS) & (layout.length < 2 * PROSE_LENGTH)
    yield "stamps passed", (stamp & closing).cumsum()
    yield "stamps in ancestor", layout.per_node(stamp)[nearest]


def _topic(measures: Measures) -> Features:
    """A story uses the words of its headline; notices and other stories do not."""
    layout, prose = measures.layout, np.flatnonzero(measures.layout.prose)
    overlap = np.zeros(len(layout.node))
    texts = [layout.texts[block] for block in prose.tolist()]
    overlap[prose] = wording.headline_overlap(texts, measures.headline.text)
    overlap = share(overlap, overlap.max())
    yield "headline words", overlap
    best = np.zeros(len(measures.kind))
    np.maximum.at(best, layout.ancestors[0], overlap)
    yield "headline words in ancestor", best[layout.ancestors[0]]


def _neighbours(measures: Measures) -> Features:
    page, layout, columns = measures.page, measures.layout, measures.page.columns
    media = [node.index for node in page.media]
    passed = columns.node_start[media].searchsorted(columns.block_start, side="right")
    yield "media before", passed - shifted(passed, -1)
    has_media = columns.inside(np.bincount(media, minlength=len(page.nodes))) > 0
    is_small = layout.last - layout.first <= MAX_FRAMED
    yield "framed with media", layout.over_holders(has_media & is_small)
    opener = columns.run_node[columns.block_start]
    yield "elements before", opener - shifted(opener, -1)
    yield "link share +1", shifted(measures.link_share, 1)
    for by in (-1, 1):
        yield f"length {by:+}", shifted(layout.length, by)
        yield f"tag {by:+}", shifted(measures.kind[layout.node], by)
    for window in ((-4, 0), (1, 5)):
        yield f"prose {window}", window_total(layout.prose, window)
        linked = window_total(layout.link_length, window)
        yield f"link share {window}", share(linked, window_total(layout.length, window))


def _ancestors(measures: Measures) -> Features:
    layout = measures.layout
    length, linked, prose = map(
        layout.per_node, (layout.length, layout.link_length, layout.prose)
    )
    held, position = layout.last - layout.first, np.arange(len(layout.node))
    for level, node in enumerate(layout.ancestors, 1):
        yield f"ancestor {level} prose share", share(prose[node], prose[0])
        yield f"ancestor {level} link share", share(linked[node], length[node])
        yield f"ancestor {level} mean length", share(length[node], held[node])
        yield f"ancestor {level} density", measures.density[node]
    nearest = layout.ancestors[0]
    yield "blocks before in ancestor", position - layout.first[nearest]
    yield "blocks after in ancestor", layout.last[nearest] - position
    yield "ancestor opens with link", measures.link_share[layout.first[nearest]]
    yield "page prose", prose[0]


def _names(measures: Measures) -> Features:
    layout = measures.layout
    # A name on a wrapper of the whole story, such as "has-sidebar", says nothing.
    first, last = layout.first, layout.last
    local = (first > first[measures.core]) | (last < last[measures.core])
    # Nor does one that the bulk of the prose bears, paragraph by paragraph.
    prose = layout.per_node(layout.prose)
    is_minor = local & (group_total(layout.node_style, prose) <= BULK * prose[0])
    marked = {
        f"name {group}": layout.named[group]
        & (~measures.heads if group in FOREIGN_GROUPS else is_minor)
        for group in NAME_GROUPS
    }
    marked |= {f"in {t}": (measures.kind == _KIND[t]) & local for t in ("ul", "header")}
    marked["wrappers named body"] = layout.named["body"] & ~local
    marked["depth below core's holder"] = local
    yield from ((name, layout.over_holders(nodes)) for name, nodes in marked.items())
    yield "height of core's holder", (~local).sum() - layout.over_holders(~local)


def _groups(measures: Measures) -> Features:
    layout, linked = measures.layout, measures.layout.link_length
    siblings = layout.ancestors[0] * len(_KIND) + measures.kind[layout.node]
    for name, groups in (
        ("tag path", layout.tag_path),
        ("class path", layout.class_path),
        ("siblings", siblings),
    ):
        size, length = np.bincount(groups)[groups], group_total(groups, layout.length)
        prose = group_total(groups, layout.prose)
        yield f"{name} size", size
        yield f"{name} mean length", length / size
        yield f"{name} prose", share(prose, prose.max())
        yield f"{name} link share", share(group_total(groups, linked), length)
    # Comments and teasers repeat one small wrapper many times; a body seldom does.
    opens_wrapper = layout.ancestors[0] != shifted(layout.ancestors[0], -1)
    yield "class path spread", group_total(layout.class_path, opens_wrapper)


def _place(measures: Measures) -> Features:
    layout = measures.layout
    position, prose = np.arange(len(layout.node)), running_total(layout.prose)
    before, total = prose[:-1], prose[-1]
    start, stop = layout.first[measures.core], layout.last[measures.core]
    yield "prose before", share(before, total)
    yield "blocks past core", position - position.clip(start, stop - 1)
    yield "prose past core", share(before - before.clip(*prose[[start, stop]]), total)

    at, holders = max(measures.headline.blocks, default=0), measures.heads
    # The prose of the smallest node that holds both the block and the headline.
    common = layout.over_holders(holders) - 1
    node_prose = layout.per_node(layout.prose)[holders]
    linked = running_total(layout.link_length)
    rivals = running_total(measures.kind[layout.node] == measures.kind[layout.node[at]])
    is_article = measures.kind == _KIND["article"]
    own = is_article & holders
    if not own.any():  # the story's `article` may open below its headline
        below = is_article & (layout.first > at) & (layout.per_node(layout.prose) > 0)
        opening = layout.first[below][:1]
        is_next = (prose[opening] - prose[at] < MAX_STANDFIRST).any()
        if is_next and not measures.is_title[opening[0] :][:2].any():
            own = below & (layout.first == opening)
    from_headline: dict[str, Floats | Integers] = {
        "blocks from headline": position - at,
        "prose from headline": before - prose[at],
        "links from headline": linked[:-1] - linked[at],
        "rival headlines between": rivals[1:] - rivals[at + 1],
        "prose around with headline": share(node_prose[common], total),
        "prose nearer to headline": share(np.append(node_prose, 0)[common + 1], total),
        "in another article": layout.over_holders(is_article & ~own),
        "outside headline's article": own.sum() - layout.over_holders(own),
    }
    for name, values in from_headline.items():
        yield name, values if measures.headline.blocks else np.nan
