"""What a page says about its article: headline, authors, times, and what kind of page it is."""

from dataclasses import dataclass

from newsclip.metadata.declared import Declared, read_declared
from newsclip.metadata.headline import find_headline
from newsclip.metadata.titles import strip_page_counter
from newsclip.page import Headline, Page, Selection

__all__ = ["Declared", "Metadata", "describe", "find_headline", "read_declared", "strip_page_counter"]


@dataclass(frozen=True, slots=True)
class Metadata:
    page_kind: str
    title: str | None = None
    description: str | None = None
    canonical_url: str | None = None
    authors: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    published: str | None = None
    modified: str | None = None
    language: str | None = None
    section: str | None = None
    lead_image: str | None = None
    paywalled: bool = False

    @property
    def is_article(self) -> bool:
        return self.page_kind == "article"


def describe(
    page: Page, declared: Declared, headline: Headline | None, selection: Selection, text: str
) -> Metadata:
    kind = "article" if len(text) > 200 else "listing"
    return Metadata(kind, headline.text if headline else None, declared.description)
