import gzip
import json
import os
import pty
import subprocess
import sys

import pytest
from loopback import UNTHROTTLED, command, newsclip
from newsroom import paged_story, paragraphs, story

from newsclip import clip, extract

URL = "https://tide.example/news/sea-wall-vote"


def records(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


def text_of(*names):
    return "\n\n".join(one for name in names for one in paragraphs(name))


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "wall.html"
    path.write_text(story("wall"))
    return path


def test_a_file_and_standard_input_give_the_librarys_record(saved):
    expected = [extract(story("wall"), URL, method="setpr").to_dict()]
    options = ["--url", URL, "--method", "setpr"]
    assert records(newsclip("extract", saved, *options)) == expected
    assert records(newsclip("extract", "-", *options, input=story("wall"))) == expected


def test_formats_and_blocks(saved):
    _, second, third, _, fifth = paragraphs("wall")
    clipped = ["extract", saved, "--blocks", "2-3,5", "--format"]
    assert newsclip(*clipped, "text").stdout == f"{second}\n\n{third}\n\n{fifth}\n"
    html, markdown = (
        newsclip(*clipped, form, "--url", "https://tide.example/a?b&c").stdout
        for form in ("html", "markdown")
    )
    assert '<p>Source: <a href="https://tide.example/a?b&amp;c">' in html
    assert html.endswith(f"</p>\n<p>{second}</p>\n<p>{third}</p>\n<p>{fifth}</p>\n")
    assert markdown.startswith("# Harbour report wall")
    assert markdown.endswith(f"{fifth}\n\nSource: <https://tide.example/a?b&c>\n")


def test_a_headline_stays_text_in_a_clip():
    article = extract(
        story("wall", title="Board says &lt;script&gt; is no word for it")
    )
    assert ">Board says &lt;script&gt; is no word for it</h1>\n<p>" in clip(
        article, "1", format="html"
    )
    with pytest.raises(ValueError, match="unknown format 'pdf'"):
        clip(article, "1", format="pdf")


def test_a_file_needs_no_scrapy(saved):
    script = "import sys; from newsclip.cli import main; main(sys.argv[1:]); sys.exit('scrapy' in sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, "extract", saved], capture_output=True, text=True
    )
    assert (run.returncode, len(records(run))) == (0, 1)


def test_an_address_is_stitched_and_bad_inputs_lose_no_good_ones(
    serve, saved, tmp_path
):
    site = serve(paged_story("vote", "/news/vote"))
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7\0")
    (tmp_path / "0.html").touch()
    bad = [
        tmp_path / "absent.html",
        site.url("/gone"),
        "http://",
        tmp_path / "scan.pdf",
        tmp_path / "0.html",
    ]
    run = newsclip(
        "extract",
        *bad[:2],
        site.url("/news/vote?page=2"),
        *bad[2:],
        saved,
        *UNTHROTTLED,
    )
    assert [one["text"] for one in records(run)] == [
        text_of("vote/1", "vote/2", "vote/3"),
        text_of("wall"),
    ]
    assert [line.split(": ")[1] for line in run.stderr.splitlines()] == [
        str(one) for one in bad
    ]
    assert run.returncode == 1


def test_filters_apply_to_files_and_addresses(serve, tmp_path):
    pages = {f"/{n}": story(n, published=f"2025-0{n}-10") for n in (2, 3)}
    for path, page in pages.items():
        (tmp_path / path[1:]).write_text(page)
    urls = list(map(serve(pages).url, pages))
    since = ["-s", "NEWSCLIP_SINCE=2025-03", *UNTHROTTLED]
    run = newsclip("extract", *urls, "2", "3", *since, cwd=tmp_path)
    assert [one["published"] for one in records(run)] == ["2025-03-10"] * 2
    assert (run.returncode, run.stderr.splitlines()) == (
        0,
        [f"newsclip: {name}: passed over: too_old" for name in (urls[0], "2")],
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "best"], "unknown method 'best'"),
        (["--format", "pdf"], "unknown format 'pdf'"),
        (["--url", "tide.example"], "not an http or https address"),
        (["--blocks", "two"], "no list of blocks"),
        (["--blocks", "9"], "there is no block 9"),
        (["-s", "NEWSCLIP_RADIUS=wide"], "NEWSCLIP_RADIUS"),
        (["-s", "NEWSCLIP_MAX_PAGE_BYTES=100"], "past NEWSCLIP_MAX_PAGE_BYTES"),
    ],
)
def test_a_mistake_gets_one_line(saved, options, cause):
    run = newsclip("extract", saved, *options)
    assert run.returncode != 0
    assert len(run.stderr.splitlines()) == 1
    assert cause in run.stderr


