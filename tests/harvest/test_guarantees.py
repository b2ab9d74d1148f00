"""Ordinary news, put to the policy. Each section is one of the five guarantees."""

from dataclasses import replace

import pytest
from model import FEED, HOST, MONDAY, Article, Harvester
from newsroom import paragraphs

from newsclip.discovery.entries import Entry
from newsclip.storage.values import DAY, HOUR
from newsclip.text.dates import utc_time

WALL = Article("Cyn i chi barhau", tuple(paragraphs("wall", 6)))
PROMOTIONS = [
    "Sign up for our morning letter, and never miss a tide.",
    "Readers who give a subscription this winter get a second one free.",
    "Our podcast returns on Friday. The harbour master is its guest.",
]


@pytest.fixture
def harvester():
    return Harvester()


@pytest.fixture
def site(harvester):
    return harvester.site


@pytest.fixture
def poll(harvester):
    """Each poll fetches every story whose rechecks last."""
    return lambda hours=1, **more: harvester.poll(hours, recheck_after=0, **more)


@pytest.fixture
def urls(site, poll):
    urls = [site.publish(name) for name in "abcdef"]
    assert len(poll()) == 6
    return urls


def reasons(records):
    return [record["revision_reason"] for record in records]


def flags(harvester):
    return [(flag.name, flag.cause) for flag in harvester.flags]


# 1. The record catches up with the page.


def test_rechecks_thin_out_and_end_after_a_week(harvester, site):
    url, hours = site.publish("a"), []
    for hour in range(200):
        harvester.poll(hour > 0)
        hours += [hour] * site.hits.count(url)
        site.hits.clear()
    assert hours == [0, 1, 2, 4, 8, 16, 32, 64, 128, 168]


def test_each_days_closing_figure_is_written_at_once(harvester, site, poll):
    for day in range(4):
        url = site.publish(day, "The index stands at 7,000 points.")
        poll()
        for figure in range(1, 5):
            site.end_with(
                url, line := f"The index stands at 7,{day}{figure}0 points.", dated=True
            )
            [written] = poll()
            assert written["text"].endswith(line)
        site.now += 19 * HOUR


def test_a_headline_that_goes_back_is_written_and_holds_up_no_other(site, poll, urls):
    charged, convicted = (
        "Pilot charged over the wreck",
        "Pilot convicted over the wreck",
    )
    for title, waits in (charged, 0), (convicted, 0), (charged, 1):
        site.edit(urls[0], title=title)
        assert [poll() for _ in range(waits)] == [[]] * waits
        assert [(r["title"], r["revision_reason"]) for r in poll()] == [
            (title, "corrected")
        ]
    site.edit(urls[1], title="Why the vote matters")
    assert reasons(poll()) == ["corrected"]


def test_recheck_never_waits(site, poll, urls):
    for toll in range(4, 9):
        site.end_with(urls[0], f"The fire killed {toll} people.")
        assert len(poll(recheck=True)) == 1


def test_a_figure_that_keeps_rising_is_written_once_it_holds_still(site, poll):
    url, written = site.publish("a", "The toll rose to 12."), []
    for toll in (12, 14, 17, 21, 21, 21):
        site.end_with(url, f"The toll rose to {toll}.")
        written += [toll] * len(poll())
    assert written == [12, 14, 21]


def test_a_change_that_only_the_last_recheck_sees_is_not_left_waiting(harvester, site):
    url = site.publish("a", "The toll rose to 1.")
    for toll in range(1, 12):
        site.end_with(url, f"The toll rose to {toll}.")
        harvester.poll(16)
    harvester.poll(16)
    assert harvester.records[-1]["text"].endswith("to 11.")


@pytest.mark.parametrize(
    "fault",
    [
        lambda page: replace(page, lines=page.lines[:4], modified=utc_time(MONDAY)),
        lambda page: replace(
            page, lines=(*page.lines[:4], "The cl"), stop_reason="truncated"
        ),
        lambda page: replace(page, lines=page.lines[:1], stop_reason="paywall"),
        lambda page: replace(page, kind="wall"),
    ],
    ids=["stale cache", "cut short", "new paywall", "wall"],
)
def test_an_unsound_fetch_is_never_written(site, poll, urls, fault):
    site.end_with(urls[0], "The clerk has since resigned.", dated=True)
    assert reasons(poll()) == ["corrected"]
    site.pages[urls[0]] = fault(site.pages[urls[0]])
    assert poll() + poll() + poll(recheck=True) == []


