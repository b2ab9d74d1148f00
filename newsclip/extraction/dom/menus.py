"""Large menus: nearly half of a news page's elements, so `auto` skips them."""

import re

from lxml import etree

from newsclip.extraction.dom.model import Element

MENU_TAGS = frozenset({"nav", "header", "footer", "ul"})
MIN_LINKS = 10
MAX_WORDS_PER_LINK = 4
FOOTER_WORDS = 80  # besides its links: an address, a legal notice

_MENU_NAME = re.compile("menu|nav")
_PAGER_NAME = re.compile("pag(?:in|er|e-?(?:nav|num|link|list))")


def is_menu(element: Element) -> bool:
    tag, name = element.tag, f"{element.get('class')} {element.get('id')}".lower()
    if (tag == "ul" and not _MENU_NAME.search(name)) or _PAGER_NAME.search(name):
        return False
    links = len([*element.iter("a")])
    if links < MIN_LINKS or (
        tag == "header" and [*element.iterancestors("article", "main")]
    ):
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
