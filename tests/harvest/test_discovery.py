"""From a start URL to the stories, and no further."""

import gzip
import json
from datetime import datetime, timedelta, timezone

from loopback import Reply, redirect
from newsroom import (
    feed_link,
    hub,
    paged_story,
    rss,
    sitemap,
    stock,
    stories,
    story,
    urls_of,
)

NOW = datetime.now(timezone.utc).replace(microsecond=0)


def test_an_article_url_gives_that_article_only(serve, harvest):
    site = serve(
        stories("b")
        | {"/news/a": story("a", aside='<a href="/news/harbour-report-b">More</a>')}
    )
    assert urls_of(harvest(site.url("/news/a"))) == [site.url("/news/a")]
    assert site.paths == ["/robots.txt", "/news/a"]
    assert site.hits[1].headers["User-Agent"].startswith("newsclip")


def test_a_home_page_leads_to_sitemaps_feeds_and_sections(serve, harvest):
    site, other = (
        serve(stories("abcdef") | {"/private/x": story("x")}),
        serve(stories("z")),
    )
    url = {name: site.url(f"/news/harbour-report-{name}") for name in "abcdef"}
    json_feed = {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [{"id": "c", "url": url["c"]}],
    }
    head = (
        feed_link("/rss")
        + '<link rel="alternate" type="application/feed+json" href="/feed.json">'
    )
    site.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /private/\nSitemap: /index.xml",
        "/index.xml": sitemap({site.url("/posts.xml.gz"): None}, index=True),
        "/posts.xml.gz": gzip.compress(
            sitemap({url["a"]: None, other.url("/z"): None}).encode()
        ),
        "/rss": "\n\n"
        + rss({"/news/harbour-report-b?utm_source=rss&utm_medium=feed": None}),
        "/feed.json": json.dumps(json_feed),
        "/": hub(
            [url["d"], "/sport", "/private/x", "/photo.jpg", other.url("/z")], head
        ),
        "/sport": hub([url["e"], url["a"], "/sport?page=2"]),
        "/sport?page=2": hub([url["f"], url["e"]]),
    }
    assert urls_of(harvest(site.url())) == sorted(url.values())
    assert len(site.paths) == len(set(site.paths))
    assert not other.hits and not {"/private/x", "/photo.jpg"} & set(site.paths)
    [outlet] = harvest.outlets
    assert (outlet["found"], outlet["new"]) == (6, 6)
    assert outlet["dropped"] == {"off_site": 1, "robots_txt": 1, "listing": 2}


def test_sections_are_left_alone_where_the_sitemap_gives_enough(serve, harvest):
    site = serve({"/sport": hub(["/sport/archive", "/sport/table"])})
    urls = stock(site, range(25))
    site.pages["/"] = hub(["/sport", "/dead", urls[0]])
    assert len(harvest(site.url())) == 25
    assert "/sport/archive" not in site.paths
    site.hits.clear()
    harvest(site.url())
    assert site.paths == ["/robots.txt", "/", "/map.xml"]


def test_a_section_is_not_left_for_the_rest_of_the_site(serve, harvest):
    site = serve(stories("abc") | {"/": hub(["/sport"]), "/sport": hub(stories("c"))})
    site.pages |= {
        "/town": hub(["/", "/sport", "/town?page=2", *stories("a")]),
        "/town?page=2": hub(stories("b")),
    }
    assert urls_of(harvest(site.url("/town"))) == [
        site.url(path) for path in stories("ab")
    ]


def test_a_front_page_that_reads_as_an_article_still_leads_to_the_stories(
    serve, harvest
):
    blog, lone = serve(stories("ab")), serve({"/": story("lone")})
    blog.pages |= {
        "/": story("a", head=feed_link("/rss")),
        "/rss": rss(dict.fromkeys(stories("ab"))),
    }
    assert urls_of(harvest(blog.url(), lone.url())) == sorted(
        [*map(blog.url, stories("ab")), lone.url()]
    )


def test_standing_pages_and_tag_sitemaps_are_not_fetched(serve, harvest):
    site = serve({"/about/": story("about"), "/terms-of-use": story("terms")})
    [url] = stock(site, "a")
    site.pages |= {
        "/": hub(["/about/", url]),
        "/map.xml": sitemap(
            dict.fromkeys(["/post-sitemap.xml", "/post_tag-sitemap.xml"]), index=True
        ),
        "/post-sitemap.xml": sitemap({url: None, "/terms-of-use": None}),
    }
    assert urls_of(harvest(site.url())) == [url]
    assert harvest.outlets[0]["dropped"] == {"index_sitemap": 1, "site_page": 1}


def test_an_outlet_whose_stories_are_all_forbidden_is_flagged(serve, harvest):
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /news/",
            "/rss": rss(dict.fromkeys(stories("ab"))),
        }
    )
    harvest(site.url("/rss"), status=3)
    assert harvest.outlets[0]["flags"] == ["failing"]