def test_a_shrunk_text_is_written_once_a_second_fetch_agrees(site, poll, urls):
    site.edit(
        urls[0], lines=("This story has been retracted. We apologise to the board.",)
    )
    assert (poll(), reasons(poll())) == ([], ["corrected"])


def test_a_run_whose_clock_was_a_year_ahead_is_made_good(harvester, site, urls):
    late = site.publish("late")
    harvester.poll(365 * 24)
    site.now = MONDAY + 2 * HOUR
    for url in (urls[0], late):
        site.edit(url, title=f"Ferry sinks, says {url[-1]}")
    assert reasons(harvester.poll()) == ["corrected"] * 2
    assert flags(harvester) == []


# 2. Doubt is a label.


def test_a_template_that_gains_or_loses_a_line_corrects_nothing(site, poll, urls):
    for url in urls:
        site.end_with(url, "Follow The Tide for more news from the harbour.")
    assert reasons(poll()) == ["minor"] * 6
    for url in urls:
        site.edit(url, lines=site.pages[url].lines[:4])
    assert reasons(poll() + poll()) == ["minor"] * 6


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ('It\'s "late" - he said...', "It’s “late” — he said…", "minor"),
        (
            "The Board Has Voted On It Today.",
            "The board has voted on it today.",
            "minor",
        ),
        ("The level fell by 1.5 metres.", "The level fell by 15 metres.", "corrected"),
        (
            "It was -5 degrees at the quay.",
            "It was 5 degrees at the quay.",
            "corrected",
        ),
    ],
)
def test_typography_is_minor(site, poll, before, after, reason):
    url = site.publish("a", before)
    poll()
    site.end_with(url, after)
    assert reasons(poll()) == [reason]


@pytest.mark.parametrize(
    "line",
    [
        lambda run, n: f"This story has been read {100 + run * 37 + n:,} times.",
        lambda run, n: f"Updated {run + 1} {'minutes' if run < 3 else 'hours'} ago",
        lambda run, n: PROMOTIONS[(run + n) % 3],
        lambda run, n: f"Read more: {paragraphs((run, n), 1)[0][:60]}",
    ],
    ids=["counter", "age", "promotion", "teaser"],
)
def test_a_correction_is_told_from_a_line_that_changes_by_itself(
    harvester, site, poll, line
):
    urls = [site.publish(n, line(0, n)) for n in range(4)]
    for run in range(8):
        for n, url in enumerate(urls):
            site.end_with(url, line(run, n))
        if run == 6:
            lines = site.pages[urls[0]].lines
            site.edit(
                urls[0], lines=(lines[0].replace("told", "warned", 1), *lines[1:])
            )
        written = poll()
        assert reasons(written).count("corrected") == (run == 6)
    assert 4 < len(harvester.records) <= 4 * 5


def test_a_sentence_that_all_stories_have_can_be_corrected_in_each(site, poll):
    urls = [site.publish(name, "The repairs cost 12 million.") for name in "abcd"]
    poll()
    for url in urls:
        site.end_with(url, "The repairs cost 13 million.")
        assert reasons(poll()) == ["corrected"]


# 3. Identity needs evidence.


def test_each_draw_of_a_lottery_is_a_story(harvester, site, poll):
    for day in range(5):
        lines = (*paragraphs("draw"), f"The numbers were {day}, 11, 23 and 41.")
        url, own = f"{HOST}/news/view.html?idxno={day}", f"{HOST}/news/view.html"
        site.publish("draw", url=url, lines=lines, canonical=own)
        assert reasons(poll(24)) == [None]
    assert len(harvester.exported) == 5


def test_one_address_can_hold_a_new_story_each_day(harvester, site):
    url = f"{HOST}/morning-briefing"
    for day in range(4):
        yesterday = site.pages.get(url)
        lines = (
            *paragraphs("hello", 2),
            *paragraphs(day, 10),
            *paragraphs("goodbye", 3),
        )
        site.publish(day, url=url, lines=lines)
        assert reasons(harvester.poll(24)) == [None]
    site.pages[url] = yesterday  # from a cache
    assert harvester.poll(24) == []
    assert len(harvester.exported) == 4


