"""Lists of archives, downloads with faults, and `-o` going on after them."""

import gzip
import subprocess
import threading
import time
from types import SimpleNamespace

import pytest
from archives import SITE, response
from common_crawl import BUSY, LIST, MONTH, CommonCrawl, cut_at
from loopback import Reply, command, read_records
from newsroom import paged_story, paragraphs, story

from newsclip.cli import main
from newsclip.warc import remote

PAGES = [response(*page) for page in paged_story("vote", "/news/vote").items()]
IN_PROCESS = ["-s", "NEWSCLIP_WORKERS=0"]


def single(name, **options):
    return response(f"/news/story-{name}", story(name, **options))


ARCHIVES = [
    [single("wire"), PAGES[0]],
    [single("b"), PAGES[1], *(single(f"{n}x") for n in range(40))],
    [
        single("wire"),
        PAGES[2],
        response("https://echo.example/a", story("copy", text=paragraphs("wire"))),
    ],
]


@pytest.fixture
def crawl(serve):
    return CommonCrawl(serve(), ARCHIVES)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(
        remote, "time", SimpleNamespace(sleep=waited.append, time=time.time)
    )
    return waited


@pytest.fixture
def output(tmp_path):
    return tmp_path / "march.jsonl"


def extract(source, output, *more):
    return main(["extract", str(source), "-o", str(output), *IN_PROCESS, *more])


def assert_whole(output):
    records = {one["url"]: one for one in read_records(output)}
    assert len(records) == len(read_records(output)) == 44
    assert len(records[f"{SITE}/news/vote"]["pages"]) == 3
    wire = records[f"{SITE}/news/story-wire"]
    assert records["https://echo.example/a"]["reprint_of"] == wire["id"]


@pytest.mark.parametrize("obeys_range", [True, False])
def test_a_busy_server_is_waited_for_and_a_broken_download_resumes(
    crawl, output, waits, obeys_range
):
    crawl.obeys_range = obeys_range
    crawl.faults = {
        LIST: [cut_at(20)],
        0: [BUSY, BUSY, BUSY, Reply("", 429, {"Retry-After": 30})],
        1: [cut_at(1000), BUSY, lambda *_: None],
    }
    assert extract(crawl.url, output) == 0
    assert_whole(output)
    assert waits == [1, 1, 2, 4, 30, 1, 2, 4]
    assert crawl.ranges(1) == [None, *["bytes=1000-"] * 3]


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([BUSY] * 16, "status 503"),
        ([cut_at(3000), *[cut_at(0)] * 15], "broke off"),
        ([cut_at(3000), Reply(b"another file")], "the file changed"),
        ([Reply(story("error"))], "no web page that can be read"),
        ([Reply("")], "it is empty"),
    ],
)
def test_a_second_run_reads_only_the_archive_that_failed(
    crawl, output, capsys, faults, cause
):
    crawl.faults = {1: list(faults)}
    assert extract(crawl.url, output) == 1
    assert cause in capsys.readouterr().err
    assert extract(crawl.url, output) == 0
    assert_whole(output)
    assert crawl.ranges(0) == crawl.ranges(2) == [None]


def test_an_archive_that_does_not_exist_holds_no_story_back(crawl, output):
    crawl.faults = {1: [Reply(status=404)]}
    assert extract(crawl.url, output) == 1
    assert read_records(output)[-1]["stop_reason"] == "not_in_archive"


def test_a_kill_loses_and_repeats_nothing(crawl, output):
    is_killed = threading.Event()
    crawl.faults = {1: [cut_at(len(crawl.files[1]) - 100, lambda: is_killed.wait(120))]}
    with subprocess.Popen(
        command("extract", crawl.url, "-o", output, *IN_PROCESS)
    ) as run:
        while not output.exists() or output.read_bytes().count(b"\n") < 5:
            assert run.poll() is None
            time.sleep(0.02)
        assert extract(crawl.url, output) == 4
        run.kill()
    is_killed.set()
    output.write_bytes(output.read_bytes()[:-50])  # as if it died within a line
    assert extract(crawl.url, output) == 0
    assert_whole(output)
    written = output.read_bytes()
    assert (extract(crawl.url, output), output.read_bytes()) == (0, written)
    assert [len(crawl.ranges(number)) for number in range(3)] == [1, 2, 1]


def test_other_filters_or_a_lost_output_void_the_progress(crawl, output):
    assert extract(crawl.url, output, "--site", "tide.example") == 0
    assert extract(crawl.url, output) == 0
    assert_whole(output)
    output.unlink()
    assert extract(crawl.url, output) == 0
    assert_whole(output)


def test_a_list_on_disk_names_archives_in_its_mirror(crawl, output, tmp_path, capsys):
    (tmp_path / MONTH).mkdir(parents=True)
    listed = tmp_path / crawl.path(LIST)[1:]
    listed.write_bytes(crawl.files[LIST])
    assert extract(listed, output) == 1
    assert "give the list's address" in capsys.readouterr().err
    for number in range(3):
        (tmp_path / crawl.path(number)[1:]).write_bytes(crawl.files[number])
    assert extract(listed, output) == 0
    assert_whole(output)


def test_a_list_cannot_lead_to_another_server(crawl, serve, output, capsys):
    other = serve()
    crawl.files[LIST] = gzip.compress(other.url("/a.warc.gz").encode())
    assert (extract(crawl.url, output), other.hits) == (1, [])
    assert "line 1 is not the path of a web archive" in capsys.readouterr().err


def test_a_harvests_output_or_a_name_of_another_format_is_refused(crawl, output):
    output.write_text(line := '{"id": "a", "text": "Sea wall"}\n')
    assert extract(crawl.url, output) == extract(crawl.url, f"{output}.gz") == 2
    assert extract(crawl.url, output.with_name("new"), "--format", "text") == 2
    assert (output.read_text(), crawl.site.hits) == (line, [])
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize("name", ["a.warc", "a.html"])
def test_a_page_that_is_now_read_differently_is_not_repeated(tmp_path, output, name):
    page = story("a", text=[*paragraphs("a"), "<span>The last word was hers.</span>"])
    saved = response("/a", page) if name == "a.warc" else page.encode()
    (path := tmp_path / name).write_bytes(saved)
    url = ["--url", f"{SITE}/a"] * (name == "a.html")
    assert extract(path, output, *url) == 0
    drop = 'NEWSCLIP_OVERRIDES={"*": {"drop": "p:last-of-type"}}'
    assert extract(path, output, *url, "-s", drop) == 0
    assert extract(path, tmp_path / "anew.jsonl", *url, "-s", drop) == 0
    [record], [anew] = read_records(output), read_records(tmp_path / "anew.jsonl")
    assert record["id"] == anew["id"] and record["text"] != anew["text"]
