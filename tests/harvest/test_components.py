"""The harvest's parts as a Scrapy user meets them: listed, replaced and extended."""

import json
import os
from pathlib import Path

import pytest
from loopback import UNTHROTTLED, Reply, read_records, scrapy
from newsroom import paged_story, paragraphs, rss, stock, stories, story

LONG = "/news/the-long-read"


@pytest.fixture(autouse=True)
def users_code(monkeypatch):
    folders = [str(Path(__file__).parent), *filter(None, [os.getenv("PYTHONPATH")])]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(folders))


@pytest.fixture
def site(serve):
    feed = rss(dict.fromkeys([LONG, *stories("a")]))
    return serve(paged_story("long", LONG) | stories("a") | {"/rss": feed})


def setting(name, value):
    return "-s", f"{name}={json.dumps(value)}"


def said(harvest, *words):
    lines = harvest.result.stdout.splitlines()
    return sorted(line for line in lines if line.startswith(words))


def shapes(records):
    return sorted((len(record["pages"]), record["complete"]) for record in records)


def test_scrapy_crawl_goes_through_the_parts_that_its_log_lists(site, tmp_path):
    output = tmp_path / "out.jsonl"
    arguments = ["-a", f"urls={site.url('/rss')}", "-O", output, *UNTHROTTLED]
    log = scrapy("crawl", "news", *arguments).stderr
    assert shapes(read_records(output)) == [(1, True), (3, True)]
    for part in ("ContinuationMiddleware", "ArticlePipeline", "LedgerPipeline"):
        assert f".{part}'" in log
    assert "'newsclip/stories/new': 2" in log


def test_without_the_middleware_first_pages_are_written(site, harvest):
    off = {"newsclip.middlewares.ContinuationMiddleware": None}
    records = harvest(site.url("/rss"), *setting("DOWNLOADER_MIDDLEWARES", off))
    assert shapes(records) == [(1, False), (1, True)]
    assert shapes(harvest(site.url("/rss"))) == [(3, True)]


def test_scrapys_own_scheduler_will_do(site, harvest):
    arguments = site.url("/rss"), "-s", "SCHEDULER=scrapy.core.scheduler.Scheduler"
    assert shapes(harvest(*arguments)) == [(1, True), (3, True)]
    assert harvest.outlets[0]["new"] == 2


def test_a_pipeline_edits_replaces_and_drops(serve, harvest):
    site, editor = serve(), setting("ITEM_PIPELINES", {"desk.Editor": 300})
    stock(site, "abc")
    a, c = sorted(harvest(site.url(), *editor), key=len, reverse=True)
    assert (a["title"], a["desk"]) == ("HARBOUR REPORT A DIVIDES THE TOWN", "harbour")
    assert c == {"headline": "Harbour report c divides the town", "seen": "2026-01-31"}
    assert harvest.outlets[0]["dropped"] == {"pipeline": 1}

    site.pages["/news/harbour-report-b"] = story("b", text=paragraphs("b", 6))
    assert harvest(site.url(), "--recheck", *editor) == []
    assert said(harvest, "saw") == ["saw b 1"]


def test_a_pipeline_that_raises_loses_no_story(serve, harvest, tmp_path):
    site, database = serve(), setting("ITEM_PIPELINES", {"desk.Database": 300})
    stock(site, "abcd")
    site.pages["/map.xml"] = Reply(site.pages["/map.xml"], headers={"ETag": '"one"'})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DATABASE", "down")
        output = f"NEWSCLIP_OUTPUT={harvest.output}"
        arguments = ["-a", f"urls={site.url()}", "-s", output, *UNTHROTTLED]
        run = scrapy("crawl", "news", *arguments, *database)
    assert (run.returncode, harvest.records) == (1, [])
    assert "a pipeline failed on 4 stories" in run.stderr
    assert len(harvest(site.url(), *database)) == 4


def test_signals_tell_what_happens_while_the_stats_count_it(serve, harvest):
    site = serve({"/a": story("a"), "/b": Reply(status=500)})
    arguments = (
        site.url("/a"),
        site.url("/b"),
        *setting("EXTENSIONS", {"desk.Listener": 0}),
    )
    harvest(*arguments, status=3)
    words = "written", "revised", "failed", "flagged"
    assert said(harvest, *words) == [
        "failed b http_500",
        "flagged start_failed",
        "written a 1",
    ]
    site.pages |= {"/a": story("a", text=paragraphs("a", 6)), "/b": story("b")}
    harvest(*arguments)
    assert said(harvest, *words) == ["revised a 2", "written b 1"]


def test_a_subclass_beside_the_addon_fetches_each_page_once(site, tmp_path):
    (tmp_path / "tide.py").write_text(
        "from newsclip.spiders import NewsSpider\n"
        "class Tide(NewsSpider):\n"
        f"    start_urls = [{site.url('/rss')!r}]\n"
    )
    addon = setting("ADDONS", {"newsclip.addon.Addon": 500})
    feeds = "-O", "out.jsonl", "-O", "out.csv", "-s", "NEWSCLIP_STATE=state"
    run = scrapy("runspider", "tide.py", *feeds, *addon, *UNTHROTTLED, cwd=tmp_path)
    records = read_records(tmp_path / "out.jsonl")
    assert shapes(records) == [(1, True), (3, True)], run.stderr
    assert not any("article" in record for record in records)
    assert sorted(site.paths) == sorted([*site.pages, "/robots.txt"])
    assert (tmp_path / "out.csv").read_text().count("divides the town") == 2


def test_a_callback_that_raises_loses_no_story(site, harvest, tmp_path):
    (tmp_path / "tide.py").write_text(
        "from newsclip.spiders import NewsSpider\n"
        "class Tide(NewsSpider):\n"
        "    def parse_story(self, response):\n"
        "        yield {}['byline']\n"
    )
    arguments = f"-aurls={site.url('/rss')}", f"-sNEWSCLIP_OUTPUT={harvest.output}"
    run = scrapy("runspider", "tide.py", *arguments, *UNTHROTTLED, cwd=tmp_path)
    assert "a callback or a pipeline failed on 2 stories" in run.stderr
    assert len(harvest(site.url("/rss"))) == 2


def test_a_harvest_without_a_reactor_is_refused(site, harvest):
    harvest(site.url(), "-s", "TWISTED_REACTOR_ENABLED=False", status=2)
    assert "TWISTED_REACTOR_ENABLED" in harvest.result.stderr


def test_a_pipeline_that_returns_nothing_loses_no_story(site, harvest):
    forgetful = setting("ITEM_PIPELINES", {"desk.Forgetful": 300})
    arguments = f"-aurls={site.url('/rss')}", f"-sNEWSCLIP_OUTPUT={harvest.output}"
    run = scrapy("crawl", "news", *arguments, *UNTHROTTLED, *forgetful)
    assert run.returncode == 1 and "returned None" in run.stderr
    assert len(harvest(site.url("/rss"))) == 2


def test_a_plain_dict_from_a_subclass_is_the_story(site, harvest, tmp_path):
    (tmp_path / "tide.py").write_text(
        "from newsclip.spiders import NewsSpider\n"
        "class Tide(NewsSpider):\n"
        "    def parse_story(self, response):\n"
        "        yield {'desk': 'harbour'}\n"
    )
    arguments = f"-aurls={site.url('/rss')}", f"-sNEWSCLIP_OUTPUT={harvest.output}"
    scrapy("runspider", "tide.py", *arguments, *UNTHROTTLED, cwd=tmp_path)
    assert [(one["desk"], one["revision"]) for one in harvest.records] == [
        ("harbour", 1)
    ] * 2
