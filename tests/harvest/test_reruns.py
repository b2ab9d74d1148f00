"""Sites that change between runs: only what is new or corrected is written."""

from loopback import Reply, redirect
from newsroom import (
    canonical,
    hub,
    paged_story,
    paragraphs,
    rss,
    sitemap,
    stock,
    stories,
    story,
    urls_of,
)

ALWAYS_DUE = ("-s", "NEWSCLIP_RECHECK_AFTER=0")


def corrected(name):
    return story(
        name,
        text=[
            *paragraphs(name),
            "The vote was held on Tuesday, not on Monday as we first wrote.",
        ],
    )


def test_a_quiet_rerun_fetches_no_article_and_a_later_one_only_what_changed(
    serve, harvest
):
    site = serve()
    urls = stock(site, range(22))
    site.pages["/"] = hub(urls[:3])
    site.pages["/map.xml"] = Reply(site.pages["/map.xml"], headers={"ETag": '"one"'})
    first = {record["url"]: record for record in harvest(site.url())}
    site.hits.clear()
    assert harvest(site.url()) == []
    assert [(hit.path, hit.status) for hit in site.hits] == [
        ("/robots.txt", 200),
        ("/", 200),
        ("/map.xml", 304),
    ]
    assert harvest.outlets[0]["found"] == 22

    [fresh] = stock(site, ["fresh"])
    site.pages["/news/harbour-report-0"] = corrected(0)
    site.pages["/news/harbour-report-1"] = story(1, aside="A new advert for oilskins")
    touched = dict.fromkeys([*urls[:2], fresh], "2025-01-02T00:00:00+00:00")
    site.pages["/map.xml"] = sitemap(
        dict.fromkeys(urls, "2025-01-01T00:00:00+00:00") | touched
    )
    site.hits.clear()
    added = {
        record["url"]: (record["id"], record["revision"])
        for record in harvest(site.url())
    }
    assert added.keys() == {urls[0], fresh}
    assert (added[urls[0]], added[fresh][1]) == ((first[urls[0]]["id"], 2), 1)
    assert len(site.hits) == 7  # one is another story, which lacks the new line


def test_a_recheck_asks_each_page_conditionally_and_finds_a_correction_on_the_last(
    serve, harvest
):
    pages = paged_story("long", "/news/the-long-read")
    site = serve(
        {path: Reply(page, headers={"ETag": '"one"'}) for path, page in pages.items()}
    )
    site.pages["/rss"] = rss({"/news/the-long-read": None})
    harvest(site.url("/rss"), *ALWAYS_DUE)
    site.hits.clear()
    assert harvest(site.url("/rss"), *ALWAYS_DUE) == []
    assert [hit.status for hit in site.hits if hit.path in pages] == [304] * 3

    last = "/news/the-long-read?page=3"
    site.pages[last] = Reply(
        pages[last].replace("were told", "were warned"), headers={"ETag": '"two"'}
    )
    site.pages["/rss"] = rss({"/gone": None})
    [record] = harvest(site.url("/rss"), *ALWAYS_DUE)
    assert record["revision"] == 2 and "were warned" in record["text"]


def test_an_incomplete_story_is_tried_again_and_a_worse_fetch_never_wins(
    serve, harvest
):
    pages = paged_story("long", "/news/the-long-read")
    broken = {"/news/the-long-read?page=3": Reply(status=500)}
    site = serve(
        pages
        | broken
        | {
            "/short": story("short"),
            "/rss": rss({"/news/the-long-read": None, "/short": None}),
        }
    )
    [first] = [record for record in harvest(site.url("/rss")) if not record["complete"]]
    assert (
        len(first["pages"]),
        first["stop_reason"],
        harvest.outlets[0]["incomplete"],
    ) == (2, "http_500", 1)
    site.pages |= pages
    [second] = harvest(site.url("/rss"))
    assert (second["id"], second["revision"], second["complete"]) == (
        first["id"],
        2,
        True,
    )
    site.pages |= broken | {"/short": story("short", text=paragraphs("short")[:2])}
    assert harvest(site.url("/rss"), "--recheck") == []
    assert harvest.outlets[0]["dropped"] == {"worse_fetch": 2}


def test_one_id_across_trackers_redirects_amp_and_canonicals(serve, harvest):
    site = serve({"/s/1": redirect("/news/sea-wall-vote")})
    head = canonical(site.url("/news/sea-wall-vote"))
    site.pages |= dict.fromkeys(
        ["/news/sea-wall-vote", "/town/sea-wall-vote?via=app"], story("a", head=head)
    )
    site.pages["/news/sea-wall-vote/amp"] = story(
        "a", head=head, text=paragraphs("a")[:4]
    )
    site.pages["/rss"] = rss({"/news/sea-wall-vote?utm_source=rss": None})
    [record] = harvest(site.url("/rss"))
    site.pages["/rss"] = rss(
        dict.fromkeys(
            ["/s/1", "/news/sea-wall-vote/amp", "/town/sea-wall-vote?via=app"]
        )
    )
    assert harvest(site.url("/rss")) == []
    assert harvest.outlets[0]["dropped"] == {"duplicate": 2}

    site.pages["/news/sea-wall-vote"] = redirect("/news/sea-wall-approved")
    site.pages["/news/sea-wall-approved"] = story(
        "a", title="Sea wall approved at last by the town"
    )
    [moved] = harvest(site.url("/news/sea-wall-vote"))
    assert (moved["id"], moved["revision"]) == (record["id"], 2)


