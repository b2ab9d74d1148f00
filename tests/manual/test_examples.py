"""The manual's commands, run as they are written, against outlets on loopback."""

import csv
import gzip
import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from following import blocks_of, follow, read_page, shows
from forking import run_forked
from loopback import read_records
from newsroom import hub, paged_story, paragraphs, sitemap, story

VOTE, RACE = "/news/sea-wall-vote", "/news/regatta-ends-in-a-tie"
APPEAL = "The Gazette has reported on the harbour for ninety years, and the board knows it well."


@pytest.fixture
def gazette(serve):
    head = '<meta name="desk" content="harbour">'
    appeal = f'<p class="appeal">{APPEAL}</p><p>{paragraphs("vote/1")[2]}'
    pages = paged_story("vote", VOTE, 2)
    pages[VOTE] = (
        pages[VOTE]
        .replace("</head>", f"{head}</head>")
        .replace(f"<p>{paragraphs('vote/1')[2]}", appeal)
    )
    sport = '<meta property="article:section" content="Sport">'
    return serve(
        pages
        | {"/": hub([VOTE, RACE]), RACE: story("race", head=sport)}
        | {"/author": "<h1>Ann Lee</h1><p>Ann covers the harbour.</p>"}
    )


@pytest.fixture
def page(gazette):
    hosts = {"https://gazette.example": gazette.url("")}
    return lambda name, more=None: read_page(name, hosts | (more or {}))


def test_the_tutorial_prints_what_it_shows(tmp_path):
    folder = tmp_path / "tutorial"
    handler = partial(SimpleHTTPRequestHandler, directory=folder / "paper")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            text = read_page("tutorial.md", {":8000": f":{server.server_port}"})
            printed = iter(follow(text, tmp_path))
        finally:
            server.shutdown()
    for language, block in blocks_of(text):
        if language == "sh":
            output = next(printed)
        elif language == "text":
            assert shows(output, block), output
    *firsts, last = read_records(folder / "news.jsonl")
    assert (len(firsts), last["revision"]) == (4, 2)
    assert last["id"] in [one["id"] for one in firsts]
    assert "eight hundred" in (folder / "stories.csv").read_text("utf-8-sig")
    assert (folder / "report.html").exists() and (folder / "story.html").exists()


def test_the_scrapy_guide(page, gazette, tmp_path):
    gazette.pages["/stories.xml"] = sitemap({gazette.url(VOTE): None})
    printed = "".join(follow(page("guides/scrapy.md"), tmp_path))
    assert shows(printed, "Scraped Items … 'desk': 'harbour' … Ran 2 contracts … OK")
    assert "cannot fill" not in printed and "Items of class" not in printed
    [item] = read_records(tmp_path / "headlines.jsonl")
    assert item["headline"] == "Harbour report vote divides the town"
    assert paragraphs("vote/2")[0] in item["body"]

    def rows(name):
        with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    [item], [row] = read_records(tmp_path / "items.jsonl"), rows("items.csv")
    assert len(item["article"]["pages"]) == 2
    assert json.loads(row["article"]) == item["article"]
    [item] = read_records(tmp_path / "authors.jsonl")
    assert item["biography"] == "Ann covers the harbour."
    assert item["article"]["url"] == gazette.url(VOTE)
    assert len(read_records(tmp_path / "papers.jsonl")) == len(rows("papers.csv")) == 2
    desks = {one["url"]: one["desk"] for one in read_records(tmp_path / "desks.jsonl")}
    assert desks == {gazette.url(VOTE): "harbour", gazette.url(RACE): None}
    asked = {hit.path for hit in gazette.hits if hit.headers["Accept-Language"] == "en"}
    assert RACE in asked


def test_the_pipeline_guide(page, tmp_path):
    edited, _ = follow(page("guides/pipeline.md"), tmp_path)
    [record] = read_records(tmp_path / "news.jsonl")
    assert record["words"] == len(record["text"].split())
    assert "1 pipeline" in edited
    with closing(sqlite3.connect(tmp_path / "stories.db")) as database:
        stored = dict(database.execute("SELECT id, text FROM stories"))
    written = read_records(tmp_path / "stored.jsonl")
    assert len(stored) == 2 and stored == {one["id"]: one["text"] for one in written}


def test_the_guide_to_mending(page, gazette, tmp_path):
    _, trial, _ = follow(page("guides/mend.md"), tmp_path)
    assert paragraphs("vote/1")[2] in trial and APPEAL not in trial
    records = read_records(tmp_path / "news.jsonl")
    before, after = (one for one in records if one["url"] == gazette.url(VOTE))
    assert APPEAL in before["text"] and APPEAL not in after["text"]
    assert (len(records), after["revision_reason"]) == (3, "reextracted")
    assert run_forked(["changes", tmp_path / "news.jsonl"]).stdout == ""


def test_the_guide_to_schedules_hands_each_story_on_once(page, tmp_path):
    text = page("guides/schedule.md", {"$(date +%F)": "2026-01-31"})
    _, handed_on = follow(text, tmp_path)
    ids = [one["id"] for one in read_records(tmp_path / "2026-01-31.jsonl")]
    assert [line.split()[0] for line in handed_on.splitlines()] == ids
    assert len(ids) == 2
    assert follow(text, tmp_path)[1] == ""


def test_the_guide_to_machines_grants_enough_rights(
    page, gazette, redis, client, tmp_path
):
    text = page("guides/machines.md", {"queue.example:6379": f"127.0.0.1:{redis.port}"})
    [rights] = (block for _, block in blocks_of(text) if block.startswith("ACL"))
    client.execute_command(*rights.split())
    (tmp_path / "sites.toml").write_text(f'sites = ["{gazette.url()}"]')
    follow(text, tmp_path)
    assert gzip.decompress((tmp_path / "all.jsonl.gz").read_bytes()).count(b"\n") == 2

    client.execute_command("ACL", "SETUSER", "newsclip", "resetchannels")
    with pytest.raises(AssertionError, match=r"the channels &newsclip-worker:\*"):
        follow(text, tmp_path)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("reference/commands.md", '"new": 2'),
        ("reference/settings.md", "outlet found new … 2 2"),
        ("reference/signals.md", "New: Harbour report vote divides the town"),
        ("reference/extract.md", "tide.example/sea-wall … Work starts in May."),
    ],
)
def test_the_commands_of_the_reference(page, tmp_path, name, expected):
    printed = "".join(follow(page(name), tmp_path))
    assert shows(printed, expected), printed


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("reference/python.md", "Ferry returns … Harbour report vote divides the town"),
        ("internals/paging.md", "https://tide.example/sea-wall?page=2"),
    ],
)
def test_the_python_examples(page, gazette, name, expected):
    gazette.pages["/ferry"] = story("ferry")
    text = page(name, {"https://courier.example/sea-wall": gazette.url(VOTE)})
    code = "\n".join(block for kind, block in blocks_of(text) if kind == "python")
    printed = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8")
    assert shows(printed, expected), printed
