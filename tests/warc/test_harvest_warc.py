"""`harvest --warc`, and `extract` on what it keeps."""

import gzip
import json
import os
import resource
import subprocess
import threading

from loopback import UNTHROTTLED, Reply, command, newsclip, read_records, redirect
from newsroom import paged_story, rss, stock, story
from warcio.archiveiterator import ArchiveIterator

from newsclip.cli import main
from newsclip.storage.warc import WarcFiles
from newsclip.warc.responses import read_warc

HARVEST = ["harvest", "-o", "out.jsonl", "--warc", "raw", *UNTHROTTLED]


def texts(records):
    return {one["id"]: one["text"] for one in records if one["is_article"]}


def extracted(folder):
    return texts(
        map(json.loads, newsclip("extract", folder / "raw").stdout.splitlines())
    )


def test_rotated_files_give_the_same_stories_and_hold_no_credentials(serve, tmp_path):
    packed = {
        "Content-Encoding": "gzip",
        "Set-Cookie": "session=hush",
        "X-Note": "caf\xe9",
    }
    site = serve(paged_story("vote", "/news/vote"))
    site.pages |= {
        "/news/old": redirect("/news/packed"),
        "/news/packed": Reply(gzip.compress(story("packed").encode()), headers=packed),
        "/feed": rss(dict.fromkeys(map(site.url, ["/news/vote", "/news/old"]))),
    }
    feed = site.url("/feed").replace("//", "//me:hush@")
    run = newsclip(*HARVEST, feed, "-s", "NEWSCLIP_WARC_MAX_BYTES=2000", cwd=tmp_path)
    harvested = texts(read_records(tmp_path / "out.jsonl"))
    assert (run.returncode, len(harvested)) == (0, 2)
    assert extracted(tmp_path) == harvested
    files = sorted((tmp_path / "raw").glob("*.warc.gz"))
    assert len(files) > 2
    for path in files:
        with path.open("rb") as file:
            records = ArchiveIterator(file, check_digests="raise")
            assert [record.rec_type for record in records][:2] == [
                "warcinfo",
                "response",
            ]
        content = gzip.decompress(path.read_bytes())
        assert b"hush" not in content
        assert b"Authorization" not in content


def test_a_kill_leaves_the_pages_of_every_written_story(serve, tmp_path):
    site = serve()
    stock(site, range(40))
    output, asked = tmp_path / "out.jsonl", threading.Event()
    site.pages["/news/harbour-report-20"] = lambda _: asked.set()
    with subprocess.Popen(command(*HARVEST, site.url()), cwd=tmp_path) as run:
        assert asked.wait(120)
        run.kill()
    written = [json.loads(line) for line in output.read_text().split("\n")[:-1]]
    assert written
    assert texts(written).items() <= extracted(tmp_path).items()


def test_a_page_that_cannot_be_kept_is_not_harvested(serve, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    site = serve({"/big": story("big") + f"<!--{os.urandom(10**6).hex()}-->"})
    run = newsclip(*HARVEST, site.url("/big"), cwd=tmp_path, preexec_fn=limit_files)
    assert "warc_not_written" in run.stdout
    assert read_records(tmp_path / "out.jsonl") == []
    [archive] = (tmp_path / "raw").iterdir()
    assert b"/big" not in gzip.decompress(archive.read_bytes())
    newsclip(*HARVEST, site.url("/big"), cwd=tmp_path)
    assert len(extracted(tmp_path)) == len(read_records(tmp_path / "out.jsonl")) == 1


def test_a_folder_that_cannot_be_made_is_refused_first(serve, tmp_path):
    site = serve()
    (tmp_path / "raw").touch()
    run = newsclip(*HARVEST, site.url(), cwd=tmp_path)
    assert (run.returncode, site.hits) == (2, [])
    assert (
        run.stderr
        == "newsclip: --warc (NEWSCLIP_WARC): cannot write to raw: File exists\n"
    )


def test_the_archive_of_an_idle_run_is_no_failure(serve, tmp_path):
    feed = Reply(rss({}), headers={"Content-Type": "application/rss+xml"})
    newsclip(*HARVEST, serve({"/feed": feed}).url("/feed"), cwd=tmp_path)
    WarcFiles(tmp_path / "raw", 0, "a run that met only 304s").close()
    assert main(["extract", str(tmp_path / "raw")]) == 0


def test_a_location_in_raw_utf8_is_kept_as_it_was_sent(tmp_path):
    location = "https://tide.example/fähre?seite=2".encode()
    files = WarcFiles(tmp_path, 0, "test")
    files.write("https://tide.example/a", "301 Moved", [(b"Location", location)], b"")
    files.close()
    [path] = tmp_path.iterdir()
    assert b"\r\nLocation: %s\r\n" % location in gzip.decompress(path.read_bytes())
    with path.open("rb") as file:
        [moved] = read_warc(file, 1000)
    assert moved.location == location.decode()


def test_no_secret_of_a_sites_file_reaches_the_archive(serve, tmp_path):
    def echo(handler):
        sent = f"{handler.headers['Cookie']} {handler.headers['X-Key']}"
        page = story("a", below=f"<script>log('{sent} hush-renewed-3')</script>")
        headers = {
            "X-Seen": sent,
            "Set-Cookie": "id=hush-renewed-3",
            "Content-Encoding": "gzip",
        }
        return Reply(gzip.compress(page.encode()), headers=headers)

    site = serve({"/news/sea-wall-vote": echo})
    (tmp_path / "jar.txt").write_text(
        "# Netscape HTTP Cookie File\n127.0.0.1\tFALSE\t/\tFALSE\t0\tid\thush-session-1\n"
    )
    (tmp_path / "sites.toml").write_text(
        f'[[site]]\nurls = "{site.url("/news/sea-wall-vote")}"\ncookies = "jar.txt"\n'
        'headers = { X-Key = "hush-key-2" }\n'
    )
    newsclip(*HARVEST, "--sites", "sites.toml", cwd=tmp_path)
    [archive] = (tmp_path / "raw").iterdir()
    content = gzip.decompress(archive.read_bytes())
    assert b"log('id=xxxxxxxxxxxxxx xxxxxxxxxx xxxxxxxxxxxxxx')" in content
    assert b"hush" not in content
    assert extracted(tmp_path) == texts(read_records(tmp_path / "out.jsonl"))


def test_what_a_site_reserved_is_known_to_extract(serve, tmp_path):
    site = serve({"/news/a": Reply(story("a"), headers={"Content-Usage": "search=n"})})
    site.pages |= {
        "/robots.txt": "User-agent: *\nContent-Signal: ai-train=no\n",
        "/.well-known/tdmrep.json": '[{"location": "/news/", "tdm-reservation": 1}]',
        "/feed": rss({site.url("/news/a"): None}),
    }
    newsclip(*HARVEST, site.url("/feed"), cwd=tmp_path)
    lines = newsclip("extract", tmp_path / "raw").stdout.splitlines()
    [record] = [one for one in map(json.loads, lines) if "/news/" in one["url"]]
    assert record["opt_outs"] == ["noai", "nosnippet", "tdm-reservation"]
