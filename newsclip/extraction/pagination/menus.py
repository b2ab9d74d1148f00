"""Pagers that are drop-down menus, whose options hold the addresses of the pages."""

from itertools import islice

from newsclip.extraction.dom import Node, clean_text
from newsclip.extraction.pagination.captions import Caption

_MAX_OPTIONS = 100


def pages_in_menu(box: Node) -> list[tuple[str, Caption]]:
    """The addresses in a box's first menu, each numbered by its place, since most are named by headings."""
    menu = box.element.find(".//select")
    options = [] if menu is None else islice(menu.iter("option"), _MAX_OPTIONS)
    entries = [(one.get("value", ""), clean_text(one.text or "")) for one in options]
    addressed = [
        (value, text) for value, text in entries if any(mark in value for mark in "/?.")
    ]
    return [
        (value, Caption(text, "number", n))
        for n, (value, text) in enumerate(addressed, start=1)
    ]
