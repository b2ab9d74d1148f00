import re
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsclip.discovery.durations import parse_since
from newsclip.discovery.sites import SitesError, read_sites, split_urls, start_url
from newsclip.options import Overrides

NOW = datetime(2026, 3, 14, 12, tzinfo=timezone.utc)
BOTH = ["https://a.example/", "https://b.example/7,11,news.html"]


def test_the_manuals_example(read_file):
    manual = (Path(__file__).parents[2] / "docs/reference/sites.md").read_text(
        encoding="utf-8"
    )
    gazette, courier = read_file(re.search("```toml\n(.*?)```", manual, re.DOTALL)[1])
    assert (gazette.name, gazette.urls) == (
        "gazette.example",
        ("https://gazette.example/",),
    )
    assert (gazette.limit, gazette.delay, gazette.overrides) == (500, 1, Overrides())
    assert (courier.name, courier.limit, courier.depth, courier.delay) == (
        "Harbour Courier",
        50,
        1,
        2.5,
    )
    assert (gazette.title, gazette.labels) == (None, {"country": "NZ"})
    assert courier.title == "Harbour Courier"
    assert courier.labels == {"country": "NZ", "owner": "Harbour Media"}
    assert courier.since == datetime(2026, 1, 31, tzinfo=timezone.utc)
    assert courier.overrides == Overrides(
        body="div.story", drop=".promo, .related", next_link="a.next"
    )
    paths = ["/2026/03/ferry", "/2026/03/video/ferry", "/about"]
    assert [courier.wants(f"https://courier.example{path}") for path in paths] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a.example\nb.example/7,11,news.html",
        "# mine\r\n\r\n  HTTPS://A.Example  # daily\r\n\r\nb.example/7,11,news.html#top\r\na.example\r\n",
        'Our outlets\n- "a.example",\n- <https://b.example/7,11,news.html>;\n,,\n',
        "a.example, b.example/7,11,news.html",
        'Name,URL\nA,a.example\n"B, the","b.example/7,11,news.html"\n,\n',
        "sep=;\nWebsite;Name\na.example;A\nb.example/7,11,news.html;B",
        '```toml\n[[site]]\nname =\xa0"A 👩\u200d💻"\nurl = "a.example"\n'
        '[[site]]\nname = ""\nurl = "b.example/7,11,news.html"\n```',
        'sites = ["a.example", "b.example/7,11,news.html"]',
        '[[sites]]\nURL = "a.example"\n[[sites]]\nstart_urls = ["b.example/7,11,news.html"]',
        '[site.a]\nurl = "a.example"\n[site.b]\nurl = "b.example/7,11,news.html"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_as_people_save_them(read_file, text, encoding):
    assert [list(site.urls) for site in read_file(text.encode(encoding))] == [
        [url] for url in BOTH
    ]


def test_a_list_makes_one_site_of_each_host_and_port(read_file):
    sites = read_file("www.a.example/x\nlocalhost:8001\na.example/y\nlocalhost:8002")
    assert [(site.name, len(site.urls)) for site in sites] == [
        ("a.example", 2), ("localhost:8001", 1), ("localhost:8002", 1),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "names no site"),
        ("Name,URL\n", "names no site"),
        ("a.example\n\nftp://b.example", "line 3: .*only http and https"),
        ("a.example\nnonsense", "line 2: 'nonsense'"),
        ("a.example/news The Gazette", "line 1: text follows"),
        ("a.example\nkn\ufffdgi.example", "line 2: .*UTF-8"),
        (b"PK\x03\x04\0\0", "not a text file"),
        ("[[site]]\nurl = a.example", "not valid TOML.*line 2"),
        ('version = 2\n[[site]]\nurl = "a.example"', "line 1: version is 2"),
        (
            'limit = 2\n[[site]]\nurl = "a.example"',
            r"line 1: 'limit' must be under \[\[site",
        ),
        (
            '[[site]]\nurl = "a.example"\n[[site]]\nlimt = 3',
            "line 4: site 2: limt: .*did you mean limit",
        ),
        ('[[site]]\nname = "A"', "line 1: site 'A' has no address"),
        (
            '[[site]]\nurl = "a.example"\n[[site]]\nurl = "a.example/b"',
            "line 3: two sites are called",
        ),
        (
            "[defaults]\nlimit = 0\ndelay = -1\nsince = 3",
            "(?s)line 2.*limit.*line 3.*delay.*line 4.*since",
        ),
        (
            "[[site]]\nallow = '('\nbody = 'p['",
            "(?s)line 2.*regular expression.*line 3.*selector",
        ),
    ],
)
def test_a_mistake_is_reported_with_its_place(read_file, text, message):
    with pytest.raises(SitesError, match=message):
        read_file(text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SitesError, match="absent: No such file"):
        read_sites(tmp_path / "absent")


