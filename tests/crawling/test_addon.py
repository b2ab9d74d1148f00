"""The add-on in a real crawl by an unchanged spider."""

import csv
import json

import pytest
from hosting import ADDON, host_crawl
from loopback import Reply, redirect
from newsroom import canonical, hub, paged_story, story
from scrapy.settings import Settings

from newsclip.addon import Addon
from newsclip.spiders import NewsSpider

BY_HAND = {
    "DOWNLOADER_MIDDLEWARES": json.dumps(
        {"newsclip.middlewares.ContinuationMiddleware": 540}
    ),
    "SPIDER_MIDDLEWARES": json.dumps({"newsclip.middlewares.ItemSourceMiddleware": 0}),
    "ITEM_PIPELINES": json.dumps({"newsclip.pipelines.ArticlePipeline": 0}),
}


@pytest.fixture
def crawl(tmp_path):
    def run(site, paths, settings, **arguments):
        items, run.log = host_crawl(
            "host_spider.py", site, paths, settings, tmp_path, **arguments
        )
        return items

    return run


def test_every_kind_of_item_gains_the_record_or_passes_untouched(serve, crawl):
    gaining = ["/dict/a", "/roomy/a", "/data/a", "/attrs/a", "/twice/a"]
    head = canonical("/one-address-for-every-page")
    pages = {
        path: story(path, head=head)
        for path in [*gaining, "/cramped/a", "/cramped/b", "/frozen/a"]
    }
    site = serve(
        pages
        | {
            "/list/": hub(pages),
            "/api/": Reply("{}", headers={"Content-Type": "application/json"}),
        }
    )
    items = crawl(site, site.pages, ADDON)
    assert items.keys() == {*site.pages, "/twice/a#comment"}
    assert {path for path, item in items.items() if item.get("article")} == set(gaining)
    assert (
        items["/data/a"]["article"]["title"]
        == "Harbour report /data/a divides the town"
    )
    assert len({items[path]["article"]["id"] for path in gaining}) == len(gaining)
    assert items["/list/"] == {"url": site.url("/list/")}
    assert (crawl.log.count("class Cramped"), crawl.log.count("class Frozen")) == (1, 1)
    assert "NEWSCLIP_FIELD" in crawl.log and "newsclip.stitch" in crawl.log


@pytest.mark.parametrize(
    "settings",
    [
        ADDON,
        ADDON | {"CONCURRENT_REQUESTS": 1, "NEWSCLIP_WORKERS": 0},
        BY_HAND
        | {
            "TWISTED_REACTOR": "twisted.internet.selectreactor.SelectReactor",
            "FORCE_CRAWLER_PROCESS": 1,
        },
    ],
    ids=["addon", "one at a time", "by hand on another reactor"],
)
def test_the_first_item_of_a_story_gains_all_of_it(serve, crawl, settings):
    pages = paged_story("long", "/news/the-long-read")
    site = serve(pages)
    items = crawl(
        site,
        reversed(pages),
        settings | {"NEWSCLIP_FIELD": "clip", "NEWSCLIP_MARKDOWN": True},
    )
    assert items.keys() == pages.keys()
    [record] = [item["clip"] for item in items.values() if "clip" in item]
    assert (record["pages"], record["complete"]) == (
        [site.url(path) for path in pages],
        True,
    )
    assert record["markdown"] and record["fetched_at"]
    assert len(site.hits) == 5


def test_every_ending_keeps_what_was_gathered(serve, crawl):
    site, other = (
        serve({"/robots.txt": "User-agent: *\nDisallow: /robots_txt/read?"}),
        serve(),
    )
    endings = {
        "http_404": Reply(status=404),
        "loop": redirect("/loop/read"),
        "off_site": redirect(other.url("/elsewhere")),
        "not_a_page": Reply(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}),
        "download_failed": lambda handler: None,
        "too_many_redirects": redirect("/too_many_redirects/read?page=2"),
        "too_large": story("large", aside="x" * 60_000),
        "robots_txt": "",
    }
    for reason, second in endings.items():
        site.pages |= paged_story(reason, f"/{reason}/read") | {
            f"/{reason}/read?page=2": second
        }
    site.pages |= paged_story("capped", "/max_article_pages/read", 4)
    limits = {
        "NEWSCLIP_MAX_ARTICLE_PAGES": 3,
        "NEWSCLIP_MAX_PAGE_BYTES": 50_000,
        "CONCURRENT_REQUESTS": 1,
    }
    paths = {f"/{reason}/read": reason for reason in (*endings, "max_article_pages")}
    items = crawl(site, paths, ADDON | limits | {"ROBOTSTXT_OBEY": True})
    assert {
        path: item["article"]["stop_reason"] for path, item in items.items()
    } == paths
    assert all(
        item["article"]["text"] and not item["article"]["complete"]
        for item in items.values()
    )
    assert not other.hits


