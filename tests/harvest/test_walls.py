"""A wall is an outage: nothing is written or learned, and nothing is lost."""

import pytest
from loopback import Reply
from newsroom import (
    canonical,
    hub,
    listing_pages,
    paragraphs,
    rss,
    stories,
    story,
    urls_of,
)

CHALLENGE = """<!doctype html><html lang="en"><title>Just a moment...</title>
<h1>Checking your browser</h1><p>Verify you are human by completing the action below.
Enable JavaScript and cookies to continue.</p></html>"""


def unknown_wall(handler):
    """It reads as a story, and holds no word that we know."""
    text = [
        *paragraphs("wall", 9),
        f"Our reference is 7f3a{id(handler)}c, should you ask.",
    ]
    return story("wall", title="Before you go on to read The Tide", text=text)


def latest(harvest):
    return {record["url"]: record for record in harvest.records}


AUTHOR = '<meta name="author" content="Ann Marsh">'
SIGNED_WALL = story("wall", title="Service notice", head=canonical("/notice") + AUTHOR)


@pytest.mark.parametrize(("wall", "slips"), [(CHALLENGE, False), (unknown_wall, True)])
def test_a_wall_is_flagged_and_its_stories_come_when_it_lifts(
    serve, harvest, wall, slips
):
    pages = stories("abcdef")
    site = serve(dict.fromkeys(pages, wall) | {"/rss": rss(dict.fromkeys(pages))})
    for day in (0, 1, 12):
        harvest.days_ahead = day
        harvest(site.url("/rss"), status=3)
        assert harvest.outlets[0]["flags"] == ["walled"]
    assert harvest.outlets[0]["failures"] == {"wall": 6}
    assert bool(harvest.records) == slips
    assert not any(one["is_article"] for one in latest(harvest).values())

    site.pages |= pages | {"/rss": rss({"/news/harbour-report-a": None})}
    written = harvest(site.url("/rss"), status=None)  # the feed has shrunk
    assert urls_of(written) == [site.url(path) for path in pages]
    assert "walled" not in harvest.outlets[0]["flags"]
    assert "corrected" not in {one["revision_reason"] for one in harvest.records}
    assert len({one["id"] for one in harvest.records}) == 6


def test_a_shorter_story_replaces_a_wall_that_slipped_through(serve, harvest):
    site = serve({"/news/a": unknown_wall})
    [wall] = harvest(site.url("/news/a"))
    site.pages["/news/a"] = story("a", text=paragraphs("a", 3), published="2026-01-31")
    [real] = harvest(site.url("/news/a"))
    assert (real["id"], real["revision_reason"]) == (wall["id"], "replaced")


def test_a_signed_wall_is_known_over_new_stories_and_old(serve, harvest):
    pages = {
        f"/news/harbour-report-{name}": story(name, head=AUTHOR) for name in "abcde"
    }
    walls = dict.fromkeys(pages, SIGNED_WALL)
    site = serve(walls | {"/rss": rss(dict.fromkeys(pages))})
    harvest(site.url("/rss"), status=3)
    site.pages |= pages
    assert urls_of(harvest(site.url("/rss"))) == [site.url(path) for path in pages]
    site.pages |= dict.fromkeys(pages, SIGNED_WALL.replace("The harbour", "A harbour"))
    assert harvest(site.url("/rss"), "--recheck", status=3) == []


def test_results_that_differ_only_in_numbers_are_no_wall(serve, harvest):
    pages = {
        f"/news/lottery-draw-{n}": story(
            n,
            text=[*paragraphs("draw"), f"The numbers were 0{n}-11-23-33-41."],
            published=f"2026-01-0{n}",
        )
        for n in range(1, 5)
    }
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    assert len(harvest(site.url("/rss"))) == 4


def test_urls_that_showed_one_text_are_looked_at_again(serve, harvest):
    pages = {f"/news/harbour-report-{name}": story(name, head=AUTHOR) for name in "ab"}
    site = serve(
        dict.fromkeys(pages, SIGNED_WALL) | {"/rss": rss(dict.fromkeys(pages))}
    )
    harvest(site.url("/rss"))
    site.pages |= pages
    harvest.days_ahead = 1
    assert urls_of(harvest(site.url("/rss"))) == [site.url(path) for path in pages]


@pytest.mark.parametrize(
    ("wall", "walled"),
    [
        (CHALLENGE, "/world?page=2"),
        (unknown_wall, "/world"),
        (unknown_wall, "/world?page=2"),
    ],
)
def test_a_walled_section_page_is_not_learned(serve, harvest, wall, walled):
    pages = listing_pages("/world", [range(n, n + 3) for n in (0, 3, 6)])
    site = serve(pages | {walled: wall})
    harvest(site.url("/world"), status=None)
    site.pages |= pages
    harvest(site.url("/world"))
    assert sum("harbour-report" in url for url in latest(harvest)) == 9


def test_one_signed_story_in_three_sections_is_no_wall(serve, harvest):
    page = story("a", published="2026-01-31T08:00:00+00:00")
    pages = dict.fromkeys(["/a/sea-wall", "/b/wall-vote", "/c/the-vote"], page)
    site = serve(pages | {"/rss": rss(dict.fromkeys(pages))})
    assert len(harvest(site.url("/rss"))) == 1
    assert harvest.outlets[0]["dropped"] == {"duplicate": 2}


def test_a_feeds_text_stands_in_for_a_refused_page_on_request(serve, harvest):
    text = "".join(f"<p>{one}</p>" for one in paragraphs("a"))
    item = f"<title>Sea wall</title><content:encoded><![CDATA[{text}<script>x()</script>]]></content:encoded>"
    feed = rss({"/news/a": None}).replace("</item>", f"{item}</item>")
    site = serve({"/news/a": Reply(status=403), "/rss": feed, "/": hub([])})
    assert harvest(site.url("/rss"), status=3) == []
    [offered] = harvest(site.url("/rss"), "-s", "NEWSCLIP_FEED_TEXT=1")
    assert (offered["stop_reason"], offered["title"]) == ("feed_text", "Sea wall")
    assert offered["text"].split("\n\n") == paragraphs("a")
    site.pages["/news/a"] = story("a")
    [whole] = harvest(site.url("/rss"), "-s", "NEWSCLIP_FEED_TEXT=1")
    assert (whole["id"], whole["revision_reason"]) == (offered["id"], "completed")
