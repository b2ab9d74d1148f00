"""The links of a body."""

from newsclip.article import Link
from newsclip.extraction.dom import clean_text
from newsclip.extraction.render.markdown import body_elements


def links_in(html: str) -> list[Link]:
    """Return the links of a record's `html`, in order."""
    if "<a" not in html:
        return []
    return [
        Link(url=anchor.get("href", ""), text=text)
        for element in body_elements(html)
        for anchor in element.iter("a")
        if (text := clean_text("".join(map(str, anchor.itertext()))))
    ]
