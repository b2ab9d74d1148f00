"""The schedules and the health rules, over more time than a crawl test can wait."""

from collections import Counter

import pytest

from newsclip.config import read_config
from newsclip.harvest import health
from newsclip.harvest.schedule import DAY, HOUR, next_recheck, next_retry
from newsclip.urls.hints import (
    day_in,
    is_diversion,
    is_in_section,
    is_site_page,
    lists_no_stories,
    period_in,
    section_of,
)


def test_rechecks_thin_out_and_end_after_a_week():
    hours, now = [], 0
    while now := next_recheck(0, now, read_config({})):
        hours.append(now / HOUR)
    assert hours == [1, 2, 4, 8, 16, 32, 64, 128, 168]


def test_retries_back_off_and_end():
    assert [next_retry(attempts, 0) for attempts in (1, 2, 3, 7, 8)] == [
        0,
        0,
        HOUR / 2,
        3 * DAY,
        None,
    ]


@pytest.mark.parametrize(
    ("path", "end"),
    [
        ("/sitemap-2019.xml", "2020-01-01"),
        ("/sitemaps/2020/02.xml", "2020-03-01"),
        ("/sitemap.xml?yyyy=2021&mm=11", "2021-12-01"),
        ("/sitemap-20210305.xml", "2021-03-06"),
        ("/sitemap-17.xml", None),
    ],
)
def test_a_sitemaps_name_tells_its_period(path, end):
    period = period_in(f"https://tide.example:2001{path}")
    assert (period and period[1].date().isoformat()) == end


@pytest.mark.parametrize(
    ("path", "day"),
    [
        ("/2024/05/17/vote", "2024-05-17"),
        ("/2024/02/vote/", "2024-02-29"),
        ("/town/20240517/vote", "2024-05-17"),
        ("/2025/26/table", None),
        ("/2024/05/", None),
    ],
)
def test_a_storys_address_tells_its_latest_day(path, day):
    assert day_in(f"https://tide.example{path}") == day


def test_what_a_name_says_of_a_page():
    site = "https://tide.example"
    paths = [
        "/about/",
        "/de/impressum.html",
        "/account/orders",
        "/privacy/court-backs-new-rules",
        "/about-face",
        "/town/contact",
    ]
    assert [is_site_page(site + path) for path in paths] == [True] * 3 + [False] * 3
    paths = [
        "/consent",
        "/gate?next=%2Fnews%2Fsea-wall-vote",
        "/",
        "/town/sea-wall-vote",
        "/a/7",
        "/news/sea-wall-vote/",
    ]
    assert [
        is_diversion(site + path, f"{site}/news/sea-wall-vote") for path in paths
    ] == [True] * 3 + [False] * 3
    names = [
        "post_tag-sitemap2",
        "wp-sitemap-users-1",
        "sitemap-authors",
        "post-sitemap",
        "sitemap-page-2",
        "sitemap-category-town",
    ]
    assert [lists_no_stories(f"{site}/{name}.xml") for name in names] == [True] * 3 + [
        False
    ] * 3
    paths = [
        "/news/town/north",
        "/town_2.html",
        "/list?page=2",
        "/news/sport/",
        "/",
        "/downtown",
    ]
    section = section_of(f"{site}/news/town/index.html")
    assert [is_in_section(site + path, section) for path in paths] == [True] * 3 + [
        False
    ] * 3


def run_of(new, confidence=900, length=3000):
    written = {"confidence_permille": new * confidence, "characters": new * length}
    return Counter(
        answered=1 + new, offered=40, found=40, new=new, fresh_stories=new, **written
    )


def flags_after(runs, hours_apart=1):
    history = []
    for number, tally in enumerate(runs, 1):
        history = health.remember(
            history, health.measure(tally, "", number * hours_apart * HOUR, history)
        )
    return history[-1]["flags"]


@pytest.mark.parametrize(
    ("runs", "flags"),
    [
        ([run_of(40), run_of(5), *[run_of(0)] * 88], []),
        ([run_of(40), run_of(5), *[run_of(0)] * 100], ["gone_quiet"]),
        (
            [run_of(40), *[run_of(0)] * 50, run_of(5, confidence=300), run_of(0)],
            ["confidence_collapsed"],
        ),
        ([run_of(40), run_of(5, confidence=300), run_of(5)], []),
        ([run_of(40), run_of(1, confidence=300)], []),
        ([run_of(40), run_of(5, length=200)], ["text_collapsed"]),
        (
            [
                run_of(40),
                run_of(1) + Counter({"fresh_failures": 9, "failed/http_500": 9}),
            ],
            ["failing"],
        ),
        ([run_of(40), run_of(0) + Counter(fresh_failures=9), run_of(0)], ["failing"]),
        ([run_of(40), run_of(0) + Counter(fresh_failures=9), run_of(1)], []),
        ([run_of(0) + Counter(entry_failures=40)], ["failing"]),
        ([run_of(0) + Counter(fresh_misses=40)], ["no_articles"]),
        ([run_of(0) + Counter(fresh_misses=4)], []),
    ],
)
def test_an_outlet_is_judged_by_its_own_past(runs, flags):
    assert flags_after(runs) == flags
