"""What was found on one page, as plain values that can cross processes."""

from dataclasses import dataclass

from newsclip.extraction.body import Body
from newsclip.extraction.metadata import Metadata


@dataclass(frozen=True, slots=True)
class Pager:
    """Where a page stands among the pages of its story."""

    number: int = 1  # 1 unless the page is surely a later one
    next_url: str | None = None
    first_urls: tuple[str, ...] = ()  # where the first page may be, the likeliest first
    links_back: bool = False  # to an earlier page
    single_page_url: str | None = None
    last_number: int | None = None  # the highest page number that it shows
    dead_end: str | None = None  # why a next link that it shows cannot be followed
    at_paywall: bool = False  # the text breaks off at one
    anchor_texts: frozenset[str] = frozenset()  # of its pager; no part of the story
    document_title: str | None = None  # may name the story where the headline does not

    @property
    def is_paged(self) -> bool:
        has_others = self.number > 1 or (self.last_number or 0) > 1
        return bool(has_others or self.next_url or self.dead_end)


@dataclass(frozen=True, slots=True)
class PageResult:
    url: str | None
    size: int  # of the markup
    metadata: Metadata
    body: Body
    pager: Pager
    method: str
    confidence: float
    flaw: str | None  # why it was not read to its end: `truncated`, or a limit's name