def test_an_address_past_a_limit_fails_as_a_file_does(serve, saved):
    url = serve({"/wall": story("wall")}).url("/wall")
    run = newsclip("extract", url, saved, "-s", "NEWSCLIP_MAX_ELEMENTS=3", *UNTHROTTLED)
    assert run.stderr.splitlines() == [
        f"newsclip: {name}: the page is past NEWSCLIP_MAX_ELEMENTS"
        for name in (url, saved)
    ]
    assert (run.returncode, [one["page_kind"] for one in records(run)]) == (
        1,
        ["too_large"] * 2,
    )


def test_records_feeds_and_sitemaps_are_no_pages(tmp_path):
    files = {
        "out.jsonl": json.dumps(extract(story("wall")).to_dict()),
        "items.json": '[\n{"text": "<p>Sea wall</p>"}\n]',
        "feed": '\ufeff<?xml version="1.0"?>\n<!-- news --><rss version="2.0"><![CDATA[<html><body>]]></rss>',
        "sitemap.xml": "<urlset><url><loc>https://tide.example/</loc></url></urlset>",
    }
    for name, content in {
        **files,
        "fragment": "[Update] <p>The board met.</p>",
    }.items():
        (tmp_path / name).write_text(content, "utf-8")
    run = newsclip("extract", *(tmp_path / name for name in [*files, "fragment"]))
    assert run.stderr.count("it is neither a web page nor a WARC file") == len(files)
    assert (run.returncode, len(records(run))) == (1, 1)


def test_an_address_with_no_scheme_gets_a_hint():
    run = newsclip(
        "extract",
        "tide.example/wall",
        "www.tide.example",
        "localhost:81/wall",
        "wall.html",
    )
    assert ["starts with http" in line for line in run.stderr.splitlines()] == [
        True,
        True,
        True,
        False,
    ]


def test_a_folder_is_read_in_order_whatever_its_files_are_named(tmp_path):
    (tmp_path / "a.HTML").write_text(story("a"), encoding="utf-16")
    (tmp_path / "b").write_text(story("b"))
    (tmp_path / "c.html.gz").write_bytes(gzip.compress(story("c").encode()))
    (tmp_path / "notes.txt").write_text("Ring the clerk.")
    for folder in ("a_files", "later"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "d.html").write_text(story(folder))
    run = newsclip("extract", tmp_path)
    assert [one["text"] for one in records(run)] == [
        text_of(name) for name in ("a", "b", "c", "later")
    ]
    assert (run.returncode, run.stderr) == (
        0,
        f"newsclip: {tmp_path}: 4 records; passed over: 1 not_a_page\n",
    )


def test_a_mirror_is_stitched_given_its_address(tmp_path):
    for path, html in paged_story("vote", "/vote").items():
        (tmp_path / path[1:]).write_text(html)
    [record] = records(newsclip("extract", tmp_path, "--url", "https://tide.example"))
    assert (record["url"], len(record["pages"])) == ("https://tide.example/vote", 3)


def test_an_empty_folder_is_a_failure(tmp_path):
    run = newsclip("extract", tmp_path)
    assert (run.returncode, run.stdout) == (1, "")


def test_progress_is_shown_on_a_terminal(saved):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    subprocess.run(
        command("extract", saved.parent),
        stdout=subprocess.DEVNULL,
        stderr=terminal,
        env=environment,
    )
    assert b" files/s" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
