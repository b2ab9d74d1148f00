"""Whether a reader sees an element."""

import re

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

# The class names of Bootstrap, WordPress, Drupal and their like. Their rules are
# mostly in style sheets that the page only links to.
_SPOKEN_NAME = re.compile(
    r"(?<![a-z:])(?:sr[-_]?(?:only|text)|off-?screen(?![\w-]))"
    r"|visually[-_]?hidden|hidden[-_]?visually|screen[-_]?reader|show-for-sr"
    r"|element-invisible|a11y[-_]?(?:hidden|only|text)|assistive[-_]?text"
)
_CARD_NAME = re.compile(r"tool-?tip|pop-?over|hover-?(?:card|box)|rollover|popup")
_TRIGGER_NAME = re.compile(r"trigger|toggle|anchor|link|term|wrap|has-")
# Style sheets hide these only until a click or a scroll, or they hold the credits.
_NEEDED_NAME = re.compile(
    r"accordion|collaps|faq|tab-?pane|animat|fade|wow|-invisible"
    r"|author|byline|vcard|date"
)
_TELLING_ATTRIBUTES = frozenset({"hidden", "style", "role", "popover", "aria-hidden"})


class Visibility:
    def __init__(self, root: Element) -> None:
        self.around_story = story_ancestors(root)
        self.unfolded: set[Element] = set()  # hidden until the reader asks for more
        self._styles = StyleSheet(root)
        self._plain_classes: set[str] = set()

    def hides(self, element: Element, attributes: dict[str, str]) -> bool:
        """Return whether an element is hidden by itself, whatever its ancestors are."""
        # Most elements have nothing but a class name that was seen before.
        if (
            _TELLING_ATTRIBUTES.isdisjoint(attributes)
            and attributes.get("id") not in self._styles.hiding_names
            and self._is_plain(attributes.get("class", ""))
        ):
            return False
        if element in self.unfolded or element.tag == "body":
            return False
        style = attributes.get("style", "").lower()
        if attributes.get("hidden", "until-found") != "until-found" or any(
            pattern.search(style) for pattern in HIDING
        ):
            return True
        # A script is sure to show the page that a style sheet holds back.
        if element in self.around_story:
            return False
        return (
            self._is_styled_away(element, attributes, style)
            or _is_hover_card(element, attributes)
            or (attributes.get("aria-hidden") == "true" and self._is_copy(element))
        )

    def _is_plain(self, classes: str) -> bool:
        if classes in self._plain_classes:
            return True
        if not self._styles.hiding_names.isdisjoint(classes.split()):
            return False
        if _SPOKEN_NAME.search(name := classes.lower()) or _CARD_NAME.search(name):
            return False
        self._plain_classes.add(classes)
        return True

    def _is_styled_away(
        self, element: Element, attributes: dict[str, str], style: str
    ) -> bool:
        classes = attributes.get("class", "")
        if _SPOKEN_NAME.search(classes.lower()) and "not-sr-only" not in classes:
            return not _stands_for_picture(element)
        inline = (
            one for one in (*OFF_SCREEN, *SHRINKING) if style and one.search(style)
        )
        pattern = next(inline, None) or self._pattern_in_sheet(
            element, attributes, style
        )
        if pattern is None or pattern in HIDING:
            return pattern is not None
        if pattern in SHRINKING and not (element.text or "").strip():
            return False
        return not _stands_for_picture(element)

    def _pattern_in_sheet(
        self, element: Element, attributes: dict[str, str], style: str
    ) -> re.Pattern[str] | None:
        classes = attributes.get("class", "")
        if (
            self._styles.hiding_names.isdisjoint(
                [attributes.get("id"), *classes.split()]
            )
            or any(pattern.search(style) for pattern in SHOWING)
            or _NEEDED_NAME.search(classes.lower())
            or not opening_text(element)
        ):
            return None
        rule = self._styles.hiding_rule(element)
        return rule.pattern if rule else None

    def _is_copy(self, element: Element) -> bool:
        """Return whether its neighbour has its letters too, as with a drop cap."""
        if element.tag in BLOCK_LEVEL or not (text := opening_text(element)):
            return False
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


def _is_hover_card(element: Element, attributes: dict[str, str]) -> bool:
    if "popover" in attributes or attributes.get("role") == "tooltip":
        return True
    name = attributes.get("class", "").lower()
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
