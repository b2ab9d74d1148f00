"""The learned method: boosted trees weigh each block, then weigh it again in the light of its neighbours."""

from newsclip.content.learned.decision import decide
from newsclip.content.learned.features import describe
from newsclip.content.learned.layout import lay_out
from newsclip.content.learned.model import shipped_model, to_matrix
from newsclip.options import Options
from newsclip.page import Headline, Page, Selection

__all__ = ["select"]


def select(page: Page, headline: Headline | None, description: str | None, options: Options) -> Selection:
    layout = lay_out(page)
    matrix = to_matrix(describe(page, layout, headline, description, options), len(page.blocks))
    chances = shipped_model().chances(layout, matrix)
    blocks, confidence = decide(page, layout, chances)
    return Selection(blocks.tolist(), chances.tolist(), confidence)
