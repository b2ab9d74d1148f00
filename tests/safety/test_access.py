"""An outlet's cookies, headers and proxy, beside servers that must see none of them."""

import gzip
import os
from base64 import b64encode

import pytest
from loopback import (
    TDMREP,
    UNTHROTTLED,
    Reply,
    newsclip,
    read_records,
    redirect,
    scrapy,
)
from newsroom import paged_story, rss, story, urls_of
from scrapy import Request
from scrapy.http import Response
from scrapy.utils.test import get_crawler
from wire import clean_environment

from newsclip.crawling.responses import SITE
from newsclip.discovery.sites import Site, SitesError
from newsclip.discovery.sites.access import Access
from newsclip.discovery.sites.cookie_file import read_cookies
from newsclip.middlewares.access import AccessMiddleware, OutletCookiesMiddleware

COOKIE = "127.0.0.1\tFALSE\t/\tFALSE\t0\tseat\thush-cookie\n"


def harvest(folder, sites, *arguments, **variables):
    (folder / "sites.toml").write_text(sites)
    return newsclip(
        "harvest", "--sites", folder / "sites.toml", "-o", folder / "out" / "news.jsonl",
        *UNTHROTTLED, *arguments, env=clean_environment() | variables,
    )  # fmt: skip


def all_that_was_written(folder, run):
    files = [path for path in (folder / "out").rglob("*") if path.is_file()]
    unpacked = (gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files)  # fmt: skip
    return b"".join(unpacked).decode("latin-1") + run.stdout + run.stderr


def test_cookies_and_headers_reach_the_outlet_alone(serve, tmp_path):
    other = serve({"/news/linked": story("linked"), "/news/moved": story("moved")})
    site = serve(paged_story("paid", "/news/paid") | {"/news/free": story("free")})
    paid = [site.url("/news/paid"), site.url("/news/away"), other.url("/news/linked")]
    site.pages |= {
        "/paid.xml": Reply(rss(dict.fromkeys(paid)), headers={"Set-Cookie": "visit=hush-1"}),
        "/free.xml": rss({site.url("/news/free"): None}),
        "/news/away": redirect(other.url("/news/moved")),
    }  # fmt: skip
    (tmp_path / "cookies.txt").write_text(COOKIE)
    (tmp_path / "out").mkdir()
    run = harvest(
        tmp_path,
        f"""[[site]]
        name = "Paid"
        url = "{site.url("/paid.xml")}"
        cookies = "cookies.txt"
        headers = {{ X-Key = "Bearer ${{KEY}}", Cookie = "own=hush-2" }}
        [[site]]
        name = "Free"
        url = "{site.url("/free.xml")}"
        """,
        *("--warc", tmp_path / "out" / "warc", "-s", "LOG_LEVEL=DEBUG"),
        *("-s", f"NEWSCLIP_ALLOW_PRIVATE=127.0.0.1:{other.port}"),
        KEY="hush-key",
    )
    records = read_records(tmp_path / "out" / "news.jsonl")
    assert sorted(one["outlet"] for one in records) == ["Free", "Paid", "Paid", "Paid"]
    pages = [hit.headers for hit in site.hits if "/news/paid" in hit.path]
    assert [(one["X-Key"], one["Cookie"]) for one in pages] == 3 * [
        ("Bearer hush-key", "own=hush-2; seat=hush-cookie; visit=hush-1")
    ]
    assert "hush-key" in str(
        [hit.headers.items() for hit in site.hits if hit.path == "/robots.txt"]
    )
    strangers = other.hits + [hit for hit in site.hits if "free" in hit.path]
    assert [hit.path for hit in strangers if "hush" in str(hit.headers)] == []
    assert "hush" not in all_that_was_written(tmp_path, run)


def test_a_proxy_serves_one_outlet(serve, tmp_path):
    far, near = serve(), serve({"/news/near": story("near")})
    pages = paged_story("far", "/news/far")
    proxy = serve({far.url(path): page for path, page in pages.items()})
    (tmp_path / "out").mkdir()
    run = harvest(
        tmp_path,
        f"""[[site]]
        url = "{far.url("/news/far")}"
        proxy = "http://ann:${{WORD}}@127.0.0.1:{proxy.port}"
        [[site]]
        url = "{near.url("/news/near")}"
        """,
        *("--warc", tmp_path / "out" / "warc", "-s", "LOG_LEVEL=DEBUG"),
        WORD="hush/@#",
    )
    records = read_records(tmp_path / "out" / "news.jsonl")
    assert urls_of(records) == sorted([far.url("/news/far"), near.url("/news/near")])
    assert set(proxy.paths) == set(map(far.url, ["/robots.txt", TDMREP, *pages]))
    login = b64encode(b"ann:hush/@#").decode()
    assert {hit.headers["Proxy-Authorization"] for hit in proxy.hits} == {
        f"Basic {login}"
    }
    assert far.hits == []
    written = all_that_was_written(tmp_path, run)
    assert "hush" not in written and login not in written