@pytest.mark.parametrize(
    ("to", "leaves", "rewritten"),
    [
        ("https://new.example/news/harbour-report-a", None, False),
        (f"{HOST}/town/harbour-report-a", None, False),
        (f"{HOST}/town/harbour-report-a", 404, False),
        (f"{HOST}/news/ferry-sinks-at-quay", None, True),
    ],
    ids=["host", "section", "section, with no redirect", "slug"],
)
def test_a_story_that_moves_keeps_its_id(
    harvester, site, poll, urls, to, leaves, rewritten
):
    site.move(urls[0], to, leaves)
    if rewritten:
        site.edit(
            to, title="Ferry sinks at the quay", lines=tuple(paragraphs("new", 6))
        )
    assert reasons(poll() + poll(2) + poll(2)) == ["corrected"] * rewritten
    site.end_with(to, "The clerk has since resigned.")
    assert reasons(poll()) == ["corrected"]
    assert len(harvester.exported) == 6


def test_a_stub_that_keeps_only_a_redirect_keeps_its_id(harvester, site, poll, urls):
    site.now += HOUR
    site.pages[urls[2]] = site.publish("ferry", url=f"{HOST}/news/ferry-sinks-at-quay")
    del site.feed[urls[2]]
    assert reasons(harvester.poll(0)) == ["corrected"]


def test_a_retired_story_is_known_on_its_new_host(harvester, site, poll, urls):
    assert poll(8 * 24) + poll(2 * 24) == []
    for url in urls:
        site.move(url, url.replace("tide.example", "new.example"))
    assert poll() == []


def test_a_temporary_redirect_is_not_final(harvester, site, poll, urls):
    offer = f"{HOST}/offers/read-the-tide-all-winter"
    site.pages[offer], real = (
        replace(WALL, published=utc_time(MONDAY)),
        dict(site.pages),
    )
    late = site.publish("late")
    real[late], site.detours = site.pages[late], {late, *urls[:2]}
    site.pages |= {late: offer, urls[0]: urls[5], urls[1]: offer}
    poll()
    site.pages, site.detours = site.pages | real, set()
    site.edit(urls[0], title="Ferry sinks")
    poll(), poll()
    titles = {record["title"] for record in harvester.exported}
    assert titles >= {site.pages[url].title for url in (*urls, late)}


@pytest.mark.parametrize("old", [410, "frozen"])
def test_a_story_is_revised_from_its_second_address_if_that_is_the_live_one(
    site, poll, urls, old
):
    again = f"{HOST}/town/the-harbour-report"
    site.move(urls[0], again, site.pages[urls[0]] if old == "frozen" else old)
    entry = site.feed.pop(again)
    assert reasons(poll()) == ["withdrawn"] * (old == 410)
    site.feed[again] = entry
    site.end_with(again, "Corrected.", dated=True)
    assert reasons(poll() + poll() + poll()) == [
        "restored" if old == 410 else "corrected"
    ]


def test_a_stub_that_always_was_one_gets_its_corrections(site, poll):
    url = site.publish("a", stop_reason="paywall")
    poll()
    site.edit(url, True, title="Ferry sinks", lines=site.pages[url].lines[:3])
    assert reasons(poll()) == ["corrected"]


def test_an_entry_that_was_too_old_comes_once_it_has_a_new_date(harvester, site):
    url = site.publish("a", published="2025-01-05T09:00:00+00:00")
    assert harvester.poll(since="2026-01-01") == []
    site.publish("b", url=url)
    assert len(harvester.poll(since="2026-01-01")) == 1


def test_a_shared_number_time_or_guid_joins_nothing(harvester, site, poll):
    published = utc_time(site.now)
    for name in "abc":
        url = site.publish(name, url=f"{HOST}/desk/48213/{name}", published=published)
        site.feed[url] = replace(site.feed[url], guid="7")
        assert reasons(poll()) == [None]


def test_the_same_text_at_another_site_is_a_story_of_its_own(site, poll, urls):
    other = "https://courier.example/news/harbour-report-a"
    site.publish("a", url=other, published=site.pages[urls[0]].published)
    assert reasons(poll()) == [None]


# 4. Only a sure sign takes away.


def test_stubs_with_their_own_headlines_and_one_text_are_stories(harvester, site, poll):
    for name in "abcde":
        site.publish(name, lines=tuple(paragraphs("more follows", 2)))
    assert (len(poll()), flags(harvester)) == (5, [])


