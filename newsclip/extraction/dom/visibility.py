"""Whether a reader sees an element."""

import re
from functools import lru_cache

from newsclip.extraction.dom.menus import story_ancestors
from newsclip.extraction.dom.model import Element, attributes_of
from newsclip.extraction.dom.styles import (
    HIDING,
    OFF_SCREEN,
    SHOWING,
    SHRINKING,
    StyleSheet,
)
from newsclip.extraction.dom.tags import BLOCK_LEVEL
from newsclip.extraction.dom.tree import ancestors, label_of, opening_text, text_before

MAX_STYLE_LENGTH = 2000  # characters

# The class names of Bootstrap, WordPress, Drupal and their like. Their rules are
# mostly in style sheets that the page only links to.
_SPOKEN_NAME = re.compile(
    r"(?<![a-z:])(?:sr[-_]?(?:only|text)|off-?screen(?![\w-]))"
    r"|visually[-_]?hidden|hidden[-_]?visually|screen[-_]?reader|show-for-sr"
    r"|element-invisible|(?:a11y|accessib(?:le|ility))[-_]?(?:hidden|only|text)"
    r"|assistive[-_]?text|vis-?hidden|(?<!\S)(?:u-)?vh(?!\S)"
)
# Tailwind's and Bootstrap's, which hide unless another class shows on wider screens.
_HIDDEN_NAMES = frozenset({"hidden", "d-none", "invisible"})
_WIDER_SCREEN = re.compile(r"(?<!hover)(?<!focus)(?<!focus-within):|d-\w+-")
_CARD_NAME = re.compile(r"tool-?tip|pop-?over|hover-?(?:card|box)|rollover|popup")
# A part of each of those names. Looking for these first saves most of the time.
_TELLING_NAME = re.compile(
    r"sr|screen|vis|vh|a11y|accessib|assistive|tip|pop|over|hidden|d-none"
)
_TRIGGER_NAME = re.compile(r"trigger|toggle|anchor|link|term|wrap|has-")
# Style sheets hide these only until a click or a scroll, or they hold the credits.
_NEEDED_NAME = re.compile(
    r"accordion|collaps|faq|tab-?pane|animat|fade|wow|-invisible"
    r"|author|byline|vcard|(?<!up)(?<!vali)(?<!candi)date|updated"
)
_TELLING_ATTRIBUTES = frozenset({"hidden", "style", "role", "popover", "aria-hidden"})