def test_patterns_that_rule_out_everything_are_flagged_in_each_run(
    serve, harvest, tmp_path
):
    listed, linked, stale = (
        serve(stories("ab")),
        serve(stories("ab") | {"/": hub(stories("ab"))}),
        serve(),
    )
    listed.pages["/rss"] = Reply(
        rss(dict.fromkeys(stories("ab"))), headers={"ETag": '"one"'}
    )
    stale.pages["/rss"] = rss({"/town/old": NOW - timedelta(days=9), "/sport/new": NOW})
    urls, sites = (
        [listed.url("/rss"), linked.url(), stale.url("/rss")],
        tmp_path / "sites.toml",
    )
    sites.write_text(
        f"sites = {json.dumps(urls)}\n[defaults]\nallow = '/town/'\nsince = '2d'"
    )
    for _ in range(2):
        assert harvest("--sites", sites, status=3) == []
        assert [one["flags"] for one in harvest.outlets] == [
            ["all_ruled_out"],
            ["all_ruled_out"],
            [],
        ]
    assert listed.hits[-1].status == 304


def test_a_feed_of_another_sites_stories_is_flagged_until_it_is_typed(serve, harvest):
    other, partnered = serve(stories("ab")), serve()
    urls = [other.url(path) for path in other.pages]
    front = {
        "/": hub([], feed_link("/rss")),
        "/rss": Reply(rss(dict.fromkeys(urls)), headers={"ETag": '"one"'}),
    }
    site, allowed = serve(front), ["-s", "NEWSCLIP_ALLOW_PRIVATE=127.0.0.1"]
    stock(partnered, "cd")
    partnered.pages |= front
    assert len(harvest(site.url(), partnered.url(), *allowed, status=3)) == 2
    assert [one["flags"] for one in harvest.outlets] == [["stories_elsewhere"], []]
    assert (
        "as a start URL" in harvest.result.stdout
        and site.url("/rss") in harvest.result.stdout
    )
    assert urls_of(harvest(site.url(), site.url("/rss"), *allowed)) == urls


def test_the_usual_places_are_tried_even_behind_a_closed_front_page(serve, harvest):
    site = serve(stories("a") | {"/": Reply(status=403)})
    site.pages["/sitemap.xml"] = sitemap({site.url("/news/harbour-report-a"): None})
    assert len(harvest(site.url(), status=3)) == 1
    site.hits.clear()
    harvest(site.url(), status=3)
    assert site.paths == ["/robots.txt", "/", "/sitemap.xml"]


def archive(site):
    """Twenty years of monthly sitemaps, with three stories each. Gives the stories, newest first."""
    months, urls = {}, []
    for age in range(240):
        when = NOW - timedelta(days=31 * age)
        entries = {
            site.url(f"/s/{age}-{n}"): (when - timedelta(minutes=n)).isoformat()
            for n in range(3)
        }
        site.pages[f"/map-{age}.xml"] = sitemap(dict(reversed(entries.items())))
        site.pages |= {f"/s/{age}-{n}": story(f"{age}-{n}") for n in range(3)}
        months[site.url(f"/map-{age}.xml")] = when.isoformat()
        urls += entries
    site.pages["/index.xml"] = sitemap(dict(reversed(months.items())), index=True)
    return urls


def test_a_limit_takes_the_newest_and_the_next_run_goes_on(serve, harvest):
    site = serve()
    urls = archive(site)
    assert urls_of(harvest(site.url("/index.xml"), "--limit", 4)) == sorted(urls[:4])
    assert len(site.hits) <= 12
    assert urls_of(harvest(site.url("/index.xml"), "--limit", 4)) == sorted(urls[4:8])


def test_since_prunes_before_downloading_and_can_be_widened(serve, harvest):
    site = serve()
    urls = archive(site)
    records = harvest(site.url("/index.xml"), "--since", "10d")
    assert urls_of(records) == sorted(urls[:3])
    assert len(site.hits) == 6
    assert [record["published"] for record in records] == [
        None
    ] * 3  # never from lastmod
    assert urls_of(harvest(site.url("/index.xml"), "--since", "40d")) == sorted(
        urls[3:6]
    )


def test_a_feed_dates_a_story_unless_the_page_does(serve, harvest):
    own = (NOW - timedelta(hours=5)).isoformat()
    site = serve(
        {"/a": story("a"), "/b": story("b", published=own), "/old": story("old")}
    )
    site.pages["/stale"] = story("stale", published="2011-04-05T10:00:00+00:00")
    site.pages["/rss"] = rss(
        {"/a": NOW, "/b": NOW, "/old": NOW - timedelta(days=9), "/stale": None}
    )
    site.pages["/"] = hub(["/a", "/b", "/old"], feed_link("/rss"))
    published = {
        record["url"]: record["published"]
        for record in harvest(site.url(), "--since", "2d")
    }
    assert published == {site.url("/a"): NOW.isoformat(), site.url("/b"): own}
    assert "/old" not in site.paths


