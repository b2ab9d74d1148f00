"""What a page says about its article: headline, authors, times, and what kind of page it is."""

from dataclasses import dataclass

from newsclip.metadata.authors import find_authors
from newsclip.metadata.byline import Byline
from newsclip.metadata.declared import Declared, read_declared
from newsclip.metadata.headline import find_headline
from newsclip.metadata.kind import find_kind
from newsclip.metadata.language import find_language
from newsclip.metadata.notices import is_paywalled
from newsclip.metadata.times import find_times
from newsclip.metadata.titles import SiteName, strip_page_counter
from newsclip.metadata.topics import find_section, find_tags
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
    title = headline.text if headline else None
    byline = Byline(page, headline, selection)
    site = SiteName(page, declared)
    language = find_language(page, declared, text)
    published, modified = find_times(declared, byline, language)
    return Metadata(
        page_kind=find_kind(page, declared, headline, selection, text),
        title=title,
        description=declared.description,
        canonical_url=page.resolve(declared.canonical) or page.resolve(declared.first_of("og:url")),
        authors=find_authors(declared, byline, site),
        tags=find_tags(declared, byline),
        published=str(published) if published else None,
        modified=str(modified) if modified else None,
        language=language,
        section=find_section(declared, site, title),
        lead_image=page.resolve(declared.image),
        paywalled=is_paywalled(page, declared, selection, text),
    )
