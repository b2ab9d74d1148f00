"""What a URL suggests about its page."""

import pytest

from newsclip.urls.hints import (
    day_in,
    is_diversion,
    is_in_section,
    is_site_page,
    lists_no_stories,
    period_in,
    section_of,
)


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
