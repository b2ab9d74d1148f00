"""Nothing is left out silently, and the cost of a harvest stays flat."""

import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime, timedelta, timezone
from email.utils import formatdate
from time import time

import pytest
from loopback import UNTHROTTLED, Reply, command
from newsroom import hub, listing_pages, paragraphs, rss, sitemap, stock, stories, story


def test_a_listing_is_followed_to_its_end_and_later_only_to_what_is_known(
    serve, harvest
):
    site = serve(listing_pages("/world", [range(n, n + 2) for n in range(0, 16, 2)]))
    assert len(harvest(site.url("/world"), "--limit", 5)) == 5
    assert "limit" in harvest.outlets[0]["deferred"]
    assert len(harvest(site.url("/world"))) == 11
    site.pages |= listing_pages("/world", [range(n, n + 2) for n in range(-2, 16, 2)])
    site.hits.clear()
    assert len(harvest(site.url("/world"))) == 2
    assert [path for path in site.paths if "world" in path] == [
        "/world",
        "/world?page=2",
    ]


def test_since_ends_a_listing(serve, harvest):
    site = serve(listing_pages("/world", [range(n, n + 10) for n in range(0, 100, 10)]))
    for age, path in enumerate(stories(range(100))):
        published = datetime.now(timezone.utc) - timedelta(days=age, hours=1)
        site.pages[path] = story(age, published=published.isoformat())
    assert len(harvest(site.url("/world"), "--since", "15d")) == 15
    assert sum("world" in path for path in site.paths) <= 5
    assert harvest.outlets[0]["dropped"]["too_old_listing"] == 1


def test_the_depth_limit_and_giving_up_are_counted(serve, harvest):
    site = serve(stories("ab") | {"/deep": hub(["/news/harbour-report-b"])})
    site.pages["/"] = hub(["/deep", "/news/harbour-report-a", "/news/never-comes-back"])
    site.pages["/news/never-comes-back"] = Reply(status=500)
    dropped = []
    for harvest.days_ahead in range(0, 24, 3):
        harvest(site.url(), "-s", "DEPTH_LIMIT=1")
        dropped.append(harvest.outlets[0]["dropped"])
    assert dropped[0]["depth_limit"] == 1
    assert sum(one.get("gave_up", 0) for one in dropped) == 1


def test_a_selector_that_stops_matching_is_flagged(serve, harvest, tmp_path):
    site, sites = serve(), tmp_path / "sites.toml"
    sites.write_text(
        f'[[site]]\nurl = "{site.url()}"\nbody = ".story-body"\nname = "The Tide"\nlabels = {{ owner = "Trust" }}\n'
    )
    stock(site, "a")
    [record] = harvest("--sites", sites)
    assert (record["outlet"], record["labels"]) == ("The Tide", {"owner": "Trust"})
    stock(site, "ab")
    site.pages["/news/harbour-report-b"] = story("b").replace("story-body", "text")
    for _ in range(2):
        harvest("--sites", sites, status=3)
        assert harvest.outlets[0]["flags"] == ["selector_missed"]


