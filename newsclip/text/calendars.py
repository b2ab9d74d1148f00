"""Dates of other calendars, rewritten in the Gregorian one."""

import re
from datetime import date

from hijridate import Hijri
from persiantools.jdatetime import JalaliDate

from newsclip.text.languages import numbered_words

# These calendars only number the years differently. Each has the year before its first.
_ERAS = {"令和": 2018, "平成": 1988, "民國": 1911, "民国": 1911}
_BUDDHIST_ERA = -543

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
    if text.isascii() and language not in ("zh", "th", "fa", "ps", "ar"):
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
    day: date
    try:
        if name in _LUNAR_MONTHS or (name.isdigit() and language == "ar"):
            day = Hijri(*numbers).to_gregorian()
        elif name in _SOLAR_MONTHS or language in ("fa", "ps"):
            solar = JalaliDate(*numbers)  # type: ignore[no-untyped-call]
            day = solar.to_gregorian()
        else:
            return match[0]
    except (ValueError, OverflowError):
        return match[0]
    return day.isoformat()
