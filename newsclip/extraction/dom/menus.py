"""Large menus. They are nearly half of a news page's elements, so `auto` passes over them unread."""

import re

from lxml import etree

from newsclip.extraction.dom.model import Element

MENU_TAGS = frozenset({"nav", "header", "footer", "ul"})
LEAST_LINKS = 10
MOST_WORDS_A_LINK = 4
FOOTER_WORDS = 80  # besides its links: an address, a legal notice

_MENU_NAME = re.compile("menu|nav", re.IGNORECASE)
_PAGER_NAME = re.compile(r"pag(?:in|er|e-?(?:nav|num|link|list))", re.IGNORECASE)


def is_menu(element: Element, tag: str, attributes: dict[str, str]) -> bool:
    name = f"{attributes.get('class', '')} {attributes.get('id', '')}"
    if (tag == "ul" and not _MENU_NAME.search(name)) or _PAGER_NAME.search(name):
        return False
    links = len([*element.iter("a")])
    if links < LEAST_LINKS or (
        tag == "header"
        and next(element.iterancestors("article", "main"), None) is not None
    ):
        return False
    words = etree.tostring(
        element, method="text", encoding="utf-8", with_tail=False
    ).split()
    # A row of numbers is a pager, whatever its name.
    is_pager = b"2" in words and b"3" in words
    return (
        len(words) <= MOST_WORDS_A_LINK * links + FOOTER_WORDS * (tag == "footer")
        and not is_pager
    )


def story_holders(root: Element) -> set[Element]:
    """The elements around a story. A menu or a control is among them only if it was never closed."""
    holders: set[Element] = set()
    for landmark in root.iter("h1", "main", "article"):
        holder = landmark.getparent()
        while holder is not None and holder not in holders:
            holders.add(holder)
            holder = holder.getparent()
    return holders