def test_a_reader_that_dies_leaves_the_stories_due(serve, tmp_path):
    site = serve()
    stock(site, range(4))
    line = command(
        "harvest", site.url(), "-o", "-", "--state", tmp_path / "state", *UNTHROTTLED
    )
    with subprocess.Popen(
        line, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as first:
        first.stdout.readline()
        first.stdout.close()
        assert b"stay due" in first.stderr.read()
    assert first.returncode == 1
    second = subprocess.run(line, capture_output=True, text=True, check=True)
    assert second.stdout.count('"revision": 1') == 4


def test_a_last_modified_in_the_future_is_not_sent_back(serve, harvest):
    def feed(handler):
        if handler.headers["If-Modified-Since"]:
            return Reply(status=304)
        listed = [path for path in site.pages if "news" in path]
        headers = {"Last-Modified": formatdate(time() + 10**7, usegmt=True)}
        return Reply(rss(dict.fromkeys(listed)), headers=headers)

    site = serve({"/rss": feed})
    for name in "ab":
        site.pages |= stories(name)
        assert len(harvest(site.url("/rss"))) == 1


@pytest.mark.parametrize("damage", [b"\xff" * 6_000, b"\0" * 30])
def test_damage_in_the_middle_of_the_state_is_mended(serve, harvest, damage):
    site = serve()
    stock(site, range(12))
    harvest(site.url())
    content = harvest.state.read_bytes()
    at = content.rindex(b'"content_hash"')
    harvest.state.write_bytes(content[:at] + damage + content[at + len(damage) :])
    stock(site, range(13))
    assert len(harvest(site.url())) == 1
    assert (
        "is damaged" in harvest.result.stderr and "set aside" in harvest.result.stderr
    )


def test_a_state_is_rebuilt_from_all_dated_files(serve, harvest, tmp_path):
    site, state = serve(), tmp_path / "news.state"
    for day in (1, 2, 3):
        harvest.output = tmp_path / f"news-2026-01-0{day}.jsonl"
        site.pages["/news/a"] = story("a", text=paragraphs("a", 4 + day))
        if day == 3:
            state.unlink()
        [record] = harvest(site.url("/news/a"), "--state", state)
        assert record["revision"] == day


def test_an_undated_index_costs_a_handful_of_requests(serve, harvest):
    site = serve(stories(range(31)) | {"/": hub([])})
    maps = {
        f"/map-{n}.xml": [site.url(path) for path in stories([n])] for n in range(30)
    }
    site.pages |= {path: sitemap(dict.fromkeys(urls)) for path, urls in maps.items()}
    site.pages["/index.xml"] = sitemap(dict.fromkeys(map(site.url, maps)), index=True)
    assert len(harvest(site.url("/index.xml"))) == 30
    site.pages["/map-29.xml"] = sitemap(
        {site.url(path): None for path in stories([29, 30])}
    )
    site.hits.clear()
    assert len(harvest(site.url("/index.xml"))) == 1
    assert len(site.hits) <= 9


def test_new_dates_on_all_stories_are_believed_if_a_sample_bears_them_out(
    serve, harvest
):
    site = serve()
    stock(site, range(10))
    harvest(site.url("/map.xml"))
    stock(site, range(10), lastmod="2025-02-01")
    site.pages |= {
        path: story(n, text=paragraphs(n, 6))
        for n, path in enumerate(stories(range(10)))
    }
    assert len(harvest(site.url("/map.xml"))) == 10


def test_a_site_with_no_feed_is_asked_conditionally(serve, harvest):
    def tagged(*links):
        return Reply(hub(links), headers={"ETag": f'"{len(links)}"'})

    a, b = stories("ab")
    site = serve(stories("ab") | {"/": tagged("/world"), "/world": tagged(a)})
    harvest(site.url())
    site.pages["/world"] = tagged(a, b)
    site.hits.clear()
    assert len(harvest(site.url())) == 1
    assert [hit.status for hit in site.hits if hit.path == "/"] == [304]


def test_a_past_month_opens_only_its_sitemap(serve, harvest):
    site, months = serve(), ["2024-02", "2024-03", "2024-04"]
    for month in months:
        site.pages[f"/news/{month}"] = story(month, published=f"{month}-15")
        site.pages[f"/map-{month}.xml"] = sitemap({site.url(f"/news/{month}"): None})
    site.pages["/index.xml"] = sitemap(
        {site.url(f"/map-{m}.xml"): None for m in months}, index=True
    )
    other = serve()
    harvest(
        site.url("/index.xml"),
        other.url(),
        "--since",
        "2024-03",
        "--until",
        "2024-03",
        "--site",
        site.url(),
    )
    assert site.paths[2:] == ["/map-2024-03.xml", "/news/2024-03"]
    assert not other.hits


def test_an_old_story_shrinks_and_is_still_recognised(serve, harvest):
    site = serve()
    urls = stock(site, range(20))
    first = {one["url"]: one["id"] for one in harvest(site.url("/map.xml"))}
    for harvest.days_ahead in (8, 9):
        site.hits.clear()
        assert harvest(site.url("/map.xml")) == []
    assert site.paths == ["/robots.txt", "/map.xml"]
    with closing(sqlite3.connect(harvest.state)) as state:
        [(size,)] = state.execute(
            "SELECT sum(length(section || name || value)) FROM notes WHERE section IN ('addresses', 'old', 'stories', 'recent', 'hints')"
        )
    assert size / 20 < 400

    dates = dict.fromkeys(urls, "2025-01-01T00:00:00+00:00") | dict.fromkeys(
        urls[:2], "2025-02-01"
    )
    site.pages |= {
        "/map.xml": sitemap(dates),
        "/news/harbour-report-0": story(0, text=paragraphs(0, 6)),
    }
    [corrected] = harvest(site.url("/map.xml"))
    assert (corrected["id"], corrected["revision"]) == (first[urls[0]], 2)
