"""The principal content of a page: methods select blocks, and one renderer rewrites them."""

from html import escape

from newsclip.content import pathratio
from newsclip.content.body import Body, Part, Picture
from newsclip.options import Options
from newsclip.page import Headline, Page, Selection

__all__ = ["Body", "Part", "Picture", "select", "write_body"]


def select(
    page: Page, headline: Headline | None, description: str | None, method: str, options: Options
) -> Selection:
    return pathratio.select(page, method if method in pathratio.THRESHOLDS else "setpr", options)


def write_body(page: Page, selection: Selection) -> Body:
    texts = (page.blocks[index].text for index in selection.blocks)
    return Body(tuple(Part("paragraph", text, f"<p>{escape(text)}</p>") for text in texts if text))
