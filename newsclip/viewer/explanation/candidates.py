"""The containers that the patent's method ranks highest, with their factors."""

from collections.abc import Iterator

from newsclip.extraction.body.candidates import rank
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Page
from newsclip.options import Options
from newsclip.viewer.explanation.selectors import SelectorIndex

TOP = 5

# The patent's ratios, each as the quality that a factor near 1 stands for.
_FACTORS = {
    "initial score": "Amount of text and pictures",
    "structure": "Simple structure",
    "{} share": "Large share of the text",
    "{} above to reference": "Little of the text lies above it",
    "{} above to own": "Little text above it, for its size",
    "link {} to reference": "Small share of the link text",
    "link {} to own plain": "Little link text, for its plain text",
    "link {} to own text": "Little link text, for all its text",
    "links to reference": "Small share of the links",
    "links to own words": "Few links, for its words",
    "candidates to reference": "Small share of the candidates",
    "containers to reference": "Small share of the containers",
    "pieces to reference": "Small share of the pieces of text",
    "excess candidates": "Not far over a quarter of the candidates",
    "excess containers": "Not far over a quarter of the containers",
    "excess pieces": "Not far over a quarter of the pieces of text",
}
_IN_WORDS = {
    name.format(unit): f"{words}, in {counted}" if "{}" in name else words
    for name, words in _FACTORS.items()
    for unit, counted in (("length", "characters"), ("words", "words"))
}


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
            "factors": [
                (_IN_WORDS[name], row[shown].tolist()) for name, row in scores.factors
            ],
            "totals": scores.totals[shown].tolist(),
        }