def test_further_pages_are_asked_for_as_the_first_was(serve, crawl):
    site = serve(paged_story("long", "/news/read"))
    site.pages["/news/read"] = Reply(
        site.pages["/news/read"], headers={"Set-Cookie": "seat=12"}
    )
    crawl(site, ["/news/read"], ADDON)
    assert [
        (hit.headers["X-Token"], hit.headers["Cookie"]) for hit in site.hits[1:]
    ] == [("secret", "seat=12")] * 2


def test_further_pages_go_through_the_first_ones_proxy(serve, crawl):
    site = serve()
    proxy = serve(
        {
            site.url(path): page
            for path, page in paged_story("long", "/news/read").items()
        }
    )
    items = crawl(
        site, ["/news/read"], ADDON, proxy=proxy.url("").replace("//", "//ann:key@")
    )
    assert len(items["/news/read"]["article"]["pages"]) == 3
    assert [hit.headers["Proxy-Authorization"] for hit in proxy.hits] == [
        "Basic YW5uOmtleQ=="
    ] * 3
    assert not site.hits


def test_the_addon_changes_no_setting_but_its_components():
    settings = Settings()
    before = settings.copy_to_dict()
    Addon().update_settings(settings)
    assert {
        name
        for name, value in settings.copy_to_dict().items()
        if value != before.get(name)
    } == {*BY_HAND, "FEED_EXPORTERS"}


def test_an_item_from_a_later_callback_gains_its_story_in_csv_too(serve, tmp_path):
    site = serve(paged_story("long", "/long") | {"/short": story("short")})
    site.pages["/author"] = story("the author's life")
    feeds = {"FEED_URI": "items.csv", "FEED_FORMAT": "csv"}
    items, _ = host_crawl(
        "author_spider.py", site, ["/long", "/short"], ADDON | feeds, tmp_path
    )
    pages = {path: len(item["article"]["pages"]) for path, item in items.items()}
    assert (pages, len(site.hits)) == ({"/long": 3, "/short": 1}, 6)
    with (tmp_path / "items.csv").open(encoding="utf-8", newline="") as file:
        cells = [json.loads(row["article"]) for row in csv.DictReader(file)]
    assert cells == [item["article"] for item in items.values()]


def test_csv_has_the_columns_even_if_the_first_item_is_not_filled(
    serve, crawl, tmp_path
):
    site = serve({"/list/": hub(["/dict/a"]), "/dict/a": story("a")})
    settings = {"FEED_URI": "items.csv", "FEED_FORMAT": "csv", "CONCURRENT_REQUESTS": 1}
    settings |= {"NEWSCLIP_FIELDS": '{"headline": "title"}', "NEWSCLIP_WORKERS": 0}
    crawl(site, site.pages, ADDON | settings)
    with (tmp_path / "items.csv").open(encoding="utf-8", newline="") as file:
        first, second = csv.DictReader(file)
    assert first == {"url": site.url("/list/"), "headline": "", "article": ""}
    assert second["headline"] == json.loads(second["article"])["title"]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"NEWSCLIP_SINCE": "2d"}, "does not apply NEWSCLIP_SINCE"),
        ({"NEWSCLIP_MATCH": "flood"}, "does not apply NEWSCLIP_MATCH"),
        ({"NEWSCLIP_OUTPUT": "a.jsonl"}, "does not apply NEWSCLIP_OUTPUT"),
        ({"NEWSCLIP_MARKDWON": True}, "the closest is NEWSCLIP_MARKDOWN"),
        ({"NEWSCLIP_STATE": "a.sqlite"}, "keeps a state only for"),
        ({"NEWSCLIP_STATE": "a.sqlite", "NEWSCLIP_REPRINT_DAYS": 7}, ""),
        ({"NEWSCLIP_MATCH": "flood", "NEWSCLIP_NOTIFY": "json://a.example"}, ""),
        ({"NEWSCLIP_METHOD": "tpr", "NEWSCLIP_RECHECK": False}, ""),
    ],
)
def test_the_addon_names_a_setting_that_it_does_not_apply(caplog, given, said):
    Addon().update_settings(Settings(given))
    assert said in caplog.text and len(caplog.records) == bool(said)


def test_beside_a_harvest_every_setting_applies(caplog):
    NewsSpider.update_settings(settings := Settings({"NEWSCLIP_SINCE": "2d"}))
    Addon().update_settings(settings)
    assert not caplog.records


@pytest.mark.parametrize("fields", [{"title": "headline"}, {"a": "matches"}, "title"])
def test_fields_that_cannot_be_filled_are_refused(fields):
    with pytest.raises(ValueError, match="NEWSCLIP_FIELDS must be a mapping"):
        Addon().update_settings(Settings({"NEWSCLIP_FIELDS": fields}))
