import gzip
import json
from dataclasses import replace
from datetime import datetime, timezone
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.discovery.entries import Entry
from newsclip.discovery.exceptions import FeedRefused
from newsclip.discovery.feeds import guess_next_url, parse_feed

SITE = "https://gazette.example"
SITEMAP = f"""<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url>
    <image:image><image:loc>{SITE}/ferry.jpg</image:loc></image:image>
    <video:video><video:publication_date>2020-01-01</video:publication_date></video:video>
    <xhtml:link rel="alternate" hreflang="de" href="{SITE}/de/ferry"/>
    <loc>{SITE}/ferry?a=1&amp;b=2</loc>
    <news:news><news:publication_date>2026-03-04T09:30:00+01:00</news:publication_date></news:news>
  </url>
  <url><loc>{SITE}/bridge</loc><lastmod>2026-03-05</lastmod></url>
</urlset>"""
RSS = f"""<rss version="2.0"><channel>
  <link>{SITE}/</link><pubDate>Fri, 06 Mar 2026 00:00:00 GMT</pubDate>
  <image><url>{SITE}/logo.png</url></image>
  <item>
    <title>Ferry returns</title>
    <description><![CDATA[<item><link>{SITE}/quoted</link>]]></description>
    <link>{SITE}/ferry?a=1&amp;b=2</link>
    <pubDate>Wed, 04 Mar 2026 09:30:00 +0100</pubDate>
  </item>
  <!-- <item><link>{SITE}/withdrawn</link></item> -->
  <item><guid>{SITE}/bridge</guid><atom:updated>2026-03-05</atom:updated></item>
</channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="{SITE}/news/">
  <link href="{SITE}/"/>
  <entry>
    <source><link href="https://wire.example/"/><updated>2020-01-01</updated></source>
    <link rel="enclosure" href="ferry.mp3"/><link href='../ferry?a=1&amp;b=2'/>
    <published>2026-03-04T09:30:00.123+01:00</published>
  </entry>
  <entry><id>tag:gazette,2</id><link rel="alternate" href="/bridge"/><updated>2026-03-05</updated></entry>
</feed>"""
JSON_FEED = json.dumps(
    {
        "version": "https://jsonfeed.org/version/1.1",
        "items": [
            {
                "id": 1,
                "url": "/ferry?a=1&b=2",
                "date_published": "2026-03-04T09:30:00+01:00",
            },
            {"id": f"{SITE}/bridge", "date_modified": "2026-03-05"},
        ],
    }
)
ENTRIES = (
    Entry(f"{SITE}/ferry?a=1&b=2", published="2026-03-04T09:30:00+01:00"),
    Entry(f"{SITE}/bridge", lastmod="2026-03-05"),
)
MESSES = {
    "clean": str.encode,
    "blank lines": lambda text: f"\n\n  {text}".encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "stray ampersand": lambda text: text.replace("&amp;", "&").encode(),
    "relative links": lambda text: text.replace(f">{SITE}/", ">/").encode(),
    "markup in a title": lambda text: text.replace(
        "returns", "a < b <br> &nbsp;\x0b</p></p></p>"
    ).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip in parts": lambda text: (
        gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()) + b"\n"
    ),
}


def read(body, **options):
    return parse_feed(
        body if isinstance(body, bytes) else body.encode(), f"{SITE}/list", **options
    )


def addresses_and_dates(feed):
    return tuple(replace(entry, guid=None, source=None) for entry in feed.entries)


def urls(body, **options):
    return [entry.url for entry in read(body, **options).entries]


@pytest.mark.parametrize("mess", MESSES)
@pytest.mark.parametrize(
    "text", [SITEMAP, RSS, ATOM, JSON_FEED], ids=["sitemap", "rss", "atom", "json"]
)
def test_every_format_gives_the_same_entries(text, mess):
    listing = read(MESSES[mess](text))
    assert (addresses_and_dates(listing), listing.unusable) == (ENTRIES, 0)
    assert (listing.truncated, listing.next_url) == (False, None)


