import json

import pytest

from newsclip.extraction.metadata.site_rights import (
    opt_outs_in_robots,
    opt_outs_in_tdmrep,
    read_tdmrep,
    read_usage_rules,
)

ALL, US, OTHER = (f"User-agent: {name}\n" for name in ("*", "NewsClip/2", "news"))
NO, YES = "Content-Usage: train-ai=n\n", "Content-Usage: train-ai=y\n"


def tdmrep(*rules):
    return json.dumps([{"location": at, "tdm-reservation": to} for at, to in rules])


@pytest.mark.parametrize(
    ("text", "is_reserved"),
    [
        (tdmrep(("/", 1)), True),
        (tdmrep(("/", "1")), True),
        (tdmrep(("/", 0)), False),
        (tdmrep(("/sport/", 1)), False),
        (tdmrep(("/News/", 1)), False),
        (tdmrep(("/news/", 0), ("/", 1)), False),
        (tdmrep(("/", 1), ("/news/", 0)), True),  # the first, not the longest
        (tdmrep(("/*.html$", 1)), True),
        (tdmrep(("/news$", 1)), False),
        (tdmrep(("/news/café", 1)), True),
        (tdmrep(("/", 2), (None, 0), ("/", []), ("/\ud800", 0), ("*", 1)), True),
        ('{"location": "/", "tdm-reservation": 1}', True),
        ("<!doctype html><title>Not found</title>", False),
        ("null", False),
        pytest.param("[" * 100_000, False, id="nested"),
    ],
)
def test_tdmrep(text, is_reserved):
    found = opt_outs_in_tdmrep(
        read_tdmrep(text), "https://a.example/news/caf%C3%A9.html"
    )
    assert found == ({"tdm-reservation"} if is_reserved else set())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ALL + "Content-Signal: search=yes,ai-train=no,use=reference", "noai"),
        (ALL + "content-signal : AI-Input = No # comment", "noai"),
        (ALL + "Content-Signal: search=no, ai-train=yes", "nosnippet"),
        (ALL + "Content-Usage: bots=n", "tdm-reservation"),
        (ALL + "Content-Usage: train-ai=n;why=1", "noai"),
        (ALL + "Content-Usage: train-ai=n, train-ai=y", ""),
        (ALL + "# Content-Signal: ai-train=no", ""),
        (ALL + NO + "Content-Usage: /news/ train-ai=y", ""),
        (ALL + "Content-Usage: /news/\ttrain-ai=n\n" + YES, "noai"),
        (ALL + "Content-Usage: /sport/ train-ai=n", ""),
        (ALL + NO + YES, "noai"),
        (ALL + NO + "Content-Signal: /news/ ai-train=yes", "noai"),
        (NO + ALL + "Allow: /", "noai"),
        (OTHER + NO + ALL + "Allow: /", ""),
        (ALL + "Allow: /\n" + OTHER + NO, ""),
        (ALL + NO + US + "Allow: /", ""),
        (ALL + YES + US + OTHER + NO, "noai"),
        (US + "Allow: /\n" + ALL + YES + US + NO, "noai"),
    ],
)
def test_robots_txt(text, expected):
    rules = read_usage_rules(text, "newsclip")
    assert opt_outs_in_robots(rules, "https://a.example/news/a") == set(
        expected.split()
    )
