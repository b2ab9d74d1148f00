import json
import os

import pytest
from loopback import newsclip

from newsclip.cli import main
from newsclip.unapplied import unapplied

STORIES = [
    {"id": "a", "published": "2025-03-02", "text": "A flood.", "outlet": "Post"},
    {"id": "a", "published": "2025-03-02", "text": "A drought.", "outlet": "Post", "revision": 2},
    {"id": "b", "published": "2025-03-02T23:00:00-05:00", "text": "Müller saw the flood.", "title": "Wet\x1b", "outlet": "水門", "language": "en-GB"},
    {"id": "c", "published": "2025-03-03", "text": "Flood!", "site": "tide.example", "labels": {"country": "NZ"}, "fetched_at": "2025-04-01T00:00:00+00:00"},
    {"id": "d", "text": "No date, no flood", "outlet": "Post", "language": "en"},
    {"id": "e", "text": "flood", "revision": 2, "revision_reason": "not_a_story"},
]  # fmt: skip
JSONL = "".join(
    json.dumps(one | {"url": f"https://tide.example/{one['id']}"}) + "\n"
    for one in STORIES
)


@pytest.fixture
def search(tmp_path, capfd, monkeypatch):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (path := tmp_path / "a.jsonl").write_text(JSONL)

    def run(query, *options):
        assert main(["search", query, str(path), *options]) == 0
        output = capfd.readouterr().out
        return (
            list(map(json.loads, output.splitlines()))
            if "--json" in options
            else output
        )

    return run


def test_the_latest_revisions_are_found_newest_first(search):
    hits = search("flood", "--json")
    assert [one["id"] for one in hits] == ["b", "c", "d"]
    assert (
        hits[1].items()
        >= {
            "url": "https://tide.example/c",
            "outlet": "tide.example",
            "published": "2025-03-03",
            "title": None,
            "snippet": "Flood!",
        }.items()
    )


def test_a_hit_shows_its_matches_and_no_control_character(search):
    assert search("muller flood") == (
        "2025-03-02  水門  Wet\ufffd\n"
        "  https://tide.example/b\n"
        "  **Müller** saw the **flood**.\n\n"
    )


@pytest.mark.parametrize(
    ("key", "rows"),
    [
        ("day", [("2025-03-02", 1, 2), ("2025-03-03", 1, 1), (None, 1, 1)]),
        ("week", [("2025-W09", 1, 2), ("2025-W10", 1, 1), (None, 1, 1)]),
        ("month", [("2025-03", 2, 3), (None, 1, 1)]),
        ("outlet", [("Post", 1, 2), ("tide.example", 1, 1), ("水門", 1, 1)]),
        ("language", [("en", 2, 2), (None, 1, 2)]),
    ],
)
def test_counts(search, key, rows):
    found = search("flood", "--count", key, "--json")
    assert [(one[key], one["matches"], one["total"]) for one in found] == rows


def test_filters_narrow_the_total(search):
    assert search("flood", "--count", "outlet", "--outlet", "post") == (
        "outlet  matches    total   share\nPost          1        2   50.0%\n"
    )
    for option in (["--label", "country=nz"], ["--seen-since", "2025-04"]):
        assert [one["id"] for one in search("flood", "--json", *option)] == ["c"]


def test_an_ascii_locale_changes_nothing():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = ["search", "müller", "-", "--outlet", "水門", "--count", "outlet"]
    run = newsclip(*arguments, input=JSONL, env=os.environ | ascii_only)
    assert run.stdout.splitlines()[1].split() == ["水門", "1", "1", "100.0%"]


@pytest.mark.parametrize(
    ("command", "setting", "message"),
    [
        ("search", "NEWSCLIP_UNIQUE", "search does not apply NEWSCLIP_UNIQUE, which is for export"),
        ("status", "NEWSCLIP_MATCH", "status does not apply"),
        ("extract", "NEWSCLIP_WATCHLIST", "which is for harvest"),
        ("export", "DOWNLOAD_DELAY", "starts no crawl"),
        ("harvest", "NEWSCLIP_MTACH", "the closest is NEWSCLIP_MATCH"),
    ],
)  # fmt: skip
def test_a_setting_without_effect_is_named(command, setting, message):
    [said] = unapplied(command, [setting])
    assert message in said
    assert unapplied("harvest", ["NEWSCLIP_MATCH", "DOWNLOAD_DELAY"]) == []


def test_a_second_query_is_refused(capfd):
    with pytest.raises(SystemExit):
        main(["search", "a", "-", "--match", "b", "--match", "c"])
    assert "join the queries with AND or OR" in capfd.readouterr().err