@pytest.mark.parametrize(
    ("text", "guids"),
    [
        (RSS, [None, f"{SITE}/bridge"]),
        (ATOM, [None, "tag:gazette,2"]),
        (JSON_FEED, ["1", f"{SITE}/bridge"]),
        ('<rss><item><post:id>9</post:id><guid isPermaLink="false"> 7 </guid><link>/a</link>', ["7"]),
        ("<feed><entry><source><id>wire</id></source><link>/a</link>", [None]),
    ],
    ids=range(5),
)  # fmt: skip
def test_an_entry_keeps_its_guid(text, guids):
    assert [entry.guid for entry in read(text).entries] == guids


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ('<feed><link rel="self" href="/s"/><link rel="next" href="?a=1&amp;p=2"/>', "/list?a=1&p=2"),
        ('<rss><channel xml:base="/x/"><item></item><atom:link href="2" rel="next"/>', "/x/2"),
        ('{"items": [], "next_url": "/2.json"}', "/2.json"),
        ('{"items": [], "next_url": ["/2.json"]}', None),
        ('<feed><entry><link rel="next" href="/part-2"/></entry>', None),
        ('<feed><!-- <link rel="next" href="/2"/> --><link rel="next" href="file:///2"/>', None),
    ],
)  # fmt: skip
def test_a_feed_declares_its_next_page(text, path):
    assert read(text).next_url == (path and SITE + path)


@pytest.mark.parametrize(
    ("path", "later"),
    [
        ("/feed/", "/feed/?paged=2"),
        ("/category/sport/feed/atom?paged=9", "/category/sport/feed/atom?paged=10"),
        ("/?feed=rss2&paged=2&s=caf%E9", "/?feed=rss2&s=caf%E9&paged=3"),
        ("/feed/?paged=last", None),
        ("/index.xml", None),
        ("/feed/sitemap.xml", None),
    ],
)
def test_the_next_page_of_a_wordpress_feed_is_guessed(path, later):
    assert guess_next_url(SITE + path) == (later and SITE + later)


def test_an_index_lists_sitemaps():
    listing = read(
        "<s:sitemapindex><s:sitemap><s:loc>\n <![CDATA[ /2026.xml.gz ]]>\n</s:loc>"
        "<s:lastmod>2026-03-05</s:lastmod></s:sitemap></s:sitemapindex>"
    )
    assert listing.entries == ()
    assert listing.sitemaps == (Entry(f"{SITE}/2026.xml.gz", lastmod="2026-03-05"),)


def test_rss_1_and_plain_text():
    rdf = "<rdf:RDF><item><link>/a</link><dc:date>2026-03-04</dc:date></item></rdf:RDF>"
    assert read(rdf).entries == (Entry(f"{SITE}/a", published="2026-03-04"),)
    assert urls(f"\ufeff# all\r\n{SITE}/a\r\n\r\n {SITE}/b \r\n") == [
        f"{SITE}/a",
        f"{SITE}/b",
    ]


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        ('<feed><entry><link xml:base="/x/" href="a"/>', "/x/a"),
        ('<feed xml:base="../"><entry><link href="a"/>', "/news/a"),
        ('<feed xml:base="../"><entry xml:base="../x/"><link href="a"/>', "/x/a"),
        ('<feed><entry><link href="../a"/>', "/news/a"),
        ('<feed><entry><link xml:base="/x/" rel="edit" href="e"/><link href="a"/>', "/news/feeds/a"),
        ('<feed xml:base="/x/"><entry xml:base="y/"><link xml:base="../z/" href="a"/>', "/x/z/a"),
        ('<rss><channel xml:base="/x/"><item><link>a</link>', "/x/a"),
        ('<feed><entry><link title="a > b" href="/a"/>', "/a"),
        ("<feed note='>'><entry><link title='\"a\" > b' href='/a'/>", "/a"),
        ('<feed><entry><link href="/a" title="the 5" disk"/>', "/a"),
        ('<rss><item><media:content title="/>" url="x"/><link>/a</link>', "/a"),
        ("<rss><item><link>/a<![CDATA[?b=1&c]]>=2&amp;d</link>", "/a?b=1&c=2&d"),
        ("<rss><item><link> <![CDATA[/a]]><!-- x --><![CDATA[/b]]>\n</link>", "/a/b"),
        ("<rss><item><link><![CDATA[/a?b&amp;c]]></link>", "/a?b&c"),
    ],
)  # fmt: skip
def test_links_as_xml_defines_them(markup, path):
    feed = parse_feed(markup.encode(), f"{SITE}/news/feeds/all.xml")
    assert [entry.url for entry in feed.entries] == [SITE + path]


STORY = "<p>Fish &amp; chips &lt; 5</p><p>Open</p>"
STORY_TEXT = "Fish & chips < 5\n\nOpen"
CONTENTS = {
    "cdata": f"<content:encoded><![CDATA[{STORY}]]></content:encoded>",
    "split cdata": f"<content:encoded><![CDATA[{STORY[:9]}]]><![CDATA[{STORY[9:]}]]></content:encoded>",
    "escaped": f"<content:encoded>{escape(STORY)}</content:encoded>",
    "unescaped": f"<content:encoded>{STORY}</content:encoded>",
    "html": f'<content type="html">{escape(STORY)}</content>',
    "xhtml": f'<content type="xhtml">\n{STORY}</content>',
    "text": f"<content>{escape(STORY_TEXT)}</content>",
}
NOT_CONTENT = (
    "<description>Short</description><summary>Short</summary><media:title>Photo</media:title>"
    "<media:content><media:title>Photo</media:title></media:content>"
    "<excerpt:encoded>Short</excerpt:encoded><source><title>Wire</title></source>"
)