def test_a_walls_first_copies_are_taken_back_and_then_replaced(harvester, site, poll):
    real = {}
    for name in "abcd":
        url = site.publish(name)
        real[url], site.pages[url] = site.pages[url], WALL
        poll()
    assert reasons(harvester.records) == [None, "not_a_story"]
    assert (harvester.exported, flags(harvester)) == ([], [("walled", "wall")])
    assert harvester.fates == dict.fromkeys(real, ("failed", "wall"))
    site.pages |= real
    poll()
    assert sorted(record["url"] for record in harvester.exported) == list(real)
    assert (harvester.fates, flags(harvester)) == ({}, [])


def test_a_wall_is_still_known_after_a_long_pause(harvester, site, poll):
    site.pages |= dict.fromkeys(list(map(site.publish, "abcd")), WALL)
    assert reasons(poll()) == [None, "not_a_story"]
    assert poll(12 * 24) == []


def test_a_wall_over_stored_stories_replaces_none(harvester, site, poll, urls):
    site.pages |= dict.fromkeys(urls, WALL)
    assert (poll() + poll(2), flags(harvester)) == ([], [("walled", "wall")])


def test_a_stored_story_is_put_back_when_its_stand_in_proves_a_wall(
    harvester, site, poll, urls
):
    for url in urls[:3]:
        site.pages[url] = WALL
        poll(), poll()
    assert reasons(harvester.records[6:]) == ["corrected"] * 2 + ["replaced"] * 2
    assert WALL.title not in [record["title"] for record in harvester.exported]


@pytest.mark.parametrize(
    "sign",
    [
        404,
        451,
        f"{HOST}/",
        f"{HOST}/town",
        Article("Harbour report a", ("This article has been removed.",)),
        Article("Dim ar gael", ("Nid yw'r erthygl hon yma mwyach.",)),
    ],
)
def test_a_removal_counts_when_it_is_met_twice_an_hour_apart(site, poll, urls, sign):
    story, site.pages[urls[0]] = site.pages[urls[0]], sign
    assert poll() + poll(0.5) == []
    [gone] = poll(0.5)
    assert (gone["revision_reason"], gone["text"]) == ("withdrawn", story.text)
    assert poll() == []
    site.pages[urls[0]] = story
    assert [(r["revision_reason"], r["withdrawn_at"]) for r in poll()] == [
        ("restored", None)
    ]


def test_a_withdrawn_story_is_not_restored_by_another_page(site, poll, urls):
    site.pages[urls[0]] = 410
    assert reasons(poll()) == ["withdrawn"]
    site.pages[urls[0]] = WALL
    assert poll() + poll() == []


def test_news_of_a_removal_is_no_removal(site, poll, urls):
    site.edit(
        urls[0], True, lines=("The council says that the post has been removed.",)
    )
    assert reasons(poll() + poll() + poll()) == ["corrected"]


def test_a_410_counts_at_once_and_says_nothing_against_the_outlet(
    harvester, site, poll, urls
):
    site.pages |= dict.fromkeys(urls[:4], 410)
    assert (reasons(poll()), flags(harvester)) == (["withdrawn"] * 4, [])


@pytest.mark.parametrize("status", [404, 410])
def test_an_outlet_that_has_lost_all_its_stories_withdraws_none(
    harvester, site, poll, urls, status
):
    site.pages |= dict.fromkeys(urls, status)
    for _ in range(4):
        assert (poll(2), flags(harvester)) == ([], [("failing", f"http_{status}")])


def test_an_outage_leaves_no_flag_and_hides_no_later_withdrawal(harvester, site):
    urls = [site.publish(name) for name in "abcd"]
    harvester.poll(), harvester.poll(6 * 24)
    young = site.publish("young", published=utc_time(site.now - HOUR))
    harvester.poll(0.1)
    real, site.pages = site.pages, {}
    assert (harvester.poll(2), flags(harvester)) == ([], [("failing", "http_404")])
    site.pages = real | {young: 410}
    assert (reasons(harvester.poll()), flags(harvester)) == (["withdrawn"], [])
    assert harvester.fates.keys().isdisjoint(urls)


# 5. Every address has a known fate, and health follows from the fates.


