"""What a page says about its article, and what kind of page it is."""

from dataclasses import dataclass

from newsclip.extraction.dom import Headline, Page, Selection
from newsclip.extraction.metadata.authors import find_authors
from newsclip.extraction.metadata.byline import Byline
from newsclip.extraction.metadata.declared import Declared, read_declared
from newsclip.extraction.metadata.evidence import Findings
from newsclip.extraction.metadata.headline import find_headline
from newsclip.extraction.metadata.kind import find_kind
from newsclip.extraction.metadata.language import find_language
from newsclip.extraction.metadata.notices import is_paywalled
from newsclip.extraction.metadata.rights import find_license, opt_outs_in_tags
from newsclip.extraction.metadata.times import find_times
from newsclip.extraction.metadata.topics import find_section, find_tags

__all__ = ["Declared", "Metadata", "describe", "find_headline", "read_declared"]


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
    declared_word_count: int | None = None
    outlet: str | None = None
    license: str | None = None
    opt_outs: tuple[str, ...] = ()

    @property
    def is_article(self) -> bool:
        return self.page_kind == "article"


def describe(
    page: Page,
    declared: Declared,
    headline: Headline | None,
    selection: Selection,
    text: str,
) -> Metadata:
    title = headline.text if headline else None
    byline = Byline(page, headline, selection)
    language = find_language(page, declared, text)
    published, modified = find_times(declared, byline, language)
    authors = find_authors(declared, byline)
    paywalled = page.scrambled or is_paywalled(page, declared, selection, text)
    credits = bool(published), bool(authors), paywalled
    found = Findings(page, declared, headline, *credits, selection.blocks, text)
    return Metadata(
        page_kind=find_kind(found),
        title=title,
        description=declared.description,
        canonical_url=declared.canonical_url,
        authors=authors,
        tags=find_tags(declared, byline),
        published=str(published) if published else None,
        modified=str(modified) if modified else None,
        language=language,
        section=find_section(declared, byline, title),
        lead_image=page.resolve(declared.image),
        paywalled=paywalled,
        declared_word_count=declared.word_count,
        outlet=declared.site.name,
        license=find_license(page, declared),
        opt_outs=tuple(opt_outs_in_tags(declared)),
    )
