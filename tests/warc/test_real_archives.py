"""What archivers really write, and several archives in one command."""

import base64
import gzip
import hashlib
import json
import subprocess
import threading
from io import BytesIO

import pytest
from archives import (
    HTML,
    SITE,
    http,
    paths_in,
    read,
    read_archives,
    record,
    response,
    stories,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import Reply, command, newsclip, redirect
from newsroom import paged_story, paragraphs, story

from newsclip.warc import collection, streams
from newsclip.warc.captures import DAMAGED

PAGE = story("a").encode()
HALF = PAGE[: PAGE.index(paragraphs("a")[3].encode())]
PAGED = paged_story("vote", "/news/vote")
CHUNKED, GZIPPED = "Transfer-Encoding: chunked\r\n", "Content-Encoding: gzip\r\n"


@pytest.mark.parametrize("algorithm", ["md5", "sha1", "sha256", "SHA-256"])
@pytest.mark.parametrize(
    "encode",
    [
        bytes.hex,
        lambda digest: base64.b32encode(digest).decode(),
        lambda digest: base64.b32encode(digest).decode().rstrip("=").lower(),
        lambda digest: base64.b64encode(digest).decode(),
    ],
)
def test_a_digest_is_checked_in_any_spelling(algorithm, encode):
    digest = hashlib.new(algorithm.lower().replace("-", ""), http(PAGE)).digest()
    sound = response(
        "/-a", PAGE, extra=f"WARC-Block-Digest: {algorithm}:{encode(digest)}\r\n"
    )
    assert paths_in(sound, sound.replace(b"<p>", b"<b>", 1)) == ["a", DAMAGED]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_space_in_the_url_and_interim_responses_are_no_damage(tmp_path, pack):
    interim = b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n"
    records = [
        response("/sea wall", PAGE),
        record("/early", interim + http(story("b"))),
    ]
    (tmp_path / "a").write_bytes(b"".join(map(pack, records)))
    run = newsclip("extract", "a", "-s", "NEWSCLIP_WORKERS=0", cwd=tmp_path)
    urls = [json.loads(line)["url"] for line in run.stdout.splitlines()]
    assert urls == [f"{SITE}/sea%20wall", f"{SITE}/early"]
    assert run.stderr == "newsclip: a: 2 records\n"


@pytest.mark.parametrize(
    ("body", "headers", "extra", "is_complete"),
    [
        (PAGE, "", "warc-truncated: time\r\n", False),
        (HALF, "", "WARC-Segment-Number: 1\r\n", False),
        (HALF, f"Content-Length: {len(PAGE)}\r\n", "", False),
        (HALF, f"X-Crawler-Content-Length: {len(PAGE)}\r\n", "", False),
        (b"%x\r\n%s" % (len(PAGE), HALF), CHUNKED, "", False),
        (b"%x\r\n%s\r\n" % (len(HALF), HALF), CHUNKED, "", False),
        (gzip.compress(PAGE)[:-60], GZIPPED, "", False),
        (b"%x\r\n%s\r\n0\r\n\r\n" % (len(HALF), HALF), CHUNKED, "", True),
        (HALF, CHUNKED, "", True),
        (gzip.compress(HALF), GZIPPED, "", True),
        (PAGE, "Content-Length: 99999\r\n", "", True),
    ],
    ids=range(11),
)
def test_a_part_of_a_page_is_not_complete(body, headers, extra, is_complete):
    [article], _ = read(response("/a", body, headers=HTML + headers, extra=extra))
    assert article.stop_reason == (None if is_complete else "truncated")
    assert article.text.startswith(paragraphs("a")[0])


def arc_record(url, block):
    return f"{url} 192.0.2.1 20080430204825 text/html {len(block)}\n".encode() + block


ARC = [
    arc_record(
        "filedesc://a.arc",
        b"1 0 Tide\nURL IP-address Archive-date Content-type Archive-length\n",
    ),
    *(arc_record(f"{SITE}/story-{n}x", http(story(n))) for n in range(3)),
]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    "stray", [b"\n", b"\r\n\r\n", b"\0\0\n", b"\n\0\0", b"junk", b"\na b c d e\n"]
)
def test_stray_bytes_in_an_arc_file_cost_nothing(pack, stray):
    inside = [pack(one + stray) for one in ARC]
    between = [pack(one + b"\n") + stray for one in ARC]
    for records in (inside, between):
        assert paths_in(*records) == ["0x", "1x", "2x"]


def test_an_arc_record_that_is_cut_off_costs_only_itself():
    records = [one + b"\n" for one in ARC]
    assert paths_in(*records[:2], records[2][:-300], records[3]) == [
        "0x",
        DAMAGED,
        "2x",
    ]
    articles, _ = read_archives({"old": [gzip.compress(b"".join(records))]})
    assert [one.fetched_at for one in articles] == ["2008-04-30T20:48:25+00:00"] * 3