class Visibility:
    def __init__(self, root: Element) -> None:
        self.around_story = story_ancestors(root)
        self.unfolded: set[Element] = set()  # hidden until the reader asks for more
        self.styles = StyleSheet(root)
        attributes = (one for one in self.styles.hiding_names if one[:5] == "data-")
        self._hiding_attributes = frozenset(attributes)
        self._telling_attributes = _TELLING_ATTRIBUTES | self._hiding_attributes
        self._plain_classes = {""}  # values of `class` that hide nothing

    def hides(self, element: Element, attributes: dict[str, str]) -> bool:
        """Return whether an element is hidden by itself, whatever its ancestors are."""
        classes = attributes.get("class", "")
        has_plain_names = attributes.get("id") not in self.styles.hiding_names and (
            classes in self._plain_classes or self._is_plain(classes)
        )
        if has_plain_names and self._telling_attributes.isdisjoint(attributes):
            return False  # as for nine elements in ten
        if element in self.unfolded or element.tag == "body":
            return False
        inline = _hiding_pattern(attributes.get("style", "")[:MAX_STYLE_LENGTH])
        if inline in HIDING or attributes.get("hidden", "until-found") != "until-found":
            return True
        # A script is sure to show the page that a style sheet holds back.
        if element in self.around_story:
            return False
        if "popover" in attributes or attributes.get("role") == "tooltip":
            return True
        if attributes.get("role") == "dialog" and element.tag == "span":
            return True
        has_plain_names &= self._hiding_attributes.isdisjoint(attributes)
        return (
            _is_hidden_by(inline, element)
            or (not has_plain_names and self._is_hidden_by_name(element, attributes))
            or (attributes.get("aria-hidden") == "true" and self._is_copy(element))
        )

    def _is_plain(self, classes: str) -> bool:
        name = classes.lower()
        is_named = _TELLING_NAME.search(name) and (
            _SPOKEN_NAME.search(name)
            or _CARD_NAME.search(name)
            or not _HIDDEN_NAMES.isdisjoint(classes.split())
        )
        is_plain = not is_named and self.styles.hiding_names.isdisjoint(classes.split())
        if is_plain:
            self._plain_classes.add(classes)
        return is_plain

    def _is_hidden_by_name(self, element: Element, attributes: dict[str, str]) -> bool:
        name = attributes.get("class", "").lower()
        if _SPOKEN_NAME.search(name) and "not-sr-only" not in name:
            return not _stands_for_picture(element)
        if _is_hover_card(element, name):
            return True
        names = [attributes.get("id"), *attributes.get("class", "").split()]
        if element.tag in ("span", "p") and not _HIDDEN_NAMES.isdisjoint(names[1:]):
            is_hidden = not (_WIDER_SCREEN.search(name) or _stands_for_picture(element))
        elif self.styles.hiding_names.isdisjoint([*names, *attributes]):
            return False
        else:
            is_hidden = self._is_hidden_by_sheet(element)
        style = attributes.get("style", "")
        return is_hidden and not (
            _NEEDED_NAME.search(name) or any(one.search(style) for one in SHOWING)
        )

    def _is_hidden_by_sheet(self, element: Element) -> bool:
        if not (len(element) or element.text):
            return False
        hiding = self.styles.hiding_rule(element)
        return (
            hiding is not None
            and _is_hidden_by(hiding.pattern, element)
            and bool(
                opening_text(element)
            )  # icons and pictures are left to the methods
            and not any(one.tag == "details" for one in ancestors(element))
            and not self.styles.is_outranked(hiding, element)
        )

    def _is_copy(self, element: Element) -> bool:
        """Return whether its neighbour has its letters too, as with a drop cap."""
        if element.tag in BLOCK_LEVEL or not (text := opening_text(element)):
            return False
        word = (element.tail or "")[:2]
        if text.isupper() and word.istitle() and word[0] == text:
            return True
        before, after = element.getprevious(), element.getnext()
        neighbours = [
            before if before is not None and not before.tail else None,
            after if not element.tail else None,
        ]
        return any(
            one is not None
            and one.get("aria-hidden") is None
            and opening_text(one).startswith(text)
            and not self.hides(one, attributes_of(one))
            for one in neighbours
        )


@lru_cache(maxsize=1024)
def _hiding_pattern(style: str) -> re.Pattern[str] | None:
    patterns = (*HIDING, *OFF_SCREEN, *SHRINKING)
    return next((one for one in patterns if one.search(style.lower())), None)


def _is_hidden_by(pattern: re.Pattern[str] | None, element: Element) -> bool:
    if pattern is None or (pattern in SHRINKING and not (element.text or "").strip()):
        return False
    return pattern in HIDING or not _stands_for_picture(element)


def _stands_for_picture(spoken: Element) -> bool:
    """Return whether text for screen readers is all that tells what a picture says.

    Such are the "Next page" beside an arrow, and the letter of a drawn initial.
    """
    text = opening_text(spoken)
    if len(text) == 1 and not text.isalnum():
        return True  # a colon that parts a kicker from its headline
    if len(text) == 1:
        return text.isalpha() and not text_before(spoken) and bool(spoken.tail)
    link = next((one for one in (spoken, *ancestors(spoken)) if one.tag == "a"), None)
    if link is None or link.get("href", "#").startswith("#"):
        return False
    return not any(map(str.isalpha, opening_text(link).replace(text, "", 1)))


def _is_hover_card(element: Element, name: str) -> bool:
    if not _CARD_NAME.search(name) or _TRIGGER_NAME.search(name) or element.tag == "a":
        return False
    # A card and its term have much the same names. The card is the one that comes
    # second in a wrapper so named, or that follows an element with no space between.
    parent, term = element.getparent(), element.getprevious()
    if parent is None:
        return False
    if parent.tag not in BLOCK_LEVEL and _CARD_NAME.search(label_of(parent)):
        return not opening_text(parent).startswith(opening_text(element))
    if term is None:
        return parent.tag not in BLOCK_LEVEL and (parent.text or "")[-1:].isalnum()
    return term.tag not in BLOCK_LEVEL and not term.tail and bool(opening_text(term))
