"""What HTTP, RFC 9309 and Redis's access lists ask of a harvest."""

import sqlite3
from contextlib import closing
from time import asctime, gmtime, sleep, time

import pytest
from loopback import Reply, redirect
from newsroom import rss, stories, story
from redis import Redis


@pytest.mark.parametrize("stall", [0, 3])
def test_a_robots_txt_that_breaks_off_allows_nothing(serve, harvest, stall):
    def robots(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\nUser-agent")
        sleep(stall)

    site = serve({"/robots.txt": robots, "/news/a": story("a")})
    limits = "-s", "DOWNLOAD_TIMEOUT=1", "-s", "RETRY_TIMES=0"
    assert harvest(site.url("/news/a"), *limits, status=1) == []
    assert "/news/a" not in site.paths


@pytest.mark.parametrize(
    ("group", "written"), [("crawler", 1), ("news", 1), ("NewsClip", 0)]
)
def test_only_the_product_token_picks_a_group(serve, harvest, group, written):
    robots = f"User-agent: {group}\nDisallow: /\n"
    site = serve({"/robots.txt": robots, "/news/a": story("a")})
    agent = "-s", "USER_AGENT=newsclip (+https://example.org/crawler)"
    assert len(harvest(site.url("/news/a"), *agent, status=1 - written)) == written


def test_a_forbidden_detour_has_its_own_reason_and_is_tried_again(serve, harvest):
    gate = serve({"/robots.txt": "User-agent: *\nDisallow: /\n"})
    site = serve({"/news/a": redirect(gate.url("/cookie"), 302)})
    allowed = "-s", "NEWSCLIP_ALLOW_PRIVATE=127.0.0.1"
    harvest(site.url("/news/a"), *allowed, status=1)
    assert harvest.outlets[0]["failures"] == {"robots_txt_redirect": 1}
    assert gate.paths == ["/robots.txt"]
    site.pages["/news/a"] = story("a")
    assert len(harvest(site.url("/news/a"))) == 1


def test_a_long_header_line_is_accepted(serve, harvest):
    policy = {"Content-Security-Policy": "img-src " + "a.example " * 3_000}
    site = serve({"/news/a": Reply(story("a"), headers=policy)})
    assert len(harvest(site.url("/news/a"))) == 1


def test_validators_belong_to_one_address(serve, harvest):
    site = serve({"/news/a": Reply(story("a"), headers={"ETag": '"1"'})})
    harvest(site.url("/news/a"))
    site.pages = {"/news/a": redirect("/news/b"), "/news/b": story("a")}
    site.hits.clear()
    harvest(site.url("/news/a"))
    sent = {hit.path: hit.headers["If-None-Match"] for hit in site.hits}
    assert (sent["/news/a"], sent["/news/b"]) == ('"1"', None)


def test_the_http_cache_keeps_no_304(serve, harvest, tmp_path):
    site = serve({"/news/a": Reply(story("a"), headers={"ETag": '"1"'})})
    cache = "-s", "HTTPCACHE_ENABLED=1", "-s", f"HTTPCACHE_DIR={tmp_path / 'cache'}"
    harvest(site.url("/news/a"))
    harvest(site.url("/news/a"), *cache)
    assert site.hits[-1].status == 304
    harvest.output = tmp_path / "other.jsonl"
    assert len(harvest(site.url("/news/a"), *cache)) == 1


def test_a_retry_after_with_no_zone_is_in_gmt(serve, harvest, monkeypatch):
    monkeypatch.setenv("TZ", "JST-9")
    until = int(time()) + 3_600
    busy = Reply(status=503, headers={"Retry-After": asctime(gmtime(until))})
    site = serve({"/news/a": busy})
    harvest(site.url("/news/a"), status=1, cwd=harvest.output.parent)
    with closing(sqlite3.connect(harvest.state)) as state:
        [(pause,)] = state.execute("SELECT value FROM notes WHERE section = 'pauses'")
    assert float(pause) == pytest.approx(until, abs=60)


def test_a_long_crawl_delay_holds_from_run_to_run(serve, harvest):
    site = serve(stories("ab") | {"/rss": rss(dict.fromkeys(stories("ab")))})
    site.pages["/robots.txt"] = "User-agent: *\nCrawl-delay: 7200\n"
    for _ in range(2):
        assert harvest(site.url("/rss"), status=None) == []
        assert "crawl_delay" in harvest.outlets[0]["deferred"]
    assert [path for path in site.paths if path != "/robots.txt"] == ["/rss"]


def test_a_redis_user_is_told_which_rights_it_lacks(serve, harvest, redis):
    site = serve({"/news/a": story("a")})
    run = site.url("/news/a"), "--redis", redis.url.replace(":hunter2", "clip:secret")
    with Redis.from_url(redis.url) as server:
        grant = "ACL", "SETUSER", "clip"
        server.execute_command(*grant, "on", ">secret", "+@all", "~newsclip:*")
        server.execute_command(*grant, "resetchannels")
        assert harvest(*run, status=1) == []
        assert "&newsclip-worker:*" in harvest.result.stderr
        server.execute_command(*grant, "&newsclip-worker:*")
    assert len(harvest(*run)) == 1