def test_a_story_is_stitched_and_given_once_across_archives():
    one, two, three = (response(*page) for page in PAGED.items())
    tracked = response("/news/story-0x?utm_source=feed", story(0))
    articles, said = read_archives(
        {"a.warc": [*stories(1), one], "b.warc": [tracked, three, two], "c.warc": [one]}
    )
    assert [(len(one.pages), one.complete) for one in articles] == [
        (1, True),
        (3, True),
    ]
    assert said == [
        "a.warc: 1 record",
        "b.warc: 0 records; passed over: 1 repeated",
        "c.warc: 1 record; passed over: 1 repeated",
    ]


def test_the_latest_whole_capture_of_a_page_is_used():
    path, page = list(PAGED.items())[1]
    old = paragraphs("vote/2")[0]
    [article], _ = read(
        response(
            path, page.replace(old, f"{old} Corrected."), date="2031-06-01T00:00:00Z"
        ),
        response(
            path, page, extra="WARC-Truncated: time\r\n", date="2031-07-01T00:00:00Z"
        ),
        *(response(*one) for one in PAGED.items()),
    )
    assert article.complete
    assert "Corrected." in article.text


def test_other_sites_are_skipped_unparsed(monkeypatch):
    parsed, extract = [], collection.extract_capture

    def noting(capture, config):
        parsed.append(capture.url)
        return extract(capture, config)

    monkeypatch.setattr(collection, "extract_capture", noting)
    articles, said = read(
        *stories(2),
        response("https://other.example/a", PAGE),
        NEWSCLIP_SITE="tide.example",
        NEWSCLIP_MATCH='"report 1"',
    )
    assert (len(parsed), [one.url for one in articles]) == (
        2,
        [f"{SITE}/news/story-1x"],
    )
    assert said == ["a.warc: 1 record; passed over: 1 no_match, 1 other_site"]


def test_opt_outs_are_read_from_the_headers_and_tags_of_every_page():
    headers = [
        "X-Robots-Tag: otherbot: nosnippet\r\nx-robots-tag: NoArchive\r\n",
        "TDM-Reservation: 1\r\n",
        "",
    ]
    tag = '<meta name="robots" content="noimageai"></head>'
    records = [
        response(path, page.replace("</head>", tag), headers=HTML + more)
        for (path, page), more in zip(PAGED.items(), headers, strict=True)
    ]
    [article], _ = read(*records)
    assert article.opt_outs == ["noarchive", "noimageai", "tdm-reservation"]
    assert read(*records, NEWSCLIP_OBEY_OPT_OUTS=True) == (
        [],
        ["a.warc: 0 records; passed over: 1 opted_out"],
    )


def test_a_reprint_names_the_first_story_that_was_given():
    archives = {
        f"{name}.warc": [
            response(f"https://{name}.example/a", story(name, text=paragraphs("wire")))
        ]
        for name in ("one", "two", "three")
    }
    (two, three), _ = read_archives(archives, NEWSCLIP_MATCH="two OR (report three)")
    assert (two.reprint_of, three.reprint_of) == (None, two.id)
    articles, _ = read_archives(archives, NEWSCLIP_REPRINT_DAYS=0)
    assert [one.reprint_of for one in articles] == [None] * 3


def test_an_archive_at_a_url_is_read_as_it_arrives(serve):
    archive = b"".join(stories(100))
    may_finish = threading.Event()

    def slowly(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n" + archive[:-100])
        may_finish.wait(60)
        handler.wfile.write(archive[-100:] if may_finish.is_set() else b"")

    site = serve({"/a.warc?key=1": redirect("/b"), "/b": slowly})
    url = site.url("/a.warc?key=1").replace("//", "//me:secret@")
    line = command("extract", url, "-s", "NEWSCLIP_WORKERS=0")
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline()
        may_finish.set()
        assert len(run.stdout.readlines()) == 99
        assert (
            run.stderr.read().decode()
            == f"newsclip: {site.url('/a.warc?key=1')}: 100 records\n"
        )
    assert site.hits[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"


def test_a_download_that_fails_says_why_and_keeps_what_came(serve):
    archive, elsewhere = b"".join(stories(3)), serve()

    def breaks_off(handler):
        head = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % len(archive)
        handler.wfile.write(head + archive[:-100])

    pages = {
        "/cut.warc": breaks_off,
        "/inward.warc": redirect(elsewhere.url("/a.warc")),
        "/gone.warc": Reply(status=404),
    }
    run = newsclip("extract", *map(serve(pages).url, pages), "-s", "RETRY_TIMES=0")
    assert (run.returncode, len(run.stdout.splitlines()), elsewhere.hits) == (1, 2, [])
    for cause in ("broke off", "private address", "status 404"):
        assert cause in run.stderr


@settings(derandomize=True)
@given(
    st.binary(max_size=200), st.lists(st.tuples(st.integers(-8, 20), st.integers(0, 8)))
)
def test_a_stream_reads_as_a_file_within_its_window(content, moves):
    file, stream = BytesIO(content), streams.ReplayableStream(BytesIO(content).read)
    furthest = 0
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(streams, "_REPLAY_BYTES", 8)
        for step, size in moves:
            offset = min(max(furthest + step, 0), len(content))
            assert stream.seek(offset) == file.seek(offset)
            assert stream.read(size) == file.read(size)
            furthest = max(furthest, file.tell())
