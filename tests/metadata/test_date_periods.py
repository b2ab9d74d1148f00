from datetime import datetime

import pytest

from newsclip.urls.hints import period_in


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        ("sitemap-2024.xml", "2024-01-01", "2025-01-01"),
        ("sitemap-2024-12.xml", "2024-12-01", "2025-01-01"),
        ("sitemap.xml?yyyy=2024&mm=02&dd=29", "2024-02-29", "2024-03-01"),
        ("sitemap-2020-2026.xml", "2020-01-01", "2027-01-01"),
        ("sitemap-2020-26.xml", "2020-01-01", "2027-01-01"),
        ("2024-03-01_2024-03-07.xml", "2024-03-01", "2024-03-08"),
    ],
)
def test_the_period_in_a_name(name, start, end):
    expected = datetime.fromisoformat(start), datetime.fromisoformat(end)
    assert period_in(f"https://tide.example:2001/{name}") == expected


@pytest.mark.parametrize(
    "name", ["sitemap-7.xml", "since-2020.xml", "2020-present.xml"]
)
def test_no_period(name):
    assert period_in(f"https://tide.example/{name}") is None
