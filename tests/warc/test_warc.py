import gzip
import json
import subprocess
import zlib
from itertools import permutations

import pytest
from archives import SITE, paths_in, read, response, stories
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import command
from newsroom import paged_story, paragraphs, story

from newsclip.warc.captures import DAMAGED

PAGED = paged_story("vote", "/news/vote")


def test_the_command_reads_a_file_or_a_pipe_in_workers(tmp_path):
    records = [*stories(5), *(response(*page) for page in PAGED.items())]
    archive = b"".join(map(gzip.compress, records))
    (tmp_path / "news.warc.gz").write_bytes(archive)
    runs = [
        subprocess.run(command("extract", one), input=archive, capture_output=True)
        for one in (tmp_path, "-")
    ]
    written = [json.loads(line) for line in runs[0].stdout.splitlines()]
    assert [len(one["pages"]) for one in written] == [1, 1, 1, 1, 1, 3]
    assert {one["fetched_at"] for one in written} == {"2031-05-01T09:30:00+00:00"}
    assert (runs[0].stdout, runs[0].returncode) == (runs[1].stdout, 0)


@pytest.mark.parametrize("order", list(permutations(PAGED)))
def test_pages_are_stitched_in_any_order(order):
    [article], _ = read(*(response(path, PAGED[path]) for path in (*order, order[0])))
    assert (article.pages, article.complete) == ([SITE + path for path in PAGED], True)


def test_a_last_page_with_no_pager_is_claimed_by_its_story():
    first = story("a", text=paragraphs("a/1"), below='<a href="/story/2">Next page</a>')
    [article], _ = read(response("/story/2", story("a")), response("/story", first))
    assert article.pages == [f"{SITE}/story", f"{SITE}/story/2"]


def test_a_gap_is_named_and_redirects_are_followed():
    one, two, three = PAGED.items()
    assert read(response(*one))[0][0].stop_reason == "not_in_archive"
    [article], said = read(
        response(*one), response(two[0], "", "404 Not Found"), response(*three)
    )
    assert article.stop_reason == "http_404"
    assert said == ["a.warc: 1 record; passed over: 1 http_404, 1 after_a_gap"]
    moved = response(two[0], "", "301 Moved", "Location: /news/vote?page=2&v=b\r\n")
    [article], _ = read(
        response(*one), moved, response(f"{two[0]}&v=b", two[1]), response(*three)
    )
    assert (len(article.pages), article.complete) == (3, True)


def chunked(body):
    return b"".join(
        b"%x\r\n%s\r\n" % (len(one), one) for one in (body[:50], body[50:], b"")
    )


@pytest.mark.parametrize(
    ("headers", "encode"),
    [
        ("", bytes),
        ("Content-Encoding: gzip\r\n", gzip.compress),
        ("Content-Encoding: gzip\r\n", bytes),
        ("Content-Encoding: deflate\r\n", zlib.compress),
        (
            "Content-Encoding: br\r\n",
            lambda body: pytest.importorskip("brotli").compress(body),
        ),
        (
            "Transfer-Encoding: Chunked\r\nContent-Encoding: gzip\r\n",
            lambda body: chunked(gzip.compress(body)),
        ),
    ],
)
def test_the_servers_charset_and_encodings_are_honoured(headers, encode):
    body = encode(story("a", title="Совет отложил голосование").encode("koi8-r"))
    [article], _ = read(
        response(
            "/a", body, headers=f"Content-Type: text/html; charset=KOI8-R\r\n{headers}"
        )
    )
    assert article.title == "Совет отложил голосование"


def test_all_that_gives_no_record_is_counted():
    zipped = "Content-Type: text/html\r\nContent-Encoding: gzip\r\n"
    articles, said = read(
        *stories(1) * 2,
        response("/logo", b"GIF89a", headers="Content-Type: image/gif\r\n"),
        response("/gone", story("gone"), "404 Not Found"),
        response("/huge", gzip.compress(b" " * 10**6), headers=zipped),
        response("/garbled", b"\x1f\x8b\x08 no more of it", headers=zipped),
        response("/cut", story("cut"), extra="WARC-Truncated: length\r\n"),
        NEWSCLIP_MAX_PAGE_BYTES=10**5,
    )
    assert [one.stop_reason for one in articles] == [None, "truncated"]
    counts = "1 repeated, 1 not_a_page, 1 http_404, 1 max_page_bytes, 1 damaged"
    assert said == [f"a.warc: 2 records; passed over: {counts}"]


def test_a_plain_archive_may_be_gzipped_whole():
    archive = gzip.compress(b"".join(stories(30)))
    assert paths_in(archive) == [f"{n}x" for n in range(30)]
    assert paths_in(archive[:-500])[0] == "0x"
    assert paths_in(archive[:-500])[-1] == DAMAGED


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("at", [0, 1, 2])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda record, pack: pack(record)[:-200],
        lambda record, pack: pack(record)[:40],
        lambda record, pack: b"\0rubbish\n" * 9,
        lambda record, pack: pack(
            record.replace(b"Content-Length: ", b"Content-Length: 9")
        ),
        lambda record, pack: pack(
            record.replace(b"</html>", b"</html><!-- longer than it says -->")
        ),
        lambda record, pack: pack(
            record.replace(b"Content-Length: ", b"Content-Length: x")
        ),
        lambda record, pack: pack(record.replace(b"Content-Length", b"Content")),
        lambda record, pack: pack(record.replace(b"WARC/1.0", b"WRAC")),
    ],
)
def test_a_damaged_record_costs_only_itself(pack, at, spoil, capsys):
    records = [
        spoil(one, pack) if n == at else pack(one) for n, one in enumerate(stories(3))
    ]
    assert paths_in(*records) == [DAMAGED if n == at else f"{n}x" for n in range(3)]
    assert capsys.readouterr().err == ""


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 700), st.binary(min_size=1, max_size=40))
def test_any_overwritten_bytes_spare_the_other_records(offset, noise):
    first, second, third = (gzip.compress(one, mtime=0) for one in stories(3))
    found = paths_in(
        first, second[:offset] + noise + second[offset + len(noise) :], third
    )
    assert found in (["0x", DAMAGED, "2x"], ["0x", "1x", "2x"])
