"""What each method made of each block, and what became of the block in the end."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from newsclip.extraction.analysis import Analysis
from newsclip.extraction.body.captions import is_caption
from newsclip.extraction.dom import Block, Page
from newsclip.extraction.result import PageResult
from newsclip.viewer.explanation.alignment import align_blocks

_REASONS = {
    "headline": "It is the headline, which has a field of its own.",
    "standfirst": "It is the standfirst, which has a field of its own.",
    "caption": "It is a caption, and goes with its picture.",
    "trimmed": "It is a pager or a repeat, and was cut when the pages were joined.",
    "menu": "It stands in a large menu, which is not read.",
    "hidden": "The page hides it.",
}
_PLACES = {
    "nav": "a menu",
    "aside": "a side box",
    "footer": "a footer",
    "header": "a header",
    "form": "a form",
    "figure": "a figure",
}
_TELLING_NAME = re.compile(
    "advert|author|byline|comment|cookie|footer|menu|newsletter|promo|related|share"
    "|sidebar|social|subscri(?:be|ption)|teaser"
)
_MIN_REPEAT = 40  # characters; shorter lines repeat by chance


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


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    block: Block
    status: str
    reason: str  # why it is not in the body, in words

    @property
    def is_fixable(self) -> bool:
        """Whether a selector can move it into or out of the body."""
        return self.status not in ("headline", "standfirst", "caption", "trimmed")


def list_rows(
    page: Page, method: MethodResult, text: str, has_body_selector: bool
) -> Iterator[Row]:
    """Yield a row for each block. `text` is what the page gave to the story."""
    story, position = "".join(text.split()), 0
    standfirst = method.result.body.standfirst
    body = range(min(method.kept, default=0), max(method.kept, default=-1) + 1)
    for block in filter(lambda block: block.text, page.blocks):
        letters = "".join(block.text.split())
        if block.index in method.headline:
            status = "headline"
        elif block.text == standfirst and not block.node.hidden:
            status, standfirst = "standfirst", None
        elif block.index in method.kept:
            found = story.find(letters, position)
            position = max(position, found)
            status = "kept" if found >= 0 or letters in story else "trimmed"
        elif block.index not in method.scores:
            status = "menu"
        elif is_caption(page, block.index):
            status = "caption"
        else:
            status = "hidden" if block.node.hidden else "dropped"

        reason = _REASONS.get(status, "")
        if status == "dropped" and has_body_selector:
            reason = "The site's body selector does not match it."
        elif status == "dropped":
            is_repeat = len(letters) >= _MIN_REPEAT and letters in story
            sign = "repeats the story" if is_repeat else _sign(page, block, body)
            reason = f"It {sign}. {_decision(method, block)}"
        yield Row(block, status, reason)


def _sign(page: Page, block: Block, body: range) -> str:
    """Return what most plainly sets a block apart from the body."""
    for node in block.node.lineage():
        blocks = page.blocks_of(node)
        if body and (body[0] in blocks or body[-1] in blocks):
            break
        if node.tag in _PLACES:
            return f"stands in {_PLACES[node.tag]}"
        if body and (name := _TELLING_NAME.search(node.label)):
            return f"stands in a box that the page calls “{name[0]}”"
    runs = range(block.start, block.end)
    linked = sum(
        len(page.runs[run].strip()) for run in runs if page.run_nodes[run].linked
    )
    if 2 * linked > len(block.text):
        return "is mostly links"
    if body and block.index not in body:
        return f"stands {'above' if block.index < body[0] else 'below'} the story"
    return "stands among the story's text" if body else "is plain text"


def _decision(method: MethodResult, block: Block) -> str:
    if method.result.body.text and not method.kept:
        return "The page's JSON-LD gives the body instead."
    if method.result.method == "candidates":
        return "It is outside the winning container, or in a box cleaned out of it."
    if method.result.method != "auto":
        return "Its path ratio is too low, or it is in a box that is cleaned out."
    if method.scores[block.index] < 0.5:
        return "The model does not take it for story text."
    return "The model leans to keeping it, but a rule or a close call leaves it out."