@pytest.mark.parametrize("content", CONTENTS.values(), ids=CONTENTS)
def test_the_full_content_is_given_on_request(content):
    item = f"<item>{NOT_CONTENT}<title>Fish</title>{content}<link>/a</link></item>"
    markup = f"<rss><title>Gazette</title>{item}</rss>"
    assert read(markup).entries == (Entry(f"{SITE}/a"),)
    [entry] = read(markup, with_content=True).entries
    assert entry == Entry(f"{SITE}/a", title="Fish", content=STORY)


@pytest.mark.parametrize(
    "content",
    [
        NOT_CONTENT,
        '<content src="/a.html" type="text/html"/>',
        '<content type="image/png">iVBORw0K</content>',
        "<content:encoded> </content:encoded>",
        "<content:encoded><![CDATA[<p>It breaks o",
    ],
)
def test_a_summary_or_a_torn_story_is_no_content(content):
    feed = read(f"<feed><entry><link>/a</link>{content}", with_content=True)
    assert feed.entries == (Entry(f"{SITE}/a"),)


@pytest.mark.parametrize(
    "fields",
    [{"content_html": STORY, "content_text": "x"}, {"content_text": STORY_TEXT}],
)
def test_the_content_of_a_json_feed(fields):
    items = [
        {"url": "/a", "title": "Fish", **fields},
        {"url": "/b", "summary": "Short"},
    ]
    assert read(json.dumps({"items": items}), with_content=True).entries == (
        Entry(f"{SITE}/a", title="Fish", content=STORY),
        Entry(f"{SITE}/b"),
    )


@pytest.mark.parametrize(
    "title",
    [
        "<title>A &amp; B’s &lt;b&gt;</title>",
        "<title>\n A & <![CDATA[B&#8217;s <b>]]></title>",
        '<title type="html">&lt;i&gt;A&lt;/i&gt; &amp;amp; B&amp;rsquo;s &amp;lt;b&amp;gt;</title>',
        '<title type="xhtml"><div><i>A</i> &amp; B’s &lt;b&gt;</div></title>',
    ],
)
def test_a_title_is_plain_text(title):
    feed = read(f"<feed><entry>{title}<link>/a</link></entry>", with_content=True)
    assert feed.entries[0].title == "A & B’s <b>"


def test_a_servers_warning_before_the_root_is_passed_over():
    assert urls(f"<br />\n<b>Warning</b>: on line 3<br />\n{RSS}") == urls(RSS)


def test_a_declared_encoding_is_used():
    feed = "<rss><item><link>/мост</link></item></rss>"
    declared = f'<?xml version="1.0" encoding="windows-1251"?>{feed}'.encode("cp1251")
    assert (
        urls(declared)
        == urls(feed.encode("cp1251"), content_type="text/xml; charset=cp1251")
        == urls(feed)
    )


@pytest.mark.parametrize(
    "body",
    [
        "", "<!DOCTYPE html><feed>", "<?xml version='1.0'?><html><rss>", "<div><urlset>", "<svg/>", "[1]",
        '{"items": 3}', '{"items": ' + "[" * 100_000, f"User-agent: *\nSitemap: {SITE}/map.xml",
    ],
    ids=lambda body: body[:20],
)  # fmt: skip
def test_other_things_are_not_listings(body):
    assert read(body) is None


def test_entities_are_neither_expanded_nor_fetched(tmp_path):
    (secret := tmp_path / "secret").write_text("hush")
    doctype = (
        f'<!DOCTYPE urlset [<!ENTITY a "hush"><!ENTITY b SYSTEM "{secret.as_uri()}">]>'
    )
    assert urls(
        f"{doctype}<urlset><url><loc>/&a;&b;?x&copy=1&#38;y</loc></url></urlset>"
    ) == [f"{SITE}/&a;&b;?x&copy=1&y"]


def test_entries_without_a_web_address_are_counted():
    links = [
        "file:///notes",
        "javascript:x",
        "http://[",
        "",
        "/" + "a" * 7000,
        "//ann:pw@gazette.example/a",
    ]
    listing = read(
        "<urlset>"
        + "".join(f"<url><loc>{link}</loc></url>" for link in links)
        + "</urlset>"
    )
    assert (listing.entries, listing.unusable) == ((Entry(f"{SITE}/a"),), 5)


