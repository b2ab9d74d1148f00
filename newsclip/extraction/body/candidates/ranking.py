"""Scoring the candidates and choosing the top one (claims 1 and 10 to 13)."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.candidates import formulas
from newsclip.extraction.body.candidates.measures import (
    MEASURES,
    Candidates,
    list_candidates,
)
from newsclip.extraction.body.tally import Tally
from newsclip.extraction.dom import Page
from newsclip.extraction.dom.columns import Floats

# Claim 13: a winner with fewer containers, or no more nesting candidates than this, stands.
LEAST_CONTAINERS = 25
MOST_NESTING_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class Scores:
    """One pass: each candidate's score is the product of its factors."""

    name: str
    factors: list[tuple[str, Floats]]
    totals: Floats


@dataclass(frozen=True, slots=True)
class Ranking:
    candidates: Candidates
    passes: list[Scores]
    first_winner: int  # an index among the candidates
    winner: int


def rank(page: Page, tally: Tally) -> Ranking:
    candidates = list_candidates(page, tally)
    first = score("first pass", candidates, formulas.FIRST_PASS, reference=0)
    winner = _best(first.totals)
    if not needs_second_pass(candidates, winner):
        return Ranking(candidates, [first], winner, winner)

    second = score("second pass", candidates, formulas.SECOND_PASS, reference=winner)
    challenger = _best(second.totals)
    if challenger <= winner:
        return Ranking(candidates, [first, second], winner, winner)

    run_off = score("run-off", candidates, formulas.RUN_OFF, reference=winner)
    lines = candidates.length[challenger] / formulas.LINE
    margin = next(
        margin for least, margin in formulas.CHALLENGER_MARGINS if lines > least
    )
    unseated = run_off.totals[challenger] > margin * run_off.totals[winner]
    return Ranking(
        candidates, [first, second, run_off], winner, challenger if unseated else winner
    )


def needs_second_pass(candidates: Candidates, winner: int) -> bool:
    nesting = candidates.candidates[winner] - candidates.pieces[winner]
    return bool(
        candidates.containers[winner] >= LEAST_CONTAINERS
        and nesting > MOST_NESTING_CANDIDATES
    )


def score(name: str, c: Candidates, table: formulas.Pass, reference: int) -> Scores:
    """Score the reference and the candidates inside it; all others get 0."""
    competing = (c.nodes >= c.nodes[reference]) & (c.nodes < c.after[reference])
    factors = [
        (
            "initial score",
            competing
            * formulas.initial_score(
                c.length, c.words, c.large_images, c.lesser_images
            ),
        ),
        (
            "structure",
            formulas.structure_factor(
                c.pieces, c.candidates, c.containers, table.floors
            ),
        ),
    ]
    is_long = c.length[0] > formulas.LONG_PAGE
    ratios = [ratio for ratio in table.ratios if is_long or not ratio.long_pages_only]
    by_ratio = formulas.ratio_factor(
        np.array(
            [
                MEASURES[one.measure](c, 0 if one.against_page else reference)
                for one in ratios
            ]
        ),
        np.array(
            [[(c.cjk and one.cjk_percentage) or one.percentage] for one in ratios],
            float,
        ),
        np.array([[one.degree] for one in ratios], float),
    )
    factors += zip((ratio.measure for ratio in ratios), by_ratio, strict=True)
    return Scores(name, factors, np.prod([values for _, values in factors], axis=0))


def _best(totals: Floats) -> int:
    return int(totals.argmax())
