from datetime import datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.text.dates import find_dates, iso_date, parse_date
from newsclip.urls.hints import exact_day_in

SPELLINGS = {
    "2024-03-05": [
        *(
            "2024-03-05",
            "20240305",
            "2024/3/5",
            "5 March 2024",
            "March 5th, 2024",
            "Mar. 5, 2024",
            "05.03.2024",
        ),
        *(
            "5. März 2024",
            "5.03.24",
            "5 mars 2024",
            "5 de marzo de 2024",
            "5 marca 2024",
            "5 марта 2024 г.",
        ),
        *(
            "5 Μαρτίου 2024",
            "2024年3月5日",
            "2024년 3월 5일",
            "٥ مارس ٢٠٢٤",
            "05-Mar-2024",
            "05 | 03 | 2024",
            "2024-03-05T25:00",
        ),
    ],
    "2024-03-05T14:30": [
        *(
            "2024-03-05 14:30",
            "March 5, 2024 at 2:30 p.m.",
            "5. März 2024, 14.30 Uhr",
            "5 mars 2024 à 14h30",
        ),
        *(
            "2024年3月5日 14時30分",
            "2024.03.05 오후 2:30",
            "5 March 2024 14:30 IST",
            "05.03.2024 14:30 - 3 min",
        ),
    ],
    "2024-03-05T14:30:00+00:00": [
        "2024-03-05T14:30:00.000Z",
        "20240305T143000Z",
        "1709649000",
        "1709649000000",
    ],
    "2024-03-05T14:30:00+05:30": [
        "2024-03-05T14:30:00+0530",
        "2024-03-05 14:30:00 +05:30",
    ],
    "2024-03-05T14:30:00+01:00": [
        "2024-03-05T14:30:00+01",
        "Tue Mar 05 2024 14:30:00 GMT+0100 (CET)",
    ],
    "2024-03-05T00:30-05:00": ["March 5, 2024 12:30 AM EST"],
}


@pytest.mark.parametrize(
    ("text", "expected"),
    [(text, iso) for iso, texts in SPELLINGS.items() for text in texts],
)
def test_a_date_is_as_precise_as_it_is_written(text, expected):
    assert str(parse_date(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "yesterday",
        "3 May",
        "May 2024",
        "2024-02-30",
        "0001-01-01",
        "1970-01-01T00:00:00Z",
        "v1.2.10",
    ],
)
def test_nothing_is_invented(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("language", "day"), [("en-US", "2024-03-04"), ("fr", "2024-04-03"), ("en", "None")]
)
def test_the_language_settles_the_order_of_day_and_month(language, day):
    assert str(parse_date("03/04/2024", language)) == day


@pytest.mark.parametrize(
    ("text", "language", "moment"),
    [
        ("14 كانون الثاني 2026", "ar", "2026-01-14"),
        ("الأربعاء 14 كانون2/يناير 2026 10:15", "ar", "2026-01-14T10:15"),
        ("3 تشرين الأول (أكتوبر) 2025", "ar", "2025-10-03"),
        ("3 أكتوبر/ تشرين الأول 2025 - 3:10 م", "ar", "2025-10-03T15:10"),
        ("آذار 5، 2024 9:10 صباحاً", "ar", "2024-03-05T09:10"),
        ("8 فيفري 2019", "ar", "2019-02-08"),
        ("2026년 03월 12일 15시 24분", "ko", "2026-03-12T15:24"),
        ("2026. 3. 12. 오후 3시 5분", "ko", "2026-03-12T15:05"),
        ("2026年3月12日 晚上8点30分", "zh", "2026-03-12T20:30"),
        ("12 mars 2026 à 15 h 24", "fr", "2026-03-12T15:24"),
        ("1446/04/03", "fa", "2024-10-06"),
        ("1403/07/15", "fa", "2024-10-06"),
        ("1403/07/15", "ar", "2024-10-06"),
        ("Tue, 14 Jul 2026 10:15:00 MEST", None, "2026-07-14T10:15:00+02:00"),
        ("14 July 2026, 10:15 ACST", None, "2026-07-14T10:15+09:30"),
        ("14 July 2026, 10:15 EAT", None, "2026-07-14T10:15+03:00"),
        ("14 juli 2026 10:15 met Jan Smit", "nl", "2026-07-14T10:15"),
    ],
)
def test_regional_months_clocks_and_zones(text, language, moment):
    assert str(parse_date(text, language)) == moment