def test_a_file_that_breaks_off_says_so_and_gives_no_half_address():
    listing = read(SITEMAP[: SITEMAP.index("ridge")])
    assert (listing.entries, listing.truncated) == (ENTRIES[:1], True)
    assert not read("<urlset/>").truncated


@pytest.mark.parametrize(
    ("body", "options", "reason"),
    [
        (SITEMAP, {"max_bytes": 100}, "listing_too_large"),
        (gzip.compress(b" " * 100_000), {"max_bytes": 10_000}, "listing_too_large"),
        ("<rss>" + "<" * 4_000_000, {}, "listing_too_large"),
        (gzip.compress(b"") * 100_001, {}, "listing_too_large"),
        (RSS, {"max_entries": 1}, "listing_too_many_entries"),
        (b"\x1f\x8bnonsense", {}, "listing_damaged"),
        (JSON_FEED[:-5], {}, "listing_damaged"),
    ],
    ids=range(7),
)
def test_refusals(body, options, reason):
    with pytest.raises(FeedRefused) as refused:
        read(body, **options)
    assert refused.value.reason == reason


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("2026-03-04T09:30Z", "2026-03-04T09:30:00+00:00"),
        ("2026-03-04 09:30:05", "2026-03-04T09:30:05"),
        ("2026-03-04T09:30:05-0330", "2026-03-04T09:30:05-03:30"),
        ("04.03.2026 09:30", "2026-03-04T09:30:00"),
        ("3/14/2026", "2026-03-14"),
        ("04/03/2026 09:30", None),
        ("2026/3/4", "2026-03-04"),
        ("Wed, 4 Mar 2026 09:30 EST", "2026-03-04T09:30:00-05:00"),
        ("Wed, 04 Mar 26 09:30:00 GMT+05:30", "2026-03-04T09:30:00+05:30"),
        ("Wed, 04 Mar 2026 09:30:00 IST", "2026-03-04T09:30:00"),
        ("March 4, 2026 3:05 PM", "2026-03-04T15:05:00"),
        ("Wed, 04 Mar 2026", "2026-03-04"),
        ("Tue, 14 Jul 2026 09:30:00 +02", "2026-07-14T09:30:00+02:00"),
        ("Tue, 14 Jul 2026 09:30:00 GMT+7", "2026-07-14T09:30:00+07:00"),
        ("Tue, 14 Jul 2026 09:30:00 CEST", "2026-07-14T09:30:00+02:00"),
        ("mar, 14 lug 2026 09:30:00 +0200", "2026-07-14T09:30:00+02:00"),
        ("mar, 14 lug 2026", "2026-07-14"),
        *(
            (written, None)
            for written in ["2026-02-30", "0001-01-01", "1970-01-01T00:00:00Z", "soon"]
        ),
    ],
)
def test_dates(written, iso):
    feed = read(f"<rss><item><link>/a</link><pubDate>{written}</pubDate></item></rss>")
    assert feed.entries[0].published == iso


def test_only_entries_that_are_surely_old_are_before_a_moment():
    noon = datetime(2026, 3, 4, 12, tzinfo=timezone.utc)
    stamps = [
        None,
        "2026-03-04",
        "2026-03-04T08:00:00",
        "2026-03-04T08:00:00+00:00",
        "2026-03-02",
    ]
    assert [Entry(SITE, lastmod=stamp).is_before(noon) for stamp in stamps] == [
        False
    ] * 3 + [True] * 2


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.text(), st.from_regex(r"[a-z0-9&=;]{1,12}", fullmatch=True)),
        max_size=5,
    )
)
def test_no_title_disturbs_the_links(items):
    links = [f"{SITE}/{number}?{query}" for number, (_, query) in enumerate(items)]
    markup = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(link)}</link></item>"
        for (title, _), link in zip(items, links, strict=True)
    )
    assert urls(f"<rss>{markup}</rss>") == links


@pytest.mark.parametrize(
    ("markup", "source"),
    [
        ('<source url="https://wire.example/">Wire</source>', "https://wire.example/"),
        (
            '<source><link href="https://wire.example/"/></source>',
            "https://wire.example/",
        ),
        ('<content><source url="https://wire.example/film"/></content>', None),
        ("<source>Wire</source>", None),
    ],
)
def test_an_aggregator_names_an_entrys_source(markup, source):
    [entry] = read(f"<rss><item>{markup}<link>/a</link></item></rss>").entries
    assert (entry.url, entry.source) == (f"{SITE}/a", source)
