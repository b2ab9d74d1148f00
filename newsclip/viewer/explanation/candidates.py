"""The containers that the patent's method ranks highest, with their factors."""

from collections.abc import Iterator

from newsclip.extraction.body.candidates import rank
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Page
from newsclip.options import Options
from newsclip.viewer.explanation.selectors import SelectorIndex

TOP = 5


def list_passes(
    page: Page, index: SelectorIndex, options: Options
) -> Iterator[dict[str, object]]:
    ranking = rank(take_tally(page, options))

    def describe(one: int) -> dict[str, object]:
        node = page.nodes[ranking.candidates.nodes[one]]
        return {
            "label": index.name_of(node) or node.tag,
            "opening": " ".join(
                page.blocks[n].text for n in page.blocks_of(node)[:TOP]
            ),
            "length": int(ranking.candidates.length[one]),
            "has_won": one == ranking.winner,
        }

    for number, scores in enumerate(ranking.passes):
        best = (-scores.totals).argsort(kind="stable")[:TOP].tolist()
        top = [one for one in best if scores.totals[one]]
        if number == 2:  # the run-off is between the winners of the two passes
            top = [ranking.first_winner, int(ranking.passes[1].totals.argmax())]
        shown = list(dict.fromkeys([*top, ranking.winner]))
        yield {
            "name": scores.name,
            "candidates": list(map(describe, shown)),
            "factors": [(name, row[shown].tolist()) for name, row in scores.factors],
            "totals": scores.totals[shown].tolist(),
        }
