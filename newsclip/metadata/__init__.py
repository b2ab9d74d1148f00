"""What a page says about its article: headline, authors, times, and what kind of page it is."""

from dataclasses import dataclass

from newsclip.page import Headline, Page, Selection, clean_text


@dataclass(frozen=True, slots=True)
class Declared:
    """What the page declares in JSON-LD, microdata and meta tags."""

    title: str | None
    description: str | None
    article_body: str | None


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


def read_declared(page: Page) -> Declared:
    def meta(name: str) -> str | None:
        element = page.root.find(f".//meta[@property='{name}']")
        return None if element is None else clean_text(element.get("content", ""))

    return Declared(meta("og:title") or page.root.findtext(".//title"), meta("og:description"), None)


def find_headline(page: Page, declared: Declared) -> Headline | None:
    for node in page.nodes:
        if node.tag == "h1" and (text := page.text_of(node)):
            return Headline(text, page.blocks_of(node))
    return Headline(clean_text(declared.title), range(0)) if declared.title else None


def describe(
    page: Page, declared: Declared, headline: Headline | None, selection: Selection, text: str
) -> Metadata:
    kind = "article" if len(text) > 200 else "listing"
    return Metadata(kind, headline.text if headline else None, declared.description)
