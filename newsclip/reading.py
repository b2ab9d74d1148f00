"""All that is known of one page once its tree is gone: plain values that can cross processes."""

from dataclasses import dataclass

from newsclip.content import Body
from newsclip.metadata import Metadata


@dataclass(frozen=True, slots=True)
class Pager:
    """Where a page stands among the pages of its story."""

    number: int = 1
    next_url: str | None = None
    first_url: str | None = None
    single_page_url: str | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    url: str | None
    size: int  # of the markup
    metadata: Metadata
    body: Body
    pager: Pager
    method: str
    confidence: float
    flaw: str | None  # why the page was not read to its end: `truncated`, or the name of a limit
