"""What each method made of each block, and what became of the block in the end."""

from dataclasses import dataclass
from typing import Literal

from newsclip.article import Article
from newsclip.extraction.analysis import Analysis
from newsclip.extraction.body.cleanup import is_caption
from newsclip.extraction.dom import Block, Page
from newsclip.extraction.result import PageResult
from newsclip.viewer.explaining.alignment import twin_blocks

Fate = Literal[
    "kept", "headline", "standfirst", "caption", "trimmed", "menu", "hidden", "dropped"
]


@dataclass(frozen=True, slots=True)
class Verdict:
    """One method's selection, by the indexes of the whole page."""

    method: str
    kept: frozenset[int]
    scores: dict[int, float]  # a block that the method never read has none
    top_score: float
    headline: frozenset[int]
    confidence: float
    length: int


@dataclass(frozen=True, slots=True)
class Row:
    block: Block
    fate: Fate


def verdict_of(analysis: Analysis, whole: Page) -> Verdict:
    assert analysis.page and analysis.selection
    twins, selection = twin_blocks(analysis.page, whole), analysis.selection
    return Verdict(
        method=analysis.result.method,
        kept=frozenset(twins[index] for index in selection.blocks),
        scores=dict(zip(twins, selection.scores, strict=True)),
        top_score=max(selection.scores, default=0) or 1,
        headline=frozenset(
            twins[index]
            for index in (analysis.headline.blocks if analysis.headline else ())
        ),
        confidence=selection.confidence,
        length=len(analysis.result.body.text),
    )


def list_rows(
    page: Page, verdict: Verdict, result: PageResult, article: Article
) -> list[Row]:
    story, position = "".join(article.text.split()), 0
    standfirst = result.body.standfirst
    rows = []
    for block in filter(lambda block: block.text, page.blocks):
        fate: Fate
        if block.index in verdict.headline:
            fate = "headline"
        elif block.text == standfirst and not block.node.hidden:
            fate, standfirst = "standfirst", None
        elif block.index in verdict.kept:
            # Merging may still cut a block, as a pager or as a repeat of the headline.
            letters = "".join(block.text.split())
            found = story.find(letters, position)
            position = max(position, found)
            fate = "kept" if found >= 0 or letters in story else "trimmed"
        elif block.index not in verdict.scores:
            fate = "menu"
        else:
            fate = (
                "caption"
                if is_caption(page, block.index)
                else "hidden"
                if block.node.hidden
                else "dropped"
            )
        rows.append(Row(block, fate))
    return rows