def test_each_date_of_a_line_comes_with_the_words_before_it():
    found = find_dates("Published 10:15, 5 March 2024 Updated 6 March 2024 09:00")
    assert [(words.split()[0], str(moment)) for words, moment in found] == [
        ("published", "2024-03-05T10:15"),
        ("updated", "2024-03-06T09:00"),
    ]


@pytest.mark.parametrize(
    "path",
    [
        "/2024/03/05/ferry",
        "/2024/3/5/ferry",
        "/2024/mar/05/x",
        "/ferry-2024-03-05",
        "/20240305/1",
    ],
)
def test_a_day_in_an_address(path):
    assert exact_day_in(path) == datetime(2024, 3, 5)


@pytest.mark.parametrize(
    "path",
    ["/2024/03/ferry", "/2024/03/10-best-ferries", "/story/20240305", "/2024/13/05/x"],
)
def test_no_day_in_an_address(path):
    assert exact_day_in(path) is None


@settings(derandomize=True, deadline=None)
@given(st.datetimes(datetime(1971, 1, 1), datetime(2099, 1, 1)), st.integers(-48, 56))
def test_standard_spellings_keep_the_instant_and_the_offset(local, quarters):
    time = local.replace(tzinfo=timezone(timedelta(minutes=15 * quarters)))
    assert str(parse_date(time.isoformat())) == time.isoformat()
    assert str(parse_date(format_datetime(time))) == time.isoformat(timespec="seconds")


@pytest.mark.parametrize(
    ("text", "language", "day"),
    [
        ("5. listopada 2024.", "hr-HR", "2024-10-05"),
        ("5 listopada 2024", "pl", "2024-11-05"),
        ("5 listopada 2024", None, "2024-11-05"),
        ("5 d’abril de 2024", "ca", "2024-04-05"),
        ("2024. gada 5. martā", "lv", "2024-03-05"),
        ("৫ মার্চ ২০২৪", "bn", "2024-03-05"),
        ("۱۵ اسفند ۱۴۰۲", "fa", "2024-03-05"),
        ("1402/12/15", "fa", "2024-03-05"),
        ("24 شعبان 1445", "ar", "2024-03-05"),
        ("民國113年3月5日", None, "2024-03-05"),
        ("113/03/05", "zh-TW", "2024-03-05"),
        ("1402/12/15", "en", None),
        ("1402/13/45", "fa", None),
    ],
)
def test_the_language_settles_month_and_calendar(text, language, day):
    moment = parse_date(text, language)
    assert (moment and str(moment)) == day


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Tue, 14 Jul 2026 09:30:00 +02", "2026-07-14T09:30:00+02:00"),
        ("2026-07-14T09:30:00+02", "2026-07-14T09:30:00+02:00"),
        ("Tue, 14 Jul 2026 09:30:00 GMT+7", "2026-07-14T09:30:00+07:00"),
        ("Tue, 14 Jul 2026 09:30:00 GMT+0530", "2026-07-14T09:30:00+05:30"),
        ("Tue, 14 Jul 2026 09:30:00 CEST", "2026-07-14T09:30:00+02:00"),
        ("mar, 14 lug 2026 09:30:00 +0200", "2026-07-14T09:30:00+02:00"),
        ("mar., 14 juil. 2026 09:30:00 +0200", "2026-07-14T09:30:00+02:00"),
        ("mar, 14 lug 2026", "2026-07-14"),
    ],
)
def test_the_dates_of_feeds(written, expected):
    assert iso_date(written) == expected
