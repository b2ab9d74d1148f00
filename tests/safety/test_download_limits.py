import gzip
import itertools
import ssl
import threading
import zlib

import brotli
import pytest
import trustme
from scrapy.settings import Settings
from wire import Server, endless, head, probe, reply

from newsclip.safety import Limits
from newsclip.safety.truncation import zstd

PAGE_BYTES, SITEMAP_BYTES = 100_000, 1_000_000
FEED = b"<rss><channel></channel></rss>"
PACKED = gzip.compress(b"".join(b"<p>%d</p>" % n for n in range(3000)) + b"</html>")
UNCLOSED = b"".join(
    b"<p>%d</p>" % n for n in range(3000)
)  # only its stream can tell where it ends
STREAMS = {
    "br": brotli.compress(UNCLOSED, quality=4),
    "zstd": zstd.compress(UNCLOSED),
    "deflate": zlib.compress(UNCLOSED),
    "Deflate": zlib.compress(UNCLOSED)[2:-4],  # with no header, as some servers send it
    "gzip,br": brotli.compress(gzip.compress(UNCLOSED), quality=4),
}


def gzipped(size, content_type="text/html"):
    return reply(gzip.compress(b" " * size), content_type, Content_Encoding="gzip")


CASES = {
    "/at-the-limit": (reply(b" " * PAGE_BYTES), "ok"),
    "/past-the-limit": (reply(b" " * (PAGE_BYTES + 1)), "too_large"),
    "/endless": (endless(head(), b"<p>more</p>" * 1000), "too_large"),
    "/endless-headers": (
        endless(b"HTTP/1.1 200 OK\r\n", b"X-More: more\r\n" * 1000),
        "too_large",
    ),
    "/long-header": (reply(Content_Security_Policy="x" * 260_000), "ok"),
    "/endless-header": (endless(b"HTTP/1.1 200 OK\r\nX: ", b"x" * 9999), "too_large"),
    "/packed": (gzipped(PAGE_BYTES), "ok"),
    "/gzip-bomb": (gzipped(PAGE_BYTES + 1), "too_large"),
    "/deflate-bomb": (
        reply(zlib.compress(b" " * 2 * PAGE_BYTES), Content_Encoding="deflate"),
        "too_large",
    ),
    "/cut-short": (reply(PACKED[:-500], Content_Encoding="gzip"), "truncated"),
    "/no-checksum": (reply(PACKED[:-8], Content_Encoding="gzip"), "ok"),
    "/padded": (
        reply(gzip.compress(b"<p>news") + b"\n", Content_Encoding="gzip"),
        "ok",
    ),
    **{
        f"/whole-{name}": (reply(body, Content_Encoding=name), "ok")
        for name, body in STREAMS.items()
    },
    **{
        f"/cut-{name}": (reply(body[:-500], Content_Encoding=name), "truncated")
        for name, body in STREAMS.items()
    },
    "/unknown-coding": (reply(Content_Encoding="utf-8"), "ok"),
    "/layers": (reply(b"x", Content_Encoding="gzip," * 9 + "gzip"), "too_large"),
    "/large.xml": (reply(b" " * SITEMAP_BYTES, "text/plain"), "ok"),
    "/large-packed": (gzipped(SITEMAP_BYTES, "application/xml"), "ok"),
    "/bomb.xml": (gzipped(SITEMAP_BYTES + 1, "application/xml"), "too_large"),
    # These three never end, so only a refusal at their start can give this reason.
    "/film": (endless(head("video/mp4"), b"x", pause=0.1), "not_a_page"),
    "/report": (endless(head("Application/PDF; v=1"), b"x", pause=0.1), "not_a_page"),
    "/disguised": (endless(head() + b"%PDF-1.7", b"x", pause=0.1), "not_a_page"),
    "/photo": (reply(b"x", "image/png"), "not_a_page"),
    "/blob": (reply(b"\x01\0\0\x02", "application/octet-stream"), "not_a_page"),
    "/moved": (reply(b"x", "image/png", 302, Location="/at-the-limit"), "ok"),
    "/feed": (reply(FEED, "audio/mpeg"), "ok"),
    "/latest": (reply(FEED, "application/octet-stream"), "ok"),
    "/map.gz": (reply(gzip.compress(FEED), "application/zip"), "ok"),
    "/utf-16": (
        reply("<p>news</p>".encode("utf-16"), "application/octet-stream"),
        "ok",
    ),
    "/forbidden": (reply(), "IgnoreRequest"),
}


