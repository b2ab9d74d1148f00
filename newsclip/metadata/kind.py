"""What kind of page this is."""

from newsclip.metadata.declared import Declared
from newsclip.metadata.notices import kind_announced
from newsclip.page import Headline, Page, Selection


def find_kind(
    page: Page, declared: Declared, headline: Headline | None, selection: Selection, text: str
) -> str:
    if len(text) < 1000 and (kind := kind_announced(headline.text if headline else "")):
        return kind
    if len(text) < 30 and len(page.links) < 3:
        return "script_shell" if declared.script_count else "empty"
    titled = [link for link in page.links if len(page.text_of(link)) > 15][:50]
    return "listing" if len(titled) >= 2 and len(text) < 200 else "article"
