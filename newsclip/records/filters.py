"""The filters that all commands share.

Each test returns the reason to leave a story out, or None to keep it, so that a caller
can apply it as soon as it knows the URL, the date or the whole record.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, time, timedelta, timezone
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from newsclip.config import PREFIX, Config, SettingError
from newsclip.discovery.durations import parse_since
from newsclip.discovery.sites.start_urls import start_url
from newsclip.records.queries import Query
from newsclip.records.reader import written_at
from newsclip.text.dates import timestamp
from newsclip.text.textfiles import typed_text
from newsclip.urls import domains_of, site_key

T = TypeVar("T")

REASONS = (
    "other_site",
    "too_old",
    "too_new",
    "other_language",
    "opted_out",
    "no_match",
    "other_outlet",
    "other_label",
    "seen_earlier",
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
    outlets: tuple[str, ...] = ()
    labels: tuple[tuple[str, str], ...] = ()  # the values of one key are alternatives
    seen_since: datetime | None = None

    def check(self, record: Mapping[str, Any]) -> str | None:
        """Return the reason to leave out a whole record."""
        return (
            self.check_url(record.get("url") or record.get("canonical_url"))
            or self.check_date(record.get("published"))
            or self._check_language(record.get("language"))
            or self._check_opt_outs(record.get("opt_outs"))
            or self._check_outlet(record)
            or self._check_labels(record.get("labels") or {})
            or self._check_written(record)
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
        if not self.languages:
            return None
        is_wanted = any(_covers(one, str(language or "")) for one in self.languages)
        return None if is_wanted else "other_language"

    def _check_outlet(self, record: Mapping[str, Any]) -> str | None:
        if not self.outlets:
            return None
        names = {_plain(record.get(name) or "") for name in ("outlet", "site")} - {""}
        return "other_outlet" if names.isdisjoint(map(_plain, self.outlets)) else None

    def _check_labels(self, labels: Mapping[str, str | None]) -> str | None:
        if not self.labels:
            return None
        own = {_plain(key): _plain(value or "") for key, value in labels.items()}
        wanted = self._label_values.items()
        is_wanted = all(values & _values_in(own.get(key, "")) for key, values in wanted)
        return None if is_wanted else "other_label"

    @cached_property
    def _label_values(self) -> dict[str, set[str]]:
        values: dict[str, set[str]] = {}
        for key, value in self.labels:
            values.setdefault(_plain(key), set()).add(_plain(value))
        return values

    def _check_written(self, record: Mapping[str, Any]) -> str | None:
        if not self.seen_since:
            return None
        written = timestamp(written_at(record)) or 0
        return "seen_earlier" if written < self.seen_since.timestamp() else None

    def _check_opt_outs(self, opt_outs: object) -> str | None:
        if not self.obey_opt_outs or not isinstance(opt_outs, list):
            return None
        return "opted_out" if any(one in _MINING_OPT_OUTS for one in opt_outs) else None


def read_filters(config: Config) -> Filters:
    """Return the filters that the settings ask for, or raise `SettingError`."""
    filters = Filters(
        since=_read("since", start_of, config.since) if config.since else None,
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
        return parse(typed_text(str(typed)))
    except ValueError as error:
        raise SettingError(f"--{name} ({PREFIX}{name.upper()}): {error}") from None


def start_of(typed: str) -> datetime:
    """Return the first instant of a year, month or day, or the moment or age typed."""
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


@lru_cache(maxsize=4096)
def _covers(wanted: str, tag: str) -> bool:
    """Tell whether a story's language tag is the wanted one, or a kind of it."""
    import langcodes  # slow to import, and seldom needed
    from langcodes.data_dicts import MACROLANGUAGES

    try:
        asked, given = langcodes.get(wanted), langcodes.get(tag)
    except ValueError:
        return f"{tag.lower()}-".startswith(f"{wanted}-")
    if not (asked.language and given.language):
        return False
    # ISO 639 counts Indonesian as a kind of Malay, which readers of neither would.
    is_member = given.language != "id" and (
        MACROLANGUAGES.get(given.language) == asked.language
    )
    # As `tl` and `fil` are, or `nb` and `no`, which mostly stands for it.
    is_same = langcodes.tag_distance(asked.language, given.language) <= 1
    return (
        (is_member or is_same)
        and asked.territory in (None, given.territory)
        and asked.script in (None, given.maximize().script)
    )


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    """Return a name without its letter case, spacing and style of apostrophe."""
    name = unicodedata.normalize("NFKC", name).replace("’", "'")
    return " ".join(name.casefold().split())


def _values_in(label: str) -> set[str]:
    """Return a label's value and, if it joins several, each of them."""
    return {label, *label.split("; ")}


def _site(typed: str) -> str:
    return site_key(start_url(typed))


def _period(stamp: str) -> tuple[datetime, datetime]:
    """Return the first instant of an ISO 8601 date, and the first one after it."""
    if match := _YEAR_OR_MONTH.fullmatch(stamp):
        year, first, last = int(match[1]), int(match[2] or 1), int(match[2] or 12)
        return datetime(year, first, 1), datetime(year + last // 12, last % 12 + 1, 1)
    start = datetime.fromisoformat(stamp)
    return start, start + (_TICK if ":" in stamp else timedelta(days=1))


def _in_utc(moment: datetime, bound: datetime, doubt: timedelta) -> datetime:
    """Return a moment that can be compared with the bound.

    One with no offset is compared with a calendar day as it is written. Against any
    other bound it gets the benefit of the doubt, since it may be in any time zone.
    """
    if moment.tzinfo:
        return moment
    moment = moment.replace(tzinfo=timezone.utc)
    return moment if bound.timetz() == time(tzinfo=timezone.utc) else moment + doubt
