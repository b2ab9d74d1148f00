"""Large menus: nearly half of a news page's elements, so `auto` skips them."""

import re

from lxml import etree

from newsclip.extraction.dom.model import Element

MENU_TAGS = frozenset({"nav", "header", "footer", "ul", "div"})
MIN_LINKS = 10
MAX_WORDS_PER_LINK = 4
FOOTER_WORDS = 80  # besides its links: an address, a legal notice
STORY_PARAGRAPH = 300  # characters

_PAGER_NAME = re.compile("pag(?:in|er|e-?(?:nav|num|link|list))")


def is_menu(element: Element, tag: str, attributes: dict[str, str]) -> bool:
    name = f"{attributes.get('class')} {attributes.get('id')}".lower()
    is_named = "menu" in name or "nav" in name or (tag == "div" and "footer" in name)
    if (tag in ("ul", "div") and not is_named) or _PAGER_NAME.search(name):
        return False
    links = len([*element.iter("a")])
    if links < MIN_LINKS or (
        tag == "header" and [*element.iterancestors("article", "main")]
    ):
        return False
    # A menu that was never closed holds the story, and a short one is lost in it.
    paragraphs = () if "footer" in f"{tag} {name}" else element.iter("p")
    if any(len(one.text or "") >= STORY_PARAGRAPH for one in paragraphs):
        return False
    text = etree.tostring(element, method="text", encoding="utf-8", with_tail=False)
    words = text.split()
    is_pager = b"2" in words and b"3" in words
    allowed = MAX_WORDS_PER_LINK * links + FOOTER_WORDS * (tag == "footer")
    return len(words) <= allowed and not is_pager


def story_ancestors(root: Element) -> set[Element]:
    """A menu or a control is among these only if it was never closed."""
    found: set[Element] = set()
    for landmark in root.iter("h1", "main", "article"):
        for ancestor in landmark.iterancestors():
            if ancestor in found:
                break
            found.add(ancestor)
    return found
