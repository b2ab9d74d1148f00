import asyncio
import itertools
import os
import signal
import subprocess
import sys
import time

import pytest
from loopback import Reply, redirect
from newsroom import paged_story, paragraphs, stories, story

import newsclip
from newsclip.fetching import background
from newsclip.fetching.results import Job

QUICK = {"DOWNLOAD_DELAY": 0, "AUTOTHROTTLE_ENABLED": False, "RETRY_TIMES": 0}


def test_fetch_stitches_again_and_again_and_inside_an_event_loop(serve):
    site = serve(paged_story("vote", "/vote") | {"/wall": story("wall")})

    async def notebook_cell():
        blocking = newsclip.fetch(site.url("/vote?page=2"), settings=QUICK)
        urls = map(site.url, ["/vote", "/wall"])
        return blocking, *await asyncio.gather(
            *(newsclip.afetch(url, settings=QUICK) for url in urls)
        )

    first, again, wall = asyncio.run(notebook_cell())
    assert (len(first.pages), first.complete, first.text) == (3, True, again.text)
    assert wall.text == "\n\n".join(paragraphs("wall"))
    assert wall.fetched_at
    assert site.paths.count("/robots.txt") == 1


def test_failures_are_reported_and_do_not_end_fetch_all(serve, spare_port, caplog):
    inward = serve({"/": story("inward")})
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /secret",
            "/a": story("a"),
            "/b": story("b"),
            "/data": Reply(b"{}", headers={"Content-Type": "application/json"}),
            "/inward": redirect(inward.url()),
        }
    )
    urls = [
        *map(site.url, ["/b", "/gone", "/secret", "/data", "/inward", "/a"]),
        "file:///a",
    ]
    urls.append(f"http://me:secret@127.0.0.1:{spare_port}/")
    errors = []
    articles = list(
        newsclip.fetch_all(iter(urls), settings=QUICK, on_error=errors.append)
    )
    assert [one.url for one in articles] == [site.url("/b"), site.url("/a")]
    assert [one.reason for one in errors] == [
        "http_404",
        "robots_txt",
        "not_a_page",
        "private_address",
        "not_http",
        "connection_refused",
    ]
    assert (inward.hits, "me:secret" in repr(errors)) == ([], False)
    assert list(newsclip.fetch_all([site.url("/gone")], settings=QUICK)) == []
    assert f"{site.url('/gone')}: the server answered 404" in caplog.text


def test_a_story_that_a_filter_leaves_out_is_a_failure(serve):
    site = serve({"/a": Reply(story("a"), headers={"X-Robots-Tag": "noai"})})
    assert newsclip.fetch(site.url("/a"), settings=QUICK).opt_outs == ["noai"]
    with pytest.raises(newsclip.FetchError) as failure:
        newsclip.fetch(site.url("/a"), settings={"NEWSCLIP_OBEY_OPT_OUTS": True})
    assert failure.value.reason == "opted_out"
    with pytest.raises(ValueError, match="NEWSCLIP_SINCE"):
        newsclip.fetch(site.url("/a"), settings={"NEWSCLIP_SINCE": "soon"})


def test_a_site_that_recovers_is_fetched(serve):
    site = serve({"/robots.txt": Reply(status=500), "/a": story("a")})
    with pytest.raises(newsclip.FetchError, match="status 500"):
        newsclip.fetch(site.url("/a"), settings=QUICK)
    del site.pages["/robots.txt"]
    assert newsclip.fetch(site.url("/a"), settings=QUICK).is_article


def test_a_crawl_delay_holds_from_call_to_call(serve):
    times = []

    def noting(_):
        times.append(time.monotonic())
        return story("a")

    site = serve({"/robots.txt": "User-agent: *\nCrawl-delay: 1", "/a": noting})
    start = time.monotonic()
    for _ in range(3):
        newsclip.fetch(site.url("/a"), settings=QUICK)
    assert times[2] - start >= 2


def test_an_endless_list_is_read_only_so_far(serve):
    site = serve(stories(["a"]))
    urls = itertools.chain(
        [site.url("/news/harbour-report-a")], itertools.repeat("no URL")
    )
    assert next(newsclip.fetch_all(urls, settings=QUICK)).is_article


def test_options_reach_the_crawl_and_mistakes_are_named(serve):
    url = serve({"/a": story("a")}).url("/a")
    options = newsclip.Options(overrides={"*": {"drop": "p:first-child"}})
    article = newsclip.fetch(url, method="setpr", options=options, settings=QUICK)
    assert (article.method, article.text) == ("setpr", "\n\n".join(paragraphs("a")[1:]))
    with pytest.raises(ValueError, match="unknown method"):
        newsclip.fetch_all([url], method="best")
    with pytest.raises(ValueError, match="DOWNLOAD_DELAY"):
        newsclip.fetch(url, settings={"DOWNLOAD_DELAY": "long"})
    with pytest.raises(TypeError, match="list of URLs"):
        newsclip.fetch_all(url)


def test_a_crawl_that_dies_is_a_failure_and_is_replaced(serve, monkeypatch):
    monkeypatch.setattr(background, "_crawls", crawls := [])
    monkeypatch.setattr(background, "_IDLE_SECONDS", 0)

    def kill_the_crawl(_):
        os.kill(crawls[0]._process.pid, signal.SIGKILL)

    site = serve({"/fatal": kill_the_crawl, "/a": story("a")})
    with pytest.raises(newsclip.FetchError, match="the crawl died"):
        newsclip.fetch(site.url("/fatal"), settings=QUICK)
    future = background.submit(Job(site.url("/a")), QUICK)
    [crawl] = crawls
    assert future.result().is_article
    assert crawl._process.wait(60) == 0  # it ends when it is idle


def test_a_script_needs_no_main_guard_and_imports_no_scrapy(serve):
    script = "import newsclip, sys; print(newsclip.fetch(sys.argv[1]).title, 'scrapy' in sys.modules)"
    url = serve({"/a": story("a")}).url("/a")
    # Standard error closes only when the background process has ended too.
    run = subprocess.run(
        [sys.executable, "-c", script, url], capture_output=True, text=True, timeout=120
    )
    assert (run.stdout, run.stderr) == ("Harbour report a divides the town False\n", "")


def test_a_module_in_the_working_folder_shadows_nothing(serve, tmp_path):
    for name in ("email", "scrapy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    url = serve({"/a": story("a")}).url("/a")
    script = f"import sys; sys.path.remove(''); import newsclip; sys.path.insert(0, ''); print(newsclip.fetch({url!r}).url)"
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == (f"{url}\n", "")
