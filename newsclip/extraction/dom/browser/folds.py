"""The rest of a story, folded away behind a control such as "Read more"."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from newsclip.extraction.dom.model import Element, attributes_of
from newsclip.extraction.dom.tags import HEADINGS
from newsclip.extraction.dom.text import latin_length
from newsclip.extraction.dom.tree import (
    MAX_SMALL_ELEMENT,
    MAX_STEPS,
    ancestors,
    empty,
    label_of,
    opening_text,
    shown_opening,
    text_before,
)
from newsclip.extraction.dom.visibility import Visibility
from newsclip.extraction.dom.walk import Walk

MAX_FOLDS = 200
MAX_WRAPPERS = 2
MAX_LINES_BETWEEN = 2  # the prose and the fold: the control, and an advert's label
MAX_LABEL = 60  # characters
MIN_QUESTION, MIN_ANSWER = 10, 40  # letters on an accordion's button, and under it
MIN_PROSE = 80  # letters, before the fold and in it

_TARGET_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "href")
_CLICK_ATTRIBUTES = ("onclick", "@click", "x-on:click", "v-on:click", "aria-expanded")
_LEAVES_PAGE = re.compile(r"location|window\.open")
_CONTROL_NAME = re.compile(r"(?:read|show|view|see)[-_]?(?:more|all|full)|expand")
_OTHER_CONTROL_NAME = re.compile("accordion|share|addthis|menu|related|comment")
_CREDITS = ("author", "publisher", "datePublished", "headline")
_NO_STORY_TAGS = ("form", "input", "textarea", "select", "nav", "dialog")
_NO_STORY_ROLES = ("dialog", "alertdialog", "alert", "menu", "tooltip", "tabpanel")
_NO_STORY_NAME = re.compile(
    "modal|pop-?(?:up|over)|tool-?tip|hover|comment|paywall|menu|nav|related|accordion"
)


def unfold(walk: Walk) -> bool:
    """Show hidden prose that follows shown prose and stands beside a control.

    The control leads to no other page. Its words, in whatever language, are not read.
    """
    seen: set[Element] = set()
    shown = len(walk.visibility.unfolded)
    for first, position in walk.concealed[:MAX_FOLDS]:
        if first in seen or not _follows_prose(first, position, walk):
            continue
        folded = [*_hidden_from(first, walk.visibility)]
        seen.update(folded)
        if (
            sum(map(_prose_length, folded)) >= MIN_PROSE
            and all(map(_may_be_story, folded))
            and (control := next(_controls_of(folded), None)) is not None
        ):
            walk.visibility.unfolded.update(folded)
            empty(control)
            dots = first.getprevious()
            if dots is not None and opening_text(dots) in ("…", "..."):
                empty(dots)
    return len(walk.visibility.unfolded) > shown


def open_accordions(walk: Walk) -> bool:
    """Show an accordion's buttons as headings, each with the prose that it folds."""
    sections = [
        (button, panel)
        for button in walk.toggles[:MAX_FOLDS]
        if latin_length(opening_text(button)) >= MIN_QUESTION
        and (panel := _neighbour(button)) is not None
        and _prose_length(panel) >= MIN_ANSWER
        and next(panel.iter(*_NO_STORY_TAGS), None) is None
    ]
    # One button alone is a "Read more", and so are several with the same words.
    if len({opening_text(button) for button, _ in sections}) < 2:
        return False
    styles = Counter(_style(button) for button, _ in sections)
    sections = [one for one in sections if styles[_style(one[0])] > 1]
    for button, panel in sections:
        in_heading = any(one.tag in HEADINGS for one in ancestors(button))
        button.tag = "span" if in_heading else "h3"
        walk.visibility.unfolded.add(panel)
    return bool(sections)


def _style(button: Element) -> str:
    return button.get("class", "").partition(" ")[0]


def _follows_prose(element: Element, position: int, walk: Walk) -> bool:
    before = walk.blocks[max(0, position - MAX_LINES_BETWEEN - 1) : position]
    if any(
        latin_length(one.text) >= MIN_PROSE for one in before if not one.node.hidden
    ):
        return True
    return len(text_before(element)) >= MIN_PROSE  # it opens inside a paragraph


def _hidden_from(first: Element, visibility: Visibility) -> Iterator[Element]:
    """Yield a hidden element, and those that follow it with no shown text between."""
    yield first
    for sibling in islice(first.itersiblings(), MAX_SMALL_ELEMENT):
        if not shown_opening(sibling):
            continue
        if not visibility.hides(sibling, attributes_of(sibling)):
            break
        yield sibling


def _prose_length(element: Element) -> int:
    """Return the length of an element's text, unless that is mostly links."""
    text = opening_text(element)
    links = islice(element.iter("a"), MAX_SMALL_ELEMENT)
    linked = sum(map(len, map(opening_text, links)))
    return latin_length(text) if 2 * linked < len(text) else 0


def _may_be_story(element: Element) -> bool:
    if element.get("role") in _NO_STORY_ROLES or element.get("popover") is not None:
        return False
    if _NO_STORY_NAME.search(label_of(element)):
        return False
    inside = islice(element.iter(), MAX_SMALL_ELEMENT)
    if any(one.get("itemprop") in _CREDITS for one in inside):
        return False  # microdata for search engines
    return next(element.iter(*_NO_STORY_TAGS), None) is None


def _controls_of(folded: list[Element]) -> Iterator[Element]:
    """Yield the controls just before and after a fold, and those that name it."""
    before, after = _neighbour(folded[0], preceding=True), _neighbour(folded[-1])
    near = [one for one in (before, after) if one is not None]
    if before is not None:  # a control may end the last paragraph that is shown
        last = islice(before.iterchildren(reversed=True), 1)
        near += (one for one in last if not (one.tail or "").strip())
    for neighbour in near:
        if len(opening_text(neighbour)) <= MAX_LABEL:
            yield from filter(_is_control, islice(neighbour.iter(), MAX_STEPS))
    if name := folded[0].get("id"):
        *_, around = folded[0], *islice(folded[0].iterancestors(), MAX_WRAPPERS)
        for control in islice(around.iter("button", "a"), MAX_SMALL_ELEMENT):
            targets = " ".join(control.get(one, "") for one in _TARGET_ATTRIBUTES)
            if name in targets.replace("#", " ").split() and _is_control(control):
                yield control


def _neighbour(element: Element, preceding: bool = False) -> Element | None:
    """Return the nearest element with text on one side of an element."""
    for level in (element, *islice(ancestors(element), MAX_WRAPPERS)):
        for sibling in islice(level.itersiblings(preceding=preceding), MAX_STEPS):
            if shown_opening(sibling) or [*sibling.iter("button")]:
                return sibling
    return None


def _is_control(element: Element) -> bool:
    label = opening_text(element)
    if len(label) > MAX_LABEL or not any(map(str.isalpha, label)):
        return False
    if _OTHER_CONTROL_NAME.search(label_of(element)):
        return False
    if links := [*element.iter("a")]:
        is_local = element.get("href", "#").startswith(("#", "javascript:"))
        return links == [element] and is_local
    if element.tag in ("button", "label") or element.get("role") == "button":
        return True
    if action := next(filter(None, map(element.get, _CLICK_ATTRIBUTES)), None):
        return not _LEAVES_PAGE.search(action)
    return bool(_CONTROL_NAME.search(label_of(element)))
