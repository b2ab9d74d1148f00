"""The article's pictures and videos, each with its caption and its place."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlsplit

from newsclip.extraction.body import images, vocabulary
from newsclip.extraction.body.captions import caption_blocks, caption_text
from newsclip.extraction.body.cleanup import PANEL_TAGS
from newsclip.extraction.dom import Node, Page, clean_text
from newsclip.options import Options
from newsclip.urls import is_hosted_on

MIN_AREA = 20_000  # pixels; Clearly's medium image. Icons and portraits are smaller.
MIN_LEAD_WIDTH = 300  # a narrower, uncaptioned picture above the body is a badge
FARTHEST_ABOVE = 6  # blocks between a lead picture and the headline below it
MIN_FILE_NAME_LENGTH = 18  # names such as "original.jpg" tell no pictures apart
FARTHEST_FRAME = 12  # ancestors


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
    first, last = page.blocks[min(start, body[0])].start, page.blocks[body[-1]]
    closer = last.node.parent or last.node
    opener = page.blocks[body[0]].node.parent or closer
    above = _above_headline(page, start)
    by_url: dict[str, Figure] = {}
    for node in page.media:
        in_reach = (
            first < node.start < last.end
            or (node.start == first and opener.tag != "body" and opener.contains(node))
            or (node.start == last.end and closer.contains(node))
            or (
                node.index in above and images.classify(node) is images.ImageClass.LARGE
            )
        )
        if in_reach and (figure := _figure(page, node, body, options)):
            by_url.setdefault(figure.url, figure)

    # One file twice in one place is a picture and the blur shown while it loads.
    by_file: dict[tuple[int, str], Figure] = {}
    for url, figure in by_url.items():
        name = url.rpartition("/")[2]
        name = name if len(name) >= MIN_FILE_NAME_LENGTH else url
        by_file.setdefault((figure.position, name), figure)
    return list(by_file.values())


def _above_headline(page: Page, headline: int) -> range:
    """Return the indexes of the nodes that open the `article`, up to its headline."""
    if headline < len(page.blocks):
        heading = page.blocks[headline].node
        for node in islice(heading.lineage(), FARTHEST_FRAME):
            is_near = headline - page.position_of(node) <= FARTHEST_ABOVE
            if node.tag == "article" and is_near:
                return range(node.index, heading.index)
    return range(0)


def _figure(
    page: Page, node: Node, body: Sequence[int], options: Options
) -> Figure | None:
    wrappers = list(_wrappers(page, node, body))
    if node.hidden or any(map(_is_foreign, wrappers)):
        return None
    position, caption = page.position_of(node), caption_blocks(page, wrappers)
    if is_video := node.tag not in images.PICTURE_TAGS:
        sources = map(node.attributes.get, ("data-src", "src", "data"))
        urls = map(page.resolve, sources)
        url = next(
            (one for one in urls if is_hosted_on(one, options.video_hosts)), None
        )
    else:
        url = page.resolve(images.source_of(node))
        opener = page.blocks[body[0]].node
        leads = position <= body[0] and not (opener.parent or opener).contains(node)
        is_advert = is_hosted_on(url, options.blocked_hosts)
        if is_advert or not _illustrates(node, url or "", bool(caption), leads):
            return None
    if url is None:
        return None
    alt = clean_text(node.attributes.get("alt", "")) or None
    return Figure(position, url, is_video, caption_text(page, caption), alt, caption)


def _wrappers(page: Page, node: Node, body: Sequence[int]) -> Iterator[Node]:
    """The node and those of its ancestors that hold none of the body."""
    for ancestor in islice(node.lineage(), FARTHEST_FRAME):
        blocks = page.blocks_of(ancestor)
        if bisect_left(body, blocks.start) < bisect_left(body, blocks.stop):
            return
        yield ancestor


def _is_foreign(wrapper: Node) -> bool:
    if wrapper.tag != "a":
        is_named = vocabulary.FOREIGN_NAME.search(wrapper.label[:120])
        return bool(is_named) or wrapper.tag in PANEL_TAGS
    # A picture that links to another page advertises it; a link to itself enlarges it.
    target, frame = wrapper.attributes.get("href", "#"), wrapper.parent
    return not (
        (frame and (frame.tag == "figure" or "caption" in frame.label))
        or target.startswith(("#", "javascript:"))
        or vocabulary.PICTURE_FILE.search(target)
    )


def _illustrates(image: Node, url: str, captioned: bool, leads: bool) -> bool:
    """Whether a picture is more than an icon, a portrait or a counting pixel."""
    size = images.size_of(image)
    if size is None or max(size) <= images.SKIPPED_SIDE:
        # Lazy loaders size their placeholder, and fluid layouts give a size of 0.
        is_lazy = images.source_of(image) != image.attributes.get("src")
        if size and not is_lazy and not images.is_in_picture(image):
            return False
        return captioned or not vocabulary.ORNAMENT_FILE.search(urlsplit(url).path)
    width, height = size
    if width * height >= MIN_AREA:
        return captioned or width >= MIN_LEAD_WIDTH or not leads
    # Beside a `srcset`, the size may give only the shape.
    return captioned and width > height and "srcset" in image.attributes