@pytest.mark.parametrize("mended", [{"match": "harbour"}, {}])
def test_a_filter_leaves_a_story_out_only_while_it_stands(harvester, site, mended):
    urls = [site.publish(name) for name in "abc"]
    for hours in (1, 8 * 24, 2 * 24):
        site.publish(hours, url=f"{HOST}/news/sport-report-{hours}", title="Rain")
        site.feed = {
            url: entry
            for url, entry in site.feed.items()
            if hours == 1 or url not in urls
        }
        assert harvester.poll(hours, match="floood") == []
        assert [harvester.fates[url] for url in urls] == [("left_out", "no_match")] * 3
    assert set(urls) <= {record["url"] for record in harvester.poll(**mended)}
    assert set(reasons(harvester.records)) == {None}


def test_an_outlet_that_is_given_a_name_keeps_its_rechecks_and_retries(
    site, poll, urls
):
    late = site.publish("late")
    story, site.pages[late] = site.pages[late], 503
    poll()
    site.feed.clear()
    site.pages[late] = story
    site.edit(urls[0], title="Ferry sinks")
    assert reasons(poll(name="The Tide")) == ["corrected", None]


def test_a_failure_is_retried_with_growing_waits(harvester, site, urls):
    late, hours = site.publish("late"), []
    site.pages[late] = 500
    for hour in range(130):
        harvester.poll()
        hours += [hour] * site.hits.count(late)
        site.hits.clear()
    assert hours == [0, 1, 2, 3, 5, 13, 37, 109]
    assert harvester.fates == {late: ("failed", "http_500")}


@pytest.mark.parametrize(
    ("page", "cause"), [(403, "http_403"), ("robots_txt", "robots_txt")]
)
def test_failures_add_up_over_polls_and_keep_their_cause(
    harvester, site, poll, urls, page, cause
):
    seen = []
    for run in range(5):
        for n in range(2 * (run < 3)):
            site.pages[
                site.publish((run, n), url=f"{HOST}/news/new-story-{run}{n}")
            ] = page
        poll()
        seen.append(flags(harvester))
    assert seen == [[], *[[("failing", cause)]] * 4]
    site.publish("well")
    poll()
    assert flags(harvester) == []


def test_a_feed_that_froze_a_year_ago_is_flagged_at_first_sight(harvester, site):
    for day in range(5):
        site.publish(day, published=utc_time(MONDAY - (365 + day) * DAY))
    harvester.poll()
    assert flags(harvester) == [("gone_quiet", "gone_quiet")]


def test_a_daily_paper_may_rest_for_a_long_weekend_and_we_for_a_month(harvester, site):
    for day in range(6):
        site.publish(day)
        harvester.poll(24)
    site.feed.clear()  # as a news sitemap does
    harvester.poll(48)
    assert flags(harvester) == []
    site.now += 30 * DAY
    site.publish("back")
    harvester.poll()
    assert flags(harvester) == []


def test_a_quiet_watchlist_and_a_few_briefs_flag_nothing(harvester, site):
    for day in range(12):
        for n in range(3):
            brief = {"lines": (f"A brief, number {n}.",)} if day == 9 else {}
            site.publish(f"{day}-{n}", **brief)
        assert (harvester.poll(24, match="zeppelin"), flags(harvester)) == ([], [])


@pytest.mark.parametrize(
    ("fields", "flag"),
    [
        (lambda n: {"lines": (f"Brief {n}.",)}, ("text_collapsed", "text_collapsed")),
        (lambda n: {"stop_reason": "paywall"}, ("paywalled", "paywall")),
        (
            lambda n: {"kind": "script_shell", "lines": ()},
            ("no_articles", "script_shell"),
        ),
    ],
)
def test_a_lasting_change_for_the_worse_stays_flagged(
    harvester, site, urls, fields, flag
):
    for run in range(3):
        for n in range(40):
            site.publish(f"{run}-{n}", **fields(n))
        harvester.poll()
        assert flags(harvester) == [flag]


def test_an_entry_that_is_never_fetched_has_a_fate_too(harvester, site):
    site.publish("a")
    site.feed["terms"] = Entry(f"{HOST}/terms-of-use")
    harvester.poll()
    assert harvester.fates == {f"{HOST}/terms-of-use": ("left_out", "site_page")}
    assert FEED not in harvester.fates
