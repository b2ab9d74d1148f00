"""Which link, if any, leads to the next page of the same story."""

from newsclip.options import Options
from newsclip.page import Page, Selection
from newsclip.reading import Pager


def read_pager(page: Page, selection: Selection, options: Options) -> Pager:
    for link in page.links:
        if link.attributes.get("rel") == "next":
            return Pager(next_url=page.resolve(link.attributes["href"]))
    return Pager()
