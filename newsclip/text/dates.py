"""Dates as pages, feeds and users write them, read as precisely as they are written."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Literal

from newsclip.text.calendars import in_gregorian
from newsclip.text.languages import numbered_words

MAX_TEXT_LENGTH = 300  # a line with a byline and two dates
MONTHS = {
    name.replace(".", ""): number
    for name, number in numbered_words("dates.months").items()
}

_YEARS = range(1800, 2100)  # newspaper archives go back this far
# What content systems write for a date that is not set.
_PLACEHOLDERS = {(1970, 1, 1), (1969, 12, 31), (1900, 1, 1), (1899, 12, 30)}
_CENTURY_PIVOT = 69  # as in POSIX
# With hours east of Greenwich. CST, IST and others with rival meanings are left out.
_ZONE_NAMES = """hst-10 akst-9 akdt-8 pst-8 pdt-7 mst-7 mdt-6 est-5 cdt-5 edt-4 adt-3
    nst-3.5 ndt-2.5 brt-3 z+0 ut+0 utc+0 gmt+0 wet+0 wez+0 west+1 wesz+1 bst+1 cet+1
    met+1 mez+1 wat+1 cest+2 mest+2 mesz+2 eet+2 oez+2 sast+2 cat+2 eest+3 oesz+3 eat+3
    idt+3 trt+3 tsi+3 msk+3 мск+3 irst+3.5 pkt+5 npt+5.75 ict+7 wib+7 wita+8 hkt+8 sgt+8
    myt+8 pht+8 awst+8 wit+9 jst+9 kst+9 acst+9.5 acdt+10.5 aest+10 aedt+11 nzst+12
    nzdt+13"""
_ZONES = {
    name: timezone(timedelta(hours=float(hours)))
    for name, hours in re.findall(r"(\w+)([+-][\d.]+)", _ZONE_NAMES)
}
# These are zones only in capitals. "10:15 met Jan" is Dutch.
_WORD_LIKE_ZONE = re.compile(r"(?<=:\d\d) (?:[MmWw]et|[CcEeWw]at|[Ww]it|[Ww]est)\b")
_MORNING = ("上午", "凌晨", "早上", "午前", "오전", "새벽")
_AFTERNOON = ("下午", "晚上", "午後", "오후", "저녁")

_NAME_IN_PARTS = "|".join(name for name in MONTHS if re.search(r"[ \d]", name))
# Arabic may give a month both its Levantine and its Western name: "آذار/مارس".
_NAME = (
    rf"(?P<name>{_NAME_IN_PARTS}|[^\W\d_][^\s\d.,/|:()-]{{1,12}})"
    rf"(?:[ /(-]{{1,3}}(?:{_NAME_IN_PARTS}|[\u0621-\u064a]{{2,7}})\)?)??"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|°)?"
_MONTH = r"(?P<month>\d\d?)"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_DATE_FORMS = (
    # 2024-03-05, 2024年3月5日
    rf"(?<!\d){_YEAR} ?[-/.年년] ?{_MONTH} ?[-/.月월] ?(?P<day>\d\d?)(?: ?[日일])?",
    # 05.03.2024, 3/5/24
    r"(?<![\d.])(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?"
    r"(?P<year>\d{4}|\d\d\b)",
    # 05 | 03 | 2024
    rf"(?<![\d.])(?P<day>\d\d) ?[|·] ?(?P<month>\d\d) ?[|·] ?{_YEAR}",
    # 5 March 2024, 5 de marzo de 2024
    rf"(?<!\d){_DAY}[. /-]{{0,2}}(?:de |d['’]|of )?{_NAME}[.,]{{0,2}}[ /-]?"
    rf"(?:del? )?{_YEAR}",
    # March 5th, 2024
    rf"(?<!\w){_NAME}\.? ?{_DAY} ?[,.]? {_YEAR}",
    # 2024. március 5.
    rf"(?<!\d){_YEAR}(?: m\.|[,.])? {_NAME} {_DAY}(?!\d)",
    rf"(?<!\d){_YEAR}\. gada {_DAY}\. {_NAME}",
    rf"(?<!\d){_DAY} tháng {_MONTH},? (?:năm )?{_YEAR}",
    # 20240305
    r"^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=$|t\d)",
    # Tue, 05 Mar 24 14:30, as RFC 822 allows
    rf"^(?:\w+, )?{_DAY}[ -]{_NAME}[ -](?P<year>\d\d)(?= \d\d:|$)",
)
_DATES = [re.compile(form) for form in _DATE_FORMS]
_CLOCK = (
    rf"(?P<half>{'|'.join(_MORNING + _AFTERNOON)})? ?(?P<hour>\d{{1,2}})"
    r"(?:[:h]| h | ?[时時시点點] ?|(?<=(?:kl\.|klo|ore) \d\d)\."
    r"|\.(?=\d\d ?(?:uhr|[ap]\.?m\b|[a-z]{3,4}$)))"
    r"(?P<minute>\d\d|\d(?= ?[分분]))"
    r"(?::(?P<second>\d\d?)(?:[.,](?P<fraction>\d{1,9}))?)?(?!\d)"
    r"(?: ?(?P<meridiem>[apπμ]\.? ?[mμ]|[صم]|صباح\w*|مساء)(?![^\W\d_])\.?)?"
    r"(?: ?uhr)?(?:,? ?\(?(?P<zone>[a-zа-я]{1,4})(?![^\W\d_]))?"
    r"(?: ?(?P<sign>[-+−])(?P<hours>\d{1,2}?):?(?P<minutes>[0-5]\d)?(?![\d:]))?"
)
_CLOCK_AFTER = re.compile(r"\D{0,12}?" + _CLOCK)
_CLOCK_BEFORE = re.compile(rf"(?<![\d:]){_CLOCK}\D{{0,16}}$")
_THAI_DOT = re.compile(r"(?<=[\u0e00-\u0e7f])\.")
_COMPACT_CLOCK = re.compile(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)?(?=$|[z+-])")
# C's and Java's "Tue Mar 5 14:30:00 CET 2024"
_YEAR_AFTER_CLOCK = re.compile(r"^(\w{3} \w{3} \d\d?)( \d\d:\S+(?: \S+)?)( \d{4})$")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
# Nearly all of a sitemap's dates, which `fromisoformat` reads far faster.
_W3C = re.compile(r"20\d\d-\d\d-\d\d(T\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d))?", re.ASCII)


@dataclass(frozen=True, slots=True)
class Moment:
    """A date, with its time and its offset if they were written."""

    time: datetime
    precision: Literal["day", "minutes", "seconds"]

    @property
    def detail(self) -> int:
        """0 for a day, 1 for a local time, 2 for an instant."""
        return (self.precision != "day") + (self.time.tzinfo is not None)

    def __str__(self) -> str:
        if self.precision == "day":
            return self.time.date().isoformat()
        timespec = "minutes" if self.precision == "minutes" else "auto"
        return self.time.isoformat(timespec=timespec)


def parse_date(text: str, language: str | None = None) -> Moment | None:
    """Return the first whole date in a text. "Yesterday" and "3 May" give None.

    The language settles whether 03/04/2024 is in March or in April.
    """
    return _first_date(text, language)[0]


def iso_date(text: str | None) -> str | None:
    """Return a date that a feed or a user wrote in ISO 8601, to the second.

    It is None if the date reads two ways, or if the text holds any other number.
    """
    # Feeds follow RFC 822, in which CST is the American zone.
    moment, rest = _first_date((text or "").strip().replace(" CST", " -0600"), None)
    if moment is None or any(map(str.isdigit, rest)):
        return None
    return moment.time.isoformat(timespec="seconds") if moment.detail else str(moment)


def possible_days(text: str) -> list[str]:
    """Return the days that a date may mean: two for 01/02/2026."""
    moments = filter(None, (parse_date(text, "en-GB"), parse_date(text, "en-US")))
    return [*dict.fromkeys(moment.time.date().isoformat() for moment in moments)]


def find_dates(text: str, language: str | None = None) -> list[tuple[str, Moment]]:
    """Return each date in a line, with the words before it in lower case."""
    text = _normalised(text, language)
    matches = [match for pattern in _DATES for match in pattern.finditer(text)]
    found, position = [], 0
    for match in sorted(matches, key=re.Match.start):
        if match.start() >= position and (day := _day_of(match, language)):
            before = text[position : match.start()]
            after = _CLOCK_AFTER.match(text, match.end())
            clock = after or _CLOCK_BEFORE.search(before)
            found.append((before, _with_clock(day, clock)))
            position = (after or match).end()
    return found


def is_date(text: str) -> bool:
    """Return whether a text is a day and nothing else."""
    text = _normalised(text, None)
    return any(pattern.fullmatch(text) for pattern in _DATES)


def valid_day(year: int, month: int, day: int) -> datetime | None:
    """Return the day, if there is one and a story could have come out on it."""
    if year in _YEARS and (year, month, day) not in _PLACEHOLDERS:
        with suppress(ValueError):
            return datetime(year, month, day)
    return None


def as_datetime(iso: str) -> datetime:
    """Return an ISO 8601 date or time as a datetime, in UTC unless it has an offset."""
    time = datetime.fromisoformat(iso.replace("Z", "+00:00"))
    return time if time.tzinfo else time.replace(tzinfo=timezone.utc)


def timestamp(iso: str | None) -> float | None:
    """Return the Unix time of an ISO 8601 date or time, or None for anything else."""
    with suppress(ValueError, OverflowError):
        return as_datetime(iso or "").timestamp()
    return None


def utc_time(timestamp: float) -> str:
    """Return a Unix time in ISO 8601, in UTC and to the second."""
    return datetime.fromtimestamp(timestamp, timezone.utc).isoformat(timespec="seconds")


def in_utc(iso: str | None) -> str | None:
    """Return an ISO 8601 time in UTC, or None if it has no offset."""
    moment = parse_date(iso or "")
    return utc_time(moment.time.timestamp()) if moment and moment.time.tzinfo else None


def _first_date(text: str, language: str | None) -> tuple[Moment | None, str]:
    """Return the first date, and what is left of the text without it."""
    if match := _W3C.fullmatch(text):
        with suppress(ValueError):
            time = datetime.fromisoformat(text.replace("Z", "+00:00"))
            return Moment(time, "seconds" if match[1] else "day"), ""
    text = _normalised(text, language)
    if match := _UNIX_TIME.fullmatch(text):
        time = datetime.fromtimestamp(int(match[1]), timezone.utc)
        return Moment(time, "seconds"), ""
    text = _YEAR_AFTER_CLOCK.sub(r"\1\3\2", text)
    if match := _COMPACT_CLOCK.match(text):
        digits = ":".join(filter(None, match.groups()[1:]))
        text = f"{match[1]}t{digits}{text[match.end() :]}"
    for pattern in _DATES:
        for match in pattern.finditer(text):
            if day := _day_of(match, language):
                clock = _CLOCK_AFTER.match(text, match.end())
                moment = _with_clock(day, clock)
                end = clock.end() if clock and moment.detail else match.end()
                return moment, text[: match.start()] + text[end:]
    return None, text


def _normalised(text: str, language: str | None) -> str:
    text = _WORD_LIKE_ZONE.sub(r" _\g<0>", " ".join(text[:MAX_TEXT_LENGTH].split()))
    text = in_gregorian(text.lower(), language)
    return text if text.isascii() else _THAI_DOT.sub("", text).replace("،", ",")


def _day_of(match: re.Match[str], language: str | None) -> datetime | None:
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    if "name" in parts:
        return valid_day(year, _month_of(parts["name"], language), int(parts["day"]))
    if "month" in parts:
        return valid_day(year, int(parts["month"]), int(parts["day"]))

    if len(parts["year"]) == 2 and len(parts["second"]) < 2 and parts["mark"] != "/":
        return None  # more likely a version or a section number
    day, month = int(parts["first"]), int(parts["second"])
    reads_two_ways = day <= 12 and day != month and parts["mark"] != "."
    if month > 12 or (reads_two_ways and language == "en-US"):
        return valid_day(year, day, month)
    if reads_two_ways and language in (None, "en"):
        return None
    return valid_day(year, month, day)


def _month_of(name: str, language: str | None) -> int:
    """The language comes first: "listopada" is November in Polish, not in Croatian."""
    own = numbered_words("dates.months", language.partition("-")[0]) if language else {}
    return own.get(name) or MONTHS.get(name, 0)


def _with_clock(day: datetime, clock: re.Match[str] | None) -> Moment:
    if clock is None:
        return Moment(day, "day")
    hour, half = int(clock["hour"]), clock["meridiem"] or clock["half"]
    if half and hour <= 12:
        hour = hour % 12 + 12 * half.startswith(("p", "μ", "م", *_AFTERNOON))
    try:
        time = day.replace(
            hour=hour,
            minute=int(clock["minute"]),
            second=int(clock["second"] or 0),
            microsecond=int((clock["fraction"] or "").ljust(6, "0")[:6]),
            tzinfo=_zone_of(clock),
        )
    except ValueError:
        return Moment(day, "day")
    return Moment(time, "seconds" if clock["second"] else "minutes")


def _zone_of(clock: re.Match[str]) -> timezone | None:
    if not clock["sign"]:
        return _ZONES.get(clock["zone"])
    offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    return timezone(offset if clock["sign"] == "+" else -offset)
