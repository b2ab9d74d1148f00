"""The filters that `harvest`, `extract`, `changes` and `export` share.

Each test returns the reason to leave a story out, or None to keep it, so that a caller
can apply it as soon as it knows the URL, the date or the whole record.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta, timezone
from typing import Any, TypeVar

from newsclip.config import PREFIX, Config, SettingError
from newsclip.discovery.durations import parse_since
from newsclip.discovery.sites.start_urls import start_url
from newsclip.records.queries import Query
from newsclip.urls import domains_of, site_key

T = TypeVar("T")

REASONS = (
    "other_site",
    "too_old",
    "too_new",
    "other_language",
    "opted_out",
    "no_match",
)

# `noarchive` and `noimageai` say nothing about mining the text.
_MINING_OPT_OUTS = ("noai", "tdm-reservation")
_FURTHEST_OFFSET = timedelta(hours=14)  # from UTC, of any time zone
_TICK = timedelta(microseconds=1)
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:[-/.](0?[1-9]|1[0-2]))?")
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8})*")


@dataclass(frozen=True, kw_only=True)
class Filters:
    since: datetime | None = None
    until: datetime | None = None  # the first instant that is left out
    languages: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    query: Query | None = None
    obey_opt_outs: bool = False

    def check(self, record: Mapping[str, Any]) -> str | None:
        """Return the reason to leave out a whole record."""
        return (
            self.check_url(record.get("url") or record.get("canonical_url"))
            or self.check_date(record.get("published"))
            or self._check_language(record.get("language"))
            or self._check_opt_outs(record.get("opt_outs"))
            or ("no_match" if self.query and not self.query.matches(record) else None)
        )

    def check_url(self, url: str | None) -> str | None:
        """Return `other_site` unless the URL is on one of the sites or below one."""
        if not self.sites:
            return None
        host = site_key(str(url))
        domains = domains_of(host) + domains_of(re.sub(r":\d+$", "", host))
        return None if any(site in domains for site in self.sites) else "other_site"

    def check_date(self, published: str | None) -> str | None:
        """Judge an ISO 8601 year, month, day or time. An undated story is kept."""
        if not published or not (self.since or self.until):
            return None
        try:
            return self.check_period(*_period(str(published)))
        except (ValueError, OverflowError):
            return None

    def check_period(self, start: datetime, end: datetime) -> str | None:
        """Rule out a period only if all of it is. `end` is the instant after it."""
        if self.since and _in_utc(end, self.since, +_FURTHEST_OFFSET) <= self.since:
            return "too_old"
        if self.until and _in_utc(start, self.until, -_FURTHEST_OFFSET) >= self.until:
            return "too_new"
        return None

    def _check_language(self, language: object) -> str | None:
        tag = f"{language or ''}-".lower()
        is_wanted = any(tag.startswith(f"{wanted}-") for wanted in self.languages)
        return "other_language" if self.languages and not is_wanted else None

    def _check_opt_outs(self, opt_outs: object) -> str | None:
        if not self.obey_opt_outs or not isinstance(opt_outs, list):
            return None
        return "opted_out" if any(one in _MINING_OPT_OUTS for one in opt_outs) else None


def read_filters(config: Config) -> Filters:
    """Return the filters that the settings ask for, or raise `SettingError`."""
    filters = Filters(
        since=_read("since", _start_of, config.since) if config.since else None,
        until=_read("until", _end_of, config.until) if config.until else None,
        languages=tuple(_read("language", _language, one) for one in config.language),
        sites=tuple(_read("site", _site, one) for one in config.site),
        query=_read("match", Query, config.match) if config.match else None,
        obey_opt_outs=config.obey_opt_outs,
    )
    if filters.since and filters.until and filters.since >= filters.until:
        raise SettingError(f"--since {config.since} is after --until {config.until}")
    return filters


def _read(name: str, parse: Callable[[str], T], typed: str) -> T:
    try:
        return parse(str(typed))
    except ValueError as error:
        raise SettingError(f"--{name} ({PREFIX}{name.upper()}): {error}") from None


def _start_of(typed: str) -> datetime:
    if _YEAR_OR_MONTH.fullmatch(typed):
        return _period(typed)[0].replace(tzinfo=timezone.utc)
    return parse_since(typed)


def _end_of(typed: str) -> datetime:
    """Return the instant after a year, a month or a day, or else the instant typed."""
    if _YEAR_OR_MONTH.fullmatch(typed):
        return _period(typed)[1].replace(tzinfo=timezone.utc)
    moment = parse_since(typed)
    is_day = moment.time() == time() and ":" not in typed
    return moment + (timedelta(days=1) if is_day else _TICK)


def _language(typed: str) -> str:
    if not _LANGUAGE_TAG.fullmatch(tag := typed.lower().replace("_", "-")):
        raise ValueError(f"{typed!r} is not a language tag such as de or pt-BR")
    return tag


def _site(typed: str) -> str:
    return site_key(start_url(typed))


def _period(stamp: str) -> tuple[datetime, datetime]:
    """Return the first instant of an ISO 8601 date, and the first one after it."""
    if match := _YEAR_OR_MONTH.fullmatch(stamp):
        year, first, last = int(match[1]), int(match[2] or 1), int(match[2] or 12)
        return datetime(year, first, 1), datetime(year + last // 12, last % 12 + 1, 1)
    start = datetime.fromisoformat(stamp)
    return start, start + (_TICK if "T" in stamp else timedelta(days=1))


def _in_utc(moment: datetime, bound: datetime, doubt: timedelta) -> datetime:
    """Return a moment that can be compared with the bound.

    One with no offset is compared with a calendar day as it is written. Against any
    other bound it gets the benefit of the doubt, since it may be in any time zone.
    """
    if moment.tzinfo:
        return moment
    moment = moment.replace(tzinfo=timezone.utc)
    return moment if bound.timetz() == time(tzinfo=timezone.utc) else moment + doubt
