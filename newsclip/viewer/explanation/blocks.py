"""What each method made of each block, and what became of the block in the end."""

from collections.abc import Iterator
from dataclasses import dataclass

from newsclip.article import Article
from newsclip.extraction.analysis import Analysis
from newsclip.extraction.body.captions import is_caption
from newsclip.extraction.dom import Block, Page
from newsclip.extraction.result import PageResult
from newsclip.viewer.explanation.alignment import align_blocks


class MethodResult:
    """One method's selection, by the block indexes of the whole page."""

    def __init__(self, analysis: Analysis, whole: Page) -> None:
        assert analysis.page and analysis.selection
        same, selection = align_blocks(analysis.page, whole), analysis.selection
        headline = analysis.headline.blocks if analysis.headline else ()
        self.result: PageResult = analysis.result
        self.kept = {same[index] for index in selection.blocks}
        self.headline = {same[index] for index in headline}
        # A block that the method never read has no score.
        self.scores = dict(zip(same, selection.scores, strict=True))
        self.top_score = max(selection.scores, default=0) or 1


@dataclass(frozen=True, slots=True)
class Row:
    block: Block
    status: str
    is_selected: bool


def list_rows(page: Page, method: MethodResult, article: Article) -> Iterator[Row]:
    story, position = "".join(article.text.split()), 0
    standfirst = method.result.body.standfirst
    for block in filter(lambda block: block.text, page.blocks):
        if block.index in method.headline:
            status = "headline"
        elif block.text == standfirst and not block.node.hidden:
            status, standfirst = "standfirst", None
        elif block.index in method.kept:
            # Merging may still cut a block, as a pager or as a repeat.
            letters = "".join(block.text.split())
            found = story.find(letters, position)
            position = max(position, found)
            status = "kept" if found >= 0 or letters in story else "trimmed"
        elif block.index not in method.scores:
            status = "menu"
        elif is_caption(page, block.index):
            status = "caption"
        else:
            status = "hidden" if block.node.hidden else "dropped"
        yield Row(block, status, block.index in method.kept)
