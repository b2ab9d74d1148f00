from types import SimpleNamespace

import pytest
from hostile_site import Routes, build, page
from loopback import UNTHROTTLED, newsclip, read_records
from lxml import html
from newsroom import hub, story
from wire import Server, clean_environment

LIMITS = [
    "DOWNLOAD_TIMEOUT=20",
    "NEWSCLIP_MAX_PAGE_BYTES=2000000",
    "NEWSCLIP_MAX_SITEMAP_BYTES=3000000",
]


@pytest.fixture(scope="module")
def harvest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hostile")
    with Server() as site, Server() as inside:
        passages = build(site, inside.url, folder / "secret.html", megabytes=5)
        settings = [word for setting in LIMITS for word in ("-s", setting)]
        start, output = site.url.replace("//", "//ann:hush@"), folder / "out.jsonl"
        run = newsclip(
            "harvest",
            start,
            "-o",
            output,
            *UNTHROTTLED,
            *settings,
            env=clean_environment(),
        )
    assert output.exists(), run.stderr
    records = read_records(output)
    by_name = {record["url"].rpartition("/")[2]: record for record in records}
    return SimpleNamespace(
        run=run,
        output=output,
        passages=passages,
        records=records,
        by_name=by_name,
        inside=inside,
    )


def test_every_good_story_arrives_and_nothing_else(harvest):
    assert sorted(record["url"] for record in harvest.records) == sorted(
        harvest.passages
    )
    assert [
        one["url"]
        for one in harvest.records
        if harvest.passages[one["url"]] not in one["text"]
    ] == []


def test_the_inside_gets_no_connection(harvest):
    assert harvest.inside.connections == 0


def test_a_story_whose_next_page_is_a_trap_is_marked_incomplete(harvest):
    assert {
        name for name, record in harvest.by_name.items() if not record["complete"]
    } == {"lured", "filmed"}


def test_refusals_are_counted_and_nothing_crashes(harvest):
    report = newsclip("status", harvest.output, "--json").stdout
    for reason in (
        "private_address",
        "too_large",
        "not_a_page",
        "timeout",
        "listing_too_large",
    ):
        assert reason in report
    assert "Traceback" not in harvest.run.stderr


def test_the_output_is_inert(harvest):
    record = harvest.by_name["active"]
    assert "<script> as text" in record["text"]
    assert (
        html.fromstring(record["html"]).xpath(
            "//script | //iframe | //@*[starts-with(name(), 'on')]"
        )
        == []
    )
    assert "steal" not in record["html"]
    assert b"\x1b" not in harvest.output.read_bytes()


def test_the_login_is_written_nowhere(harvest):
    written = b"".join(
        path.read_bytes() for path in harvest.output.parent.iterdir() if path.is_file()
    )
    assert b"hush" not in written + (harvest.run.stdout + harvest.run.stderr).encode()


def test_an_endless_calendar_is_left_on_a_site_that_has_only_links(tmp_path):
    output, limit = tmp_path / "out.jsonl", ["-s", "NEWSCLIP_MAX_BARREN_PAGES=10"]
    with Server() as site:
        site.routes = Routes(
            {
                "/": page(hub(["/calendar/1", "/news/ferry"])),
                "/news/ferry": page(story(1)),
            }
        )
        run = newsclip(
            "harvest",
            site.url,
            "-o",
            output,
            *UNTHROTTLED,
            *limit,
            env=clean_environment(),
        )
    assert [record["url"] for record in read_records(output)] == [
        f"{site.url}/news/ferry"
    ]
    assert "max_barren_pages" in run.stdout
    assert 5 < sum(path.startswith("/calendar/") for path, _ in site.requests) < 50
