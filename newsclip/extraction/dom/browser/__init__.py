"""The page as a browser would show it. No script is run.

Each step edits the tree in place, and `Visibility` tells the walk what is hidden. Most
steps start from what the walk met, so a page that needs none is walked only once.
Steps that move text or styles come before `Visibility`, which reads the styles once.
"""

from dataclasses import dataclass
from functools import partial

from newsclip.extraction.dom.browser import folds, inline, noscript, posts, streaming
from newsclip.extraction.dom.browser.footnotes import Footnote, mark_footnotes
from newsclip.extraction.dom.browser.hydration import insert_body_from_state
from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.visibility import Visibility
from newsclip.extraction.dom.walk import Walk


@dataclass(frozen=True, slots=True)
class Display:
    walk: Walk
    footnotes: list[Footnote]


def display(
    root: Element, url: str | None, max_elements: int, skip_menus: bool
) -> Display:
    streaming.place_templates(root)
    noscript.show_content(root)
    inline.keep_one_copy_of_formulas(root)

    look = partial(Walk, root, Visibility(root), skip_menus=skip_menus)
    walk = look()
    if folds.open_accordions(walk):
        walk = look()
    if folds.unfold(walk) or insert_body_from_state(walk, url, max_elements):
        walk = look()
    if inline.mend_sentences(walk) | posts.quote_cards(walk):
        walk = look()
    footnotes = mark_footnotes(walk)
    return Display(walk, []) if footnotes is None else Display(look(), footnotes)
