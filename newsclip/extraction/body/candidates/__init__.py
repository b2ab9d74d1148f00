"""The method of US 2013/0124513: take the best container, and clean it up."""

import numpy as np

from newsclip.extraction.body.candidates.ranking import rank
from newsclip.extraction.body.candidates.title import isolate_title
from newsclip.extraction.body.cleanup import without_boxes
from newsclip.extraction.body.tally import take_tally
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.options import Options

__all__ = ["rank", "select"]


def select(page: Page, headline: Headline | None, options: Options) -> Selection:
    tally = take_tally(page, options)
    ranking = rank(tally)
    nodes = [page.nodes[index] for index in ranking.candidates.nodes]
    winner = nodes[ranking.winner]
    blocks = without_boxes(page, tally, winner, page.blocks_of(winner))
    title = isolate_title(page, blocks, headline.text if headline else "")
    if title:
        blocks = [index for index in blocks if index >= title.blocks.stop]

    # A block has the first-pass score of the nearest candidate around it.
    scores = np.zeros(len(page.blocks))
    for node, total in zip(nodes, ranking.passes[0].totals, strict=True):
        held = page.blocks_of(node)
        scores[held.start : held.stop] = total
    return Selection(blocks, scores.tolist(), headline=title)
