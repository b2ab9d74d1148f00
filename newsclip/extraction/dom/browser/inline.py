"""Parts of a sentence that plain reading would lose or double."""

from itertools import islice, pairwise

from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.tags import BLOCK_LEVEL
from newsclip.extraction.dom.tree import (
    ancestors,
    empty,
    label_of,
    new_element,
    opening_text,
    text_after,
    text_before,
)

MAX_TERM = 80  # characters
MIN_SENTENCE = 40  # characters around a term
MAX_FORMULAS = 2000

_SENTENCE_ENDS = (*STOPS, ":", "：", "”", "»")


def show_terms_in_buttons(root: Element) -> None:
    """Show a button that stands inside a sentence, as a glossary's terms do."""
    for button in list(root.iter("button")):
        before, after = text_before(button).strip(), text_after(button)
        if (
            not (before or after)
            or not 0 < len(term := opening_text(button)) <= MAX_TERM
        ):
            continue
        line = next((one for one in ancestors(button) if one.tag in BLOCK_LEVEL), None)
        if line is None or len(opening_text(line)) < MIN_SENTENCE:
            continue
        goes_on = after and not after[0].isupper()
        if term.isdecimal() and not text_before(button)[-1:].isspace():
            empty(button)  # a footnote's mark
            button.text = f"[{term}]" if before else None
        elif not goes_on and (not before or before.endswith(_SENTENCE_ENDS)):
            continue
        elif term[0].isupper() and text_before(button)[-1:].islower():
            button.addprevious(new_element("span", " "))  # a margin stood for it
        button.tag = "span"


def keep_one_copy_of_formulas(root: Element) -> None:
    """Keep the MathML of a formula, and drop the copy that is drawn for the eye.

    KaTeX, MathJax and MediaWiki all write both. Only MathML is in reading order.
    """
    for formula in list(islice(root.iter("math"), MAX_FORMULAS)):
        _part_numbers(formula)
        for holder in (formula, *islice(ancestors(formula), 1)):
            if (drawn := _drawn_copy(holder)) is not None:
                empty(drawn)
                holder.attrib.clear()  # they hide it from the eye
                holder.tag = "span"
                break
    for source in list(root.iter("script")):
        if source.get("type", "").startswith("math/tex"):
            _show_tex(source)


def _show_tex(source: Element) -> None:
    """Show the source of a formula, unless MathJax has already drawn it."""
    is_drawn = False
    for sibling in islice(source.itersiblings(preceding=True), 2):
        if (sibling.tail or "").strip() or "mathjax" not in label_of(sibling):
            break
        if "preview" in label_of(sibling):
            empty(sibling)
        else:
            is_drawn = True
    if not is_drawn:
        source.tag = "span"


def _drawn_copy(holder: Element) -> Element | None:
    before, after = holder.getprevious(), holder.getnext()
    touching = (
        after if not (holder.tail or "").strip() else None,
        before if before is not None and not (before.tail or "").strip() else None,
    )
    drawn = (one for one in touching if one is not None and one.get("aria-hidden"))
    return next(drawn, None)


def _part_numbers(formula: Element) -> None:
    """Keep a half from reading as 12, and ten to the sixth as 106."""
    for element in list(islice(formula.iter("mfrac", "msup"), MAX_FORMULAS)):
        for first, second in pairwise(islice(element, 2)):
            if element.tag == "mfrac":
                second.addprevious(new_element("mo", "/"))
            elif opening_text(first)[-1:].isdecimal():
                second.addprevious(new_element("mo", "^"))
