"""The patent's top candidates, with every factor of their scores."""

from dataclasses import dataclass

import numpy as np

from newsclip.extraction.body.candidates import rank
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Page
from newsclip.options import Options
from newsclip.viewer.explaining.selectors import Selectors

TOP = 5


@dataclass(frozen=True, slots=True)
class Contender:
    label: str
    opening: str
    length: int  # of its plain text
    has_won: bool


@dataclass(frozen=True, slots=True)
class Round:
    name: str
    contenders: list[Contender]
    factors: list[tuple[str, list[float]]]
    totals: list[float]


Contest = list[Round]


def contest_of(page: Page, selectors: Selectors, options: Options) -> Contest:
    ranking = rank(page, take_tally(page, options))

    def contender(index: int) -> Contender:
        node = page.nodes[ranking.candidates.nodes[index]]
        opening = " ".join(page.blocks[one].text for one in page.blocks_of(node)[:TOP])
        length = int(ranking.candidates.length[index])
        return Contender(
            selectors.name_of(node) or node.tag,
            opening,
            length,
            index == ranking.winner,
        )

    rounds = []
    for number, scores in enumerate(ranking.passes):
        top = [
            index
            for index in np.argsort(-scores.totals, kind="stable")[:TOP].tolist()
            if scores.totals[index]
        ]
        if number == 2:  # the run-off is between the winners of the two passes
            top = [ranking.first_winner, int(ranking.passes[1].totals.argmax())]
        shown = list(dict.fromkeys([*top, ranking.winner]))
        factors = [(name, values[shown].tolist()) for name, values in scores.factors]
        rounds.append(
            Round(
                scores.name,
                list(map(contender, shown)),
                factors,
                scores.totals[shown].tolist(),
            )
        )
    return rounds
