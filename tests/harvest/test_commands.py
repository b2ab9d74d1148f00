"""What the user sees: tables, flags, exit statuses and clear mistakes."""

import json
import os
import pty
import re
import signal
import subprocess
from contextlib import suppress
from time import sleep

import pytest
from forking import run_forked
from loopback import ROOT, UNTHROTTLED, Reply, newsclip, read_records, scrapy
from newsroom import hub, paragraphs, stock, stories, story, urls_of


def test_the_demo_stitches_and_sums_up(tmp_path):
    result = newsclip("demo", "-o", "demo.jsonl", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert "3 pages stitched" in result.stdout and "山城春茶" in result.stdout
    records = read_records(tmp_path / "demo.jsonl")
    assert sorted(len(record["pages"]) for record in records) == [1, 1, 1, 1, 3]
    for record in records:
        furniture = (
            record["title"],
            record["summary"],
            *record["authors"],
            "Advertisement",
            "Next page",
        )
        assert not [one for one in furniture if one and one in record["text"]]
    assert [path.name for path in tmp_path.iterdir()] == ["demo.jsonl"]


def test_the_demo_replaces_no_harvest(harvest):
    harvest.output.write_text("{}\n")
    harvest.state.touch()
    assert newsclip("demo", "-o", harvest.output).returncode == 2
    assert harvest.records == [{}]


def test_a_dead_or_empty_outlet_is_trouble_and_status_shows_it(
    serve, harvest, spare_port
):
    good, empty, dead = (
        serve(),
        serve({"/": hub([])}),
        f"http://127.0.0.1:{spare_port}/",
    )
    stock(good, "ab")
    assert len(harvest(good.url(), empty.url(), dead, status=3)) == 2
    outlets = json.loads(newsclip("status", harvest.output, "--json").stdout)["outlets"]
    assert [(one["new"], one["flags"]) for one in outlets] == [
        (2, []),
        (0, ["nothing_found"]),
        (0, ["unreachable"]),
    ]
    table = (
        (ROOT / "docs/reference/commands.md")
        .read_text(encoding="utf-8")
        .partition("### The report as JSON")[2]
    )
    keys = re.findall(r"^\| (`.*?`) \|", table.partition("\n## ")[0], re.MULTILINE)
    assert set(re.findall(r"\w+", " ".join(keys))) == set(outlets[0])
    assert harvest.result.stdout in newsclip("status", harvest.output).stdout
    assert "connection_refused" in harvest.result.stdout
    harvest(dead, status=1)


def test_status_names_each_cause_and_each_address_without_a_record(serve, harvest):
    site = serve()
    urls = stock(site, "abcdef")
    site.pages |= dict.fromkeys(stories("bcde"), Reply(status=403))
    assert harvest(site.url(), "--limit", 9, "--match", "zeppelin", status=3) == []
    for _ in range(2):
        assert "the server answered 403 (http_403) at" in harvest.result.stdout
        harvest(site.url(), "--match", "zeppelin", status=3)
    [flagged] = json.loads(run_forked(["status", harvest.output, "--json"]).stdout)[
        "flagged"
    ]
    assert flagged["causes"]["failing"]["reason"] == "http_403"
    lines = run_forked(["status", harvest.output, "--urls"]).stdout.splitlines()
    fates = {one["url"]: (one["fate"], one["reason"]) for one in map(json.loads, lines)}
    assert fates == dict.fromkeys(urls, ("left_out", "no_match")) | dict.fromkeys(
        urls[1:5], ("failed", "http_403")
    )
    assert urls_of(harvest(site.url(), status=3)) == [urls[0], urls[5]]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "at least one URL"),
        (["ftp://127.0.0.1/"], "only http and https"),
        (["--sites", "missing.toml"], "missing.toml"),
        (["URL", "--since", "whenever"], "whenever"),
        (["URL", "--every", "often"], "often"),
        (["URL", "--every", "0m"], "above zero"),
        (["URL", "-s", "NEWSCLIP_METHOD=magic"], "unknown method 'magic'"),
        (["URL", "-s", "DOWNLOAD_DELAY=slow"], "DOWNLOAD_DELAY"),
    ],
)
def test_a_mistake_gets_one_line_and_nothing_is_fetched(
    serve, harvest, arguments, cause
):
    site = serve()
    harvest(*(site.url() if one == "URL" else one for one in arguments), status=2)
    [line] = harvest.result.stderr.splitlines()
    assert cause in line
    assert not site.hits and not harvest.output.exists()


def test_every_harvests_until_it_is_stopped(serve, harvest):
    site = serve()
    stock(site, "a")
    process = subprocess.Popen(
        harvest.command(site.url(), "--every", "1s"), stderr=subprocess.PIPE, text=True
    )
    for count, names in ((1, "ab"), (2, "ab")):
        while process.poll() is None and harvest.lines < count:
            sleep(0.05)
        stock(site, names)
    process.send_signal(signal.SIGTERM)
    assert "the next harvest begins at 20" in process.communicate()[1]
    assert process.wait() in (130, -signal.SIGTERM)  # the latter between two rounds
    assert len(harvest.records) == 2


def test_a_terminal_shows_progress(serve, harvest):
    site = serve()
    stock(site, "ab")
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        harvest.command(site.url(), "-s", "DOWNLOAD_DELAY=0.3"), stderr=terminal
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:
        while chunk := reader.read(4096):
            shown += chunk
    assert process.wait() == 0
    assert b"1 of 1 outlets busy" in shown


def test_no_character_breaks_a_line_and_no_password_is_shown(serve, harvest, tmp_path):
    text = [
        *paragraphs("a"),
        "Before\u2028after, \x1b[2J and \x9b2J and \x85 and &#xD800; end the report.",
    ]
    site = serve({"/a": story("a", text=text)})
    url = site.url("/a").replace("//", "//reader:hunter2@")
    debug = ["-s", "LOG_LEVEL=DEBUG", "-s", "NEWSCLIP_MARKDOWN=1"]
    [record] = harvest(url, *debug)
    crawl = scrapy(
        "crawl",
        "news",
        "-a",
        f"urls={url}",
        "-O",
        tmp_path / "feed.jsonl",
        *debug,
        *UNTHROTTLED,
    )
    [exported] = read_records(tmp_path / "feed.jsonl")
    assert exported | {"fetched_at": None} == record | {"fetched_at": None}
    assert "end the report" in record["markdown"]
    assert all(hit.headers["Authorization"] for hit in site.hits)
    shown = (
        harvest.result.stdout
        + harvest.result.stderr
        + crawl.stderr
        + harvest.output.read_text()
    )
    assert "hunter2" not in shown and "\x1b" not in shown
    assert b"hunter2" not in harvest.state.read_bytes()


def test_records_can_go_down_a_pipe(serve, tmp_path):
    result = newsclip(
        "harvest",
        serve({"/a": story("a")}).url("/a"),
        "-o",
        "-",
        *UNTHROTTLED,
        cwd=tmp_path,
    )
    assert json.loads(result.stdout)["revision"] == 1
    assert not list(tmp_path.iterdir())
