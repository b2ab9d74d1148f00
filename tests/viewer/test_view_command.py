import gzip
import os
import threading
from pathlib import Path

import pytest
from loopback import UNTHROTTLED, newsclip
from newsroom import paragraphs, story
from view_pages import record

from newsclip.cli import main


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "page.html": story("wall").encode(),
        "view.html": story("wall").encode(),
        "out.jsonl": record("a").encode(),
        "urls.txt": b"https://tide.example/a\n",
        "empty.html": b"",
        "paper.pdf": b"%PDF-1.4",
        "feed.xml": b'<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"></feed>',
        "crawl.warc": b"WARC/1.0\r\n",
        "cut.html.gz": gzip.compress(story("wall").encode())[:-40],
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "alias.html").symlink_to("page.html")
    yield
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("typed", "status", "cause"),
    [
        ("page.html -o alias.html", 2, "it is an input"),
        ("view.html", 2, "it is an input"),
        ("page.html -o out.jsonl", 2, "holds harvested stories"),
        ("page.html -o crawl.warc", 2, "is a web archive"),
        ("page.html -o new.jsonl", 2, "give it a name like view.html"),
        ("page.html -o v.html --match wall", 2, "--match applies only to JSONL"),
        ("page.html -o v.html -s NEWSCLIP_SINCE=1d", 2, "filters apply only to JSONL"),
        ("out.jsonl -o v.html --method tpr", 2, "--method applies only to a page"),
        ("urls.txt", 1, "it lists addresses"),
        ("page.html -o out.jsonl/v.html", 1, "cannot write to out.jsonl/v.html"),
        ("page.html --method best", 2, "choose from auto"),
        ("page.html --url tide", 2, "not an http or https address"),
        ("page.html -s NEWSCLIP_MAX_PAGE_BYTES=99", 1, "past NEWSCLIP_MAX_PAGE_BYTES"),
        ("out.jsonl page.html -o v.html", 2, "only JSONL files can be viewed together"),
        ("out.jsonl missing.jsonl -o v.html", 1, "missing.jsonl: no such file"),
        ("missing.html", 1, "missing.html: no such file"),
        ("tide.example/wall", 1, "an address starts with http"),
        ("feed.xml", 1, "neither a web page nor a JSONL file"),
        (".", 1, "is a directory"),
        ("empty.html", 1, "it is empty"),
        ("paper.pdf", 1, "neither a web page nor a JSONL file"),
        ("crawl.warc", 1, "it is an archive"),
        ("cut.html.gz", 1, "compressed file ended"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_no_file(capsys, typed, status, cause):
    assert main(["view", *typed.split()]) == status
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("limit", ["MAX_STORIES", "MAX_CHARACTERS"])
def test_too_large_a_report_is_refused_with_the_filters_to_use(
    monkeypatch, capsys, limit
):
    monkeypatch.setattr(f"newsclip.cli.view.{limit}", 1)
    Path("two.jsonl").write_text(record("a", text="a") + record("b", text="b"))
    assert main(["view", "two.jsonl"]) == 1
    assert "choose some with --seen-since" in capsys.readouterr().err
    assert main(["view", "two.jsonl", "--match", "b", "-o", "v.html"]) == 0


@pytest.mark.parametrize(
    ("content", "shown"),
    [(story("wall"), "Every block"), (record("a"), "<b>1</b> story")],
    ids=["page", "records"],
)
def test_a_pipe_is_read_whole(tmp_path, content, shown):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=[content], daemon=True).start()
    assert main(["view", str(pipe), "-o", str(tmp_path / "v.html")]) == 0
    assert shown in (tmp_path / "v.html").read_text("utf-8")


def test_an_address_that_gives_no_page_is_named(serve, tmp_path):
    url = serve().url("/gone")
    run = newsclip("view", url, "-o", tmp_path / "view.html", *UNTHROTTLED)
    assert (run.returncode, run.stderr) == (
        1,
        f"newsclip: {url}: the server answered 404\n",
    )
    assert not (tmp_path / "view.html").exists()


def test_standard_input_and_output():
    assert (
        paragraphs("wall")[0]
        in newsclip("view", "-", "-o", "-", input=story("wall")).stdout
    )


@pytest.mark.parametrize(
    "html",
    [
        "<html></html>",
        "<p hidden>Unseen</p>",
        "<div>" * 3000 + "Deep",
        "<p>a</p></html><p>b</p>",
    ],
)
def test_a_page_with_next_to_nothing_still_has_a_view(view, html):
    assert "The methods side by side" in view(html).read_text("utf-8")
