"""The learned method: boosted trees weigh each block, then weigh it again in the light of its neighbours."""

from newsclip.extraction.body.learned.decision import decide
from newsclip.extraction.body.learned.features import describe
from newsclip.extraction.body.learned.layout import lay_out
from newsclip.extraction.body.learned.model import shipped_model, to_matrix
from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.options import Options

__all__ = ["select"]


def select(
    page: Page, headline: Headline | None, description: str | None, options: Options
) -> Selection:
    layout = lay_out(page)
    matrix = to_matrix(
        describe(page, layout, headline, description, options), len(page.blocks)
    )
    chances = shipped_model().chances(layout, matrix)
    blocks, confidence = decide(page, layout, chances)
    return Selection(blocks.tolist(), chances.tolist(), confidence)