def test_what_is_missing_is_refused_before_any_request(serve, tmp_path):
    site = serve()
    keys = ['cookies = "gone.txt"', 'headers = { X-Key = "${UNSET_KEY}" }', 'proxy = "socks5://ann:hush@127.0.0.1"', "browser = true"]  # fmt: skip
    sites = "".join(
        f'[[site]]\nname = "{n}"\nurl = "{site.url()}"\n{key}\n'
        for n, key in enumerate(keys)
    )
    run = harvest(tmp_path, sites, PATH=os.devnull)
    assert (run.returncode, site.hits) == (2, [])
    for cause in (
        "gone.txt: No such file",
        "UNSET_KEY is not set",
        "an HTTP proxy",
        "apt install",
    ):
        assert cause in run.stderr
    assert "hush" not in run.stderr


def test_a_cookie_header_from_make_request_is_sent(serve, tmp_path):
    other = serve({"/news/moved": story("moved")})
    site = serve(paged_story("paid", "/news/paid"))
    site.pages["/news/away"] = redirect(other.url("/news/moved"))
    (spider := tmp_path / "spider.py").write_text(
        "from newsclip import spiders\n"
        "class Reader(spiders.NewsSpider):\n"
        "    def make_request(self, visit):\n"
        "        return super().make_request(visit).replace(headers={'Cookie': 'a=1'})\n"
    )
    urls = f"urls={site.url('/news/paid')},{site.url('/news/away')}"
    allow = f"NEWSCLIP_ALLOW_PRIVATE=127.0.0.1:{other.port}"
    scrapy("runspider", spider, "-a", urls, "-s", allow, *UNTHROTTLED)
    assert [hit.headers["Cookie"] for hit in site.hits if "news" in hit.path] == 4 * [
        "a=1"
    ]
    assert [hit.headers["Cookie"] for hit in other.hits if "news" in hit.path] == [None]


def sender(site):
    """Gives a function that passes a request through the middlewares, with no network."""
    crawler = get_crawler()
    access, cookies = (one.from_crawler(crawler) for one in (AccessMiddleware, OutletCookiesMiddleware))  # fmt: skip

    def send(url, set_cookie=()):
        request = Request(url, meta={SITE: site})
        access.process_request(request)
        cookies.process_request(request)
        sent = request.headers.to_unicode_dict()
        cookies.process_response(
            request, Response(url, headers={"Set-Cookie": set_cookie})
        )
        return sent

    return send


@pytest.mark.parametrize(
    ("url", "cookie", "has_header"),
    [
        ("https://www.gazette.example/a", "host=1; wide=2", True),
        ("https://gazette.example/paid/a", "deep=3; wide=2", True),
        ("https://m.www.gazette.example/", "wide=2", True),
        ("http://www.gazette.example/a", "host=1", False),
        ("https://www.gazette.example:8443/a", None, False),
        ("https://login.example/", "sso=4", False),
        ("https://notgazette.example/", None, False),
        ("https://gazette.example.other.example/", None, False),
    ],
)
def test_where_secrets_go(tmp_path, url, cookie, has_header):
    (path := tmp_path / "cookies.txt").write_text(
        "# Netscape HTTP Cookie File\n\n"
        "www.gazette.example\tFALSE\t/\tFALSE\t0\thost\t1\n"
        "#HttpOnly_.gazette.example\tTRUE\t/\tTRUE\t99999999999\twide\t2\n"
        ".gazette.example  true  /paid  false  99999999999.5  deep  3\n"
        ".gazette.example\tTRUE\t/\tFALSE\t1\texpired\t0\n"
        "login.example\tFALSE\t/\tFALSE\t\tsso\t4\n"
    )
    access = Access(cookies=path, headers={"X-Key": "k"})
    sent = sender(
        Site(name="G", urls=("https://www.gazette.example/",), access=access)
    )(url)
    assert (sent.get("Cookie"), "X-Key" in sent) == (cookie, has_header)


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "gazette.example"])
def test_a_cookie_is_renewed_by_its_site_and_by_its_file(tmp_path, host):
    url, path = f"http://{host}:8000/", tmp_path / "cookies.txt"
    path.write_text(f"{host}\tFALSE\t/\tFALSE\t0\tseat\t1")
    send = sender(Site(name="G", urls=(url,), access=Access(cookies=path)))
    assert send(url, set_cookie="seat=2")["Cookie"] == "seat=1"
    assert send(url)["Cookie"] == "seat=2"
    path.write_text(f"{host}\tFALSE\t/\tFALSE\t0\tseat\t3")
    os.utime(path, (1, 1))
    assert send(url)["Cookie"] == "seat=3"


@pytest.mark.parametrize("text", ["seat=hush", '[{"value": "hush"}]', "# hush\n"])
def test_a_wrong_cookie_file_is_not_quoted(tmp_path, text):
    (path := tmp_path / "cookies.txt").write_text(text)
    with pytest.raises(SitesError, match=r"Netscape|no cookie") as error:
        read_cookies(path)
    assert "hush" not in str(error.value)
