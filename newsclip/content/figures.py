"""The pictures and videos that belong to the article, each with its caption and its place."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from newsclip.content.cleanup import is_caption
from newsclip.content.images import PICTURE_TAGS, SKIPPED_SIDE, size_of, source_of
from newsclip.options import Options
from newsclip.page import Node, Page, clean_text
from newsclip.urls import is_hosted_on

LEAST_AREA = 20_000  # pixels; Clearly's medium image. Anything smaller is an icon or a portrait.
MOST_FRAME_BLOCKS = 4  # a caption, a credit and a button or two
MOST_CAPTION_LENGTH = 600
FARTHEST_FRAME = 12  # ancestors

_FOREIGN_NAME = re.compile(
    r"related|recommend|promo|teaser|avatar|author|byline|share|social|newsletter|sponsor|advert|banner"
    r"|logo|emoji|smiley|(?<![a-z])(?:icon|ads?)(?![a-z])"
)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Figure:
    position: int  # it stands before the block with this index
    url: str
    is_video: bool
    caption: str | None
    alt: str | None


def find_figures(page: Page, body: Sequence[int], start: int, options: Options) -> list[Figure]:
    """`start` is the first block of the article: its headline, or else its body."""
    if not body:
        return []
    first_run, last_block = page.blocks[min(start, body[0])].start, page.blocks[body[-1]]
    holder = last_block.node.parent or last_block.node
    opener = page.blocks[body[0]].node.parent or holder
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
        )
        if in_reach and not node.hidden and (figure := _figure(page, node, body, options)):
            figures.setdefault(figure.url, figure)
    return list(figures.values())


def _figure(page: Page, node: Node, body: Sequence[int], options: Options) -> Figure | None:
    wrappers = list(_wrappers(page, node, body))
    if any(_is_foreign(wrapper) for wrapper in wrappers):
        return None
    is_video = node.tag not in PICTURE_TAGS
    url = _video_url(page, node, options) if is_video else _picture_url(page, node, options)
    if url is None:
        return None
    alt = clean_text(node.attributes.get("alt", "")) or None
    return Figure(page.position_of(node), url, is_video, _caption(page, wrappers), alt)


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
        return not (framed or target.startswith(("#", "javascript:")) or _PICTURE_FILE.search(target))
    return wrapper.tag in ("nav", "aside", "footer") or _FOREIGN_NAME.search(wrapper.label[:120]) is not None


def _picture_url(page: Page, image: Node, options: Options) -> str | None:
    source = source_of(image)
    if size := size_of(image):
        # Lazy loaders size their placeholder, not the picture.
        placeholder = max(size) <= SKIPPED_SIDE and source != image.attributes.get("src")
        if size[0] * size[1] < LEAST_AREA and not placeholder:
            return None
    url = page.resolve(source)
    return None if is_hosted_on(url, options.blocked_hosts) else url


def _video_url(page: Page, node: Node, options: Options) -> str | None:
    sources = (node.attributes.get(name) for name in ("data-src", "src", "data"))
    return next((url for url in map(page.resolve, sources) if is_hosted_on(url, options.video_hosts)), None)


def _caption(page: Page, wrappers: list[Node]) -> str | None:
    for wrapper in wrappers:
        blocks = page.blocks_of(wrapper)
        if len(blocks) > MOST_FRAME_BLOCKS:
            break
        shown = [index for index in blocks if not page.blocks[index].node.hidden]
        named = [index for index in shown if is_caption(page, index)]
        if named or (shown and wrapper.tag == "figure"):
            text = " ".join(page.blocks[index].text for index in named or shown)
            return text if 0 < len(text) <= MOST_CAPTION_LENGTH else None
    return None
