"""Reading and editing the lxml tree."""

from collections.abc import Iterator
from itertools import islice

from lxml import etree

from newsclip.extraction.dom.model import Element
from newsclip.extraction.dom.tags import BLOCK_LEVEL, OPAQUE
from newsclip.extraction.dom.text import clean_text, printable

# How many elements to look at on the way to a neighbour, and in a small element.
# They keep the time for a page in step with its size, however it is nested.
MAX_STEPS = 8
MAX_SMALL_ELEMENT = 200


def opening_text(element: Element) -> str:
    """Return the text of a small element, or the start of a large one's."""
    pieces = [element.text or ""]
    if not len(element):
        return clean_text(pieces[0])
    events = etree.iterwalk(element, events=("start", "end"))
    for event, inner in islice(events, 1, 2 * MAX_SMALL_ELEMENT):
        if inner is element:
            break
        if event == "end":
            pieces.append(inner.tail or "")
        elif inner.tag in OPAQUE:
            events.skip_subtree()
        else:
            pieces.append(inner.text or "")
    return clean_text("".join(pieces))


def shown_opening(element: Element) -> str:
    """Return `opening_text`, or nothing for a script, a control and their like."""
    return "" if element.tag in OPAQUE else opening_text(element)


def ancestors(element: Element) -> Iterator[Element]:
    """Yield the nearest ancestors."""
    return islice(element.iterancestors(), MAX_STEPS)


def text_before(element: Element) -> str:
    """Return the nearest text before an element, if it is on the same line."""
    for _ in range(MAX_STEPS):
        sibling, parent = element.getprevious(), element.getparent()
        if sibling is not None:
            if (sibling.tail or "").strip():
                return sibling.tail or ""
            if _ends_line(sibling):
                break
            if text := shown_opening(sibling):
                return text + (sibling.tail or "")
            element = sibling
        elif parent is not None and (parent.text or "").strip():
            return parent.text or ""
        elif parent is None or _ends_line(parent):
            break
        else:
            element = parent
    return ""


def text_after(element: Element) -> str:
    """Return the bare text that follows an element or its inline wrappers."""
    for one in (element, *ancestors(element)):
        if _ends_line(one):
            break
        if (one.tail or "").strip() or one.getnext() is not None:
            return (one.tail or "").strip()
    return ""


def label_of(element: Element) -> str:
    """Return an element's class and id, in lower case."""
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def new_element(tag: str, text: str = "") -> Element:
    element = etree.Element(tag)
    element.text = printable(text)
    return element


def empty(element: Element) -> None:
    """Remove an element's content and attributes, and keep the text after it."""
    element.clear(keep_tail=True)  # type: ignore[call-arg]


def move_content(source: Element, place: Element) -> None:
    """Move the text and children of `source` to just before `place`."""
    if source.text and not source.text.isspace():
        place.addprevious(new_element("span", source.text))
    source.text = None
    for child in list(source):
        place.addprevious(child)


def _ends_line(element: Element) -> bool:
    return element.tag in BLOCK_LEVEL or element.tag == "br"
