"""Parts of a sentence that plain reading would lose or double."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from newsclip.extraction.dom.counts import STOPS
from newsclip.extraction.dom.model import Element, Node
from newsclip.extraction.dom.styles import OUT_OF_FLOW, TRANSPARENT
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
from newsclip.extraction.dom.walk import Walk

MAX_TERM = 80  # characters
MIN_SENTENCE = 40  # characters around a term
MIN_CARD_WORDS = 4
MAX_TERMS = MAX_FORMULAS = 2000

_SENTENCE_ENDS = (*STOPS, ":", "：", "”", "»")
_TERM_NAME = re.compile(r"(?<![a-z])term|gloss|defin|entity|tool-?tip")


def mend_sentences(walk: Walk) -> bool:
    """Show the terms in buttons, and drop the cards that pop up beside a term."""
    terms = [one for one in walk.buttons[:MAX_TERMS] if _show_term(one, walk)]
    links = (link.element for link in walk.links if _precedes_span(link, walk))
    cards = [one for one in map(_card_of, [*terms, *links]) if one is not None]
    cards += _transparent_cards(walk)
    for card in cards:
        empty(card)
    return bool(terms or cards)


def _show_term(button: Element, walk: Walk) -> bool:
    """Show a button if it stands inside a sentence, as a glossary's terms do."""
    before, after = text_before(button), text_after(button)
    if not (before or after):
        return False
    line = next((one for one in ancestors(button) if one.tag in BLOCK_LEVEL), None)
    if line is None or len(opening_text(line)) < MIN_SENTENCE:
        return False
    blocks = Walk(button, walk.visibility).blocks
    term = " ".join(block.text for block in blocks if not block.node.hidden)
    if not 0 < len(term) <= MAX_TERM:
        return False
    is_term = before or _TERM_NAME.search(label_of(button))
    goes_on = after and (is_term or not after[0].isupper())
    if term.isdecimal() and not before[-1:].isspace():
        if not before:
            return False
        button.set("role", "doc-noteref")
    elif not goes_on and (not before or before.strip().endswith(_SENTENCE_ENDS)):
        return False
    elif term[0].isupper() and before[-1:].islower():
        button.addprevious(new_element("span", " "))  # a margin stood for it
    button.tag = "span"
    return True


def _transparent_cards(walk: Walk) -> Iterator[Element]:
    """Yield the spans that wait, unseen, beside a term for the pointer to reach it."""
    styles = walk.visibility.styles
    for node in walk.nodes:
        if node.tag != "span" or not (wrapper := node.parent) or wrapper.tag != "span":
            continue
        is_inside = wrapper.start < node.start < node.end and wrapper.element.tail
        if (
            is_inside
            and len(walk.text_of(node).split()) >= MIN_CARD_WORDS
            and len(text_before(wrapper.element) + text_after(wrapper.element))
            >= MIN_SENTENCE
            and styles.declares(TRANSPARENT, node.element)
            and styles.declares(OUT_OF_FLOW, node.element)
        ):
            yield node.element


def _precedes_span(link: Node, walk: Walk) -> bool:
    if link.after == len(walk.nodes):
        return False
    following = walk.nodes[link.after]
    return following.tag == "span" and following.parent is link.parent


def _card_of(term: Element) -> Element | None:
    """Return the element that describes a term, or whose words run into it."""
    card = term.getnext()
    if card is None or card.tag != "span" or (term.tail or "").strip():
        return None
    after, text = text_after(card), opening_text(card)
    is_in_sentence = after and len(text_before(term) + after) >= MIN_SENTENCE
    if not is_in_sentence or len(text.split()) < MIN_CARD_WORDS:
        return None
    names = f"{term.get('aria-describedby')} {term.get('aria-controls')}".split()
    if card.get("id", "") in names or card.get("aria-hidden") == "true":
        return card
    ending = "".join(map(str, term.itertext())) + (term.tail or "")
    return card if ending[-1:].isalpha() and (card.text or text)[0].isupper() else None


def keep_one_copy_of_formulas(root: Element) -> None:
    """Keep the MathML of a formula, and drop the copy that is drawn for the eye.

    KaTeX, MathJax and MediaWiki all write both. Only MathML is in reading order.
    """
    for formula in list(islice(root.iter("math", "script"), MAX_FORMULAS)):
        if formula.tag == "math":
            _show_mathml(formula)
        elif formula.get("type", "").startswith("math/tex"):
            _show_tex(formula)


def _show_mathml(formula: Element) -> None:
    _part_numbers(formula)
    for holder in (formula, *islice(ancestors(formula), 1)):
        if (drawn := _drawn_copy(holder)) is not None:
            empty(drawn)
            holder.attrib.clear()  # they hide it from the eye
            holder.tag = "span"
            break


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
    return next((one for one in touching if one is not None and _is_drawn(one)), None)


def _is_drawn(element: Element) -> bool:
    return bool(element.get("aria-hidden")) or "katex-html" in label_of(element)


def _part_numbers(formula: Element) -> None:
    """Keep a half from reading as 12, and ten to the sixth as 106."""
    for element in list(islice(formula.iter("mfrac", "msup"), MAX_FORMULAS)):
        for first, second in pairwise(islice(element, 2)):
            if element.tag == "mfrac":
                second.addprevious(new_element("mo", "/"))
            elif opening_text(first)[-1:].isdecimal():
                second.addprevious(new_element("mo", "^"))
