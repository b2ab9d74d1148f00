"""Scoring the candidates and choosing the top one (claims 1 and 10 to 13)."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.candidates import formulas
from newsclip.extraction.body.tally import Tally
from newsclip.extraction.dom.columns import Floats

# Claim 13: only a winner this complex gets a second pass.
MIN_CONTAINERS = 25
MAX_NESTING_CANDIDATES = 3


@dataclass(frozen=True, slots=True)
class Scores:
    """One pass: each candidate's score is the product of its factors."""

    name: str
    factors: list[tuple[str, Floats]]
    totals: Floats


@dataclass(frozen=True, slots=True)
class Ranking:
    candidates: Tally
    passes: list[Scores]
    first_winner: int  # an index among the candidates
    winner: int


def rank(tally: Tally) -> Ranking:
    candidates = tally.of_candidates()
    passes = [score(candidates, formulas.FIRST_PASS, reference=0)]
    winner = first = int(passes[0].totals.argmax())
    if needs_second_pass(candidates, first):
        passes.append(score(candidates, formulas.SECOND_PASS, reference=first))
    challenger = int(passes[-1].totals.argmax())
    if challenger > first:
        passes.append(score(candidates, formulas.RUN_OFF, reference=first))
        lines = candidates.length[challenger] / formulas.LINE
        margin = min(one for least, one in formulas.CHALLENGER_MARGINS if lines > least)
        if passes[-1].totals[challenger] > margin * passes[-1].totals[first]:
            winner = challenger
    return Ranking(candidates, passes, first, winner)


def needs_second_pass(candidates: Tally, winner: int) -> bool:
    nesting = candidates.candidates[winner] - candidates.pieces[winner]
    return bool(
        candidates.containers[winner] >= MIN_CONTAINERS
        and nesting > MAX_NESTING_CANDIDATES
    )


def score(tally: Tally, table: formulas.Pass, reference: int) -> Scores:
    """Score the reference and the candidates inside it; all others get 0."""
    nodes = tally.nodes
    competing = (nodes >= nodes[reference]) & (nodes < tally.after[reference])
    initial = formulas.initial_score(
        tally.length, tally.words, tally.large_images, tally.lesser_images
    )
    structure = formulas.structure_factor(
        tally.pieces, tally.candidates, tally.containers, table.floors
    )
    factors = [("initial score", competing * initial), ("structure", structure)]
    measures = {one: formulas.measure(tally, one) for one in {0, reference}}
    for ratio in table.ratios:
        if ratio.long_pages_only and tally.length[0] <= formulas.LONG_PAGE:
            continue
        percentage = (tally.cjk and ratio.cjk_percentage) or ratio.percentage
        for name in dict.fromkeys(map(ratio.measure.format, ("length", "words"))):
            values = measures[0 if ratio.against_page else reference][name]
            factor = formulas.ratio_factor(values, percentage, ratio.degree)
            factors.append((name, factor))
    return Scores(table.name, factors, np.prod([one for _, one in factors], axis=0))
