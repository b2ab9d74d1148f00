"""The patent's formulas (claims 4 to 9), with the tables that Clearly shipped."""

from typing import NamedTuple

import numpy as np

from newsclip.extraction.body.tally import Tally
from newsclip.extraction.dom.columns import Floats

LINE = 65  # characters
LONG_PAGE = 250 * LINE


class Ratio(NamedTuple):
    measure: str  # as `measure` names it; "{}" stands for both length and words
    percentage: float
    degree: float = 1
    cjk_percentage: float | None = None
    long_pages_only: bool = False
    against_page: bool = False  # measured against the body even in a later pass


class Pass(NamedTuple):
    name: str
    floors: tuple[int, int, int]  # under pieces, candidates and containers
    ratios: list[Ratio]


_NESTED = ("candidates", "containers", "pieces")
_OWN_LINKS = ("link {} to own plain", "link {} to own text", "links to own words")
_LINK_RATIOS = (
    Ratio("link {} to reference", 25),
    Ratio("links to reference", 25),
    *(Ratio(name, 50, cjk_percentage=25) for name in _OWN_LINKS),
)

FIRST_PASS = Pass(
    "first pass",
    floors=(5, 5, 10),
    ratios=[
        Ratio("{} share", 90, 2),
        Ratio("{} share", 90, 4, long_pages_only=True),
        Ratio("{} above to reference", 90, 5),
        Ratio("{} above to reference", 90, 10, long_pages_only=True),
        *_LINK_RATIOS,
        *(Ratio(f"{name} to reference", 25) for name in _NESTED),
    ],
)
SECOND_PASS = Pass(
    "second pass",
    floors=(5, 5, 10),
    ratios=[
        Ratio("{} share", 50),
        Ratio("{} above to reference", 90, cjk_percentage=50),
        Ratio("{} above to own", 90, cjk_percentage=50),
        *_LINK_RATIOS,
        *(Ratio(f"excess {name}", 90, 2) for name in _NESTED),
    ],
)
RUN_OFF = Pass(
    "run-off",
    floors=(2, 2, 4),
    ratios=[
        Ratio("{} share", 25),
        Ratio("{} above to reference", 90),
        Ratio("{} above to reference", 50, against_page=True),
        Ratio("{} above to own", 90),
        *(Ratio(name, 50) for name in _OWN_LINKS),
        *(Ratio(f"{name} to reference", 50, against_page=True) for name in _NESTED),
    ],
)

# The share of the first winner's score that a challenger of so many lines needs.
CHALLENGER_MARGINS = ((50, 0.75), (20, 0.9), (-1, 1.0))


def initial_score(
    length: Floats, words: Floats, large_images: Floats, lesser_images: Floats
) -> Floats:
    """Claim 4. Paragraphs are fractions of the plain text, not real paragraphs."""
    long_paragraphs = length / (5 * LINE) + words / 80
    short_paragraphs = length / (3 * LINE) + words / 50
    images = 3 * large_images - 0.5 * lesser_images
    return np.maximum(0, 1000 * (1.5 * long_paragraphs + short_paragraphs + images))


def structure_factor(
    pieces: Floats, candidates: Floats, containers: Floats, floors: tuple[int, int, int]
) -> Floats:
    """Claim 6, which without floors would divide by zero for every piece."""
    counts = map(np.maximum, (pieces, candidates, containers), floors)
    return np.asarray(1 / 3 + 2 / 9 * sum(1 / count for count in counts))


def ratio_factor(ratio: Floats, percentage: float, degree: float) -> Floats:
    """Claim 9."""
    return (percentage * np.maximum(ratio, 0) ** degree + 100 - percentage) / 100


def measure(tally: Tally, reference: int) -> dict[str, Floats]:
    """Claims 7 and 8: each candidate's ratios to a reference, which are 1 at best."""

    def over(part: Floats, whole: Floats) -> Floats:
        return part / np.maximum(whole, 1)

    def fewer(counts: Floats, allowance: float = 0) -> Floats:
        excess = np.maximum(0, counts - allowance * counts[reference])
        return 1 - over(excess, counts[reference] + 1)

    # Text above a candidate counts less when it comes in many small candidates.
    closed = np.sort(tally.after).searchsorted(tally.nodes, side="right")
    damping = (1 + 1 / np.maximum(2, np.ceil((closed - closed[reference]) / 2))) / 2
    ratios = {
        "links to reference": fewer(tally.links),
        "links to own words": 1 - over(2 * tally.links, tally.words),
    }
    for unit, plain, linked, before in (
        ("length", tally.length, tally.link_length, tally.length_before),
        ("words", tally.words, tally.link_words, tally.words_before),
    ):
        above = (before - before[reference]) * damping
        ratios[f"{unit} share"] = over(plain, plain[reference])
        ratios[f"{unit} above to reference"] = 1 - over(above, plain[reference])
        ratios[f"{unit} above to own"] = 1 - over(above, plain)
        ratios[f"link {unit} to reference"] = fewer(linked)
        ratios[f"link {unit} to own plain"] = 1 - over(linked, plain)
        ratios[f"link {unit} to own text"] = 1 - over(linked, plain + linked)
    for name in _NESTED:
        ratios[f"{name} to reference"] = fewer(getattr(tally, name))
        ratios[f"excess {name}"] = fewer(getattr(tally, name), allowance=1 / 4)
    return ratios
