"""A picture's address and its class by size (claim 4)."""

import re
from collections.abc import Collection
from enum import Enum
from operator import itemgetter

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

_LAZY_SOURCES = (
    "data-src", "data-lazy-src", "data-original", "data-original-src", "data-lazy", "data-url",
    "data-actualsrc",
)  # fmt: skip
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d+)?\s*(?:px\s*)?$")
_STYLED_SIDE = re.compile(r"(?<![\w-])(width|height)\s*:\s*(\d{1,5})(?:\.\d+)?px")
_SOURCE_CHOICE = re.compile(r"[\s,]*(\S+)(?:(?<!,)\s+(\d{1,5}(?:\.\d+)?)[wx])?")


class ImageClass(Enum):
    LARGE = "large"
    SMALL = "small"
    SKIPPED = "skipped"


def classify(image: Node, blocked_hosts: Collection[str]) -> ImageClass:
    """An image of unknown size is large if it is marked up as an illustration, and small otherwise."""
    source = image.attributes.get("src", "")
    if any(map(source.__contains__, blocked_hosts)) and is_hosted_on(
        source, blocked_hosts
    ):
        return ImageClass.SKIPPED
    size = size_of(image)
    if size is None:
        framed = image.parent is not None and image.parent.tag in (
            "figure",
            "picture",
            "source",
        )
        return (
            ImageClass.LARGE
            if framed or "srcset" in image.attributes
            else ImageClass.SMALL
        )
    width, height = size
    if width * height >= LARGE_AREA or (
        width >= LARGE_WIDTH and height >= LARGE_HEIGHT
    ):
        return ImageClass.LARGE
    return ImageClass.SKIPPED if max(size) <= SKIPPED_SIDE else ImageClass.SMALL


def size_of(image: Node) -> tuple[float, float] | None:
    """Width and height from the attributes and the inline style; nothing is rendered."""
    attributes = image.attributes
    sides = {
        side: match[1]
        for side in ("width", "height")
        if (match := _PIXELS.match(attributes.get(side, "")))
    }
    if "style" in attributes:
        sides.update(_STYLED_SIDE.findall(attributes["style"]))
    if not sides:
        return None
    width = (
        float(sides["width"])
        if "width" in sides
        else float(sides["height"]) * ASPECT_RATIO
    )
    return width, float(sides.get("height", width / ASPECT_RATIO))


def source_of(image: Node) -> str | None:
    """The reference of the real picture, as a browser would load it once scripts had run."""
    attributes, element = image.attributes, image.element
    references = [attributes.get(name) for name in _LAZY_SOURCES]
    references += [
        _widest(attributes[name]) for name in _SOURCE_SETS if name in attributes
    ]
    sources = []
    if image.parent is not None and image.parent.tag in ("picture", "source"):
        sources = list(next(element.iterancestors("picture"), element).iter("source"))
    wide = [source for source in sources if _is_for_wide_screens(source)]
    references += [*_widest_of(wide), attributes.get("src"), *_widest_of(sources)]
    if (fallback := element.getnext()) is not None and fallback.tag == "noscript":
        references[:0] = [inner.get("src") for inner in fallback.iter("img")]
    return next((one for one in references if one and _is_address(one)), None)


def _is_address(reference: str) -> bool:
    """Loaders also put flags, such as "true", and inline stand-ins in these attributes."""
    return (
        "." in reference or "/" in reference.strip("/")
    ) and not reference.startswith("data:")


def _is_for_wide_screens(source: Element) -> bool:
    """A source for narrow screens is often cropped, and one with no stated width only changes the format."""
    if media := source.get("media"):
        return "min-width" in media and "max-width" not in media
    return (
        source.get("srcset", "").rstrip(", \n").endswith("w")
        and "sizes" in source.attrib
    )


def _widest_of(sources: list[Element]) -> list[str | None]:
    sets = (
        ", ".join(source.get(name, "") for source in sources) for name in _SOURCE_SETS
    )
    return [*map(_widest, sets)] if sources else []


def _widest(source_set: str) -> str | None:
    choices = [
        (float(size or 1), url.rstrip(","))
        for url, size in _SOURCE_CHOICE.findall(source_set.strip(" ,\t\r\n"))
    ]
    return max(choices, key=itemgetter(0))[1] if choices else None
