"""The article inside a callback, and under Scrapy's own tools."""

import asyncio
import json
import subprocess
import sys

import pytest
from following import blocks_of, read_page
from hosting import ADDON, host_crawl
from loopback import Reply, command, scrapy
from newsroom import hub, paged_story, paragraphs, story
from scrapy import Request
from scrapy.http import HtmlResponse, Response

import newsclip

URL = "https://tide.example/news/vote"
PLAIN_SPIDER = '''
import scrapy

class Plain(scrapy.Spider):
    name = "plain"

    def parse(self, response):
        """
        @url {url}
        @scrapes article
        """
        yield {{"url": response.url}}
'''


def test_a_response_is_read_as_its_html_is():
    html = story("vote", title="Совет отложил голосование о дамбе")
    response = HtmlResponse(URL, body=html.encode())
    assert newsclip.extract(response) == newsclip.extract(html, URL)
    assert newsclip.extract(response, "https://a.example/b").site == "a.example"
    assert newsclip.extract(response, method="tpr").method == "tpr"
    with pytest.raises(ValueError, match="method"):
        newsclip.extract(response, method="best")


def test_a_response_brings_its_headers():
    headers = {"X-Robots-Tag": "noai", "Content-Type": "text/html; charset=koi8-r"}
    body = story("vote", title="Дамба будет").encode("koi8-r")
    article = newsclip.extract(Response(URL, body=body, headers=headers))
    assert (article.title, article.opt_outs) == ("Дамба будет", ["noai"])


def test_importing_and_extracting_need_no_scrapy():
    code = (
        "import newsclip, sys; newsclip.extract('<p>'); print('scrapy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_stitch_says_what_it_needs():
    with pytest.raises(RuntimeError, match="ADDONS"):
        asyncio.run(newsclip.stitch(HtmlResponse(URL, request=Request(URL))))
    with pytest.raises(TypeError, match=r"fetch\(url\)"):
        asyncio.run(newsclip.stitch(URL))


def test_no_page_is_fetched_or_parsed_twice(serve, tmp_path):
    site = serve(paged_story("long", "/news/long"))
    site.pages["/list/"] = hub(["/news/long"])
    site.pages["/api"] = Reply("{}", headers={"Content-Type": "application/json"})
    settings = ADDON | {"NEWSCLIP_WORKERS": 0, "NEWSCLIP_METHOD": "candidates"}
    paths = ["/news/long", "/list/", "/api"]
    items, log = host_crawl("callback_spider.py", site, paths, settings, tmp_path)
    item = items.pop("/news/long")
    assert item["whole"] == item["article"]
    assert (len(item["whole"]["pages"]), len(item["page"]["pages"])) == (3, 1)
    assert item["page"]["method"] == "candidates"
    assert [one["whole"]["is_article"] for one in items.values()] == [False, False]
    assert sorted(site.paths) == sorted(site.pages) and "Parsed 5 times" in log


def test_an_items_own_empty_fields_are_filled_and_watched(serve, tmp_path):
    site = serve(paged_story("long", "/own/long"))
    site.pages |= {"/own/kept": story("kept"), "/own/other": story("other")}
    (tmp_path / "watch.txt").write_text("title:long OR title:kept")
    fields = {"headline": "title", "body": "markdown", "notes": "pages", "nots": "tags"}
    settings = ADDON | {"NEWSCLIP_FIELDS": json.dumps(fields), "NEWSCLIP_WORKERS": 0}
    settings |= {"NEWSCLIP_WATCHLIST": "watch.txt", "NEWSCLIP_MATCHES_ONLY": True}
    paths = ["/own/long", "/own/kept", "/own/other"]
    items, log = host_crawl("callback_spider.py", site, paths, settings, tmp_path)
    assert {path: item["headline"] for path, item in items.items()} == {
        "/own/long": "Harbour report long divides the town",
        "/own/kept": "Mine",
    }
    assert paragraphs("long/3")[0] in items["/own/long"]["body"]
    assert len(items["/own/long"]["notes"]) == 3
    assert log.count("Items of class") == log.count("no field 'nots'") == 1


@pytest.fixture
def project(serve, tmp_path):
    """Return a story's URL. The folder has a spider that leaves all to the add-on."""
    url = serve(paged_story("long", "/news/long")).url("/news/long")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = own_settings")
    (tmp_path / "own_settings.py").write_text(
        f"ADDONS = {ADDON['ADDONS']}\nSPIDER_MODULES = ['plain']\nLOG_LEVEL = 'WARNING'\n"
        "TELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False"
    )
    (tmp_path / "plain.py").write_text(PLAIN_SPIDER.format(url=url))
    return url


@pytest.mark.parametrize("tool", ["check", "parse --pipelines --spider plain {url}"])
def test_a_tool_that_bypasses_the_addon_points_to_stitch(project, tmp_path, tool):
    result = scrapy(*tool.format(url=project).split(), cwd=tmp_path)
    assert result.stderr.count("await newsclip.stitch(response)") == 1, result.stderr


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["-sTWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor",
         "-sFORCE_CRAWLER_PROCESS=1"],
    ],
    ids=["asyncio", "another reactor"],
)  # fmt: skip
def test_the_guides_shell_session(project, tmp_path, monkeypatch, settings):
    monkeypatch.setenv("SCRAPY_PYTHON_SHELL", "python")
    blocks = blocks_of(read_page("guides/scrapy.md"))
    [session] = (block.replace(">>> ", "") for kind, block in blocks if kind == "pycon")
    result = subprocess.run(
        command("shell", project, *settings, module="scrapy"),
        input=f"{session}fetch({project + '?page=2'!r})\n{session}",
        capture_output=True,
        encoding="utf-8",
        cwd=tmp_path,
        timeout=180,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert result.stdout.count("Harbour report long divides the town") == 2
    assert result.stdout.count(f"{project}?page=3") == 2
