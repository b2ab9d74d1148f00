"""The pictures and videos that belong to the article, each with its caption and its place."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from newsclip.extraction.body.captions import caption_blocks, caption_text
from newsclip.extraction.body.images import (
    PICTURE_TAGS,
    SKIPPED_SIDE,
    ImageClass,
    classify,
    size_of,
    source_of,
)
from newsclip.extraction.dom import Node, Page, clean_text
from newsclip.options import Options
from newsclip.urls import is_hosted_on

LEAST_AREA = (
    20_000  # pixels; Clearly's medium image. Anything smaller is an icon or a portrait.
)
LEAST_LEAD_WIDTH = (
    300  # a narrower picture above the body, with no caption, is a portrait or a badge
)
FARTHEST_ABOVE = 6  # blocks between a lead picture and the headline below it
LEAST_FILE_NAME = (
    18  # characters; shorter ones, such as "original.jpg", tell no pictures apart
)
FARTHEST_FRAME = 12  # ancestors

_FOREIGN_NAME = re.compile(
    r"related|recommend|promo|teaser|avatar|author|byline|share|social|newsletter|sponsor|advert|banner"
    r"|logo|emoji|smiley|(?<![a-z])(?:icon|ads?)(?![a-z])"
)
_ORNAMENT_FILE = re.compile(
    r"\.svg$|(?:(?<![a-zA-Z])(?:icon|logo)|Icon|Logo)s?(?![a-z])"
)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Figure:
    position: int  # it stands before the block with this index
    url: str
    is_video: bool
    caption: str | None
    alt: str | None
    caption_blocks: Sequence[int]


def find_figures(
    page: Page, body: Sequence[int], start: int, options: Options
) -> list[Figure]:
    """`start` is the first block of the article: its headline, or else its body."""
    if not body:
        return []
    first_run, last_block = (
        page.blocks[min(start, body[0])].start,
        page.blocks[body[-1]],
    )
    holder = last_block.node.parent or last_block.node
    opener = page.blocks[body[0]].node.parent or holder
    above = _above_headline(page, start)
    figures: dict[str, Figure] = {}
    for node in page.media:
        in_reach = first_run < node.start < last_block.end or (
            # A picture may also open or close the body.
            (
                node.start <= first_run
                and opener.tag != "body"
                and opener.contains(node)
                and node.start == first_run
            )
            or (node.start == last_block.end and holder.contains(node))
            or (node.index in above and classify(node, ()) is ImageClass.LARGE)
        )
        if (
            in_reach
            and not node.hidden
            and (figure := _figure(page, node, body, options))
        ):
            figures.setdefault(figure.url, figure)
    return _without_previews(list(figures.values()))


def _without_previews(figures: list[Figure]) -> list[Figure]:
    """One file twice in one place, in two sizes, is a picture and the blur shown while it loads."""
    kept: dict[tuple[int, str], Figure] = {}
    for figure in figures:
        name = figure.url.rpartition("/")[2]
        kept.setdefault(
            (figure.position, name if len(name) >= LEAST_FILE_NAME else figure.url),
            figure,
        )
    return list(kept.values())


def _above_headline(page: Page, headline: int) -> range:
    """The indexes of the nodes that open the story's `article`, if its headline follows closely."""
    if headline < len(page.blocks):
        heading = page.blocks[headline].node
        for node in islice(heading.lineage(), FARTHEST_FRAME):
            if (
                node.tag == "article"
                and headline - page.position_of(node) <= FARTHEST_ABOVE
            ):
                return range(node.index, heading.index)
    return range(0)


def _figure(
    page: Page, node: Node, body: Sequence[int], options: Options
) -> Figure | None:
    wrappers = list(_wrappers(page, node, body))
    if any(_is_foreign(wrapper) for wrapper in wrappers):
        return None
    is_video = node.tag not in PICTURE_TAGS
    url = _video_url(page, node, options) if is_video else page.resolve(source_of(node))
    if url is None:
        return None
    position, captioning = page.position_of(node), caption_blocks(page, wrappers)
    opener = page.blocks[body[0]].node
    leads = position <= body[0] and not (opener.parent or opener).contains(node)
    if not is_video and (
        is_hosted_on(url, options.blocked_hosts)
        or not _illustrates(node, url, captioned=bool(captioning), leads=leads)
    ):
        return None
    alt = clean_text(node.attributes.get("alt", "")) or None
    return Figure(
        position, url, is_video, caption_text(page, captioning), alt, captioning
    )


def _wrappers(page: Page, node: Node, body: Sequence[int]) -> Iterator[Node]:
    """The node and those of its ancestors that hold none of the body."""
    for ancestor in islice(node.lineage(), FARTHEST_FRAME):
        blocks = page.blocks_of(ancestor)
        if bisect_left(body, blocks.start) < bisect_left(body, blocks.stop):
            return
        yield ancestor


def _is_foreign(wrapper: Node) -> bool:
    if wrapper.tag == "a":
        # A picture that links to another page advertises it; one that links to itself enlarges.
        target = wrapper.attributes.get("href", "#")
        framed = wrapper.parent is not None and (
            wrapper.parent.tag == "figure" or "caption" in wrapper.parent.label
        )
        return not (
            framed
            or target.startswith(("#", "javascript:"))
            or _PICTURE_FILE.search(target)
        )
    return (
        wrapper.tag in ("nav", "aside", "footer")
        or _FOREIGN_NAME.search(wrapper.label[:120]) is not None
    )


def _illustrates(image: Node, url: str, *, captioned: bool, leads: bool) -> bool:
    """Whether a picture is more than an icon, a portrait or a counting pixel."""
    size = size_of(image)
    if size is not None and max(size) <= SKIPPED_SIDE:
        # Lazy loaders size their placeholder, and fluid layouts give a size of 0.
        in_picture = image.parent is not None and image.parent.tag in (
            "picture",
            "source",
        )
        if source_of(image) == image.attributes.get("src") and not in_picture:
            return False
        size = None
    if size is None:
        return captioned or not _ORNAMENT_FILE.search(urlsplit(url).path)
    width, height = size
    if captioned:
        # Beside a `srcset`, the size may give only the shape.
        return width * height >= LEAST_AREA or (
            width > height and "srcset" in image.attributes
        )
    return width * height >= LEAST_AREA and (width >= LEAST_LEAD_WIDTH or not leads)


def _video_url(page: Page, node: Node, options: Options) -> str | None:
    sources = (node.attributes.get(name) for name in ("data-src", "src", "data"))
    return next(
        (
            url
            for url in map(page.resolve, sources)
            if is_hosted_on(url, options.video_hosts)
        ),
        None,
    )