def test_a_sites_file_gives_each_outlet_its_options(serve, harvest, tmp_path):
    first = serve(
        stories("ab")
        | {"/": hub(["/town", "/video/harbour-at-dawn"]), "/town": hub(stories("ab"))}
    )
    second = serve()
    stock(second, range(5))
    sites = tmp_path / "sites.toml"
    sites.write_text(f"""
[[site]]
name = "Tide"
url = "{first.url()}"
allow = ["/news/"]
deny = ["report-b"]
drop = ".story-body p:first-child"

[[site]]
url = "{second.url()}"
limit = 2
""")
    records = harvest("--sites", sites)
    [own] = [record for record in records if str(first.port) in record["url"]]
    assert (len(records), own["text"].count("\n\n")) == (3, 3)
    assert not {"/video/harbour-at-dawn", "/news/harbour-report-b"} & set(first.paths)
    assert [(one["outlet"], one["deferred"]) for one in harvest.outlets] == [
        ("Tide", {}),
        (f"127.0.0.1:{second.port}", {"limit": 3}),
    ]


def test_one_story_is_one_record_whichever_page_comes_first(serve, harvest):
    pages = paged_story("long", "/news/the-long-read")
    site = serve(
        pages
        | {
            "/moved": redirect("/news/the-long-read"),
            "/": hub([*reversed(pages), "/moved"]),
        }
    )
    [record] = harvest(
        site.url(),
        "-s",
        "CONCURRENT_REQUESTS=1",
        "-s",
        "CONCURRENT_REQUESTS_PER_DOMAIN=1",
    )
    assert (record["pages"], record["complete"]) == (
        [site.url(path) for path in pages],
        True,
    )


def test_a_page_that_reloads_itself_is_read_and_one_that_forwards_is_followed(
    serve, harvest
):
    refresh = '<meta http-equiv="refresh" content="{}">'.format
    site = serve({"/": hub(["/a", "/b", "/old"], refresh("60")), "/c": story("c")})
    site.pages |= {
        "/a": story("a", head=refresh("30; url=/a")),
        "/b": story("b", head=refresh("90; url=/")),
    }
    site.pages["/old"] = hub([], refresh("3; url=/c"))
    assert urls_of(harvest(site.url())) == [
        site.url(path) for path in ("/a", "/b", "/c")
    ]


def test_an_address_that_is_both_listed_and_linked_is_counted_once(
    serve, harvest, tmp_path
):
    days = {
        path: NOW - timedelta(days=day) for day, path in enumerate(stories("abcde"))
    }
    site = serve(
        stories("abcde") | {"/": hub(days, feed_link("/rss")), "/rss": rss(days)}
    )
    site.pages["/sitemap.xml"] = sitemap(
        {site.url(path): day.isoformat() for path, day in days.items()}
    )
    sites = tmp_path / "sites.toml"
    sites.write_text(
        f"[[site]]\nurl = '{site.url()}'\ndeny = 'report-b'\nsince = '84h'\nlimit = 1"
    )
    assert len(harvest("--sites", sites)) == 1
    [outlet] = harvest.outlets
    assert (outlet["found"], outlet["dropped"]) == (3, {"pattern": 1, "too_old": 1})
    assert outlet["deferred"] == {"limit": 2}


def test_traps_end(serve, harvest):
    site = serve(
        stories("a") | {"/": hub(["/day/1", *stories("a")], feed_link("/map/0"))}
    )
    site.pages |= {
        f"/day/{n}": hub([f"/day/{2 * n}", f"/day/{2 * n + 1}"]) for n in range(1, 500)
    }
    site.pages |= {
        f"/map/{n}": sitemap({site.url(f"/map/{n + 1}"): None}, index=True)
        for n in range(50)
    }
    assert (
        len(
            harvest(
                site.url(), "-s", "DEPTH_LIMIT=0", "-s", "NEWSCLIP_MAX_BARREN_PAGES=10"
            )
        )
        == 1
    )
    assert {"max_barren_pages", "max_sitemap_depth"} <= set(
        harvest.outlets[0]["dropped"]
    )
    assert len(site.hits) < 45
    site.hits.clear()
    harvest(site.url(), "-s", "DEPTH_LIMIT=0", "-s", "NEWSCLIP_MAX_SITE_URLS=12")
    assert len(site.hits) == 13
    assert "max_site_urls" in harvest.outlets[0]["deferred"]


def test_links_are_followed_to_the_set_depth(serve, harvest):
    site = serve(
        stories("abc")
        | {"/": hub(["/one", *stories("a")]), "/one": hub(["/two", *stories("b")])}
    )
    site.pages["/two"] = hub([*stories("c"), "/one"])
    assert urls_of(harvest(site.url(), "-s", "DEPTH_LIMIT=2")) == [
        site.url(path) for path in stories("ab")
    ]
