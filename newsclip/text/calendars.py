"""Dates of other calendars, rewritten in the Gregorian one."""

import re
from datetime import date

from hijridate import Hijri
from persiantools.jdatetime import JalaliDate

from newsclip.text.languages import numbered_words

# These calendars only number the years differently. Each has the year before its first.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}
_BUDDHIST_ERA = -543
# This year is 2041 in the solar Hijri calendar and 1999 in the lunar one. So a story of
# an earlier year is dated in the solar one, and a later story in the lunar one.
_FIRST_LUNAR_YEAR = 1420
_HIJRI_LANGUAGES = ("fa", "ps", "ar", "ur")

_SOLAR_MONTHS = numbered_words("dates.solar_hijri_months")
_LUNAR_MONTHS = numbered_words("dates.hijri_months")
_ERA_YEAR = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元)(?= ?[年./-])")
_MINGUO_YEAR = re.compile(
    r"(?<![\d.])1[0-4]\d(?= ?(?:年|[./-]\d\d?[./-]\d\d?(?![\d.])))"
)
_BUDDHIST_YEAR = re.compile(r"(?:พ\.?ศ\.? ?)?(?<!\d)([2๒][5๕]\d\d)(?!\d)")
_THAI = re.compile("[\u0e00-\u0e7f]")
_HIJRI_YEAR = r"(?<!\d)(?P<year>[1۱١][34۳۴٣٤]\d\d)(?!\d)"
_HIJRI_MONTH = "|".join([*_SOLAR_MONTHS, *_LUNAR_MONTHS])
_HIJRI_DATES = (
    re.compile(
        rf"(?P<day>\d\d?) (?P<month>{_HIJRI_MONTH})(?: ?ماه)?[,،]? {_HIJRI_YEAR}"
    ),
    re.compile(rf"{_HIJRI_YEAR}[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)"),
    re.compile(rf"(?P<day>\d\d?)[/.-](?P<month>\d\d?)[/.-]{_HIJRI_YEAR}"),
)
_GREGORIAN_YEAR = re.compile(r"[2۲٢][0۰٠]\d\d")


def in_gregorian(text: str, language: str | None) -> str:
    """Return a text with its dates converted. The language tells what numbers mean."""
    language = (language or "").partition("-")[0]
    if text.isascii() and language not in ("zh", "th", *_HIJRI_LANGUAGES):
        return text
    text = _ERA_YEAR.sub(
        lambda m: str(_ERAS[m[1]] + int(m[2].replace("元", "1"))), text
    )
    if language == "zh":
        text = _MINGUO_YEAR.sub(lambda m: str(_ERAS["民國"] + int(m[0])), text)
    if language == "th" or _THAI.search(text):
        text = _BUDDHIST_YEAR.sub(lambda m: str(_BUDDHIST_ERA + int(m[1])), text)
    # Countries start a lunar month on different days, so the page's own word is better.
    if not _GREGORIAN_YEAR.search(text):
        for pattern in _HIJRI_DATES:
            text = pattern.sub(lambda match: _from_hijri(match, language), text)
    return text


def _from_hijri(match: re.Match[str], language: str) -> str:
    name = match["month"]
    month = _SOLAR_MONTHS.get(name) or _LUNAR_MONTHS.get(name) or int(name)
    numbers = int(match["year"]), month, int(match["day"])
    if name.isdigit() and language not in _HIJRI_LANGUAGES:
        return match[0]
    day: date
    try:
        if numbers[0] >= _FIRST_LUNAR_YEAR if name.isdigit() else name in _LUNAR_MONTHS:
            day = Hijri(*numbers).to_gregorian()
        else:
            day = JalaliDate(*numbers).to_gregorian()  # type: ignore[no-untyped-call]
    except (ValueError, OverflowError):
        return match[0]
    return day.isoformat()
