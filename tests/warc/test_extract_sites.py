"""`extract --sites` and `extract --urls`."""

import re

import pytest
from archives import SITE, read_archives, response
from loopback import UNTHROTTLED, Reply, read_records, redirect
from newsroom import paged_story, story

from newsclip.cli import main
from newsclip.discovery.sites import Site
from newsclip.options import Overrides
from newsclip.records.outlets import Outlets
from newsclip.warc.files import kind_of

OUTLETS = Outlets(
    Site(name=name, urls=(f"https://{url}",))
    for name, url in {
        "Tide": "www.tide.example/",
        "Tide Sport": "tide.example/sport/feed.xml",
        "Tide Jobs": "jobs.tide.example/",
        "Echo": "feeds.echo.example/top",
        "North": "group.example/north/",
        "South": "group.example/south/",
    }.items()
)


@pytest.mark.parametrize(
    ("url", "name", "reason"),
    [
        ("m.tide.example/news/a", "Tide", None),
        ("live.tide.example/a", "Tide", None),
        ("tide.example/sport/a", "Tide Sport", None),
        ("jobs.tide.example/a", "Tide Jobs", None),
        ("www.echo.example/a", "Echo", None),
        ("group.example/south/a", "South", None),
        ("group.example/a", None, None),
        ("riptide.example/a", None, "other_site"),
        ("tide.example.other.example/a", None, "other_site"),
    ],
)
def test_a_page_goes_to_the_nearest_outlet(url, name, reason):
    site = OUTLETS.site_of(url := f"http://{url}")
    assert (site and site.name, OUTLETS.check_story(url)) == (name, reason)


def test_an_outlets_patterns_and_selectors_apply_to_archives():
    site = Site(
        name="Tide",
        urls=(SITE,),
        allow=(re.compile("/news/[a-z]+$"),),
        overrides=Overrides(drop=".plug"),
    )
    records = [
        response("/jobs/a", story("job")),
        response(
            "/news/a", story("a", text=['Kept words. <b class="plug">Buy now.</b>'] * 3)
        ),
        *(response(*page) for page in paged_story("vote", "/news/vote").items()),
    ]
    (one, paged), said = read_archives({"a.warc": records}, [site])
    assert ("Kept" in one.text, "Buy" in one.text, len(paged.pages)) == (True, False, 3)
    assert said == ["a.warc: 2 records; passed over: 1 pattern"]


def test_a_spreadsheet_of_stories_is_fetched_once_with_its_labels(
    serve, tmp_path, capsys
):
    site = serve({"/a": story("a"), "/old": redirect("/a"), "/b": Reply(status=403)})
    rows = [f"{path};{site.url(path)};7" for path in ("/a", "/old", "/b")]
    sheet, output = tmp_path / "coded.csv", tmp_path / "out.jsonl"
    sheet.write_text("\n".join(["Name;Link;Coder", *rows]), "utf-16")
    assert main(["extract", str(sheet)]) == 1
    assert (
        "list of addresses, not a page; to fetch them, give it with --urls"
        in capsys.readouterr().err
    )
    line = ["extract", "--urls", str(sheet), "-o", str(output), *UNTHROTTLED]
    assert main(line) == 1
    site.pages["/b"], site.hits = story("b"), []
    assert (main(line), site.paths[-1:], "/a" in site.paths) == (0, ["/b"], False)
    assert [one["labels"] for one in read_records(output)] == [
        {"name": path, "coder": "7"} for path in ("/a", "/b")
    ]


@pytest.mark.parametrize(
    ("opening", "kind"),
    [
        (b"My stories\n\nhttps://tide.example/a\n", "list"),
        (b"tide.example/a\r\necho.example\r\n", "list"),
        (b"crawl-data/a.warc.gz\n", "list"),
        (b"The board met.\nWork starts in May.\nSee https://tide.example/a", "text"),
        (b'See <a href="https://tide.example/a">the plan</a>', "text"),
    ],
)
def test_a_list_of_addresses_is_told_from_a_page(opening, kind):
    assert kind_of(opening, "standard input") == kind


def test_an_address_is_fetched_with_its_outlets_headers(
    serve, tmp_path, monkeypatch, capsys
):
    site, sites = serve({"/a": story("a")}), tmp_path / "sites.toml"
    sites.write_text(
        f'[[site]]\nname = "Tide"\nurls = "{site.url()}"\nheaders = {{ X-Key = "${{TIDE_KEY}}" }}\n'
    )
    line = ["extract", site.url("/a"), "--sites", str(sites), "-s", "RETRY_TIMES=0"]
    assert (main(line), site.hits) == (2, [])
    assert "TIDE_KEY" in capsys.readouterr().err
    monkeypatch.setenv("TIDE_KEY", "hush")
    assert (main(line), site.hits[-1].headers["X-Key"]) == (0, "hush")
    assert '"outlet": "Tide"' in capsys.readouterr().out
