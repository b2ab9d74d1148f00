"""`browser = true` with a real Chromium, beside a server that stands for the inside."""

import json
import re
import shutil
import socket
from importlib.util import find_spec
from types import SimpleNamespace

import pytest
from loopback import Reply, Website, newsclip, read_records, redirect
from newsroom import paged_story, paragraphs, rss, story
from test_access import COOKIE, all_that_was_written, harvest
from wire import Server

pytestmark = pytest.mark.skipif(
    not (shutil.which("chromium") and find_spec("scrapy_playwright")),
    reason="needs chromium on PATH and the extra newsclip[browser]",
)

JSON, SCRIPT = (
    {"Content-Type": f"application/{kind}"} for kind in ("json", "javascript")
)
APP = """fetch('/api' + location.pathname + location.search).then(r => r.json())
    .then(page => setTimeout(() => document.documentElement.innerHTML = page, 200))"""


def shell(more=""):
    page = (
        f'<!doctype html><title>App</title><body>{more}<script src="/app.js"></script>'
    )
    return Reply(page, headers={"ETag": '"shell"', "Set-Cookie": "visit=1; Path=/"})


def inward_requests(inside, udp_port):
    return f"""<link rel="preconnect" href="{inside}"><link rel="prefetch" href="{inside}/p">
    <img src="/picture.png"><video src="/film.mp4" autoplay></video>
    <iframe src="{inside}/frame"></iframe><script src="{inside}/script.js"></script>
    <script src="/inward"></script><script>
    fetch('{inside}/fetch'); fetch('/inward'); navigator.sendBeacon('{inside}/beacon');
    new WebSocket('{inside.replace("http", "ws")}/socket'); window.open('{inside}/popup');
    new Worker(URL.createObjectURL(new Blob(["fetch('{inside}/worker')"])));
    const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:127.0.0.1:{udp_port}'}}]}});
    peer.createDataChannel(''); peer.setLocalDescription(); fetch('/private/data');
    </script>"""


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder, site, other = tmp_path_factory.mktemp("browser"), Website(), Website()
    with Server() as inside, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        pages = paged_story("long", "/news/long", 2)
        pages |= {f"/news/{name}": story(name) for name in ("nosy", "new-home")}
        for path, page in pages.items():
            site.pages |= {
                path: shell(),
                f"/api{path}": Reply(json.dumps(page), headers=JSON),
            }
        third_party = f'<script src="{other.url("/widget.js")}"></script>'
        linked = [
            site.url(f"/news/{name}")
            for name in ("long", "nosy", "moved", "lured", "down")
        ]
        site.pages |= {
            "/robots.txt": "User-agent: *\nDisallow: /private/",
            "/feed": rss(dict.fromkeys([*linked, other.url("/news/guest")])),
            "/app.js": Reply(APP, headers=SCRIPT),
            "/inward": redirect(f"{inside.url}/redirected", 302),
            "/news/nosy": shell(third_party + inward_requests(inside.url, udp.getsockname()[1])),
            "/news/moved": "<html><script>location = '/news/new-home'</script>",
            "/news/lured": f"<html><script>location = '{inside.url}/lured'</script>",
            "/news/down": shell(),
            "/api/news/down": Reply("", 500),
        }  # fmt: skip
        reader = f"<script>fetch('{site.url('/account')}', {{credentials: 'include'}})</script>"
        other.pages["/news/guest"] = story("guest", head=reader)
        (folder / "cookies.txt").write_text(COOKIE)
        (folder / "out").mkdir()
        run = harvest(
            folder,
            f'[[site]]\nurl = "{site.url("/feed")}"\nbrowser = true\n'
            'cookies = "cookies.txt"\nheaders = { X-Key = "hush-key" }',
            *("--warc", folder / "out" / "warc", "-s", "LOG_LEVEL=DEBUG"),
            *("-s", f"NEWSCLIP_ALLOW_PRIVATE=127.0.0.1:{other.port}"),
            *("-s", "PLAYWRIGHT_MAX_CONTEXTS=2"),
        )
        records = read_records(folder / "out" / "news.jsonl")
        by_name = {one["url"].rpartition("/")[2]: one for one in records}
        yield SimpleNamespace(
            folder=folder, run=run, records=by_name, site=site, other=other, inside=inside, udp=udp
        )  # fmt: skip
    site.close()
    other.close()


def test_stories_are_read_as_their_scripts_make_them(crawl):
    assert sorted(crawl.records) == ["guest", "long", "new-home", "nosy"]
    text = [*paragraphs("long/1"), *paragraphs("long/2")]
    assert crawl.records["long"]["text"].split("\n\n") == text
    assert "Traceback" not in crawl.run.stderr


def test_a_story_whose_data_cannot_be_had_has_failed(crawl):
    report = newsclip("status", crawl.folder / "out" / "news.jsonl", "--json").stdout
    assert json.loads(report)["outlets"][0]["failures"] == {"http_500": 1}


def test_nothing_reaches_the_inside(crawl):
    assert "/inward" in crawl.site.paths
    assert f"Refused {crawl.inside.url}/lured" in crawl.run.stderr
    assert crawl.inside.connections == 0
    with pytest.raises(BlockingIOError):
        crawl.udp.recv(1)


def test_no_media_is_loaded_and_robots_txt_is_obeyed(crawl):
    assert not {"/picture.png", "/film.mp4", "/private/data"} & set(crawl.site.paths)


def test_tabs_are_bounded_and_feeds_need_none(crawl):
    most = re.search(r"page_count/max_concurrent': (\d+)", crawl.run.stderr)[1]
    assert int(most) <= 2
    assert f"Request: <GET {crawl.site.url('/news/long')}>" in crawl.run.stderr
    assert f"Request: <GET {crawl.site.url('/feed')}>" not in crawl.run.stderr


def test_secrets_go_with_the_outlets_own_pages_alone(crawl):
    sent = {hit.path: hit.headers for hit in crawl.site.hits}
    data = sent["/api/news/long"]
    assert (data["X-Key"], data["Cookie"]) == ("hush-key", "visit=1; seat=hush-cookie")
    assert "/widget.js" in crawl.other.paths
    for headers in [sent["/account"], *(hit.headers for hit in crawl.other.hits)]:
        assert "hush" not in str(headers)
    assert "hush" not in all_that_was_written(crawl.folder, crawl.run)
