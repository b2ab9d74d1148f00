"""Dates as pages write them, read as precisely as they are written and no more."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Literal

from newsclip.extraction.metadata.words.calendar import (
    BUDDHIST_ERA,
    JAPANESE_ERAS,
    MONTHS,
    THAI_MONTHS,
    ZONES,
)

MAX_TEXT_LENGTH = 300  # a line with a byline and two dates
YEARS = range(1800, 2100)  # newspaper archives go back this far
_PLACEHOLDERS = frozenset(
    {(1970, 1, 1), (1969, 12, 31), (1900, 1, 1), (1899, 12, 30)}
)  # an unset field
_CENTURY_PIVOT = 69  # as in POSIX

_WORD = r"[^\W\d_][^\s\d.,/|:()-]{1,12}"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|º|°)?"
_YEAR = r"(?P<year>\d{4})(?!\d)"
_DATE_PATTERNS = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?<!\d)(?P<year>\d{4}) ?[-/.年년] ?(?P<month>\d{1,2}) ?[-/.月월] ?(?P<day>\d{1,2})(?: ?[日일])?",
        r"(?<![\d.])(?P<first>\d{1,2})(?P<mark>[-/.]) ?(?P<second>\d{1,2})(?P=mark) ?(?P<year>\d{4}|\d\d\b)",
        r"(?<![\d.])(?P<day>\d\d) ?[|·] ?(?P<month>\d\d) ?[|·] ?(?P<year>\d{4})(?!\d)",
        rf"(?<!\d){_DAY}[. /-]{{0,2}}(?:de |of )?(?P<name>{_WORD})[.,]{{0,2}}[ /-]?(?:del? )?{_YEAR}",
        rf"(?<!\w)(?P<name>{_WORD})\.? ?{_DAY} ?[,.]? {_YEAR}",
        rf"(?<!\d){_YEAR}(?: m\.|[,.])? (?P<name>{_WORD}) {_DAY}(?!\d)",
        r"(?<!\d)(?P<day>\d{1,2}) tháng (?P<month>\d{1,2}),? (?:năm )?(?P<year>\d{4})",
        r"^(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)(?=$|t\d)",
    )
)
_CLOCK = (
    r"(?P<half>下午|上午|午後|午前|오후|오전)? ?(?P<hour>\d{1,2})"
    r"(?:[:h时時]|(?<=(?:kl\.|klo|ore) \d\d)\."
    r"|\.(?=\d\d ?(?:uhr|[ap]\.?m\b|[a-z]{3,4}$)))(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?(?!\d)"
    r"(?: ?(?P<meridiem>[apπμ])\.? ?[mμ](?![^\W\d_])\.?)?"
    r"(?: ?uhr)?(?:,? ?\(?(?P<zone>[a-zа-я]{1,4})(?![^\W\d_]))?"
    r"(?: ?(?P<sign>[-+−])(?P<hours>\d{1,2}?):?(?P<minutes>[0-5]\d)?(?![\d:]))?"
)
_CLOCK_AFTER = re.compile(r"\D{0,12}?" + _CLOCK)
_CLOCK_BEFORE = re.compile(rf"(?<![\d:]){_CLOCK}\D{{0,16}}$")
_ERA_DATE = re.compile(
    rf"(?P<era>{'|'.join(JAPANESE_ERAS)}) ?(?P<reign>\d\d?|元)年"
    rf"|(?P<day>\d\d?) ?(?P<month>{'|'.join(map(re.escape, THAI_MONTHS))}) ?(?:พ\.ศ\. ?)?(?P<year>\d{{4}})"
)
_COMPACT_CLOCK = re.compile(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)?(?=$|[z+-])")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")
_URL_YEAR = r"(19[89]\d|20\d\d)"
_URL_DATE = re.compile(
    rf"/{_URL_YEAR}[-/](\d\d?|[a-z]{{3}})/(\d\d?)/|/{_URL_YEAR}/?(\d\d)-?(\d\d)/"
    rf"|(?<![\da-z]){_URL_YEAR}[-_](\d\d)[-_](\d\d)(?![\da-z])"
)
_URL_DAY_FIRST = re.compile(
    rf"/(1[3-9]|2\d|3[01])[-.](\d\d)[-.]{_URL_YEAR}(?![\da-z])"
)  # never a month

Precision = Literal["day", "minutes", "seconds"]


@dataclass(frozen=True, slots=True)
class Moment:
    time: datetime
    precision: Precision

    @property
    def detail(self) -> int:
        """0 for a day, 1 for a local time, 2 for an instant."""
        return (self.precision != "day") + (self.time.tzinfo is not None)

    def __str__(self) -> str:
        if self.precision == "day":
            return self.time.date().isoformat()
        return self.time.isoformat(
            timespec="minutes" if self.precision == "minutes" else "auto"
        )


def parse_date(text: str, language: str | None = None) -> Moment | None:
    """The first whole date in a text. "Yesterday" and "3 May" give None: the page does not say which."""
    text = _folded(text)
    if match := _UNIX_TIME.fullmatch(text):
        return Moment(datetime.fromtimestamp(int(match[1]), timezone.utc), "seconds")
    text = _COMPACT_CLOCK.sub(
        lambda at: f"{at[1]}t{':'.join(filter(None, at.groups()[1:]))}", text
    )
    for pattern in _DATE_PATTERNS:
        for match in pattern.finditer(text):
            if day := _day_of(match, language):
                return _with_clock(day, _CLOCK_AFTER.match(text, match.end()))
    return None


def find_dates(text: str, language: str | None = None) -> list[tuple[str, Moment]]:
    """Each date in a line of text, after the words, in lower case, that lead up to it."""
    text = _folded(text)
    matches = [match for pattern in _DATE_PATTERNS for match in pattern.finditer(text)]
    found, position = [], 0
    for match in sorted(matches, key=re.Match.start):
        if match.start() >= position and (day := _day_of(match, language)):
            before, after = (
                text[position : match.start()],
                _CLOCK_AFTER.match(text, match.end()),
            )
            found.append(
                (before, _with_clock(day, after or _CLOCK_BEFORE.search(before)))
            )
            position = (after or match).end()
    return found


def is_date(text: str) -> bool:
    """Whether a text is a date and nothing else."""
    text = _folded(text)
    return any(pattern.fullmatch(text) for pattern in _DATE_PATTERNS)


def date_in_path(path: str) -> Moment | None:
    """The day in an address such as /2024/03/05/floods."""
    if match := _URL_DATE.search(path.lower()):
        year, month, day = filter(None, match.groups())
    elif match := _URL_DAY_FIRST.search(path):
        day, month, year = match.groups()
    else:
        return None
    date = _valid_day(
        int(year), int(month) if month.isdigit() else MONTHS.get(month, 0), int(day)
    )
    return Moment(date, "day") if date else None


def _folded(text: str) -> str:
    text = " ".join(text[:MAX_TEXT_LENGTH].lower().split())
    return text if text.isascii() else _ERA_DATE.sub(_in_common_era, text)


def _in_common_era(match: re.Match[str]) -> str:
    if match["era"]:
        return (
            f"{JAPANESE_ERAS[match['era']] + int(match['reign'].replace('元', '1'))}年"
        )
    year = int(match["year"])
    return f"{year - BUDDHIST_ERA * (year not in YEARS)}-{THAI_MONTHS[match['month']]}-{match['day']}"


def _day_of(match: re.Match[str], language: str | None) -> datetime | None:
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        if (
            len(parts["second"]) < 2 and parts["mark"] != "/"
        ):  # more likely a version or a section number
            return None
        year += 1900 if year >= _CENTURY_PIVOT else 2000
    if "first" not in parts:
        month = MONTHS.get(parts["name"], 0) if "name" in parts else int(parts["month"])
        return _valid_day(year, month, int(parts["day"]))

    day, month = int(parts["first"]), int(parts["second"])
    if month > 12 or (day <= 12 and parts["mark"] != "." and language == "en-US"):
        day, month = month, day
    elif (
        day <= 12 and day != month and parts["mark"] != "." and language in (None, "en")
    ):
        return None  # 03/04/2024 is a different day on each side of the Atlantic
    return _valid_day(year, month, day)


def _valid_day(year: int, month: int, day: int) -> datetime | None:
    if year not in YEARS or (year, month, day) in _PLACEHOLDERS:
        return None
    try:
        return datetime(year, month, day)
    except ValueError:
        return None


def _with_clock(day: datetime, clock: re.Match[str] | None) -> Moment:
    if clock is None:
        return Moment(day, "day")
    hour, half = int(clock["hour"]), clock["meridiem"] or clock["half"]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half in ("p", "μ", "下午", "午後", "오후"))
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
    if clock["sign"]:
        offset = timedelta(
            hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0)
        )
        return timezone(offset if clock["sign"] == "+" else -offset)
    return (
        timezone(timedelta(hours=ZONES[clock["zone"]]))
        if clock["zone"] in ZONES
        else None
    )
