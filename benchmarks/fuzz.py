"""Coverage-guided fuzzing of our parsers, for a bounded time. Needs `pip install atheris`.

    python benchmarks/fuzz.py listing|sites|typed|extract [SECONDS]

The first input that raises, breaks a promise or takes over ten seconds ends the run, and is saved in the
temporary folder that the run names.
"""

import argparse
import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["newsclip"]):
    import newsclip
    from newsclip.discovery.durations import parse_since
    from newsclip.discovery.exceptions import FeedRefused
    from newsclip.discovery.feeds import parse_feed
    from newsclip.discovery.sites import SitesError, read_sites, split_urls, start_url
    from newsclip.options import METHODS
    from newsclip.text.dates import as_datetime

URL = "https://gazette.example/2026/03/ferry"
WORK = Path(tempfile.mkdtemp(prefix="newsclip-fuzz-"))
PARAGRAPH = "<p>The ferry is back, the harbour master said, and it will <a href='/x'>run</a> all winter.</p>"


def fuzz_listing(data: bytes) -> None:
    with suppress(FeedRefused):
        if listing := parse_feed(data, URL):
            for entry in listing.entries + listing.sitemaps:
                assert entry.url.startswith(("http://", "https://")), entry
                entry.url.encode()
                stamp = entry.published or entry.lastmod
                assert stamp is None or not entry.is_before(as_datetime(stamp)), entry


def fuzz_sites(data: bytes) -> None:
    (path := WORK / "sites").write_bytes(data)
    with suppress(SitesError):
        assert all(site.name and site.urls for site in read_sites(path))


def fuzz_typed(data: bytes) -> None:
    text = data.decode(errors="surrogateescape")
    with suppress(SitesError):
        assert parse_since(text).tzinfo
    for typed in split_urls(text):
        try:
            url = start_url(typed)
        except SitesError:
            continue
        assert url.isascii(), url
        assert start_url(url) == url, url


def fuzz_extract(data: bytes) -> None:
    for method in METHODS:
        article = newsclip.extract(data, URL, method=method)
        json.dumps(article.to_dict(), ensure_ascii=False, allow_nan=False).encode()
        assert "<script" not in article.html.lower(), article.html
    next_page = newsclip.find_next_page(data, URL)
    assert next_page is None or next_page.startswith(("http://", "https://")), next_page


TARGETS = {
    "listing": (
        fuzz_listing,
        """<?xml version="1.0" encoding="utf-8"?><urlset><url><loc>/a?b&amp;c&#38;</loc>
        <lastmod>2026-03-04T09:30:00+01:00</lastmod></url></urlset>""",
        """<rss><item><link><![CDATA[http://a.example:80/]]></link><guid>/a</guid>
        <pubDate>Wed, 04 Mar 2026 09:30:00 PM +0100</pubDate></item></rss>""",
        '<feed xml:base="/n/"><entry><link rel="alternate" href="a"/><updated>4.3.2026</updated></entry>',
        '{"version": "jsonfeed.org", "items": [{"url": "/\\u00e9", "date_published": "2026-03-04"}]}',
        "https://a.example/\nhttps://b.example/",
    ),
    "sites": (
        fuzz_sites,
        'version = 1\n[defaults]\ndelay = 1.5\nsince = 2026-01-31\n[[site]]\nurls = ["a.example"]\n'
        "name = 'a'\nallow = '/2\\d{3}/'\nlimit = 5\nbody = 'div > p:not(.a)'\ndrop = ['//p[1]']",
        '[site.a]\nurl = "a.example"\nsince = "3d"',
        'name;url\nA;"https://a.example/"\n# note\n- b.example',
    ),
    "typed": (
        fuzz_typed,
        "https://a:b@ü.example:81/a b?c#d,[::1]",
        "1h30m",
        "31/1/2026",
        "4 Mar 26 1:00 PM",
    ),
    "extract": (
        fuzz_extract,
        """<html lang="en"><head><meta charset="utf-8"><title>Ferry | Gazette</title><base href="/n/">
        <link rel="canonical" href="/ferry"><meta property="article:published_time" content="2026-03-04">
        <script type="application/ld+json">{"@type": "NewsArticle", "headline": "Ferry", "keywords": ["a"],
        "author": [{"name": "Ann Quay"}], "datePublished": "2026-03-04T09:30Z", "image": {"url": "/a.jpg"}}
        </script></head><body><article><h1>Ferry</h1><p class="byline">By Ann Quay, 4 March 2026 9:30</p>"""
        f"""{PARAGRAPH * 3}</article>
        <div class="pager">Page 1 of 2 <a href="?page=2">2</a> <a rel="next" href="?page=2">Next</a>""",
        f"""<div>{PARAGRAPH}<figure><img src="a.jpg" srcset="b.jpg 2x, c.jpg 640w" width="640" alt="a">
        <figcaption>Quay</figcaption></figure><ol start="2"><li>a<ul><li><b>b</b></ul></ol><pre>x</pre>
        <table><tr><th colspan="2">a<tr><td>1<td>2</table><blockquote>q<br>r</blockquote>
        <iframe src="//youtube.com/embed/a"></iframe><time datetime="2026-03-04">x</time>{PARAGRAPH}""",
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("seconds", type=int, nargs="?", default=60)
    arguments = parser.parse_args()
    (target, *seeds), seconds = TARGETS[arguments.target], arguments.seconds
    (corpus := WORK / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    print(f"Working in {WORK}", file=sys.stderr)
    flags = [
        f"-max_total_time={seconds}",
        "-timeout=10",
        "-max_len=8192",
        f"-artifact_prefix={WORK}/",
    ]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], atheris.instrument_func(target))
    atheris.Fuzz()


if __name__ == "__main__":
    main()
