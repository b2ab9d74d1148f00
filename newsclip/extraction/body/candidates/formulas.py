"""The patent's formulas (claims 4, 6 and 9), and the tables of each pass.

The claims leave the tables open. Their values are those of Evernote Clearly, which shipped the method.
"""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.dom.columns import Floats

LINE = 65  # characters
LONG_PAGE = 250 * LINE


@dataclass(frozen=True, slots=True)
class Ratio:
    measure: str  # a key of `measures.MEASURES`
    percentage: float
    degree: float
    cjk_percentage: float | None = None
    long_pages_only: bool = False
    against_page: bool = False  # measured against the body even in a later pass


@dataclass(frozen=True, slots=True)
class Pass:
    floors: tuple[
        int, int, int
    ]  # under the counts of pieces, candidates and containers
    ratios: tuple[Ratio, ...]


_OWN_LINK_MEASURES = (
    "link length to own plain",
    "link words to own plain",
    "link length to own text",
    "link words to own text",
    "links to own words",
)
_LINK_RATIOS = (
    Ratio("link length to reference", 25, 1),
    Ratio("link words to reference", 25, 1),
    Ratio("links to reference", 25, 1),
    *(Ratio(measure, 50, 1, cjk_percentage=25) for measure in _OWN_LINK_MEASURES),
)

FIRST_PASS = Pass(
    floors=(5, 5, 10),
    ratios=(
        Ratio("length share", 90, 2),
        Ratio("word share", 90, 2),
        Ratio("length share", 90, 4, long_pages_only=True),
        Ratio("word share", 90, 4, long_pages_only=True),
        Ratio("length above to reference", 90, 5),
        Ratio("words above to reference", 90, 5),
        Ratio("length above to reference", 90, 10, long_pages_only=True),
        Ratio("words above to reference", 90, 10, long_pages_only=True),
        *_LINK_RATIOS,
        Ratio("candidates to reference", 25, 1),
        Ratio("containers to reference", 25, 1),
        Ratio("pieces to reference", 25, 1),
    ),
)
SECOND_PASS = Pass(
    floors=(5, 5, 10),
    ratios=(
        Ratio("length share", 50, 1),
        Ratio("word share", 50, 1),
        Ratio("length above to reference", 90, 1, cjk_percentage=50),
        Ratio("words above to reference", 90, 1, cjk_percentage=50),
        Ratio("length above to own", 90, 1, cjk_percentage=50),
        Ratio("words above to own", 90, 1, cjk_percentage=50),
        *_LINK_RATIOS,
        Ratio("excess candidates", 90, 2),
        Ratio("excess containers", 90, 2),
        Ratio("excess pieces", 90, 2),
    ),
)
RUN_OFF = Pass(
    floors=(2, 2, 4),
    ratios=(
        Ratio("length share", 25, 1),
        Ratio("word share", 25, 1),
        Ratio("length above to reference", 90, 1),
        Ratio("words above to reference", 90, 1),
        Ratio("length above to reference", 50, 1, against_page=True),
        Ratio("words above to reference", 50, 1, against_page=True),
        Ratio("length above to own", 90, 1),
        Ratio("words above to own", 90, 1),
        *(Ratio(measure, 50, 1) for measure in _OWN_LINK_MEASURES),
        Ratio("candidates to reference", 50, 1, against_page=True),
        Ratio("containers to reference", 50, 1, against_page=True),
        Ratio("pieces to reference", 50, 1, against_page=True),
    ),
)

# A challenger of more than so many lines needs this share of the first winner's run-off score.
CHALLENGER_MARGINS = ((50, 0.75), (20, 0.9), (-1, 1.0))


def initial_score(
    length: Floats, words: Floats, large_images: Floats, lesser_images: Floats
) -> Floats:
    """Claim 4. Paragraphs are fractions of the plain text, not counts of real paragraphs."""
    long_paragraphs = length / (5 * LINE) + words / 80
    short_paragraphs = length / (3 * LINE) + words / 50
    return np.maximum(
        0,
        1000
        * (
            1.5 * long_paragraphs
            + short_paragraphs
            + 3 * large_images
            - 0.5 * lesser_images
        ),
    )


def structure_factor(
    pieces: Floats, candidates: Floats, containers: Floats, floors: tuple[int, int, int]
) -> Floats:
    """Claim 6, which without floors would divide by zero for every piece."""
    counts = zip((pieces, candidates, containers), floors, strict=True)
    return 1 / 3 + 2 / 9 * np.sum(  # type: ignore[no-any-return]
        [1 / np.maximum(count, floor) for count, floor in counts], axis=0
    )


def ratio_factor(
    ratio: Floats, percentage: Floats | float, degree: Floats | float
) -> Floats:
    """Claim 9."""
    return (
        np.maximum(ratio, 0) ** degree * (percentage / 100) + (100 - percentage) / 100
    )
