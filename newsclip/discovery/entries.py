"""What a feed or sitemap lists: URLs and their dates."""

import html
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from newsclip.text.dates import as_datetime

_LATEST_END_OF_DAY = timedelta(hours=36)  # from its start in UTC, in any zone
_FURTHEST_ZONE = timedelta(hours=12)


class RawEntry(NamedTuple):
    """An entry as its file spells it."""

    link: str | None
    published: str | None = None
    lastmod: str | None = None
    base: str | None = None  # the URL that `link` is relative to
    is_sitemap: bool = False
    title: str | None = None
    content: str | None = None
    guid: str | None = None
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    """A page, or a sitemap in an index. Dates are ISO 8601, as precise as given."""

    url: str
    published: str | None = None
    lastmod: str | None = None  # says when to fetch again, never when a story came out
    title: str | None = None  # plain text
    content: str | None = None  # the whole story as the publisher's HTML, unsanitised
    guid: str | None = None  # the feed's own id for the entry, as written
    source: str | None = None  # the site or feed that an aggregator took it from

    def is_before(self, since: datetime) -> bool:
        """True only if it is certain, whatever the missing time or zone may be."""
        stamp = self.published or self.lastmod
        if not stamp:
            return False
        moment = as_datetime(stamp)
        if "T" not in stamp:
            return moment + _LATEST_END_OF_DAY <= since
        has_zone = datetime.fromisoformat(stamp).tzinfo is not None
        return (moment if has_zone else moment + _FURTHEST_ZONE) < since


@dataclass(frozen=True)
class Feed:
    """What a feed, sitemap or sitemap index lists."""

    entries: tuple[Entry, ...] = ()
    sitemaps: tuple[Entry, ...] = ()
    unusable: int = 0  # entries that had no http(s) address
    truncated: bool = False  # the file breaks off, and entries may be missing
    next_url: str | None = None  # the page of older entries that the feed declares


def text_as_html(text: str) -> str:
    """Return plain text as HTML, with a paragraph for each block of lines."""
    paragraphs = filter(None, map(str.strip, re.split(r"\n\s*\n", text)))
    return "".join(f"<p>{html.escape(one, quote=False)}</p>" for one in paragraphs)
