"""The schedules and the health rules, over more time than a crawl test can wait."""

from collections import Counter

import pytest

from newsclip.config import read_config
from newsclip.harvest import health
from newsclip.harvest.hints import period_end_in
from newsclip.harvest.schedule import DAY, HOUR, next_recheck, next_retry


def test_rechecks_thin_out_and_end_after_a_week():
    hours, now = [], 0
    while now := next_recheck(0, now, read_config({})):
        hours.append(now / HOUR)
    assert hours == [1, 2, 4, 8, 16, 32, 64, 128, 168]


def test_retries_back_off_and_end():
    assert [next_retry(attempts, 0) for attempts in (1, 2, 3, 7, 8)] == [0, 0, HOUR / 2, 3 * DAY, None]


@pytest.mark.parametrize(
    ("path", "end"),
    [
        ("/sitemap-2019.xml", "2019-12-31"),
        ("/sitemaps/2020/02.xml", "2020-02-29"),
        ("/sitemap.xml?yyyy=2021&mm=11", "2021-11-30"),
        ("/sitemap-20210305.xml", "2021-03-05"),
        ("/sitemap-17.xml", None),
    ],
)
def test_a_sitemaps_name_tells_its_period(path, end):
    assert period_end_in(f"https://tide.example:2001{path}") == end


def run_of(new, confidence=900, length=3000):
    written = {"confidence_permille": new * confidence, "characters": new * length}
    return Counter(answered=1 + new, offered=40, found=40, new=new, fresh_stories=new, **written)


def flags_after(runs, hours_apart=1):
    history = []
    for number, tally in enumerate(runs, 1):
        history = health.remember(history, health.measure(tally, "", number * hours_apart * HOUR, history))
    return history[-1]["flags"]


@pytest.mark.parametrize(
    ("runs", "flags"),
    [
        ([run_of(40), run_of(5), *[run_of(0)] * 60], []),
        ([run_of(40), run_of(5), *[run_of(0)] * 80], ["gone_quiet"]),
        ([run_of(40), *[run_of(0)] * 50, run_of(5, confidence=300), run_of(0)], ["confidence_collapsed"]),
        ([run_of(40), run_of(5, confidence=300), run_of(5)], []),
        ([run_of(40), run_of(1, confidence=300)], []),
        ([run_of(40), run_of(5, length=200)], ["text_collapsed"]),
        ([run_of(40), run_of(1) + Counter({"fresh_failures": 9, "failed/http_500": 9})], ["failing"]),
    ],
)
def test_an_outlet_is_judged_by_its_own_past(runs, flags):
    assert flags_after(runs) == flags
