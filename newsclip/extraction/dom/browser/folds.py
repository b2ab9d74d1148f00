"""The rest of a story, folded away behind a control such as "Read more"."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from newsclip.extraction.dom.model import Element, attributes_of
from newsclip.extraction.dom.tree import (
    MAX_SMALL_ELEMENT,
    MAX_STEPS,
    ancestors,
    empty,
    label_of,
    opening_text,
    text_before,
)
from newsclip.extraction.dom.visibility import Visibility

MAX_CONTROLS = 500
MAX_WRAPPERS = 2
MAX_LABEL = 60  # characters
MIN_PROSE = 80  # characters, before the fold and in it

_TARGET_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "href")
_NO_STORY_TAGS = ("form", "input", "textarea", "select", "nav", "dialog")
_NO_STORY_ROLES = ("dialog", "alertdialog", "alert", "menu", "tooltip", "tabpanel")
_NO_STORY_NAME = re.compile("modal|pop-?(?:up|over)|tool-?tip|hover|comment|paywall")


def unfold(root: Element, links: Sequence[Element], visibility: Visibility) -> None:
    """Show hidden prose that follows shown prose and stands beside a control.

    The control leads to no other page. Its words, in whatever language, are not read.
    """
    holders = {
        line.getparent()
        for line in root.iter("p", "br")
        if len(line.text or line.tail or "") >= MIN_PROSE or len(line)
    }
    for control in [*root.iter("button", "label"), *links][:MAX_CONTROLS]:
        if not _is_near(control, holders):
            continue
        label = opening_text(control)
        if not 0 < len(label) <= MAX_LABEL or not any(map(str.isalpha, label)):
            continue
        outermost = _outermost(control, label)
        folded = [*_hidden_beside(outermost, visibility)] or [
            one for one in _named_by(control, outermost) if _is_hidden(one, visibility)
        ]
        texts = map(opening_text, folded)
        if (
            sum(map(len, texts)) >= MIN_PROSE
            and all(map(_may_be_story, folded))
            and _follows_prose(folded[0])
        ):
            visibility.unfolded.update(folded)
            empty(control)
            dots = folded[0].getprevious()
            if dots is not None and opening_text(dots) in ("…", "..."):
                empty(dots)


def _is_near(control: Element, holders: set[Element | None]) -> bool:
    """Return whether a control stands in an element with paragraphs, or just after."""
    for element in (control, *islice(control.iterancestors(), MAX_WRAPPERS)):
        if element.getparent() in holders:
            return True
        if (previous := element.getprevious()) is not None and previous in holders:
            return True
    return False


def _outermost(control: Element, label: str) -> Element:
    """Return the control with the wrappers that hold nothing else."""
    for wrapper in ancestors(control):
        if (wrapper.text or "").strip() or (control.tail or "").strip():
            break
        if opening_text(wrapper) != label:
            break
        control = wrapper
    return control


def _is_hidden(element: Element, visibility: Visibility) -> bool:
    return visibility.hides(element, attributes_of(element))


def _named_by(control: Element, outermost: Element) -> Iterator[Element]:
    """Yield the neighbours whose id a control gives as its target."""
    targets = (control.get(name, "").lstrip("#") for name in _TARGET_ATTRIBUTES)
    names = {name for target in targets for name in target.split()}
    for preceding in (True, False) if names else ():
        siblings = islice(outermost.itersiblings(preceding=preceding), MAX_STEPS)
        yield from (one for one in siblings if one.get("id") in names)


def _hidden_beside(control: Element, visibility: Visibility) -> Iterator[Element]:
    """Yield the hidden elements just before and after a control, in order."""

    def run_of(siblings: Iterator[Element]) -> list[Element]:
        near = islice(siblings, MAX_SMALL_ELEMENT)
        return list(takewhile(lambda one: _is_hidden(one, visibility), near))

    previous, parent = control.getprevious(), control.getparent()
    before = run_of(control.itersiblings(preceding=True))
    if not before and previous is not None:  # the fold may end the text's container
        before = run_of(previous.iterchildren(reversed=True))
    after = run_of(control.itersiblings())
    if not after and parent is not None and control.getnext() is None:
        after = run_of(parent.itersiblings())  # the control may end a paragraph
    yield from reversed(before)
    yield from after


def _may_be_story(element: Element) -> bool:
    if element.get("role") in _NO_STORY_ROLES or element.get("popover") is not None:
        return False
    if _NO_STORY_NAME.search(label_of(element)):
        return False
    return next(element.iter(*_NO_STORY_TAGS), None) is None


def _follows_prose(element: Element) -> bool:
    # The fold may begin in the middle of a paragraph.
    parent = element.getparent()
    start = parent if parent is not None and parent.tag == "p" else element
    before = islice(start.itersiblings(preceding=True), MAX_STEPS)
    texts = (text_before(element), *map(opening_text, before))
    return any(len(text) >= MIN_PROSE for text in texts)
