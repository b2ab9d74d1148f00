"""The method of US 2013/0124513: score the containers, take the best, and clean it up."""

import numpy as np

from newsclip.extraction.body.candidates.ranking import Ranking, rank
from newsclip.extraction.body.candidates.title import isolate_title
from newsclip.extraction.body.cleanup import without_boxes
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.extraction.dom.columns import Floats
from newsclip.options import Options

__all__ = ["Ranking", "rank", "select"]


def select(page: Page, headline: Headline | None, options: Options) -> Selection:
    tally = take_tally(page, options)
    ranking = rank(page, tally)
    winner = page.nodes[ranking.candidates.nodes[ranking.winner]]
    blocks = without_boxes(page, tally, winner, page.blocks_of(winner))
    title = isolate_title(page, blocks, headline.text if headline else "")
    if title:
        blocks = [index for index in blocks if index >= title.blocks.stop]
    return Selection(blocks, _block_scores(page, ranking).tolist(), headline=title)


def _block_scores(page: Page, ranking: Ranking) -> Floats:
    """A block has the first-pass score of the nearest candidate around it."""
    scores = np.zeros(len(page.blocks))
    for node, total in zip(
        ranking.candidates.nodes.tolist(),
        ranking.passes[0].totals.tolist(),
        strict=True,
    ):
        blocks = page.blocks_of(page.nodes[node])
        scores[blocks.start : blocks.stop] = total
    return scores