def test_a_login_is_kept_out_of_sight(read_file):
    [site] = read_file("ann:hush@a.example")
    assert (site.urls, site.logins) == (
        ("https://a.example/",),
        ("https://ann:hush@a.example/",),
    )
    assert "hush" not in repr(site)
    with pytest.raises(SitesError) as error:
        read_file("https://ann:hush@a..example")
    assert "hush" not in str(error.value)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Gazette.Example/News?p=1#top", "https://gazette.example/News?p=1"),
        ("HTTP://gazette.example:80", "http://gazette.example/"),
        ("'gazette.example'", "https://gazette.example/"),
        ("gazette.example/sailors'", "https://gazette.example/sailors'"),
        ("//gazette.example", "https://gazette.example/"),
        ("https:/gazette.example/a b", "https://gazette.example/a%20b"),
        ("\u200eStraße.example/é\xa0", "https://xn--strae-oqa.example/%C3%A9"),
        ("localhost:8000/a", "http://localhost:8000/a"),
        ("127.0.0.1", "http://127.0.0.1/"),
        ("[::1]:8000", "http://[::1]:8000/"),
    ],
)
def test_start_urls(typed, url):
    assert start_url(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "gazette",
        "file:///a",
        "mailto:a@b.example",
        "a b.example",
        "a.example:port",
        "1.2.3",
        "./a",
    ],
)
def test_bad_start_urls(typed):
    with pytest.raises(SitesError, match="is not a web address"):
        start_url(typed)


@settings(derandomize=True, deadline=None)
@given(st.text("aB1.:/@%[]?# üß-", max_size=20))
def test_a_start_url_is_refused_or_settled(typed):
    url = None
    with suppress(SitesError):
        url = start_url(f"a.{typed}")
    assert url is None or start_url(url) == url


def test_commas_part_addresses_but_not_paths():
    assert split_urls(",".join(BOTH) + ",c.example") == [*BOTH, "c.example"]


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("3d", "2026-03-11T12:00:00+00:00"),
        (" 1H30M ", "2026-03-14T10:30:00+00:00"),
        ("2 weeks ago", "2026-02-28T12:00:00+00:00"),
        ("1970-01-01", "1970-01-01T00:00:00+00:00"),
        ("2999-01-01", "2999-01-01T00:00:00+00:00"),
        ("Yesterday", "2026-03-13T00:00:00+00:00"),
        ("2026-01-31T08:00+02:00", "2026-01-31T08:00:00+02:00"),
        *(
            (text, "2026-01-31T00:00:00+00:00")
            for text in [
                "2026-01-31",
                "20260131",
                "31.1.2026",
                "1/31/2026",
                "31 Jan 2026",
                "January 31, 2026",
            ]
        ),
    ],
)
def test_since(text, moment):
    assert parse_since(text, NOW).isoformat() == moment


@pytest.mark.parametrize(
    ("text", "message"),
    [("01/02/2026", "ambiguous"), ("3", "neither"), ("999999y", "neither")],
)
def test_bad_since(text, message):
    with pytest.raises(SitesError, match=message):
        parse_since(text, NOW)
