"""The page as a browser would show it. No script is run.

Each step edits the tree in place. `Visibility` then tells the walk what is hidden.
"""

from dataclasses import dataclass

from newsclip.extraction.dom.browser import folds, inline, noscript, posts, streaming
from newsclip.extraction.dom.browser.footnotes import (
    Footnote,
    mark_footnotes,
    move_inline_notes,
)
from newsclip.extraction.dom.browser.hydration import insert_body_from_state
from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.visibility import Visibility


@dataclass(frozen=True, slots=True)
class Display:
    visibility: Visibility
    footnotes: list[Footnote]


def display(root: Element, url: str | None, max_elements: int) -> Display:
    streaming.place_react_segments(root)
    streaming.attach_shadow_roots(root)
    noscript.show_prose(root)
    insert_body_from_state(root, url, max_elements)
    inline.keep_one_copy_of_formulas(root)

    visibility = Visibility(root)
    links = [(link, link.get("href", "#")) for link in root.iter("a")]
    in_page = [
        link for link, href in links if "#" in href or href[:11] == "javascript:"
    ]
    footnotes = move_inline_notes(root) + mark_footnotes(root, in_page)
    folds.unfold(root, in_page, visibility)
    inline.show_terms_in_buttons(root)
    posts.quote_cards(links, visibility)
    return Display(visibility, footnotes)