@pytest.fixture(scope="module")
def crawl():
    with Server() as site:
        site.routes = {path: response for path, (response, _) in CASES.items()}
        robots = (
            b"User-agent: *\nDisallow: /forbidden\n"
            + b"#\n" * 300_000
            + b"Disallow: /\n"
        )
        site.routes["/robots.txt"] = reply(robots, "image/gif")
        settings = {
            "NEWSCLIP_MAX_PAGE_BYTES": PAGE_BYTES,
            "NEWSCLIP_MAX_SITEMAP_BYTES": str(SITEMAP_BYTES),
        }
        urls = [site.url + path for path in CASES]
        return site, probe(
            urls, typed=[site.url], settings={**settings, "ROBOTSTXT_OBEY": True}
        )


@pytest.mark.parametrize("path", CASES)
def test_outcome(crawl, path):
    site, run = crawl
    assert run.outcomes[site.url + path] == CASES[path][1]


def test_refusals_are_counted_explained_and_not_retried(crawl):
    site, run = crawl
    outcomes = [outcome for _, outcome in CASES.values()]
    for reason in ("too_large", "not_a_page"):
        assert run.stats[f"newsclip/refused/{reason}"] == outcomes.count(reason)
    assert (
        "NEWSCLIP_MAX_SITEMAP_BYTES" in run.details[f"{site.url}/bomb.xml"]["message"]
    )
    assert run.details[f"{site.url}/packed"]["bytes"] == PAGE_BYTES
    assert "retry/count" not in run.stats
    assert "Traceback" not in run.log


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_headers_have_the_same_limit_through_a_proxy(scheme, tmp_path):
    paths = ["/long-header", "/endless-header", "/endless-headers"]
    authority = trustme.CA()
    authority.cert_pem.write_to_path(bundle := tmp_path / "trusted.pem")
    with Server() as proxy:
        proxy.tunnel_tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("news.test").configure_cert(proxy.tunnel_tls)
        for path in paths:
            proxy.routes[path] = proxy.routes[f"http://news.test{path}"] = CASES[path][
                0
            ]
        expected = {f"{scheme}://news.test{path}": CASES[path][1] for path in paths}
        env = {f"{scheme}_proxy": proxy.url, "SSL_CERT_FILE": str(bundle)}
        assert probe(expected, env=env).outcomes == expected


def test_a_download_ends_on_time_however_steadily_it_drips():
    with Server() as site:
        site.routes["/body"] = endless(head(), b"x", pause=0.05)
        site.routes["/headers"] = endless(
            b"HTTP/1.1 200 OK\r\n", b"X: x\r\n", pause=0.05
        )
        urls = [site.url + path for path in site.routes]
        run = probe(urls, typed=urls, settings={"DOWNLOAD_TIMEOUT": 1})
    assert run.outcomes == dict.fromkeys(urls, "timeout")
    assert "retry/count" not in run.stats


@pytest.mark.parametrize("value", ["ten", "0", -1, 1.5])
def test_a_bad_limit_is_named(value):
    with pytest.raises(ValueError, match="NEWSCLIP_MAX_SITEMAP_BYTES"):
        Limits.from_settings(Settings({"NEWSCLIP_MAX_SITEMAP_BYTES": value}))


def test_bulky_sitemaps_take_turns_and_arrive_packed():
    body = b"<urlset>" + b" " * Limits().bulky_bytes
    arrivals, headers_sent = itertools.count(), threading.Barrier(2)

    def together():
        yield head("text/xml", Content_Length=len(body), Connection="close")
        if next(arrivals) < 2:
            headers_sent.wait(60)
        yield body

    with Server() as site:
        site.routes = dict.fromkeys(["/a.xml", "/b.xml"], together)
        urls = [site.url + path for path in site.routes]
        run = probe(urls, typed=urls)
    packed = {"outcome": "ok", "bytes": len(gzip.compress(body, compresslevel=1))}
    assert run.details == dict.fromkeys(urls, packed)
    assert len(site.requests) == 3
