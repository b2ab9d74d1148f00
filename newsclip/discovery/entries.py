"""What a feed or sitemap lists: URLs and their dates."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from email.utils import parsedate_tz
from typing import NamedTuple

# A date without a time or zone ends this long after it begins in UTC, at the latest.
_DAY_IN_ANY_ZONE = timedelta(hours=36)
_FURTHEST_ZONE = timedelta(hours=12)
# Publishing systems write year 1 or the Unix epoch where they have no date.
_PLAUSIBLE_YEARS = range(1971, 3000)
_LONGEST_DATE = 64

_ISO = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)"
    r"(?:[T ] ?(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:(Z|UTC|GMT)|([+-]\d\d)(?::?(\d\d))?)?)?",
    re.IGNORECASE | re.ASCII,
)
_YEAR_LAST = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})\b")
_CLOCK = re.compile(r"\d:\d\d")
_ZONE_WITH_COLON = re.compile(r" ?(?:GMT|UTC)?([+-]\d\d):?(\d\d)$")
_ZERO_OFFSET = re.compile(r"(?:GMT|UTC?|Z|[+-]0000)$", re.IGNORECASE)


class RawEntry(NamedTuple):
    """An entry as its file spells it."""

    link: str | None
    published: str | None = None
    lastmod: str | None = None
    is_sitemap: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """A page, or a sitemap in an index. Dates are ISO 8601, as precise as given."""

    url: str
    published: str | None = None
    lastmod: str | None = None  # says when to fetch again, never when a story came out

    def is_before(self, since: datetime) -> bool:
        """True only if it is certain, whatever the missing time or zone may be."""
        stamp = self.published or self.lastmod
        if not stamp:
            return False
        if "T" not in stamp:
            return as_datetime(stamp) + _DAY_IN_ANY_ZONE <= since
        has_zone = datetime.fromisoformat(stamp).tzinfo is not None
        return (
            as_datetime(stamp) + (timedelta() if has_zone else _FURTHEST_ZONE) < since
        )


@dataclass(frozen=True)
class Feed:
    """What a feed, sitemap or sitemap index lists."""

    entries: tuple[Entry, ...] = ()
    sitemaps: tuple[Entry, ...] = ()
    unusable: int = 0  # entries that had no http(s) address
    truncated: bool = False  # the file breaks off, and entries may be missing


def as_datetime(stamp: str) -> datetime:
    """One of an entry's dates as an aware datetime, in UTC unless it has a zone."""
    moment = datetime.fromisoformat(stamp)
    return moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)


def iso_date(written: str | None) -> str | None:
    """A W3C, RFC 822 or numeric date in ISO 8601; None if it is unreadable or reads two ways."""
    if not written or len(written := " ".join(written.split())) > _LONGEST_DATE:
        return None
    if numeric := _YEAR_LAST.match(written):
        readings = numeric_readings(written)
        written = readings[0] + written[numeric.end() :] if len(readings) == 1 else ""
    try:
        moment = _w3c_date(written) or _rfc822_date(written)
    except (ValueError, OverflowError, IndexError):
        return None
    return moment.isoformat() if moment and moment.year in _PLAUSIBLE_YEARS else None


def numeric_readings(written: str) -> list[str]:
    """The days that a date such as 01/02/2026 may mean. With dots, the day comes first if it can."""
    if not (match := _YEAR_LAST.match(written)):
        return []
    first, second = int(match[1]), int(match[3])
    orders = dict.fromkeys([(second, first), (first, second)])
    readings = [
        f"{match[4]}-{month:02}-{day:02}" for month, day in orders if month <= 12
    ]
    return readings[:1] if match[2] == "." else readings


def _w3c_date(written: str) -> date | None:
    if not (match := _ISO.fullmatch(written)):
        return None
    year, month, day, hour, minute, second, utc, zone_hours, zone_minutes = (
        match.groups()
    )
    if hour is None:
        return date(int(year), int(month), int(day))
    zone = timezone.utc if utc else None
    if zone_hours:
        zone = timezone(
            timedelta(
                hours=int(zone_hours),
                minutes=int(zone_hours[0] + (zone_minutes or "0")),
            )
        )
    return datetime(
        int(year),
        int(month),
        int(day),
        int(hour),
        int(minute),
        int(second or 0),
        tzinfo=zone,
    )


def _rfc822_date(written: str) -> date | None:
    if not _CLOCK.search(written):
        parts = parsedate_tz(f"{written} 00:00")
        return date(*parts[:3]) if parts else None
    written = _ZONE_WITH_COLON.sub(r" \1\2", written)
    # The library would take "3:00 PM" for three in the morning.
    half_day = re.search(r" ([AP])M\b", written, re.IGNORECASE)
    if not (
        parts := parsedate_tz(written.replace(half_day[0], "") if half_day else written)
    ):
        return None
    # It also gives an offset of 0 for a zone that it does not know.
    has_zone = parts[9] or _ZERO_OFFSET.search(written)
    moment = datetime(
        *parts[:6],
        tzinfo=timezone(timedelta(seconds=parts[9] or 0)) if has_zone else None,
    )
    return (
        moment.replace(hour=moment.hour % 12 + 12 * (half_day[1] in "Pp"))
        if half_day
        else moment
    )
