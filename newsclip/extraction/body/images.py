"""A picture's address and its class by size (claim 4)."""

import re
from collections.abc import Collection, Iterator
from enum import Enum

from newsclip.extraction.body.vocabulary import LAZY_SOURCES
from newsclip.extraction.dom import Node
from newsclip.extraction.dom.model import Element
from newsclip.urls import is_hosted_on

PICTURE_TAGS = frozenset({"img", "amp-img"})

# Claim 4, in pixels.
LARGE_AREA = 50_000
LARGE_WIDTH, LARGE_HEIGHT = 350, 75
SKIPPED_SIDE = 5
# Ours: the shape assumed when only one side is given.
ASPECT_RATIO = 1.5

_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d+)?\s*(?:px\s*)?$")
_STYLED_SIDE = re.compile(r"(?<![\w-])(width|height)\s*:\s*(\d{1,5})(?:\.\d+)?px")
_SOURCE_CHOICE = re.compile(r"[\s,]*(\S+)(?:(?<!,)\s+(\d{1,5}(?:\.\d+)?)[wx])?")


class ImageClass(Enum):
    LARGE = "large"
    SMALL = "small"
    SKIPPED = "skipped"


def classify(image: Node, blocked_hosts: Collection[str] = ()) -> ImageClass:
    source = image.attributes.get("src", "")
    if any(host in source and is_hosted_on(source, [host]) for host in blocked_hosts):
        return ImageClass.SKIPPED
    size = size_of(image)
    if size is None:
        in_figure = image.parent and image.parent.tag == "figure"
        illustrates = in_figure or is_in_picture(image) or "srcset" in image.attributes
        return ImageClass.LARGE if illustrates else ImageClass.SMALL
    width, height = size
    is_banner = width >= LARGE_WIDTH and height >= LARGE_HEIGHT
    if is_banner or width * height >= LARGE_AREA:
        return ImageClass.LARGE
    return ImageClass.SKIPPED if max(size) <= SKIPPED_SIDE else ImageClass.SMALL


def is_in_picture(image: Node) -> bool:
    return image.parent is not None and image.parent.tag in ("picture", "source")


def size_of(image: Node) -> tuple[float, float] | None:
    """Return the width and height that the attributes or the inline style give."""
    attributes = image.attributes
    sides = {
        side: match[1]
        for side in ("width", "height")
        if (match := _PIXELS.match(attributes.get(side, "")))
    }
    sides.update(_STYLED_SIDE.findall(attributes.get("style", "")))
    if not sides:
        return None
    width = float(sides.get("width") or float(sides["height"]) * ASPECT_RATIO)
    return width, float(sides.get("height", width / ASPECT_RATIO))


def source_of(image: Node) -> str | None:
    """Return the source that a browser would load once scripts had run."""
    element, sources = image.element, []
    if is_in_picture(image):
        sources = list(next(element.iterancestors("picture"), element).iter("source"))
    references = [
        *map(image.attributes.get, LAZY_SOURCES),
        *_widest([element]),
        *_widest([source for source in sources if _is_for_wide_screens(source)]),
        image.attributes.get("src"),
        *_widest(sources),
    ]
    if (fallback := element.getnext()) is not None and fallback.tag == "noscript":
        references[:0] = [inner.get("src") for inner in fallback.iter("img")]
    return next((one for one in references if one and _is_address(one)), None)


def _is_address(reference: str) -> bool:
    """Lazy loaders also put flags, such as "true", in these attributes."""
    is_path = "." in reference or "/" in reference.strip("/")
    return is_path and not reference.startswith("data:")


def _is_for_wide_screens(source: Element) -> bool:
    """Narrow sources are often cropped, and unsized ones only change the format."""
    if media := source.get("media"):
        return "min-width" in media and "max-width" not in media
    has_widths = source.get("srcset", "").rstrip(", \n").endswith("w")
    return has_widths and "sizes" in source.attrib


def _widest(elements: list[Element]) -> Iterator[str]:
    """Yield the widest choice in each kind of source set that the elements have."""
    for name in _SOURCE_SETS:
        source_set = ", ".join(element.get(name, "") for element in elements)
        if choices := _SOURCE_CHOICE.findall(source_set.strip(" ,\t\r\n")):
            yield max(choices, key=lambda choice: float(choice[1] or 1))[0].rstrip(",")