def test_a_story_keeps_its_id_when_the_feed_names_its_new_address_first(serve, harvest):
    site = serve(stories("abc") | {"/rss": rss(dict.fromkeys(stories("abc")))})
    a, _, _ = sorted(harvest(site.url("/rss")), key=lambda record: record["url"])
    moved = {
        "/news/retitled": story("a", title="Sea wall approved at last by the town"),
        "/town/refiled": story("b"),
        "/news/follow-up": story("c", title="What the harbour report means for you"),
    }
    site.pages |= moved | {"/rss": rss(dict.fromkeys(moved))}
    site.pages |= {
        "/news/harbour-report-a": redirect("/news/retitled"),
        "/news/harbour-report-b": redirect("/town/refiled"),
    }
    follow_up, retitled = sorted(
        harvest(site.url("/rss")), key=lambda record: record["url"]
    )
    assert (retitled["id"], retitled["revision"], follow_up["revision"]) == (
        a["id"],
        2,
        1,
    )
    assert len({one["id"] for one in harvest.records}) == 4


def test_a_site_that_once_redirected_to_a_story_cannot_correct_it(serve, harvest):
    site = serve({"/news/a": story("a")})
    rival = serve({"/go": redirect(site.url("/news/a"))})
    [own] = harvest(site.url("/news/a"), rival.url("/go"))
    rival.pages["/go"] = corrected("a")
    [copy] = harvest(rival.url("/go"))
    assert copy["id"] != own["id"] and copy["revision"] == 1


def test_agency_copy_costs_the_first_outlet_no_request(serve, harvest):
    pages = {"/news/vote": story("a", published="2026-01-31T08:00:00+00:00")}
    first, second = (serve(pages | {"/rss": rss(dict.fromkeys(pages))}) for _ in "ab")
    harvest(first.url("/rss"))
    [copy] = harvest(first.url("/rss"), second.url("/rss"))
    assert (copy["revision"], first.paths.count("/news/vote")) == (1, 1)


def test_a_shared_or_foreign_canonical_joins_nothing(serve, harvest):
    site, rival = serve(), serve()
    head = canonical(site.url("/news/the-first-story"))
    paths = ["/news/the-second-story", "/news/the-third-story", "/news/the-first-story"]
    site.pages |= {path: story(path, head=head) for path in paths} | {
        "/rss": rss(dict.fromkeys(paths))
    }
    rival.pages["/copy"] = site.pages["/news/the-first-story"]
    records = harvest(site.url("/rss"), rival.url("/copy"))
    assert len({record["id"] for record in records}) == len(records) == 4
    harvest.state.unlink()
    assert harvest(site.url("/rss"), rival.url("/copy"), "--recheck") == []


def test_failures_are_retried_after_they_leave_the_feed_and_then_back_off(
    serve, harvest
):
    site = serve({"/a": story("a"), "/b": Reply(status=500), "/c": Reply(status=500)})
    site.pages |= {"/": hub([]), "/rss": rss({"/a": None, "/b": None, "/c": None})}
    assert len(harvest(site.url("/rss"))) == 1
    assert harvest.outlets[0]["failures"] == {"http_500": 2}
    site.pages |= {"/b": story("b"), "/rss": rss({"/a": None})}
    assert urls_of(harvest(site.url("/rss"), "-s", "NEWSCLIP_MAX_SITE_URLS=0")) == [
        site.url("/b")
    ]
    harvest(site.url("/rss"))
    site.hits.clear()
    harvest(site.url("/rss"))
    assert site.paths == ["/robots.txt", "/rss"]


def test_a_page_that_changes_at_each_fetch_is_one_record_in_a_run(serve, harvest):
    site = serve(
        {"/short": redirect("/news/a"), "/rss": rss({"/news/a": None, "/short": None})}
    )
    site.pages["/news/a"] = lambda _: story(
        "a", text=[*paragraphs("a"), f"Read {len(site.hits)} times so far today."]
    )
    assert len(harvest(site.url("/rss"), "-s", "CONCURRENT_REQUESTS=1")) == 1


def test_a_wall_neither_swallows_a_story_nor_replaces_it(serve, harvest):
    dated = {
        path: story(path, published="2026-01-31T08:00:00+00:00")
        for path in stories("ab")
    }
    notice = story("consent", title="Before you go on to read The Tide")
    site = serve(dict.fromkeys(dated, redirect("/consent", 302)))
    site.pages |= {"/consent": notice, "/rss": rss(dict.fromkeys(dated))}
    assert harvest(site.url("/rss"), status=3) == []
    site.pages |= dated
    assert urls_of(harvest(site.url("/rss"))) == [site.url(path) for path in dated]
    site.pages |= dict(zip(dated, [notice, redirect("/consent", 302)], strict=True))
    assert harvest(site.url("/rss"), "--recheck") == []
    assert harvest.outlets[0]["dropped"] == {"worse_fetch": 1, "diverted": 1}


def test_a_daily_column_under_one_canonical_is_a_story_each_day(serve, harvest):
    site = serve({"/rss": rss(dict.fromkeys(stories("ab")))})
    head = canonical(site.url("/news/the-daily-briefing"))
    for path in stories("ab"):
        site.pages[path] = story(
            "daily", head=head, text=[*paragraphs(path), *paragraphs("farewell", 1)]
        )
    assert len({record["id"] for record in harvest(site.url("/rss"))}) == 2


def test_a_sitemap_that_always_says_now_loses_its_credit(serve, harvest):
    site, fetched = serve(), []
    for day in range(1, 5):
        stock(site, range(10), lastmod=f"2025-01-0{day}")
        site.hits.clear()
        harvest(site.url("/map.xml"))
        fetched.append(sum(path.startswith("/news/") for path in site.paths))
    assert fetched == [10, 2, 2, 2]
