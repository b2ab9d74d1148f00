"""Lengths of time, ages and dates as people type them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from newsclip.discovery.exceptions import SitesError
from newsclip.text.dates import as_datetime, iso_date, possible_days

_UNITS = {
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3_600: "h hr hrs hour hours",
    86_400: "d day days",
    7 * 86_400: "w wk week weeks",
    31 * 86_400: "mo month months",
    366 * 86_400: "y yr year years",
}
_SECONDS = {unit: size for size, units in _UNITS.items() for unit in units.split()}
_AMOUNT = rf"([0-9]{{1,9}}(?:\.[0-9]{{1,9}})?) ?({'|'.join(_SECONDS)})(?![a-z]) ?"


def parse_duration(text: str) -> timedelta:
    """Parse a length of time such as 30m, 12h, 1h30m or "3 days"."""
    words = " ".join(text.lower().split())
    if re.fullmatch(f"(?:{_AMOUNT}){{1,4}}", words):
        amounts = re.findall(_AMOUNT, words)
        with suppress(OverflowError):
            return timedelta(seconds=sum(float(n) * _SECONDS[u] for n, u in amounts))
    raise SitesError(f"{text!r} is not a length of time; write it like 30m, 12h or 3d")


def parse_since(text: str, now: datetime | None = None) -> datetime:
    """Parse an age (3d, 12h) or a date. A date without a zone is in UTC."""
    now = now or datetime.now(timezone.utc)
    words = " ".join(text.lower().split())
    if words in ("today", "yesterday"):
        midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
        return midnight if words == "today" else midnight - timedelta(days=1)
    with suppress(SitesError, OverflowError):
        return now - parse_duration(words.removesuffix(" ago"))
    with suppress(ValueError):  # in any year, even one in which no story came out
        return as_datetime(words.upper())
    if len(readings := possible_days(words)) > 1:
        raise SitesError(f"{text!r} is ambiguous; write {' or '.join(readings)}")
    if stamp := iso_date(words):
        return as_datetime(stamp)
    raise SitesError(
        f"{text!r} is neither an age such as 12h or 3d nor a date such as 2026-01-31"
    )
